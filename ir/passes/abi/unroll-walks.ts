/**
 * Unrolls a loop whose trip count is unknown, but whose counter walks a small private array and so cannot go far. Every
 * index becomes a constant, and the array then lives in registers with no selects.
 *
 *     int a[3];                                  if (0 < n) { f(a[0]); if (1 < n) { f(a[1]); if (2 < n) f(a[2]); } }
 *     for (i = 0; i < n; i++) f(a[i]);    =>
 *
 * Where the counter's start is unknown too, each copy waits for its own turn:
 *
 *     for (i = n; i >= 0; i--) f(a[i]);   =>     i = n;  if (i == 2) f(a[i--]);  if (i == 1) f(a[i--]);  …
 *
 * That form also suits a loop that moves elements along, as an insertion does. In the first form a move is only a
 * renaming, which every exit would have to carry out for all the iterations before it.
 */
import { underlyingObject } from "../../analysis/address.ts";
import { CallGraph } from "../../analysis/call-graph.ts";
import type { Loop } from "../../analysis/loops.ts";
import { Duplicator } from "../../duplicate.ts";
import { incomingValue, keepOnlySuccessor } from "../../edges.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { hasConstant } from "../../patterns.ts";
import { splitConstant, type Walk, walkOfAccess, walkOfLoop } from "../loops/array-walk.ts";
import { type Loops, preheaderOf, prepareLoops } from "../loops/prepare.ts";
import { unrollInTurns } from "../loops/turns.ts";
import { cleanUnrolled } from "../loops/unroll.ts";
import { unrolledCost } from "../loops/unrolled-cost.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { allocasOf, groupsOf, hasAlloca, ObjectAnalysis } from "./analysis/objects.ts";
import { obstacleToTable, Table } from "./analysis/table.ts";
import { RegisterBudget } from "./arrays/register-budget.ts";

export const unrollWalks: Pass = { name: "unroll-walks", scope: "module", run };

const MAX_TRIPS = 33;
const MAX_BOUNDED_TRIPS = 16;
const MAX_COST = 600;

interface Plan {
  readonly walk: Walk;
  /** The counter's value in each copy. */
  readonly values: number[];
  readonly takesTurns: boolean;
  /** An iteration that cannot go round again, and has come as far as this branch, must leave by it. */
  readonly lastExit: { readonly from: Block; readonly to: Block };
}

function run(context: PassContext): boolean {
  const { module, options } = context;
  const functions = module.functions.filter(hasAlloca);
  if (options.arrays !== "auto" || options.structArgs !== "split" || functions.length === 0) return false;
  const graph = new CallGraph(module);
  return changeEach(functions, (fn) => unrollIn(fn, graph, context));
}

function unrollIn(fn: IrFunction, graph: CallGraph, context: PassContext): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  const candidates = new Map<Loop, Plan | "constant">();
  for (const loop of loops.forest.loops) {
    const plan = planFor(fn, loop, loops, context);
    if (plan) candidates.set(loop, plan);
  }
  if ([...candidates.values()].every((plan) => plan === "constant")) return loops.changed;
  const plans = choose(fn, candidates, loops, graph, context);
  if (plans.length === 0) return loops.changed;

  const duplicator = new Duplicator(fn);
  for (const plan of plans) {
    if (plan.takesTurns) unrollInTurns(fn, plan.walk, plan.values, loops, context.target);
    else unrollWithExits(duplicator, plan);
  }
  for (const { lastExit } of plans) keepOnlySuccessor(lastExit.from, lastExit.to);
  duplicator.finish();
  cleanUnrolled(fn, context);
  return true;
}

