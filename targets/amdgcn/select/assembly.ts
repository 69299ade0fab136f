import type { Instruction } from "../../../ir/ir.ts";
import { SourceError } from "../../../support/diagnostics.ts";
import type { Selection } from "./selection.ts";
import type { Word } from "./writer.ts";

export function selectAssembly({ target }: Selection, { position }: Instruction<"asm">): Word[] {
  throw new SourceError(position, `inline assembly is not supported for ${target.arch}`);
}
