/**
 * Gives a short loop whose trip count is known only at run time a faster twin that does several iterations at once, so
 * that their loads can be in flight together.
 *
 *     do body(i++); while (i < n);      =>      while (i < n - 3) { body(i); … body(i + 3); i += 4; }
 *                                               while (i < n) body(i++);
 *
 * The twin is entered only if the bound is that far from the start, so `n - 3` cannot wrap where it is used. Threads with
 * different counts run different copies, which rules out loops with barriers or warp operations.
 */
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import { smallConstant } from "../../analysis/address.ts";
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { Builder } from "../../builder.ts";
import { constant, createBlock, FALSE } from "../../create.ts";
import { Duplicator, isConvergent } from "../../duplicate.ts";
import { addIncoming, incomingValue, keepOnlySuccessor, phisOf, renamePredecessor } from "../../edges.ts";
import { type Block, Flag, type Instruction, type IrFunction, terminatorOf, type Value } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { INVERSE, isUnsigned, SWAPPED } from "../../predicates.ts";
import { I32, I64 } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { costOfBlocks, preheaderOf, prepareLoops } from "./prepare.ts";

export const unrollPartially: Pass = { name: "unroll-partially", scope: "function", run: unroll };

const MAX_FACTOR = 4;
/** Limits on the cost of the twin's body. */
const MAX_COST = 120;
const MAX_COST_FOR_PRAGMA = 10_000;
const MAX_STEP = 2 ** 16;

/** A loop that is left only at its end, unless `next`, which is `phi + step`, is `predicate` to `bound`. */
interface Counter {
  readonly phi: Instruction;
  readonly next: Instruction;
  readonly step: number;
  /** An order that the counter's steps lead out of. */
  readonly predicate: IntegerPredicate;
  readonly bound: Value;
}

function unroll(fn: IrFunction): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  const plans = loops.forest.loops.flatMap((loop) => {
    const factor = loop.children.length === 0 ? factorFor(loop) : 1;
    const counter = factor > 1 && !loop.blocks.some(isConvergent) && counterOf(loop, loops.forest);
    return counter ? { loop, factor, counter } : [];
  });
  if (plans.length === 0) return loops.changed;
  const duplicator = new Duplicator(fn);
  for (const { loop, factor, counter } of plans) addTwin(new Builder(fn), duplicator, loop, counter, factor);
  duplicator.finish();
  return true;
}

function factorFor({ header, blocks }: Loop): number {
  const cost = costOfBlocks(blocks);
  if (typeof header.unroll === "number") return Math.min(header.unroll, Math.floor(MAX_COST_FOR_PRAGMA / cost));
  let factor = MAX_FACTOR;
  while (factor > 1 && factor * cost > MAX_COST) factor /= 2;
  return factor;
}

function counterOf(loop: Loop, forest: LoopForest): Counter | undefined {
  const [latch] = loop.latches;
  const { op, operands, targets } = terminatorOf(latch);
  const [test] = operands;
  if (op !== "condbr" || test.op !== "icmp" || forest.exitingBlocks(loop).some((block) => block !== latch))
    return undefined;
  if (targets.every((target) => forest.contains(loop, target))) return undefined;

  const isSwapped = forest.isInvariant(loop, test.operands[0]);
  const [next, bound] = isSwapped ? test.operands.toReversed() : test.operands;
  if (!hasConstant(next, "add") || !forest.isInvariant(loop, bound) || (next.type !== I32 && next.type !== I64))
    return undefined;
  const [phi] = next.operands;
  const step = smallConstant(next.operands[1]) ?? Infinity;
  if (phi.op !== "phi" || phi.block !== loop.header || incomingValue(phi, latch) !== next) return undefined;

  const written = isSwapped ? SWAPPED[test.detail] : test.detail;
  let predicate = targets[0] === loop.header ? written : INVERSE[written];
  // Short of the bound, the counter is not equal to it.
  if (predicate === "ne") predicate = step > 0 ? "slt" : "sgt";
  const leadsOut = predicate[1] === (step > 0 ? "l" : "g");
  return leadsOut && Math.abs(step) <= MAX_STEP ? { phi, next, step, predicate, bound } : undefined;
}

function addTwin(builder: Builder, duplicator: Duplicator, loop: Loop, counter: Counter, factor: number): void {
  const { header, blocks } = loop;
  const { phi, next, step, predicate, bound } = counter;
  const preheader = preheaderOf(loop);
  const phis = phisOf(header);
  const starts = phis.map((each) => incomingValue(each, preheader));
  const [latchPlace, nextBlock, nextPlace] = [
    blocks.indexOf(loop.latches[0]),
    blocks.indexOf(next.block),
    next.block.instructions.indexOf(next),
  ];

  let copies = duplicator.peel(blocks, preheader);
  const [twin] = copies;
  for (let count = 1; count < factor; count++) {
    // A step that stays within the bound does not wrap.
    if (!isUnsigned(predicate) || step > 0) {
      copies[nextBlock].instructions[nextPlace].flags |= isUnsigned(predicate)
        ? Flag.NoUnsignedWrap
        : Flag.NoSignedWrap;
    }
    const latch = copies[latchPlace];
    copies = duplicator.peel(blocks, latch);
    keepOnlySuccessor(latch, copies[0]);
  }

  const start = starts[phis.indexOf(phi as Instruction<"phi">)];
  reopen(builder, preheader);
  const span = constant(phi.type, (factor - 1) * Math.abs(step));
  const limit = builder.binary(step > 0 ? "sub" : "add", bound, span);
  const distance = step > 0 ? builder.binary("sub", bound, start) : builder.binary("sub", start, bound);
  const isFar = builder.select(builder.icmp(predicate, start, bound), builder.icmp("ugt", distance, span), FALSE);
  builder.branch(isFar, twin, header);
  phis.forEach((each, index) => addIncoming(each, starts[index], preheader));

  // The last copy goes round again if it can, and only otherwise makes the loop's own test.
  const latch = copies[latchPlace];
  const rest = createBlock(builder.fn, "remainder");
  phisOf(twin).forEach((each, index) => addIncoming(each, incomingValue(phis[index], latch), latch));
  const test = reopen(builder, latch);
  builder.branch(builder.icmp(predicate, copies[nextBlock].instructions[nextPlace], limit), twin, rest);
  builder.block = rest;
  builder.keep(test);
  for (const successor of test.targets) renamePredecessor(successor, latch, rest);
  builder.fn.blocks.push(rest);

  // The back end may unroll the twin further, unless the user gave a count.
  twin.unroll = typeof header.unroll === "number" ? 1 : undefined;
  header.unroll = 1;
}

/** Takes the terminator off a block, to append to it. */
function reopen(builder: Builder, block: Block): Instruction {
  const terminator = block.instructions.pop()!;
  builder.block = block;
  builder.position = terminator.position;
  return terminator;
}
