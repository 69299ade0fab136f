/** How much shared memory a kernel's private arrays may take, and what that does to its occupancy. */
import { alignUp } from "../../../../support/arithmetic.ts";
import type { Target } from "../../../../support/target.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { globalsReachedFrom } from "../../../analysis/memory-use.ts";
import type { IrFunction, LaunchBounds } from "../../../ir.ts";
import { POINTER } from "../../../types.ts";

/** `--arrays shared` gives up occupancy down to seven waves in ten. */
const WANTED_OCCUPANCY = 0.7;
/** The block sizes that occupancy is judged at. With no bound, room is made for 1,024 threads and few may come. */
const LIKELY_THREADS = { bounded: 256, unbounded: 64 };

export class SharedBudget {
  readonly isBounded: boolean;
  /** How many threads need a part of each array: the largest block that can be launched, in whole warps. */
  readonly threads: number;
  /** Why there is nothing to spend, as the end of a sentence. */
  readonly obstacle: string | undefined;
  private readonly target: Target;
  /** For each block, with the most padding that any order of the variables could need. */
  private used = 0;
  private readonly align: number;
  private readonly limit: number;
  /** The most that a block can use without falling below the wanted occupancy, or below the one that it starts at. */
  private readonly tier: number;

  constructor(fn: IrFunction, bounds: LaunchBounds | undefined, graph: CallGraph, target: Target) {
    this.target = target;
    this.isBounded = bounds?.maxThreads !== undefined;
    this.threads = alignUp(bounds?.maxThreads ?? target.maxBlockThreads, target.warpSize);

    const variables = bounds ? globalsReachedFrom(fn, graph).filter(({ type }) => type === POINTER.shared) : [];
    this.align = variables.reduce((most, variable) => Math.max(most, variable.align), target.maxAccessBytes);
    for (const { size } of variables) this.spend(size);
    const isSizedAtLaunch =
      variables.some(({ linkage }) => linkage === "dynamic") ||
      fn.parameters.some(({ type }) => type === POINTER.shared);
    if (!bounds) this.obstacle = "only a kernel's own arrays can move there";
    else if (isSizedAtLaunch) this.obstacle = "the launch may need all of it as dynamic shared memory";

    this.limit = this.bytesForEachOf(bounds?.minBlocks ?? 1);
    const wantedBlocks = Math.floor((WANTED_OCCUPANCY * target.occupancy.threads) / this.threads);
    this.tier = this.bytesForEachOf(Math.max(1, Math.min(wantedBlocks, this.residentBlocks(0, this.threads))));
  }

  /** Whether a block can have so many more bytes and still be launched as the kernel asks. */
  allows(bytes: number): boolean {
    return !this.obstacle && this.used + bytes <= this.limit;
  }

  isWithinTier(bytes: number): boolean {
    return this.used + bytes <= this.tier;
  }

  spend(bytes: number): void {
    this.used += alignUp(bytes, this.align);
  }

  /** How many threads a multiprocessor is likely to hold, if each block has so many more bytes. */
  residentThreads(bytes: number): number {
    const threads = Math.min(this.threads, this.isBounded ? LIKELY_THREADS.bounded : LIKELY_THREADS.unbounded);
    return this.residentBlocks(bytes, threads) * threads;
  }

  private residentBlocks(bytes: number, threads: number): number {
    const { occupancy } = this.target;
    const byMemory = occupancy.sharedBytes / (this.used + bytes + occupancy.reservedSharedBytes);
    return Math.floor(Math.min(byMemory, occupancy.threads / threads, occupancy.blocks));
  }

  private bytesForEachOf(blocks: number): number {
    const { occupancy, maxStaticSharedBytes } = this.target;
    return Math.min(maxStaticSharedBytes, Math.floor(occupancy.sharedBytes / blocks) - occupancy.reservedSharedBytes);
  }
}
