/**
 * Gives a short loop whose trip count is known only at run time a faster twin that does several iterations at once, so
 * that their loads can be in flight together.
 *
 *     do body(i++); while (i < n);      =>      while (i < n - 3) { body(i); … body(i + 3); i += 4; }
 *                                               while (i < n) body(i++);
 *
 * The twin is entered only if the bound is that far from the start, so `n - 3` cannot wrap where it is used. Threads with
 * different counts run different copies, so a loop with barriers or warp operations must have one count for all.
 */
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import { AliasAnalysis, isPlainAccess } from "../../analysis/alias.ts";
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { costOfBlocks } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { constant, createBlock, FALSE } from "../../create.ts";
import { Duplicator, isConvergent } from "../../duplicate.ts";
import { addIncoming, incomingValue, keepOnlySuccessor, phisOf, renamePredecessor } from "../../edges.ts";
import { type Block, Flag, type Instruction, type IrFunction, spaceOf, terminatorOf, type Value } from "../../ir.ts";
import { INVERSE, isLess, isUnsigned, SWAPPED } from "../../predicates.ts";
import { I32, I64 } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { preheaderOf, prepareLoops } from "./prepare.ts";
import { isUniform } from "./uniform.ts";

export const unrollPartially: Pass = { name: "unroll-partially", scope: "function", run: unroll };

const MAX_FACTOR = 4;
/** Limits on the cost of the twin's body. */
const MAX_COST = 120;
const MAX_COST_FOR_VARIABLE_STEP = 48;
const MAX_COST_FOR_PRAGMA = 10_000;
/** How far the counter may move in one round of the twin. */
const MAX_SPAN = 2 ** 30;

/** A loop that is left only at its end, where it goes on if `next`, the phi plus `step`, is `predicate` to `bound`. */
interface Counter {
  readonly phi: Instruction<"phi">;
  readonly next: Instruction;
  readonly step: Value;
  readonly predicate: IntegerPredicate;
  readonly bound: Value;
  /** Whether the predicate is "less", so that the step must be positive. */
  readonly rises: boolean;
}

function unroll(fn: IrFunction, { target }: PassContext): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  let aliases: AliasAnalysis | undefined;
  const plans = loops.forest.loops.flatMap((loop) => {
    const counter = loop.children.length === 0 && counterOf(loop, loops.forest);
    const factor = counter && keepsThreadsTogether(fn, loop, counter) ? factorFor(loop, counter) : 1;
    if (!counter || factor <= 1) return [];
    // With a constant step the copies at least share their addresses. Otherwise only the loads can gain.
    const isSure = loop.header.unroll || counter.step.op === "constant";
    return isSure || canOverlapLoads(loop, (aliases ??= new AliasAnalysis(fn, target)))
      ? { loop, factor, counter }
      : [];
  });
  if (plans.length === 0) return loops.changed;
  const duplicator = new Duplicator(fn);
  for (const { loop, factor, counter } of plans) addTwin(new Builder(fn), duplicator, loop, counter, factor);
  duplicator.finish();
  removeDeadCode(fn);
  return true;
}

function keepsThreadsTogether(fn: IrFunction, loop: Loop, { phi, step, bound }: Counter): boolean {
  if (!loop.blocks.some(isConvergent)) return true;
  return [incomingValue(phi, preheaderOf(loop)), step, bound].every((value) => isUniform(value, fn));
}

function factorFor({ header, blocks }: Loop, { step }: Counter): number {
  const cost = costOfBlocks(blocks);
  if (typeof header.unroll === "number") return Math.min(header.unroll, Math.floor(MAX_COST_FOR_PRAGMA / cost));
  const allowed = step.op === "constant" ? MAX_COST : MAX_COST_FOR_VARIABLE_STEP;
  let factor = MAX_FACTOR;
  while (factor > 1 && factor * cost > allowed) factor /= 2;
  return factor;
}

/** Whether the loop reads global memory, and nothing that it writes could hold those reads back. */
function canOverlapLoads({ blocks }: Loop, aliases: AliasAnalysis): boolean {
  const [{ instructions }] = blocks;
  const loads = instructions.filter(
    (load) => load.op === "load" && isPlainAccess(load) && spaceOf(load.operands[0]) === "global",
  );
  const isHeldBack = (load: Instruction): boolean =>
    instructions.some((other) => aliases.mayWrite(other, aliases.locationOf(load)));
  return blocks.length === 1 && loads.length > 0 && !loads.some(isHeldBack);
}

