/**
 * Replaces a loop that runs a known number of times by that many copies of its body.
 *
 *     for (int i = 0; i < 3; i++) sum += a[i];      =>      sum += a[0]; sum += a[1]; sum += a[2];
 *
 * It pays most where the counter indexes a private array, which can then live in registers. Inner loops go first, and
 * the function is cleaned after each level, so that an outer loop is judged, and copied, at its true size. Every thread
 * runs the copies in the same order, so barriers may be copied here.
 */
import type { Loop } from "../../analysis/loops.ts";
import { compactIds } from "../../compact.ts";
import { Duplicator } from "../../duplicate.ts";
import { type IrFunction, terminatorOf } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyControlFlow } from "../scalar/simplify-cfg.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { editDisjointLoops, type Loops, preheaderOf, prepareLoops } from "./prepare.ts";
import { TripCounter } from "./trip-count.ts";
import { unrolledCost } from "./unrolled-cost.ts";

export const unrollLoops: Pass = { name: "unroll-loops", scope: "function", run: unroll };

/** Limits on a loop's cost once it is unrolled, by which of its private arrays that may free. */
const MAX_COST = { all: 6000, some: 1000, none: 400 };
/** Much more overflows the instruction cache, and takes `ptxas` minutes. */
const MAX_COST_FOR_PRAGMA = { all: 50_000, some: 10_000, none: 10_000 };
/** Limits on the whole function: instructions copied, and levels of nesting. */
const MAX_COPIED_INSTRUCTIONS = 400_000;
const MAX_ROUNDS = 12;

function unroll(fn: IrFunction, context: PassContext): boolean {
  let room = MAX_COPIED_INSTRUCTIONS;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const loops = prepareLoops(fn);
    if (!loops) return round > 0;
    const lastId = fn.valueCount + room;
    if (!unrollOneLevel(fn, context, loops, lastId)) return round > 0 || loops.changed;
    room = lastId - fn.valueCount;
    cleanUnrolled(fn, context);
  }
  return true;
}

/** Folds the copies' counters and tests, and puts in registers the arrays whose indices have become constants. */
export function cleanUnrolled(fn: IrFunction, context: PassContext): void {
  simplifyFunction(fn, context);
  simplifyControlFlow(fn);
  compactIds(fn);
  if (splitAllocas(fn, context)) simplifyFunction(fn, context);
}

function unrollOneLevel(fn: IrFunction, { target, remark }: PassContext, loops: Loops, lastId: number): boolean {
  const counter = new TripCounter(fn, target, loops);
  const duplicator = new Duplicator(fn);
  const changed = editDisjointLoops(loops.forest, (loop) => {
    const { header, blocks } = loop;
    const trips = header.unroll === 1 ? undefined : counter.count(loop, maxTrips(loop, lastId - fn.valueCount));
    if (trips === undefined) {
      if (header.unroll === "full" && loop.children.length === 0) {
        remark?.(terminatorOf(header).position, "loop not fully unrolled: its trip count is unknown or too large");
      }
      return false;
    }
    // The last copy is the iteration that leaves. Nothing reaches the original after it.
    const latch = blocks.indexOf(loop.latches[0]);
    let from = preheaderOf(loop);
    for (let trip = 0; trip <= trips; trip++) from = duplicator.peel(blocks, from)[latch];
    return true;
  });
  if (changed) duplicator.finish();
  return changed;
}

/** `room` is how many instructions the function may still grow by. A loop that runs once always goes. */
function maxTrips(loop: Loop, room: number): number {
  const { unroll: pragma } = loop.header;
  const { cost, frees } = unrolledCost(loop);
  const allowed = (pragma ? MAX_COST_FOR_PRAGMA : MAX_COST)[frees];
  const length = loop.blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
  return Math.min(Math.max(allowed / cost, 1), room / length, typeof pragma === "number" ? pragma : Infinity);
}
