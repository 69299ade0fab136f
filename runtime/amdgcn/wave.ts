/** A wave's registers. */
import type { Rounding } from "../../support/rounding.ts";
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { type RegisterFile, Special } from "../../targets/amdgcn/isa/machine.ts";
import type { Descriptor } from "../../targets/amdgcn/object/descriptor.ts";
import type { Machine } from "../cpu/machine.ts";
import type { Thread } from "../cpu/thread.ts";
import { highWord, lowWord } from "../cpu/words.ts";
import { JUNK, Scratch } from "./scratch.ts";
import type { StoreLog } from "./strict/stores.ts";

const ROUNDINGS: Rounding[] = ["nearest", "up", "down", "zero"];

/** MODE has two bits of rounding and two for denormals, each once for floats and once for halves and doubles. */
export function floatModeOf(mode: number, type: string): { rounding: Rounding; flushIn: boolean; flushOut: boolean } {
  const bits = type === "f32" ? mode : mode >> 2;
  return { rounding: ROUNDINGS[bits & 3], flushIn: !(bits & 0x10), flushOut: !(bits & 0x20) };
}

/** How many registers of each file the code may name. Accumulators take the end of the vector registers. */
export function registerCounts(chip: Chip, descriptor: Descriptor): Record<RegisterFile, number> {
  const { next_free_sgpr: sgpr, next_free_vgpr: all, accum_offset: firstAccumulator } = descriptor;
  const vgpr = chip.hasAccumulators ? Math.min(firstAccumulator, all) : all;
  return { sgpr, vgpr, agpr: all - vgpr };
}

export class Wave {
  readonly machine: Machine;
  readonly chip: Chip;
  readonly lanes: number;
  /** With the special ones at the indices of `Special`. */
  readonly sgprs = new Int32Array(128);
  /** For each register, a word for each lane. */
  readonly vgprs: Int32Array[];
  readonly agprs: Int32Array[];
  readonly scratch: Scratch;
  readonly stores: StoreLog;
  /** Names it in `stores`. */
  stamp = 0;
  /** The thread in each lane. */
  threads: Thread[] = [];
  /** The lanes that EXEC enables. */
  active: number[] = [];
  pc = 0;
  scc = false;
  mode = 0;
  /** A bit for each source, and then the result, that M0 is added to. */
  indexed = 0;
  private readonly words: Int32Array;

  constructor(machine: Machine, chip: Chip, descriptor: Descriptor, stores: StoreLog) {
    const { lanes } = chip;
    const { vgpr, agpr } = registerCounts(chip, descriptor);
    this.chip = chip;
    this.machine = machine;
    this.lanes = lanes;
    this.words = new Int32Array((vgpr + agpr) * lanes);
    const column = (index: number): Int32Array => this.words.subarray(index * lanes, (index + 1) * lanes);
    this.vgprs = Array.from({ length: vgpr }, (_, index) => column(index));
    this.agprs = Array.from({ length: agpr }, (_, index) => column(vgpr + index));
    this.scratch = new Scratch(descriptor);
    this.stores = stores;
  }

  /** Hardware leaves what the last wave did, so code that counts on zeros must go wrong here too. */
  reset(threads: Thread[]): void {
    this.threads = threads;
    this.words.fill(JUNK);
    this.sgprs.fill(JUNK);
    this.indexed = 0;
    this.scratch.reset();
  }

  setScalar(index: number, value: number): void {
    if (index === Special.Null) return;
    this.sgprs[index] = value;
    if (index < Special.Exec) return;
    this.active = [];
    for (let lane = 0; lane < this.lanes; lane++) if (this.isActive(lane)) this.active.push(lane);
  }

  setPair(index: number, low: number, high: number): void {
    if (index === Special.Null) return;
    this.sgprs[index] = low;
    this.setScalar(index + 1, high);
  }

  setScalar64(index: number, value: bigint): void {
    this.setPair(index, lowWord(value), highWord(value));
  }

  setMask(index: number, low: number, high: number): void {
    if (this.lanes === 32) this.setScalar(index, low);
    else this.setPair(index, low, high);
  }

  isActive(lane: number): boolean {
    return ((this.sgprs[Special.Exec + (lane >> 5)] >> lane) & 1) === 1;
  }

  get isVccZero(): boolean {
    return this.sgprs[Special.Vcc] === 0 && (this.lanes === 32 || this.sgprs[Special.Vcc + 1] === 0);
  }
}
