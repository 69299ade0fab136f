import { NO_POSITION } from "../../support/source.ts";
import { Fault } from "../cpu/fault.ts";
import type { FaultKind } from "../errors.ts";

/** The code that runs the wave adds which instruction it was. */
export function fail(kind: FaultKind, message: string): never {
  throw new Fault(kind, NO_POSITION, message);
}
