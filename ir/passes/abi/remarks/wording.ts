import type { Instruction } from "../../../ir.ts";
import type { PassContext } from "../../pass.ts";

/** ` on line 12`, or nothing if the instruction has no place in the source. */
export function onLine({ position }: Instruction, { diagnostics }: PassContext): string {
  const location = diagnostics.sources.locate(position);
  return location ? ` on line ${location.line}` : "";
}
