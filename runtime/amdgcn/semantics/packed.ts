/** Instructions on both halves of their operands, on a mix of halves and floats, and dot products. */
import { roundedFma } from "../../../support/rounding.ts";
import type { MachineInstruction } from "../../../targets/amdgcn/isa/machine.ts";
import type { Mnemonic, OperandType } from "../../../targets/amdgcn/isa/opcodes.ts";
import { type Column, map, mapInto, type Words, wordsOf } from "../columns.ts";
import { type Action, rowsFor, type Semantics, type Table } from "../table.ts";
import {
  compute,
  decode,
  ENCODERS,
  hasBit,
  highHalf,
  lanewise,
  type Meaning,
  toMeaning,
  type VectorRow,
  writePart,
} from "../vector-unit.ts";
import { signedField, unsignedField } from "./bits.ts";
import { FLOATS } from "./floats.ts";
import { INTEGERS } from "./integers.ts";

/** One half of a source. A constant is a single word, so both halves of a pair of floats can only take its low one. */
function half({ opcode, uses }: MachineInstruction, index: number, isHigh: boolean): Words {
  if (opcode.uses[index].words === 2) return wordsOf(uses[index], Number(isHigh));
  return isHigh ? highHalf(wordsOf(uses[index])) : wordsOf(uses[index]);
}

/** Each source as the low or the high result sees it. */
function sourcesFor(instruction: MachineInstruction, type: OperandType, isHigh: boolean, mode: number): Column[] {
  const { opSel, opSelHigh, neg, negHigh } = instruction.modifiers;
  const [selectors, signs] = isHigh ? [opSelHigh, negHigh] : [opSel, neg];
  return instruction.opcode.uses.map((_, index) =>
    decode(type, [half(instruction, index, hasBit(selectors, index))], { neg: hasBit(signs, index) }, mode),
  );
}

/** Both halves are computed before either is written. */
function writeHalves({ opcode, defs }: MachineInstruction, low: Words, high: Words): Action {
  if (opcode.defs[0].words === 1) {
    const write = mapInto(wordsOf(defs[0]), (a: number, b: number) => a | (b << 16), low, high);
    return (wave) => void write(wave);
  }
  const [first, second] = [wordsOf(defs[0]), wordsOf(defs[0], 1)];
  return (wave) => {
    const [lows, highs, lowTarget, highTarget] = [low(wave), high(wave), first(wave), second(wave)];
    for (const lane of wave.active) {
      lowTarget[lane] = lows[lane];
      highTarget[lane] = highs[lane];
    }
  };
}

function packed(row: VectorRow): Semantics {
  return (instruction, _, mode) => {
    const type = instruction.opcode.defs[0].type.replace("x2", "") as OperandType;
    const [low, high] = [false, true].map((isHigh) => {
      const values = compute(toMeaning(row), type, sourcesFor(instruction, type, isHigh, mode), instruction, mode);
      return map(Int32Array, ENCODERS[type]![0], values);
    });
    return writeHalves(instruction, low, high);
  };
}

/** A fused multiply-add in single precision, of which any source may be a half, and so may the result. */
function mixed(offset?: number): Semantics {
  return (instruction, _, mode) => {
    const { opSel, opSelHigh, neg, negHigh } = instruction.modifiers;
    const sources = [0, 1, 2].map((index) => {
      const isHalf = hasBit(opSelHigh, index);
      const words = half(instruction, index, isHalf && hasBit(opSel, index));
      const isConstant = instruction.uses[index].kind === "constant";
      const type = isHalf || (isConstant && isInlineHalf(instruction, index)) ? "f16" : "f32";
      return decode(type, [words], { abs: hasBit(negHigh, index), neg: hasBit(neg, index) }, mode);
    });
    const values = compute(toMeaning(FLOATS.v_fma_f32!), "f32", sources, instruction, mode);
    const [target] = instruction.defs;
    const write =
      offset === undefined
        ? mapInto(wordsOf(target), ENCODERS.f32![0], values)
        : writePart(target, map(Int32Array, ENCODERS.f16![0], values), [offset, 16], "keep");
    return (wave) => void write(wave);
  };
}

/** The table calls these sources halves, so the decoder gives an inline float as one, even where it stands for a float. */
function isInlineHalf({ uses }: MachineInstruction, index: number): boolean {
  const operand = uses[index];
  return operand.kind === "constant" && operand.low > 64 && operand.low <= 0xffff;
}

function dotOfBytes(isFirstSigned: boolean, isSecondSigned: boolean): Meaning {
  const [first, second] = [isFirstSigned, isSecondSigned].map((signed) => (signed ? signedField : unsignedField));
  return {
    value: (a: number, b: number, sum: number) =>
      [0, 8, 16, 24].reduce((total, offset) => total + first(a, offset, 8) * second(b, offset, 8), sum),
  };
}

const dotOfHalves: Semantics = (instruction, _, mode) => {
  const [lows, highs] = [false, true].map((isHigh) => sourcesFor(instruction, "f16", isHigh, mode));
  const addend = decode("f32", [wordsOf(instruction.uses[2])], { neg: hasBit(instruction.modifiers.neg, 2) }, mode);
  const partial = map(Float64Array, (a: number, b: number, c: number) => a * b + c, lows[0], lows[1], addend);
  const value = (a: number, b: number, c: number): number => roundedFma("f32", "nearest", a, b, c);
  const values = compute({ value }, "f32", [highs[0], highs[1], partial], instruction, mode);
  const write = mapInto(wordsOf(instruction.defs[0]), ENCODERS.f32![0], values);
  return (wave) => void write(wave);
};

export const PACKED: Table = {
  // Every instruction on 16 bits or on floats may have a packed form, whose name drops the `nc`.
  ...rowsFor({ ...INTEGERS, ...FLOATS }, (mnemonic, row) =>
    /(16|f32)$/.test(mnemonic) ? { [mnemonic.replace("v_", "v_pk_").replace("_nc", "") as Mnemonic]: packed(row) } : {},
  ),
  v_pk_mov_b32: (instruction) => {
    const copy = (index: number): Words =>
      map(Int32Array, (word: number) => word, half(instruction, index, hasBit(instruction.modifiers.opSel, index)));
    return writeHalves(instruction, copy(0), copy(1));
  },
  v_fma_mix_f32: mixed(),
  v_fma_mixlo_f16: mixed(0),
  v_fma_mixhi_f16: mixed(16),
  v_dot2_f32_f16: dotOfHalves,
  v_dot4_i32_i8: lanewise(dotOfBytes(true, true)),
  v_dot4_u32_u8: lanewise(dotOfBytes(false, false)),
  // Here `neg` says which sources are signed.
  v_dot4_i32_iu8: ({ modifiers: { neg, ...modifiers }, ...rest }, chip, mode) =>
    lanewise(dotOfBytes(hasBit(neg, 0), hasBit(neg, 1)))({ ...rest, modifiers }, chip, mode),
};
