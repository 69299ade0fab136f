/**
 * When the lanes of a warp act together.
 *
 * Each lane runs alone until it stops. An operation with a mask then waits for the lanes that the mask names. One
 * without (`__activemask`, and everything on AMD's chips) acts on the lanes that happen to be there, so it needs the
 * reconvergence that hardware gives: the lanes that are furthest behind in the program always go first.
 */
import { compareProgress, type Thread } from "./thread.ts";

/** For how many rounds lanes wait for one behind them that polls, which may well be spinning on them. */
const PATIENCE = 64;

const isInMask = (mask: bigint, lane: number): boolean => ((mask >> BigInt(lane)) & 1n) === 1n;

export class Warp {
  readonly lanes: Thread[];
  private waited = 0;

  constructor(lanes: Thread[]) {
    this.lanes = lanes;
  }

  /** The lanes of one operation that can go ahead, now that none is running. */
  nextGroup(): Thread[] | undefined {
    let behind: Thread | undefined;
    let lacking: Thread | undefined;
    for (const lane of this.lanes) {
      const kind = lane.stop?.kind;
      if (kind === "gather" && (!behind || compareProgress(lane, behind) < 0)) behind = lane;
      if (kind !== "sync" || (lacking && areTogether(lane, lacking))) continue;
      if (this.missingFor(lane)) lacking = lane;
      else return this.lanes.filter((other) => areTogether(other, lane));
    }
    return behind && this.gather(behind);
  }

  /** A lane that `waiting`'s mask names, and that has neither come nor ended. */
  missingFor(waiting: Thread): Thread | undefined {
    return this.lanes.find((lane) => !areTogether(lane, waiting) && !lane.ended && isInMask(waiting.mask, lane.lane));
  }

  private gather(first: Thread): Thread[] | undefined {
    const mayCome = this.lanes.some((lane) => lane.stop?.kind === "poll" && compareProgress(lane, first) < 0);
    if (mayCome && this.waited++ < PATIENCE) return undefined;
    this.waited = 0;
    return this.lanes.filter((lane) => areTogether(lane, first) && compareProgress(lane, first) === 0);
  }
}

function areTogether({ stop, mask }: Thread, waiting: Thread): boolean {
  return stop?.name === waiting.stop!.name && mask === waiting.mask;
}
