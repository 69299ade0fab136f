/** The scalar cache does not see vector stores, so a scalar load must not read what is known to have been stored. */
import type { Region } from "../../cpu/region.ts";
import { fail } from "../fail.ts";

const WAVES = 32;
const BARRIERS = 2 ** 20;

/** Names a wave between two barriers. Never zero. */
export function stampOf(block: number, barriers: number, wave: number): number {
  return ((block + 1) * BARRIERS + Math.min(barriers, BARRIERS - 1)) * WAVES + wave;
}

/** By the same wave, or by its block before a barrier. Any other store races with the load, on any cache. */
function comesBefore(earlier: number, stamp: number): boolean {
  return earlier === stamp || (earlier >= stamp - (stamp % (BARRIERS * WAVES)) && earlier < stamp - (stamp % WAVES));
}

/** Who last wrote each word of global memory in one launch. */
export class StoreLog {
  private readonly stamps = new Map<Region, Float64Array>();

  record(stamp: number, region: Region, offset: number, size: number): void {
    let stamps = this.stamps.get(region);
    if (!stamps) this.stamps.set(region, (stamps = new Float64Array(Math.ceil(region.size / 4))));
    for (let word = Math.floor(offset / 4); 4 * word < offset + size; word++) stamps[word] = stamp;
  }

  checkScalarLoad(stamp: number, region: Region, offset: number, size: number): void {
    const stamps = this.stamps.get(region)?.subarray(offset / 4, (offset + size) / 4);
    if (!stamps?.some((earlier) => comesBefore(earlier, stamp))) return;
    fail(
      "hazard",
      `hazard: a scalar load at offset ${offset} of ${region.name} may miss the store that came before it`,
    );
  }
}