function counterOf(loop: Loop, forest: LoopForest): Counter | undefined {
  const { header, latches } = loop;
  const { op, operands, targets } = terminatorOf(latches[0]);
  const [test] = operands;
  const exiting = forest.exitingBlocks(loop);
  if (op !== "condbr" || test.op !== "icmp" || exiting.length !== 1 || exiting[0] !== latches[0]) return undefined;

  const isSwapped = forest.isInvariant(loop, test.operands[0]);
  const [next, bound] = isSwapped ? test.operands.toReversed() : test.operands;
  if (next.op !== "add" || (next.type !== I32 && next.type !== I64)) return undefined;
  const [phi, step] = forest.isInvariant(loop, next.operands[0]) ? next.operands.toReversed() : next.operands;
  if (phi.op !== "phi" || phi.block !== header || incomingValue(phi, latches[0]) !== next) return undefined;
  if (!forest.isInvariant(loop, step) || !forest.isInvariant(loop, bound)) return undefined;

  const written = isSwapped ? SWAPPED[test.detail] : test.detail;
  let predicate = targets[0] === header ? written : INVERSE[written];
  const rises = step.op !== "constant" || step.value > 0;
  // Short of the bound, the counter is not equal to it.
  if (predicate === "ne") predicate = rises ? "slt" : "sgt";
  return isLess(predicate) === rises && predicate !== "eq" ? { phi, next, step, predicate, bound, rises } : undefined;
}

function addTwin(builder: Builder, duplicator: Duplicator, loop: Loop, counter: Counter, factor: number): void {
  const { header, blocks } = loop;
  const { next, step, predicate, rises } = counter;
  const preheader = preheaderOf(loop);
  const phis = phisOf(header);
  const starts = phis.map((phi) => incomingValue(phi, preheader));
  const latchOf = (copies: Block[]): Block => copies[blocks.indexOf(loop.latches[0])];
  const nextOf = (copies: Block[]): Instruction =>
    copies[blocks.indexOf(next.block)].instructions[next.block.instructions.indexOf(next)];

  let copies = duplicator.peel(blocks, preheader);
  const [twin] = copies;
  for (let count = 1; count < factor; count++) {
    // A step that stays within the bound does not wrap.
    nextOf(copies).flags |= !isUnsigned(predicate) ? Flag.NoSignedWrap : rises ? Flag.NoUnsignedWrap : 0;
    const latch = latchOf(copies);
    copies = duplicator.peel(blocks, latch);
    keepOnlySuccessor(latch, copies[0]);
  }
  // In one step, which shows that the counter's low bits stay as they start.
  if (step.op === "constant") {
    const round = constant(step.type, BigInt(step.value) * BigInt(factor));
    nextOf(copies).operands = [twin.instructions[phis.indexOf(counter.phi)], round];
  }

  reopen(builder, preheader);
  const { limit, isFar } = emitLimit(builder, counter, starts[phis.indexOf(counter.phi)], factor);
  builder.branch(isFar, twin, header);
  phis.forEach((phi, index) => addIncoming(phi, starts[index], preheader));

  // The last copy goes round again if it can, and only otherwise makes the loop's own test.
  const latch = latchOf(copies);
  const rest = createBlock(builder.fn, "remainder");
  phisOf(twin).forEach((phi, index) => addIncoming(phi, incomingValue(phis[index], latch), latch));
  const { operands, targets } = reopen(builder, latch);
  builder.branch(builder.icmp(predicate, nextOf(copies), limit), twin, rest);
  const test = operands[0] as Instruction<"icmp">;
  builder.block = rest;
  builder.branch(builder.icmp(test.detail, test.operands[0], test.operands[1]), targets[0], targets[1]);
  for (const successor of targets) renamePredecessor(successor, latch, rest);
  builder.fn.blocks.push(rest);

  // The back end may unroll the twin further, unless the user gave a count.
  twin.unroll = typeof header.unroll === "number" ? 1 : undefined;
  header.unroll = 1;
}

/** The bound for a round of the twin, and whether the loop starts far enough from its own bound to use it. */
function emitLimit(builder: Builder, counter: Counter, start: Value, factor: number): { limit: Value; isFar: Value } {
  const { step, predicate, bound, rises } = counter;
  const { type } = step;
  const stride = builder.binary("mul", step, constant(type, rises ? 1 : -1));
  const span = builder.binary("mul", stride, constant(type, factor - 1));
  const distance = rises ? builder.binary("sub", bound, start) : builder.binary("sub", start, bound);
  const conditions = [
    builder.icmp(predicate, start, bound),
    builder.icmp("ult", stride, constant(type, Math.floor(MAX_SPAN / factor))),
    builder.icmp("ugt", distance, span),
  ];
  const limit = builder.binary(rises ? "sub" : "add", bound, span);
  return { limit, isFar: conditions.reduce((all, condition) => builder.select(all, condition, FALSE)) };
}

/** Takes the terminator off a block, to append to it. */
function reopen(builder: Builder, block: Block): Instruction {
  const terminator = block.instructions.pop()!;
  builder.block = block;
  builder.position = terminator.position;
  return terminator;
}
