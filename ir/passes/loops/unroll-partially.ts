/**
 * Gives a short loop whose trip count is known only at run time a faster twin that does several iterations at once, so
 * that their loads can be in flight together.
 *
 *     do body(i++); while (i < n);      =>      while (i < n - 3) { body(i); … body(i + 3); i += 4; }
 *                                               while (i < n) body(i++);
 *
 * The twin is entered only if the bound is that far from the start, so `n - 3` cannot wrap where it is used. Threads
 * with different counts run different copies, so a loop with barriers or warp operations must have one count for all.
 */
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import { smallConstant } from "../../analysis/address.ts";
import { AliasAnalysis, isPlainGlobalLoad } from "../../analysis/alias.ts";
import type { Loop } from "../../analysis/loops.ts";
import { costOfBlocks } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { constant, createBlock, createInstruction, FALSE } from "../../create.ts";
import { Duplicator, isConvergent } from "../../duplicate.ts";
import { addIncoming, incomingValue, keepOnlySuccessor, phisOf, renamePredecessor } from "../../edges.ts";
import {
  type Block,
  Flag,
  type Instruction,
  instructionsOf,
  type IrFunction,
  isInstruction,
  type Value,
} from "../../ir.ts";
import { isUnsigned } from "../../predicates.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { type Limit, limitsOf } from "./counted-exit.ts";
import { ExactIndices } from "./exact-indices.ts";
import { preheaderOf, prepareLoops, reopen } from "./prepare.ts";
import { isUniform } from "./uniform.ts";

export const unrollPartially: Pass = { name: "unroll-partially", scope: "function", run: unroll };

const MAX_FACTOR = 4;
/** A known count is long, or the loop would be gone. Left short, `ptxas` unrolls all of it and hoists every load. */
const MAX_FACTOR_FOR_KNOWN_COUNT = 16;
/** Limits on the cost of the twin's body. */
const MAX_COST = 120;
const MAX_COST_FOR_VARIABLE_STEP = 64;
const MAX_COST_FOR_PRAGMA = 10_000;
/** How far the counter may move in one round of the twin. */
const MAX_SPAN = 2 ** 30;

interface Plan {
  readonly loop: Loop;
  readonly limits: Limit[];
  readonly factor: number;
  readonly indices: ExactIndices | undefined;
}

function unroll(fn: IrFunction, { target }: PassContext): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  let aliases: AliasAnalysis | undefined;
  const plans = loops.forest.loops.flatMap((loop) => {
    const limits = loop.children.length === 0 && limitsOf(loop, loops.forest);
    if (!limits || !keepsThreadsTogether(fn, loop, limits)) return [];
    // With a constant step the copies at least share their addresses. Otherwise only the loads can gain.
    const hasConstantStep = limits.every(({ step }) => step.op === "constant");
    const most = hasCountFrom(loop, limits, ({ op }) => op === "constant") ? MAX_FACTOR_FOR_KNOWN_COUNT : MAX_FACTOR;
    const factor = factorFor(loop, most, hasConstantStep ? MAX_COST : MAX_COST_FOR_VARIABLE_STEP);
    if (factor <= 1) return [];
    return loop.header.unroll || hasConstantStep || canOverlapLoads(loop, (aliases ??= new AliasAnalysis(fn, target)))
      ? { loop, factor, limits, indices: ExactIndices.of(loop, loops.forest, limits[0]) }
      : [];
  });
  if (plans.length === 0) return loops.changed;
  const duplicator = new Duplicator(fn);
  for (const plan of plans) addTwin(new Builder(fn), duplicator, plan);
  duplicator.finish();
  removeDeadCode(fn);
  return true;
}

function keepsThreadsTogether(fn: IrFunction, loop: Loop, limits: Limit[]): boolean {
  return !loop.blocks.some(isConvergent) || hasCountFrom(loop, limits, (value) => isUniform(value, fn));
}

