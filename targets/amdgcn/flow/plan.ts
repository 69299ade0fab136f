/**
 * How a wave walks a function, after Moll and Hack, "Partial Control-Flow Linearization".
 *
 * The blocks stand in one order (order.ts), and the wave always runs the earliest block that any of its lanes wants.
 * Lanes that want a later one are parked in a mask that belongs to it, and join EXEC when the wave gets there. This
 * pass finds, for each block, the later blocks at which lanes may be waiting while it runs. Where there are none, and
 * the branch is uniform, no mask is touched: the code is an ordinary scalar branch.
 *
 *     if (divergent) A; else B;  C;          A runs while lanes wait at B, and B while lanes wait at C.
 *
 * Lanes that leave a loop early wait at its exits, whose masks are cleared before the loop. A block that the wave may
 * reach with no lanes is skipped, so scalar code never runs on behalf of nobody.
 *
 * Uniformity depends on where lanes wait, and the other way round, so the walk is repeated until both have settled.
 *
 * A function in which lanes may wait at too many places at once is *crowded*: think of a switch whose thousand cases
 * fall through. Its masks would not fit in registers, and their upkeep would grow with the square of its size. It gets
 * no plan, and runs as select/crowded-flow.ts says.
 */
import { DominatorTree } from "../../../ir/analysis/dominators.ts";
import { type Loop, LoopForest } from "../../../ir/analysis/loops.ts";
import { phisOf } from "../../../ir/edges.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf } from "../../../ir/ir.ts";
import { filled } from "../../../ir/tables.ts";
import { orderBlocks } from "./order.ts";
import { Uniformity } from "./uniformity.ts";

/** Places in the order, ascending. Never changed once made. */
export type Places = readonly number[];

const NONE: Places = [];
const MAX_WALKS = 16;
/** Each may need a hop on an island of finish/far-branches.ts. */
const MAX_OPEN_TARGETS = 1000;

export function union(first: Places, second: Places): Places {
  if (first.length === 0 || first === second) return second;
  const merged: number[] = [];
  let next = 0;
  for (const place of first) {
    for (; next < second.length && second[next] <= place; next++) if (second[next] < place) merged.push(second[next]);
    merged.push(place);
  }
  while (next < second.length) merged.push(second[next++]);
  return merged.length === first.length ? first : merged;
}

/** Needs the function as `normalizeFlow` leaves it. */
export class FlowPlan {
  readonly order: Block[];
  readonly dominators: DominatorTree;
  readonly forest: LoopForest;
  readonly uniformity: Uniformity;
  readonly isCrowded: boolean;
  /** By place: where lanes may be waiting while that block runs. */
  waiting: Places[] = [];
  /** By place: whether the wave may get there with no lanes. */
  readonly mayBeEmpty: boolean[] = [];
  /** By place: the last block so far that parks lanes there, or -1. */
  private parkedBy: number[] = [];
  private readonly places: number[];
  /** The loops that lanes leave at different times, with their exits. */
  private readonly divergentLoops = new Map<Loop, Places>();

  constructor(fn: IrFunction, maxWaiting: number) {
    this.dominators = new DominatorTree(fn);
    this.forest = new LoopForest(fn, this.dominators);
    this.order = orderBlocks(fn, this.dominators, this.forest);
    this.uniformity = new Uniformity(fn);
    this.places = filled(fn.blockCount, -1);
    this.order.forEach((block, place) => (this.places[block.id] = place));
    this.isCrowded = this.mostOpenTargets() > MAX_OPEN_TARGETS || !this.settle(maxWaiting);
    if (this.isCrowded) this.assumeDivergence();
  }

  placeOf(block: Block): number {
    return this.places[block.id];
  }

  /** Where lanes wait that have left the loop: nowhere if they leave it together. */
  exitsOf(loop: Loop): Places {
    return this.divergentLoops.get(loop) ?? NONE;
  }

  /** Whether `user` lies in every loop that holds the instruction, and so sees its operands as it did. */
  runsInStep({ block }: Instruction, user: Block): boolean {
    const loop = this.forest.loopOf(block);
    return !loop || this.forest.contains(loop, user);
  }

  /** Whether lanes that reach `user` may have last run the instruction at different times. */
  runsApart({ block }: Instruction, user: Block): boolean {
    for (let loop = this.forest.loopOf(block); loop && !this.forest.contains(loop, user); loop = loop.parent)
      if (this.divergentLoops.has(loop)) return true;
    return false;
  }

