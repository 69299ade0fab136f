/** Scalar arithmetic. A 64-bit operand is a bigint. */
import { compareIntegers, type Scalar } from "../../../support/arithmetic.ts";
import { Special } from "../../../targets/amdgcn/isa/machine.ts";
import { Implicit } from "../../../targets/amdgcn/isa/opcodes.ts";
import { highWord, lowWord } from "../../cpu/words.ts";
import { indexOf, scalarPair, scalarWord } from "../operands.ts";
import { rowsFor, type Semantics, type Table } from "../table.ts";
import type { Wave } from "../wave.ts";
import * as bits from "./bits.ts";

/** Takes the sources, and then SCC as 0 or 1. */
type Compute<Result> = (a: never, b: never, scc: never) => Result;

/** An instruction that writes SCC sets it to `condition`, or else to whether its result is not zero. */
function scalar(value: Compute<Scalar> | undefined, condition?: Compute<boolean>): Semantics {
  return ({ opcode, defs, uses }) => {
    const [first, second = (): number => 0] = opcode.uses.map(({ words, type }, index): ((wave: Wave) => Scalar) => {
      if (words === 2) return scalarPair(uses[index]);
      const read = scalarWord(uses[index]);
      return type === "signed" ? (wave) => bits.signed16(read(wave)) : read;
    });
    const target = value ? indexOf(defs[0]) : Special.Null;
    const isWide = opcode.defs[0]?.words === 2;
    const setsScc = (opcode.writes & Implicit.scc) !== 0;
    return (wave) => {
      const a = first(wave) as never;
      const b = second(wave) as never;
      const scc = Number(wave.scc) as never;
      const result = value?.(a, b, scc) ?? 0;
      if (isWide) wave.setScalar64(target, result as bigint);
      else wave.setScalar(target, result as number);
      if (!setsScc) return;
      if (condition) wave.scc = condition(a, b, scc);
      else wave.scc = isWide ? result !== 0n : ((result as number) | 0) !== 0;
    };
  };
}

type Exact = (a: number, b: number, carry: number) => number;

/** SCC is the carry or borrow. */
function carrying(exact: Exact): Semantics {
  return scalar(exact, (a: number, b: number, carry: number) => {
    const result = exact(a >>> 0, b >>> 0, carry);
    return result !== result >>> 0;
  });
}

function overflowing(exact: (a: number, b: number) => number): Semantics {
  return scalar(exact, (a: number, b: number) => exact(a, b) !== (exact(a, b) | 0));
}

/** SCC says whether it was the first. */
function choosing(isFirst: (a: number, b: number) => boolean): Semantics {
  return scalar((a: number, b: number) => (isFirst(a, b) ? a : b), isFirst);
}

/** These read the same for numbers and for bigints. */
type Logic = (a: number, b: number) => number;

const LOGIC: Record<string, Logic> = {
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  nand: (a, b) => ~(a & b),
  nor: (a, b) => ~(a | b),
  xnor: (a, b) => ~(a ^ b),
  and_not0: (a, b) => ~a & b,
  and_not1: (a, b) => a & ~b,
  or_not0: (a, b) => ~a | b,
  or_not1: (a, b) => a | ~b,
};

/** Saves EXEC, and sets it to `logic` of the source and itself. */
function savingExec(logic: Logic): Semantics {
  return ({ opcode, defs, uses }) => {
    const isWide = opcode.defs[0].words === 2;
    const [readLow, readHigh] = [scalarWord(uses[0]), scalarWord(uses[0], Number(isWide))];
    const target = indexOf(defs[0]);
    return (wave) => {
      const [oldLow, oldHigh] = [wave.sgprs[Special.Exec], wave.sgprs[Special.Exec + 1]];
      const low = logic(readLow(wave), oldLow);
      const high = isWide ? logic(readHigh(wave), oldHigh) : oldHigh;
      if (isWide) wave.setPair(target, oldLow, oldHigh);
      else wave.setScalar(target, oldLow);
      wave.setPair(Special.Exec, low, high);
      wave.scc = low !== 0 || (isWide && high !== 0);
    };
  };
}

const move = scalar((value: Scalar) => value);
const select = scalar((a: Scalar, b: Scalar, scc: number) => (scc ? a : b));
const add = overflowing((a, b) => a + b);
const multiply = scalar(Math.imul);
const bit64 = (index: number): bigint => 1n << BigInt(index & 63);
const countOnes64 = (value: bigint): number => bits.countOnes(lowWord(value)) + bits.countOnes(highWord(value));
/** A field's second operand holds its offset, and from bit 16 its width. */
const widthOf = (field: number): number => (field >> 16) & 0x7f;

