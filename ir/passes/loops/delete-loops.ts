/**
 * Deletes a loop that has no effect, and whose results nothing uses. C++ lets such a loop be taken to end.
 *
 *     for (int i = 0; i < n; i++) unused += a[i];      =>      nothing
 */
import { analyzeCfg } from "../../analysis/cfg.ts";
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { addIncoming, incomingValue, phisOf, retarget } from "../../edges.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, type IrFunction, isInstruction, terminatorOf } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import type { Pass } from "../pass.ts";
import { preheaderOf, prepareLoops } from "./prepare.ts";

export const deleteLoops: Pass = { name: "delete-loops", scope: "function", run: deleteUselessLoops };

function deleteUselessLoops(fn: IrFunction): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  const { forest } = loops;
  const useless = new Set(forest.loops.filter(({ blocks }) => !blocks.some(hasEffect)));
  if (useless.size > 0) dropUsed(fn, forest, useless);

  let deleted = false;
  for (const loop of useless) {
    const [exiting, exits] = [forest.exitingBlocks(loop), forest.exitBlocks(loop)];
    // Which way a loop is left is a result too.
    if (exiting.length !== 1 || exits.length !== 1) continue;
    const preheader = preheaderOf(loop);
    for (const phi of phisOf(exits[0])) addIncoming(phi, incomingValue(phi, exiting[0]), preheader);
    retarget(preheader, loop.header, exits[0]);
    deleted = true;
  }
  if (deleted) analyzeCfg(fn);
  return deleted || loops.changed;
}

function hasEffect(block: Block): boolean {
  const terminator = terminatorOf(block);
  return block.instructions.some(
    (each) => each !== terminator && effectsOf(each) & (Effect.Writes | Effect.Observable),
  );
}

/** Takes out of the set each loop that defines a value that is used outside it. */
function dropUsed(fn: IrFunction, forest: LoopForest, useless: Set<Loop>): void {
  for (const block of fn.blocks) {
    for (const { operands } of block.instructions) {
      for (const operand of operands) {
        let loop = isInstruction(operand) && operand.block !== block ? forest.loopOf(operand.block) : undefined;
        for (; loop && !forest.contains(loop, block); loop = loop.parent) useless.delete(loop);
      }
    }
  }
}