/** `constant` is for a loop that `unroll-loops` will see to. */
function planFor(fn: IrFunction, loop: Loop, loops: Loops, { target }: PassContext): Plan | "constant" | undefined {
  const { forest, dominators } = loops;
  const walk = loop.header.unroll !== 1 && !hasInnerCycle(loop) ? walkOfLoop(loop, loops, target) : undefined;
  if (!walk) return undefined;
  const exiting = forest.exitingBlocks(loop);
  const start = incomingValue(walk.counter, preheaderOf(loop));
  const isInsertion = exiting.length > 1 && movesElements(loop);
  const takesTurns = start.op !== "constant" || isInsertion;
  if (!takesTurns && exiting.some((block) => testsAgainstConstant(block, walk))) return "constant";

  const values = valuesOf(walk, start);
  const from = exiting.at(-1);
  // With a bound on the block there is shared memory, where a loop stays short and can stop early.
  const maxBoundedTrips = isInsertion ? MAX_BOUNDED_TRIPS / 2 : MAX_BOUNDED_TRIPS;
  if (fn.kernel?.maxThreads && values.length > maxBoundedTrips) return undefined;
  if (values.length === 0 || values.length * unrolledCost(loop).cost > MAX_COST) return undefined;
  if (!from || terminatorOf(from).op !== "condbr" || !dominators.dominates(from, loop.latches[0])) return undefined;
  // A call may never return. A turn that fails is tried again, so it must have done nothing.
  if (hasEffect(loop.blocks, Effect.Observable)) return undefined;
  const tests = loop.blocks.filter((block) => block === from || !dominators.dominates(from, block));
  if (takesTurns && (from === loop.latches[0] || hasEffect(tests, Effect.Writes))) return undefined;
  const to = successorsOf(from).find((successor) => !forest.contains(loop, successor))!;
  return { walk, values, takesTurns, lastExit: { from, to } };
}

/** An inner loop, or a cycle made with `goto`. Either lets one iteration come to the same exit twice. */
function hasInnerCycle({ header, blocks }: Loop): boolean {
  const passed = new Set([header]);
  for (const block of blocks.slice(1)) {
    if (!block.predecessors.every((predecessor) => passed.has(predecessor))) return true;
    passed.add(block);
  }
  return false;
}

function testsAgainstConstant(block: Block, { counter }: Walk): boolean {
  const [test] = terminatorOf(block).operands;
  return hasConstant(test, "icmp") && splitConstant(test.operands[0])[0] === counter;
}

/** None, if there would be too many. */
function valuesOf({ min, max, step }: Walk, start: Value): number[] {
  if (start.op !== "constant" && Math.abs(step) !== 1) return [];
  const first = start.op === "constant" ? Number(start.value) : step > 0 ? min : max;
  const length = first < min || first > max ? 0 : Math.floor(((step > 0 ? max : min) - first) / step) + 1;
  return length > MAX_TRIPS ? [] : Array.from({ length }, (_, trip) => first + trip * step);
}

function movesElements({ blocks }: Loop): boolean {
  const isMove = ({ op, operands: [pointer, value] }: Instruction): boolean =>
    op === "store" && value.op === "load" && underlyingObject(value.operands[0]) === underlyingObject(pointer);
  return blocks.some(({ instructions }) => instructions.some(isMove));
}

function hasEffect(blocks: Block[], effect: number): boolean {
  return blocks.some(({ instructions }) =>
    instructions.some((instruction) => instruction.targets.length === 0 && effectsOf(instruction) & effect),
  );
}

/** The plans that free an array: there are registers for it, and any indices that are left run less often. */
function choose(
  fn: IrFunction,
  candidates: Map<Loop, Plan | "constant">,
  loops: Loops,
  graph: CallGraph,
  { target }: PassContext,
): Plan[] {
  const { objects, order } = new ObjectAnalysis(fn, allocasOf(fn), target);
  const budget = new RegisterBudget(fn, fn.kernel, order, graph, target);
  const chosen = new Set<Plan>();
  for (const group of groupsOf(objects)) {
    if (obstacleToTable(group)) continue;
    const table = new Table(group, order, target);
    const plans: Plan[] = [];
    let depthLeft = 0;
    for (const { user } of table.accesses.filter(({ cursor }) => cursor.row === undefined)) {
      const access = walkOfAccess(user, loops, target);
      const plan = access && candidates.get(access.loop);
      if (plan === "constant") continue;
      if (plan && plan.walk.counter === access.counter) plans.push(plan);
      else depthLeft = Math.max(depthLeft, loops.forest.loopOf(user.block)?.depth ?? 0);
    }
    if (!plans.some(({ walk }) => walk.loop.depth > depthLeft) || !budget.allows(table)) continue;
    budget.spend(table);
    for (const plan of plans) chosen.add(plan);
  }
  const maxRegisters = budget.limitToImpose();
  if (maxRegisters) fn.kernel = { ...fn.kernel, maxRegisters };
  return [...chosen];
}

/** The loop itself is left as the iteration that leaves. */
function unrollWithExits(duplicator: Duplicator, { walk: { loop }, values }: Plan): void {
  const latch = loop.blocks.indexOf(loop.latches[0]);
  let from = preheaderOf(loop);
  for (let trip = 0; trip < values.length; trip++) from = duplicator.peel(loop.blocks, from)[latch];
}