/** Whether the trip count follows from values of one sort. */
function hasCountFrom(loop: Loop, limits: Limit[], isOfSort: (value: Value) => boolean): boolean {
  return limits.every(
    ({ tested, phi, next, step, bound }) =>
      tested === next && [incomingValue(phi, preheaderOf(loop)), step, bound].every(isOfSort),
  );
}

function factorFor({ header, blocks }: Loop, most: number, allowed: number): number {
  const cost = costOfBlocks(blocks);
  if (typeof header.unroll === "number") return Math.min(header.unroll, Math.floor(MAX_COST_FOR_PRAGMA / cost));
  // Nothing overlaps a call, and copies would only keep more values alive across it.
  if (blocks.some(({ instructions }) => instructions.some(({ op }) => op === "call"))) return 1;
  let factor = most;
  while (factor > 1 && factor * cost > allowed) factor /= 2;
  return factor;
}

/** Whether the loop reads global memory, and nothing that it writes could hold those reads back. */
function canOverlapLoads(loop: Loop, aliases: AliasAnalysis): boolean {
  const instructions = instructionsOf(loop);
  const loads = instructions.filter(isPlainGlobalLoad);
  const isHeldBack = (load: Instruction): boolean =>
    instructions.some((other) => aliases.mayWrite(other, aliases.locationOf(load)));
  return loads.length > 0 && !loads.some(isHeldBack);
}

function addTwin(builder: Builder, duplicator: Duplicator, { loop, limits, factor, indices }: Plan): void {
  const { header, blocks } = loop;
  const preheader = preheaderOf(loop);
  const phis = phisOf(header);
  const starts = phis.map((phi) => incomingValue(phi, preheader));
  const copy = (): Twin => copyBodies(duplicator, loop, limits, factor);
  const twin = indices ? indices.promising(copy) : copy();

  reopen(builder, preheader);
  const rounds = limits.map((limit) => emitRound(builder, limit, starts[phis.indexOf(limit.phi)], blocks, factor));
  const conditions = rounds.flatMap((round) => round.conditions);
  if (indices) conditions.push(indices.emitTest(builder));
  builder.branch(emitAll(builder, conditions), twin.header, header);
  phis.forEach((phi, index) => addIncoming(phi, starts[index], preheader));
  closeTwin(builder, twin, loop, limits, rounds);

  // The back end may unroll the twin further, unless the user gave a count. In an inner loop, which is often short, the
  // tests that choose among its copies would cost as much as the copies save.
  twin.header.unroll = typeof header.unroll === "number" || loop.parent ? 1 : undefined;
  header.unroll = 1;
}

interface Twin {
  readonly header: Block;
  readonly latch: Block;
  /** For each limit, its counter's next value in the last copy. */
  readonly nexts: Instruction[];
}

/** Puts copies of the body in a row before the loop, with no test between them. */
function copyBodies(duplicator: Duplicator, loop: Loop, limits: Limit[], factor: number): Twin {
  const { blocks } = loop;
  let copies = duplicator.peel(blocks, preheaderOf(loop));
  const [header] = copies;
  const lastLatch = (): Block => copies[blocks.indexOf(loop.latches[0])];
  const lastCopyOf = (original: Instruction): Instruction =>
    copies[blocks.indexOf(original.block)].instructions[original.block.instructions.indexOf(original)];

  for (let count = 1; count < factor; count++) {
    for (const limit of limits) lastCopyOf(limit.tested).flags |= flagsWithin(limit);
    const latch = lastLatch();
    copies = duplicator.peel(blocks, latch);
    keepOnlySuccessor(latch, copies[0]);
  }
  // A counter goes round in one step, which shows that its low bits stay as they start.
  for (const { phi, next, step } of limits) {
    const round = (smallConstant(step) ?? Infinity) * factor;
    if (Math.abs(round) > MAX_SPAN) continue;
    lastCopyOf(next).operands = [header.instructions[phi.block.instructions.indexOf(phi)], constant(step.type, round)];
  }
  return { header, latch: lastLatch(), nexts: limits.map(({ next }) => lastCopyOf(next)) };
}

