/** How much shared memory a kernel's private arrays may take, and what that does to its occupancy. */
import { alignUp } from "../../../../support/arithmetic.ts";
import type { Target } from "../../../../support/target.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { globalsReachedFrom } from "../../../analysis/memory-use.ts";
import type { IrFunction } from "../../../ir.ts";
import { POINTER } from "../../../types.ts";

/** `--arrays shared` gives up occupancy down to seven waves in ten. */
const WANTED_OCCUPANCY = 0.7;
/** The block sizes that occupancy is judged at. A kernel with no bound is most often launched with small blocks. */
const LIKELY_THREADS = { bounded: 256, unbounded: 128 };

export class SharedBudget {
  /** How many threads need a part of each array: the largest block that can be launched, in whole warps. */
  readonly threads: number;
  /** Why there is nothing to spend, as the end of a sentence. */
  readonly obstacle: string | undefined;
  /** For each block, with the most padding that any order of the variables could need. */
  used = 0;
  private readonly target: Target;
  private readonly likelyThreads: number;
  private readonly limit: number;

  /** `maxThreads` asks what would be if the kernel had that bound. */
  constructor(fn: IrFunction, graph: CallGraph, target: Target, maxThreads = fn.kernel?.maxThreads) {
    this.target = target;
    this.threads = alignUp(maxThreads ?? target.maxBlockThreads, target.warpSize);
    this.likelyThreads = Math.min(this.threads, maxThreads ? LIKELY_THREADS.bounded : LIKELY_THREADS.unbounded);
    this.limit = this.bytesForEachOf(fn.kernel?.minBlocks ?? 1);
    if (!fn.kernel) {
      this.obstacle = "only a kernel's own arrays can move there";
      return;
    }
    const variables = globalsReachedFrom(fn, graph).filter(({ type }) => type === POINTER.shared);
    const align = variables.reduce((most, variable) => Math.max(most, variable.align), target.maxAccessBytes);
    for (const { size } of variables) this.used += alignUp(size, align);
    const sizedAtLaunch =
      variables.some(({ linkage }) => linkage === "dynamic") ||
      fn.parameters.some(({ type }) => type === POINTER.shared);
    this.obstacle = sizedAtLaunch ? "the launch may need all of it as dynamic shared memory" : undefined;
  }

  /** Whether a block can have so many more bytes and still be launched as the kernel asks. */
  allows(bytes: number): boolean {
    return !this.obstacle && this.used + bytes <= this.limit;
  }

  /** The most that a block can use without falling below the wanted occupancy, or below the tier it is already in. */
  occupancyTier(): number {
    const wanted = Math.floor((WANTED_OCCUPANCY * this.target.occupancy.threads) / this.threads);
    return this.bytesForEachOf(Math.max(1, Math.min(wanted, this.residentBlocks(0, this.threads))));
  }

  /** How many threads a multiprocessor is likely to hold, if each block has so many more bytes. */
  residentThreads(bytes: number): number {
    return this.residentBlocks(bytes, this.likelyThreads) * this.likelyThreads;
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
