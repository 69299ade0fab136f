/** All that vector arithmetic shares: operand types, modifiers, float modes, and halves of registers. */
import type { FloatKind } from "../../support/arithmetic.ts";
import { FORMATS, type Rounding } from "../../support/rounding.ts";
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { type MachineInstruction, type Operand, Special, vcc } from "../../targets/amdgcn/isa/machine.ts";
import { Implicit, type OperandType, Trait } from "../../targets/amdgcn/isa/opcodes.ts";
import { highWord, joinWords, lowWord } from "../cpu/words.ts";
import {
  bitsOf,
  type Column,
  type LaneFunction,
  map,
  mapInto,
  setMask,
  type Values,
  type Words,
  wordsOf,
} from "./columns.ts";
import { fail } from "./fail.ts";
import {
  bitsOfFloat,
  bitsOfHalf,
  doubleOfBits,
  floatOfBits,
  halfOfBits,
  highOfDouble,
  lowOfDouble,
} from "./float-bits.ts";
import { indexOf } from "./operands.ts";
import { bitMask, signedField, unsignedField } from "./semantics/bits.ts";
import { acrossLanes } from "./semantics/lanes.ts";
import type { Action, Semantics } from "./table.ts";
import { floatModeOf } from "./wave.ts";

/**
 * What an instruction does in one lane. A float is a number, a 64-bit integer a bigint, a word signed, a 16-bit
 * integer unsigned, and a mask 0 or 1. A float result need not be rounded to its type if that is to nearest.
 */
export interface Meaning {
  value: LaneFunction;
  /** The second result: a carry, or what v_div_scale tells v_div_fmas. */
  flag?: LaneFunction;
  /** Stands in for `value` when rounding is not to nearest. */
  rounded?: (rounding: Rounding) => LaneFunction;
  /** Stands in for an integer `value` under `clamp`. */
  saturated?: LaneFunction;
}

export type VectorRow = Meaning | LaneFunction;

export const toMeaning = (row: VectorRow): Meaning => (typeof row === "function" ? { value: row } : row);

export const isFloat = (type: string): type is FloatKind => type === "f16" || type === "f32" || type === "f64";

export const hasBit = (bits: number | undefined, index: number): boolean => (((bits ?? 0) >> index) & 1) === 1;

/** The bit of `op_sel` that is for the result, and that of MODE which asks for IEEE's rules. */
const RESULT_HALF = 3;
const IEEE_MODE = 9;

/** The offset and width that an SDWA selector names: one of four bytes, one of two halves, or the whole. */
function partOf(selector: number): [offset: number, width: number] {
  if (selector < 4) return [8 * selector, 8];
  return selector < 6 ? [16 * (selector - 4), 16] : [0, 32];
}

export const highHalf = (words: Words): Words => map(Int32Array, (word: number) => word >>> 16, words);

function flushed(type: FloatKind, values: Column): Column {
  const { leastNormal } = FORMATS[type];
  return map(Float64Array, (value: number) => (Math.abs(value) < leastNormal ? value * 0 : value), values);
}

/** Reads words as values of `type`. `abs` and `neg` act on the sign bit, whatever the type. */
export function decode(
  type: OperandType,
  words: Words[],
  { abs, neg }: { abs?: boolean; neg?: boolean },
  mode: number,
): Column {
  const sign = type === "f16" || type === "b16" ? 0x8000 : 1 << 31;
  const [kept, flipped] = [abs ? ~sign : -1, neg ? sign : 0];
  const last = words.at(-1)!;
  const top = abs || neg ? map(Int32Array, (word: number) => (word & kept) ^ flipped, last) : last;
  if (type === "b16") return map(Int32Array, (word: number) => word & 0xffff, top);
  if (type === "b64") return map(BigInt64Array, joinWords, words[0], top);
  if (!isFloat(type)) return top;
  const values =
    type === "f64"
      ? map(Float64Array, doubleOfBits, words[0], top)
      : map(Float64Array, type === "f32" ? floatOfBits : halfOfBits, top);
  return floatModeOf(mode, type).flushIn ? flushed(type, values) : values;
}

function source({ opcode, uses, modifiers }: MachineInstruction, index: number, mode: number, first?: Words): Column {
  const { type, words: count } = opcode.uses[index];
  const { sdwa, opSel, abs, neg } = modifiers;
  if (type === "mask") return bitsOf(uses[index]);
  const words = count === 2 ? [wordsOf(uses[index]), wordsOf(uses[index], 1)] : [first ?? wordsOf(uses[index])];
  if (sdwa && index < 2) {
    const [offset, width] = partOf(index === 0 ? sdwa.src0 : sdwa.src1);
    const field = hasBit(sdwa.sext, index) ? signedField : unsignedField;
    words[0] = map(Int32Array, (word: number) => field(word, offset, width), words[0]);
  }
  const isHigh = hasBit(opSel, opcode.uses[index].tied ? RESULT_HALF : index);
  if (isHigh && (type === "f16" || type === "b16")) words[0] = highHalf(words[0]);
  return decode(type, words, { abs: hasBit(abs, index), neg: hasBit(neg, index) }, mode);
}

