/**
 * Drops the mark at the start of a variable that is filled by a copy. To the passes that read a copy where it came
 * from, the mark would be one write too many.
 *
 *     memset %t, undef, 800
 *     memcpy %t, %argument, 800      =>      memcpy %t, %argument, 800
 */
import { underlyingObject } from "../../analysis/address.ts";
import { type Instruction, instructionsOf, type IrFunction, type Value } from "../../ir.ts";
import { isForgetting } from "../../patterns.ts";
import type { Pass } from "../pass.ts";

export const unmarkCopies: Pass = { name: "unmark-copies", scope: "function", run };

function run(fn: IrFunction): boolean {
  if (!fn.blocks.some(({ instructions }) => instructions.some(isForgetting))) return false;
  const objectOf = ({ operands }: Instruction): Value => underlyingObject(operands[0]);
  const instructions = instructionsOf(fn);
  const copies = new Set(instructions.filter(({ op }) => op === "memcpy").map(objectOf));
  const marks = new Set(instructions.filter((each) => isForgetting(each) && copies.has(objectOf(each))));
  for (const block of fn.blocks) block.instructions = block.instructions.filter((each) => !marks.has(each));
  return marks.size > 0;
}
