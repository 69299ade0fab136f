/**
 * Moves the loads of a block up together, with the arithmetic for their addresses, so that the wave waits once for
 * several. A batch ends at a load that needs one of its results, that an effect stands in the way of, or that would
 * keep too many registers waiting.
 *
 *     a = load p;  x = a * 2;  q = p + i;  b = load q     =>     a = load p;  q = p + i;  b = load q;  x = a * 2
 */
import { Effect } from "../../../ir/intrinsics.ts";
import { type Block, Flag, type Instruction, type IrFunction, isInstruction, spaceOf } from "../../../ir/ir.ts";
import { effectsOf } from "../../../ir/opcodes.ts";
import { sizeOf } from "../../../ir/types.ts";
import type { AddressSpace, Target } from "../../../support/target.ts";

const MAX_BATCH_WORDS = 16;
/** How many instructions may move up with one load, and how many it may pass. */
const MAX_CARRIED = 12;
const MAX_DISTANCE = 160;

export function gatherLoads(fn: IrFunction, target: Target): void {
  for (const block of fn.blocks) {
    if (block.instructions.find(isMovableLoad) !== block.instructions.findLast(isMovableLoad)) gatherIn(block, target);
  }
}

function isMovableLoad({ op, flags }: Instruction): boolean {
  return op === "load" && !(flags & Flag.Volatile);
}

function gatherIn(block: Block, target: Target): void {
  const placed: Instruction[] = [];
  const batch = new Set<Instruction>();
  /** What stands after the batch, in order, and the spaces that it may write. */
  const passed = new Set<Instruction>();
  const written = new Set<AddressSpace>();
  let words = 0;

  const endBatch = (): void => {
    for (const instruction of passed) placed.push(instruction);
    for (const set of [batch, passed, written]) set.clear();
    words = 0;
  };

  /** Those of `passed` that the load needs, unless one of them cannot move. */
  const carriedBy = (load: Instruction): Set<Instruction> | undefined => {
    const needed = new Set([load]);
    for (const { operands } of needed) {
      for (const operand of operands) {
        if (!isInstruction(operand)) continue;
        if (batch.has(operand) || (passed.has(operand) && effectsOf(operand) !== Effect.None)) return undefined;
        if (passed.has(operand)) needed.add(operand);
      }
      if (needed.size > MAX_CARRIED) return undefined;
    }
    return needed;
  };

  const mayPassWrites = ({ flags, operands: [pointer] }: Instruction): boolean => {
    const space = spaceOf(pointer);
    if (written.size === 0 || flags & Flag.Invariant || space === "constant" || space === "parameter") return true;
    return space !== "generic" && !written.has("generic") && !written.has(space);
  };

  for (const instruction of block.instructions) {
    if (isMovableLoad(instruction)) {
      const size = Math.ceil(sizeOf(instruction.type, target) / 4);
      const carried = words + size <= MAX_BATCH_WORDS && mayPassWrites(instruction) && carriedBy(instruction);
      if (!carried) endBatch();
      else if (carried.size > 1)
        for (const each of passed) if (carried.has(each) && passed.delete(each)) placed.push(each);
      placed.push(instruction);
      batch.add(instruction);
      words += size;
    } else if (batch.size === 0) placed.push(instruction);
    else {
      passed.add(instruction);
      const isPlainStore = instruction.op === "store" && !(instruction.flags & Flag.Volatile);
      if (isPlainStore) written.add(spaceOf(instruction.operands[0]));
      if ((!isPlainStore && effectsOf(instruction) & ~Effect.Partial) || passed.size > MAX_DISTANCE) endBatch();
    }
  }
  endBatch();
  block.instructions = placed;
}