/** The last copy goes round again if it can, and only otherwise makes the loop's own test. */
function closeTwin(builder: Builder, twin: Twin, loop: Loop, limits: Limit[], rounds: Round[]): void {
  const { header, latch, nexts } = twin;
  const rest = createBlock(builder.fn, "remainder");
  const phis = phisOf(loop.header);
  phisOf(header).forEach((phi, index) => addIncoming(phi, incomingValue(phis[index], latch), latch));
  const { targets } = reopen(builder, latch);
  // `ptxas` unrolls further only where the test is on a counter's next value.
  const lastValues = limits.map(({ tested, next }, index) =>
    tested === next ? nexts[index] : addCounter(builder, header, preheaderOf(loop), rounds[index]),
  );
  const hasRoom = limits.map((limit, index) => builder.icmp(orderOf(limit), lastValues[index], rounds[index].bound));
  builder.branch(emitAll(builder, hasRoom), header, rest);

  builder.block = rest;
  const goesOn = limits.map(({ predicate, bound }, index) => builder.icmp(predicate, lastValues[index], bound));
  const exit = targets.find((target) => target !== loop.header)!;
  builder.branch(emitAll(builder, goesOn), loop.header, exit);
  for (const successor of targets) renamePredecessor(successor, latch, rest);
  builder.fn.blocks.push(rest);
}

/** Short of the bound, a value is not equal to it. */
function orderOf({ predicate, rises }: Limit): IntegerPredicate {
  return predicate !== "ne" ? predicate : rises ? "slt" : "sgt";
}

/** A step that stays within the bound does not wrap. */
function flagsWithin(limit: Limit): number {
  if (limit.tested !== limit.next) return 0;
  return !isUnsigned(orderOf(limit)) ? Flag.NoSignedWrap : limit.rises ? Flag.NoUnsignedWrap : 0;
}

/** How a tested value moves in the twin. */
interface Round {
  /** Its value an iteration before the first, and what a round adds to it. */
  readonly start: Value;
  readonly advance: Value;
  /** Short of this, there is room for another round. */
  readonly bound: Value;
  /** That the loop starts far enough from its own bound to use the twin. */
  readonly conditions: Value[];
}

/** Gives the counter's next value, at the end of the twin's latch, where the builder is. */
function addCounter(builder: Builder, twin: Block, preheader: Block, { start, advance }: Round): Value {
  const { fn, block, position } = builder;
  const phi = createInstruction(fn, twin, "phi", start.type, [start], undefined, position, 0, [preheader]);
  const next = builder.binary("add", phi, advance);
  addIncoming(phi, next, block);
  // This shifts the places that the duplicator knows values by, but none of the first copy is used after the loop.
  twin.instructions.unshift(phi);
  return next;
}

function emitRound(builder: Builder, limit: Limit, first: Value, blocks: Block[], factor: number): Round {
  const { tested, phi, bound, rises } = limit;
  const { type } = tested;
  const inFirstIteration = (value: Value): Value => {
    if (value === phi) return first;
    if (!isInstruction(value) || !blocks.includes(value.block)) return value;
    return builder.emit(value.op, value.type, value.operands.map(inFirstIteration), undefined);
  };
  const move = builder.binary("mul", builder.cast(limit.extension, limit.step, type), constant(type, limit.scale));
  const start = tested === limit.next ? first : builder.binary("sub", inFirstIteration(tested), move);
  const stride = builder.binary("mul", move, constant(type, rises ? 1 : -1));
  const span = builder.binary("mul", stride, constant(type, factor - 1));
  const distance = rises ? builder.binary("sub", bound, start) : builder.binary("sub", start, bound);
  const conditions = [
    builder.icmp(orderOf(limit), start, bound),
    builder.icmp("ult", stride, constant(type, Math.floor(MAX_SPAN / factor))),
    builder.icmp("ugt", distance, span),
  ];
  const advance = builder.binary("mul", move, constant(type, factor));
  return { start, advance, bound: builder.binary(rises ? "sub" : "add", bound, span), conditions };
}

function emitAll(builder: Builder, conditions: Value[]): Value {
  return conditions.reduce((all, condition) => builder.select(all, condition, FALSE));
}
