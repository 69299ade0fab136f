/** A wave's registers, and how an instruction reaches the scalar ones. */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { type MachineInstruction, type Operand, type RegisterFile, Special } from "../../targets/amdgcn/isa/machine.ts";
import type { Mnemonic } from "../../targets/amdgcn/isa/opcodes.ts";
import type { Descriptor } from "../../targets/amdgcn/object/descriptor.ts";
import type { Rounding } from "../../support/rounding.ts";
import { WINDOW_BYTES, WINDOWS } from "../cpu/addresses.ts";
import type { Machine } from "../cpu/machine.ts";
import type { Stop, Thread } from "../cpu/thread.ts";
import { JUNK, Scratch } from "./scratch.ts";
import type { StoreLog } from "./strict/stores.ts";

/** Performs one instruction. The program counter already points to the next. */
export type Action = (wave: Wave) => Stop | void;

/** Prepares an instruction, once for each value of the MODE register that it runs under. */
export type Semantics = (instruction: MachineInstruction, chip: Chip, mode: number) => Action;

export type Table<Row = Semantics> = Partial<Record<Mnemonic, Row>>;

/** The rows that `make` gives for each entry of `items`. */
export function rowsFor<Item, Row>(
  items: Record<string, Item>,
  make: (name: string, item: Item) => Record<string, Row>,
): Table<Row> {
  return Object.assign({}, ...Object.entries(items).map(([name, item]) => make(name, item)));
}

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

const wide = new BigInt64Array(1);
const halves = new Int32Array(wide.buffer);

export function joinWords(low: number, high: number): bigint {
  halves[0] = low;
  halves[1] = high;
  return wide[0];
}

export function lowWord(value: bigint): number {
  wide[0] = value;
  return halves[0];
}

export function highWord(value: bigint): number {
  wide[0] = value;
  return halves[1];
}

export const APERTURES = { shared: WINDOWS.shared / WINDOW_BYTES, private: WINDOWS.private / WINDOW_BYTES };

/** The two words of each source that is not a register at all. */
const SOURCES: Record<number, (wave: Wave) => number[]> = {
  [Special.Null]: () => [0, 0],
  [Special.SharedBase]: () => [0, APERTURES.shared],
  [Special.SharedLimit]: () => [-1, APERTURES.shared],
  [Special.PrivateBase]: () => [0, APERTURES.private],
  [Special.PrivateLimit]: () => [-1, APERTURES.private],
  [Special.VccZero]: (wave) => [Number(wave.isVccZero), 0],
  [Special.ExecZero]: (wave) => [Number(wave.active.length === 0), 0],
  [Special.Scc]: (wave) => [Number(wave.scc), 0],
};

/** Reads one word of an SGPR operand or a constant. `off` is zero. */
export function scalarWord(operand: Operand, word = 0): (wave: Wave) => number {
  if (operand.kind === "sgpr") {
    const [special, index] = [SOURCES[operand.index], operand.index + word];
    return special ? (wave) => special(wave)[word] : (wave) => wave.sgprs[index];
  }
  const value = operand.kind === "constant" ? (word === 0 ? operand.low : operand.high) | 0 : 0;
  return () => value;
}

export function scalarPair(operand: Operand): (wave: Wave) => bigint {
  const [low, high] = [scalarWord(operand), scalarWord(operand, 1)];
  return (wave) => joinWords(low(wave), high(wave));
}

export const indexOf = (operand: Operand): number => ("index" in operand ? operand.index : Special.Null);

export const constantOf = (operand: Operand): number => (operand.kind === "constant" ? operand.low | 0 : 0);
