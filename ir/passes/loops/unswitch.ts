/**
 * Takes out of a loop a branch that goes the same way in every iteration, by giving each way a loop of its own. Each is
 * then often one block, whose loads can be in flight together once it is unrolled.
 *
 *     do { if (flag) a(); else b(); } while (…);      =>      if (flag) do a(); while (…); else do b(); while (…);
 *
 * All threads must agree on the condition, or a warp would run both loops, and what they have in common twice.
 */
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { costOfBlocks } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { FALSE, TRUE } from "../../create.ts";
import { Duplicator } from "../../duplicate.ts";
import { type Block, type IrFunction, terminatorOf, type Value } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyControlFlow } from "../scalar/simplify-cfg.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { preheaderOf, prepareLoops, reopen } from "./prepare.ts";
import { isUniform } from "./uniform.ts";

export const unswitchLoops: Pass = { name: "unswitch-loops", scope: "function", run: unswitch };

/** In a longer loop one branch costs little, and the loop would not be unrolled anyway. */
const MAX_COST = 80;

function unswitch(fn: IrFunction, context: PassContext): boolean {
  const loops = fn.kernel && prepareLoops(fn);
  if (!loops) return false;
  const plans = loops.forest.loops.flatMap((loop) => {
    const condition = conditionOf(fn, loop, loops.forest);
    return condition ? { loop, condition } : [];
  });
  if (plans.length === 0) return loops.changed;

  const duplicator = new Duplicator(fn);
  for (const { loop, condition } of plans) {
    const preheader = preheaderOf(loop);
    const copies = duplicator.fork(loop.blocks);
    const builder = new Builder(fn);
    reopen(builder, preheader);
    builder.branch(condition, copies[0], loop.header);
    assume(copies, condition, TRUE);
    assume(loop.blocks, condition, FALSE);
  }
  duplicator.finish();
  simplifyFunction(fn, context);
  simplifyControlFlow(fn);
  return true;
}

function conditionOf(fn: IrFunction, loop: Loop, forest: LoopForest): Value | undefined {
  const { blocks, children } = loop;
  if (children.length > 0 || blocks.length === 1 || costOfBlocks(blocks) > MAX_COST) return undefined;
  const conditions = blocks.map(terminatorOf).flatMap(({ op, operands }) => (op === "condbr" ? operands : []));
  return conditions.find((condition) => forest.isInvariant(loop, condition) && isUniform(condition, fn));
}

function assume(blocks: Block[], condition: Value, outcome: Value): void {
  for (const { operands } of blocks.map(terminatorOf)) if (operands[0] === condition) operands[0] = outcome;
}