export const SCALAR: Table = {
  s_mov_b32: move,
  s_mov_b64: move,
  s_movk_i32: move,
  s_movrels_b32: move,
  s_movreld_b32: move,
  s_cmov_b32: select,
  s_cmov_b64: select,
  s_cmovk_i32: select,
  s_cselect_b32: select,
  s_cselect_b64: select,

  s_add_u32: carrying((a, b) => a + b),
  s_sub_u32: carrying((a, b) => a - b),
  s_addc_u32: carrying((a, b, carry) => a + b + carry),
  s_subb_u32: carrying((a, b, borrow) => a - b - borrow),
  s_add_i32: add,
  s_addk_i32: add,
  s_sub_i32: overflowing((a, b) => a - b),
  ...rowsFor({ 1: 2, 2: 4, 3: 8, 4: 16 }, (shift, scale) => ({
    [`s_lshl${shift}_add_u32`]: carrying((a, b) => a * scale + b),
  })),
  s_mul_i32: multiply,
  s_mulk_i32: multiply,
  s_mul_hi_u32: scalar(bits.highUnsigned),
  s_mul_hi_i32: scalar(bits.highSigned),
  s_abs_i32: scalar((a: number) => Math.abs(a)),
  s_absdiff_i32: scalar((a: number, b: number) => Math.abs((a - b) | 0)),
  s_min_i32: choosing((a, b) => a < b),
  s_max_i32: choosing((a, b) => a > b),
  s_min_u32: choosing((a, b) => a >>> 0 < b >>> 0),
  s_max_u32: choosing((a, b) => a >>> 0 > b >>> 0),

  ...rowsFor(LOGIC, (name, logic) => ({
    [`s_${name}_b32`]: scalar(logic),
    [`s_${name}_b64`]: scalar(logic),
    [`s_${name}_saveexec_b32`]: savingExec(logic),
    [`s_${name}_saveexec_b64`]: savingExec(logic),
  })),
  s_not_b32: scalar((a: number) => ~a),
  s_not_b64: scalar((a: bigint) => ~a),
  s_lshl_b32: scalar((a: number, b: number) => a << b),
  s_lshr_b32: scalar((a: number, b: number) => a >>> b),
  s_ashr_i32: scalar((a: number, b: number) => a >> b),
  s_lshl_b64: scalar(bits.shiftLeft64),
  s_lshr_b64: scalar(bits.shiftRight64),
  s_ashr_i64: scalar(bits.shiftSigned64),

  s_bfm_b32: scalar(bits.bitMask),
  s_bfm_b64: scalar((width: number, offset: number) => bits.shiftLeft64(bit64(width) - 1n, offset)),
  s_bfe_u32: scalar((a: number, field: number) => bits.unsignedField(a, field, widthOf(field))),
  s_bfe_i32: scalar((a: number, field: number) => bits.signedField(a, field, widthOf(field))),
  s_bfe_u64: scalar((a: bigint, field: number) => BigInt.asUintN(widthOf(field), bits.shiftRight64(a, field))),
  s_bfe_i64: scalar((a: bigint, field: number) => BigInt.asIntN(widthOf(field), bits.shiftSigned64(a, field))),
  s_sext_i32_i8: scalar((a: number) => bits.signedField(a, 0, 8)),
  s_sext_i32_i16: scalar(bits.signed16),
  ...rowsFor({ ll: [0, 0], lh: [0, 16], hl: [16, 0], hh: [16, 16] }, (halves, [first, second]) => ({
    [`s_pack_${halves}_b32_b16`]: scalar((a: number, b: number) => ((a >> first) & 0xffff) | ((b >> second) << 16)),
  })),
  s_bitset0_b32: scalar((index: number, old: number) => old & ~(1 << index)),
  s_bitset1_b32: scalar((index: number, old: number) => old | (1 << index)),
  s_bitset0_b64: scalar((index: number, old: bigint) => old & ~bit64(index)),
  s_bitset1_b64: scalar((index: number, old: bigint) => old | bit64(index)),
  s_brev_b32: scalar(bits.reverseBits),
  s_brev_b64: scalar(bits.reverseBits64),
  s_bcnt1_i32_b32: scalar(bits.countOnes),
  s_bcnt1_i32_b64: scalar(countOnes64),
  s_bcnt0_i32_b32: scalar((a: number) => bits.countOnes(~a)),
  s_bcnt0_i32_b64: scalar((a: bigint) => countOnes64(~a)),
  s_ctz_i32_b32: scalar(bits.trailingZeros),
  s_ctz_i32_b64: scalar(bits.trailingZeros64),
  s_clz_i32_u32: scalar(bits.leadingZeros),
  s_clz_i32_u64: scalar(bits.leadingZeros64),
  s_cls_i32: scalar(bits.leadingSigns),
  s_cls_i32_i64: scalar((a: bigint) => bits.leadingZeros64(a ^ (a >> 63n))),

  ...rowsFor({ i32: "i32", u32: "i32", u64: "i64" } as const, (type, kind) =>
    Object.fromEntries(
      ["eq", "lg", "gt", "ge", "lt", "le"].flatMap((test) => {
        const predicate = bits.predicateOf(test, type === "i32");
        const compare = scalar(undefined, (a: Scalar, b: Scalar) => compareIntegers(predicate, kind, a, b));
        return [`s_cmp_${test}_${type}`, `s_cmpk_${test}_${type}`].map((name) => [name, compare]);
      }),
    ),
  ),
  ...rowsFor({ 0: false, 1: true }, (bit, isSet) => ({
    [`s_bitcmp${bit}_b32`]: scalar(undefined, (a: number, index: number) => ((a & (1 << index)) !== 0) === isSet),
    [`s_bitcmp${bit}_b64`]: scalar(undefined, (a: bigint, index: number) => ((a & bit64(index)) !== 0n) === isSet),
  })),
};
