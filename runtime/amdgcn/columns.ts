/**
 * Vector instructions as operations on columns, which hold a value for each lane. An instruction is a short chain of
 * `map`s: fetch the words, apply the modifiers, read them as numbers, compute, and turn the result back into words.
 */
import type { Scalar } from "../../support/arithmetic.ts";
import type { Operand } from "../../targets/amdgcn/isa/machine.ts";
import { indexOf, scalarWord } from "./operands.ts";
import type { Wave } from "./wave.ts";

export type Values = Int32Array | Float64Array | BigInt64Array;

/** Only the active lanes' values mean anything. */
export type Column<Kind extends Values = Values> = (wave: Wave) => Kind;

export type LaneFunction = (...operands: never[]) => Scalar | boolean;

type Loop = (lanes: number[], compute: LaneFunction, results: Values, ...sources: (Values | undefined)[]) => void;

const MAX_LANES = 64;
const loops = new Map<string, Loop>();

/** Each function gets a copy of the loop, into which the engine can inline it. One shared loop is far slower. */
function loopFor(compute: LaneFunction, arity: number): Loop {
  const key = `${arity}${compute}`;
  if (!loops.has(key)) {
    const sources = ["a", "b", "c", "d"].slice(0, arity);
    // The closing comment makes each source new, or the engine would share one compiled function among them.
    const body = `for (let i = 0; i < lanes.length; i++) {
      const lane = lanes[i];
      results[lane] = compute(${sources.map((source) => `${source}[lane]`)});
    } // ${loops.size}`;
    loops.set(key, new Function("lanes", "compute", "results", ...sources, body) as Loop);
  }
  return loops.get(key)!;
}

/** Sets the active lanes of `target` to `compute` of up to four sources. */
export function mapInto<Kind extends Values>(
  target: Column<Kind>,
  compute: LaneFunction,
  ...sources: Column[]
): Column<Kind> {
  const loop = loopFor(compute, sources.length);
  const [a, b, c, d]: (Column | undefined)[] = sources;
  return (wave) => {
    const results = target(wave);
    loop(wave.active, compute, results, a?.(wave), b?.(wave), c?.(wave), d?.(wave));
    return results;
  };
}

type Storage<Kind> = new (buffer: ArrayBuffer, offset: number, length: number) => Kind;

const COLUMN_BYTES = 8 * MAX_LANES;
let slab = new ArrayBuffer(0);
let taken = 0;

/** A buffer for each column would keep the garbage collector busy, so they are cut from larger ones. */
function allocate<Kind>(Results: Storage<Kind>): Kind {
  if (taken === slab.byteLength) [slab, taken] = [new ArrayBuffer(256 * COLUMN_BYTES), 0];
  const column = new Results(slab, taken, MAX_LANES);
  taken += COLUMN_BYTES;
  return column;
}

export function map<Kind extends Values>(
  Results: Storage<Kind>,
  compute: LaneFunction,
  ...sources: Column[]
): Column<Kind> {
  const results = allocate(Results);
  return mapInto(() => results, compute, ...sources);
}

export type Words = Column<Int32Array>;

const LANE_NUMBERS = Int32Array.from({ length: MAX_LANES }, (_, lane) => lane);

export const laneNumbers: Words = () => LANE_NUMBERS;

/** One word of an operand. For a vector register it is the register itself, so it can be written too. */
export function wordsOf(operand: Operand, word = 0): Words {
  const index = indexOf(operand) + word;
  if (operand.kind === "vgpr") return (wave) => wave.vgprs[index];
  if (operand.kind === "agpr") return (wave) => wave.agprs[index];
  const read = scalarWord(operand, word);
  const copies = allocate(Int32Array);
  return (wave) => {
    const value = read(wave);
    return copies[0] === value ? copies : copies.fill(value);
  };
}

export const registersOf = (operand: Operand, count: number): Words[] =>
  Array.from({ length: count }, (_, word) => wordsOf(operand, word));

/** Each lane's own bit of a mask. */
export function bitsOf(mask: Operand): Words {
  const pick = (lane: number, low: number, high: number): number => ((lane < 32 ? low : high) >> lane) & 1;
  const isNarrow = mask.kind === "sgpr" && mask.count === 1;
  return map(Int32Array, pick, laneNumbers, wordsOf(mask), wordsOf(mask, isNarrow ? 0 : 1));
}

/** Writes a bit for each active lane, and zero for the others. */
export function setMask(wave: Wave, index: number, flags: Values): void {
  let low = 0;
  let high = 0;
  for (const lane of wave.active) {
    if (lane < 32) low |= (flags[lane] as number) << lane;
    else high |= (flags[lane] as number) << lane;
  }
  wave.setMask(index, low, high);
}
