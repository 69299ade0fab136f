/**
 * The optimiser never sees what legalisation adds, so this moves that code out of loops and merges its repeats: the
 * reciprocal of a divisor is computed once, and a quotient shares nearly everything with its remainder.
 */
import { DominatorTree } from "../../../ir/analysis/dominators.ts";
import { LoopForest } from "../../../ir/analysis/loops.ts";
import { applyReplacements, replace, resolveOperands } from "../../../ir/edit.ts";
import type { Block, Instruction, IrFunction } from "../../../ir/ir.ts";
import { isPure } from "../../../ir/opcodes.ts";
import { I1 } from "../../../ir/types.ts";

/** The new instructions are those from `firstId` on. None of the pure ones can fault. */
export function shareExpansions(fn: IrFunction, firstId: number): void {
  const dominators = new DominatorTree(fn);
  const forest = new LoopForest(fn, dominators);
  const known = new Map<string, Instruction>();

  const homeOf = ({ block, operands }: Instruction): Block => {
    const loop = forest.loopOf(block);
    const isInvariant = loop && operands.every((operand) => forest.isInvariant(loop, operand));
    return (isInvariant && forest.preheaderOf(loop)) || block;
  };

  for (const block of dominators.preorder()) {
    block.instructions = block.instructions.filter((instruction) => {
      if (instruction.id < firstId || instruction.op === "phi" || !isPure(instruction)) return true;
      resolveOperands(instruction);
      const home = homeOf(instruction);
      const key = keyOf(instruction);
      const earlier = known.get(key);
      // A condition is cheap to test again, and takes a mask to keep.
      if (earlier && (earlier.type === I1 ? earlier.block === home : dominators.dominates(earlier.block, home))) {
        replace(instruction, earlier);
        return false;
      }
      known.set(key, instruction);
      if (home === block) return true;
      instruction.block = home;
      home.instructions.splice(-1, 0, instruction);
      return false;
    });
  }
  applyReplacements(fn);
}

function keyOf({ op, type, operands, detail, flags }: Instruction): string {
  let key = `${op} ${type.name} ${flags} ${typeof detail === "object" ? Object.values(detail).join() : detail}`;
  for (const { id } of operands) key += ` ${id}`;
  return key;
}