/** The result's values, after its modifiers. */
export function compute(
  meaning: Meaning,
  type: OperandType,
  sources: Column[],
  { modifiers }: MachineInstruction,
  mode: number,
): Column {
  const { clamp, omod } = modifiers;
  if (!isFloat(type)) {
    const value = clamp ? (meaning.saturated ?? fail("unsupported", "the emulator cannot clamp this")) : meaning.value;
    return type === "b64" ? map(BigInt64Array, value, ...sources) : map(Int32Array, value, ...sources);
  }
  const { rounding, flushOut } = floatModeOf(mode, type);
  const rounded = rounding === "nearest" ? undefined : meaning.rounded?.(rounding);
  let values: Column = map(Float64Array, rounded ?? meaning.value, ...sources);
  // The hardware ignores the multiplier unless denormals are flushed and MODE's IEEE bit is off.
  if (omod && flushOut && !hasBit(mode, IEEE_MODE))
    values = map(Float64Array, (value: number) => value * [1, 2, 4, 0.5][omod], values);
  if (clamp) values = map(Float64Array, (value: number) => (value > 0 ? Math.min(value, 1) : 0), values);
  return flushOut ? flushed(type, values) : values;
}

const same = (word: number): number => word;

/** What gives each word of a value. */
export const ENCODERS: Partial<Record<OperandType, LaneFunction[]>> = {
  b16: [(word: number) => word & 0xffff],
  b32: [same],
  b64: [lowWord, highWord],
  f16: [bitsOfHalf],
  f32: [bitsOfFloat],
  f64: [lowOfDouble, highOfDouble],
};

/** Writes some bits of a register. The others are kept, or else zero below and `extend`ed above. */
export function writePart(
  target: Operand,
  words: Words,
  [offset, width]: number[],
  rest: "keep" | "zero" | "extend",
): Column {
  const register = wordsOf(target);
  const field = rest === "extend" ? signedField : unsignedField;
  const kept = rest === "keep" && width < 32 ? ~bitMask(width, offset) : 0;
  return mapInto(
    register,
    (word: number, old: number) => (field(word, 0, width) << offset) | (old & kept),
    words,
    register,
  );
}

/** On gfx9, the 16-bit instructions that have no `op_sel` clear the other half of their result. */
function clearsHighHalf({ opcode }: MachineInstruction, chip: Chip): boolean {
  const FIRST_WITHOUT_SHORT_FORM = 0x1c0;
  return !chip.halfRegisters && (opcode.code < FIRST_WITHOUT_SHORT_FORM || opcode.mnemonic.includes("legacy"));
}

function store(instruction: MachineInstruction, chip: Chip, values: Column): Action {
  const { opcode, defs, modifiers } = instruction;
  const { sdwa, opSel } = modifiers;
  const { type } = opcode.defs[0];
  const [low, high] = ENCODERS[type]!;
  if (high) {
    let held: Values;
    const writes = [low, high].map((encode, word) => mapInto(wordsOf(defs[0], word), encode, () => held));
    return (wave) => {
      held = values(wave);
      for (const write of writes) write(wave);
    };
  }
  let write: Column = mapInto(wordsOf(defs[0]), low, values);
  if (sdwa) {
    const rest = (["zero", "extend", "keep"] as const)[sdwa.unused];
    write = writePart(defs[0], map(Int32Array, low, values), partOf(sdwa.dst), rest);
  } else if ((type === "b16" || type === "f16") && !clearsHighHalf(instruction, chip)) {
    write = writePart(defs[0], map(Int32Array, low, values), [hasBit(opSel, RESULT_HALF) ? 16 : 0, 16], "keep");
  }
  return (wave) => void write(wave);
}

function assemble(meaning: Meaning, instruction: MachineInstruction, chip: Chip, mode: number, first?: Words): Action {
  const { opcode, defs } = instruction;
  const sources = opcode.uses.map((_, index) => source(instruction, index, mode, index === 0 ? first : undefined));
  if (opcode.reads & Implicit.vcc) sources.push(bitsOf(vcc(chip)));
  const type = opcode.defs[0]?.type ?? "mask";
  if (type === "mask") {
    const flags = map(Int32Array, meaning.value, ...sources);
    const targets = [...defs.map(indexOf), ...(opcode.writes & Implicit.exec ? [Special.Exec] : [])];
    return (wave) => {
      const results = flags(wave);
      for (const target of targets) setMask(wave, target, results);
    };
  }
  const write = store(instruction, chip, compute(meaning, type, sources, instruction, mode));
  if (!meaning.flag || indexOf(defs[1]) === Special.Null) return write;
  const flags = map(Int32Array, meaning.flag, ...sources);
  return (wave) => {
    const results = flags(wave);
    write(wave);
    setMask(wave, indexOf(defs[1]), results);
  };
}

/** The bits of MODE that let floats be denormal. */
const FLOAT_DENORMALS = 0x30;

export function lanewise(row: VectorRow): Semantics {
  return (instruction, chip, givenMode) => {
    const { opcode, uses, modifiers } = instruction;
    // The approximations know no single-precision denormals, whatever the mode.
    const mode = opcode.traits & Trait.transcendental ? givenMode & ~FLOAT_DENORMALS : givenMode;
    const build = (first?: Words): Action => assemble(toMeaning(row), instruction, chip, mode, first);
    return modifiers.dpp ? acrossLanes(modifiers.dpp, wordsOf(uses[0]), build) : build();
  };
}