  /** Whether every lane that runs `block` comes to `join`, and no other. */
  rejoins(block: Block, join: number): boolean {
    const { order, forest } = this;
    const isInStep =
      this.dominators.parentOf(order[join]) === block && forest.loopOf(order[join]) === forest.loopOf(block);
    return isInStep && !this.mayBeEmpty[join] && !this.waiting[this.placeOf(block)].includes(join);
  }

  /** The most blocks that branches lead to, from before any one place to after it. */
  private mostOpenTargets(): number {
    const open = new Set<Block>();
    return this.order.reduce((most, block, place) => {
      open.delete(block);
      for (const target of successorsOf(block)) if (this.placeOf(target) > place) open.add(target);
      return Math.max(most, open.size);
    }, 0);
  }

  /** Returns false if it gives up. */
  private settle(maxWaiting: number): boolean {
    const findings = (): number => this.uniformity.divergentBranches + this.divergentLoops.size;
    for (let walks = 0; walks < MAX_WALKS; walks++) {
      const before = findings();
      this.waiting = filled(this.order.length, NONE);
      this.parkedBy = filled(this.order.length, -1);
      for (let place = 0; place < this.order.length; place++) {
        this.visit(this.order[place], place);
        if (this.waiting[place].length > maxWaiting) return false;
      }
      if (findings() === before) return true;
    }
    return false;
  }

  /** Lanes in a loop still take their turns together, so only its header's phis may stay uniform. */
  private assumeDivergence(): void {
    const { forest, uniformity } = this;
    for (const block of this.order)
      if (forest.loopOf(block)?.header !== block) for (const phi of phisOf(block)) uniformity.markDivergent(phi);
    for (const loop of forest.loops) {
      this.divergentLoops.set(loop, NONE);
      uniformity.markDivergentExits(loop, forest);
    }
  }

  private visit(block: Block, place: number): void {
    const loop = this.forest.loopOf(block);
    const exits = loop?.header === block && this.divergentLoops.get(loop);
    if (exits) {
      this.waiting[place] = union(this.waiting[place], exits);
      for (const exit of exits) this.park(place, exit, place);
    }
    const waiting = this.waiting[place];
    if (this.parkedBy[place] >= 0) for (const phi of phisOf(block)) this.uniformity.markDivergent(phi);
    this.mayBeEmpty[place] = loop?.header !== block && waiting.length > 0 && this.losesLanes(block, waiting);
    if (this.mayBeEmpty[place]) this.goToFirst(waiting);

    const branch = terminatorOf(block);
    const targets = branch.targets.map((target) => this.placeOf(target));
    if (this.uniformity.isUniform(branch) || targets.length < 2) {
      for (const target of targets) this.follow(place, target, waiting);
    } else {
      const [near, far] = [Math.min(...targets), Math.max(...targets)];
      const rest = union(waiting, [far]);
      this.park(place, far, Math.min(near, rest[0]));
      this.follow(place, near, rest);
    }
  }

  private follow(from: number, target: number, waiting: Places): void {
    // A latch goes on to those that wait once no lane is left in the loop.
    if (target <= from) return this.goToFirst(waiting);
    if (waiting[0] < target) this.park(from, target, waiting[0]);
    this.goToFirst(union(waiting, [target]));
  }

  private goToFirst(wanted: Places): void {
    if (wanted.length > 1) this.waiting[wanted[0]] = union(this.waiting[wanted[0]], wanted.slice(1));
  }

  /** Lanes go from one block to wait at `target`, while the wave goes on to `next`. */
  private park(from: number, target: number, next: number): void {
    const { forest, order } = this;
    this.parkedBy[target] = from;
    for (let loop = forest.loopOf(order[from]); loop && !forest.contains(loop, order[target]); loop = loop.parent) {
      if (this.divergentLoops.has(loop) || !forest.contains(loop, order[next])) continue;
      const exits = forest.exitBlocks(loop).map((exit) => this.placeOf(exit));
      exits.sort((a, b) => a - b);
      this.divergentLoops.set(loop, exits);
      this.uniformity.markDivergentExits(loop, forest);
    }
  }

  /** A block has all the lanes that its dominator ran with, unless some were parked beyond it since. */
  private losesLanes(block: Block, waiting: Places): boolean {
    let dominator = this.dominators.parentOf(block)!;
    for (let loop; (loop = this.forest.loopOf(dominator)) && !this.forest.contains(loop, block);)
      dominator = this.dominators.parentOf(loop.header)!;
    return waiting.some((place) => this.parkedBy[place] >= this.placeOf(dominator));
  }
}
