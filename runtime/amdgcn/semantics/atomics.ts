/** Atomics, which the active lanes perform one after another. */
import { maximumNumber, minimumNumber } from "../../../ir/meanings.ts";
import { highWord, joinWords, lowWord } from "../../cpu/words.ts";
import { locator } from "../addresses.ts";
import { registersOf } from "../columns.ts";
import {
  bitsOfFloat,
  bitsOfHalf,
  doubleOfBits,
  floatOfBits,
  halfOfBits,
  highOfDouble,
  lowOfDouble,
} from "../float-bits.ts";
import type { Semantics } from "../table.ts";
import { POLL } from "./control.ts";

/** The value to leave in memory. Integers come unsigned, unless the instruction's type is signed. */
type Update = (old: bigint, first: bigint, second: bigint) => bigint;

const INTEGER_UPDATES: Record<string, Update> = {
  swap: (_, value) => value,
  storexchg: (_, value) => value,
  cmpswap: (old, desired, expected) => (old === expected ? desired : old),
  cmpstore: (old, desired, expected) => (old === expected ? desired : old),
  cmpst: (old, expected, desired) => (old === expected ? desired : old),
  add: (old, value) => old + value,
  sub: (old, value) => old - value,
  min: (old, value) => (value < old ? value : old),
  max: (old, value) => (value > old ? value : old),
  and: (old, value) => old & value,
  or: (old, value) => old | value,
  xor: (old, value) => old ^ value,
  inc: (old, limit) => (old >= limit ? 0n : old + 1n),
  dec: (old, limit) => (old === 0n || old > limit ? limit : old - 1n),
};

type FloatOperation = (old: number, value: number) => number;

const FLOAT_UPDATES: Record<string, FloatOperation> = {
  add: (old, value) => old + value,
  min: minimumNumber,
  max: maximumNumber,
};

/** By the width of the type. Halves come in pairs. */
const ON_BITS: Record<number, (operation: FloatOperation) => Update> = {
  16: (operation) => (old, value) => {
    const half = (shift: number): number =>
      bitsOfHalf(operation(halfOfBits(lowWord(old) >> shift), halfOfBits(lowWord(value) >> shift))) << shift;
    return BigInt(half(0) | half(16));
  },
  32: (operation) => (old, value) =>
    BigInt(bitsOfFloat(operation(floatOfBits(lowWord(old)), floatOfBits(lowWord(value))))),
  64: (operation) => (old, value) => {
    const result = operation(doubleOfBits(lowWord(old), highWord(old)), doubleOfBits(lowWord(value), highWord(value)));
    return joinWords(lowOfDouble(result), highOfDouble(result));
  },
};

function atomic(update: Update, size: number, isSigned: boolean): Semantics {
  return (instruction) => {
    const { opcode, defs, uses, modifiers } = instruction;
    const words = size / 4;
    const place = locator(instruction, { size, offset: modifiers.offset ?? 0, polls: true, align: size });
    const data = opcode.uses.flatMap((slot, index) =>
      index > 0 && slot.accepts === "vgpr" ? registersOf(uses[index], slot.words) : [],
    );
    const targets = defs.flatMap((target) => registersOf(target, words));
    const valueOf = (low: number, high: number): bigint =>
      (isSigned ? BigInt.asIntN : BigInt.asUintN)(8 * size, joinWords(low, high));
    return (wave) => {
      const registers = data.map((source) => source(wave));
      for (const lane of wave.active) {
        const operand = (first: number): bigint => valueOf(registers[first]?.[lane], registers[first + 1]?.[lane]);
        const { view, at } = place(wave, lane, "read");
        const old = [view.getInt32(at, true), view.getInt32(at + size - 4, true)];
        const value = update(valueOf(old[0], old[1]), operand(0), operand(words));
        // Writing what is there already is no progress, so a wave that spins on a lock can be seen to be stuck.
        if (value !== valueOf(old[0], old[1])) place(wave, lane, "write");
        view.setInt32(at + size - 4, highWord(value), true);
        view.setInt32(at, lowWord(value), true);
        targets.forEach((target, word) => (target(wave)[lane] = old[word]));
      }
      return targets.length > 0 ? POLL : undefined;
    };
  };
}

/** From the parts of a name such as `min_i32`. */
export function atomicSemantics(name: string, letter: string, bits: number): Semantics | undefined {
  const update = letter === "f" ? FLOAT_UPDATES[name] && ON_BITS[bits](FLOAT_UPDATES[name]) : INTEGER_UPDATES[name];
  return update && atomic(update, Math.max(bits / 8, 4), letter === "i");
}
