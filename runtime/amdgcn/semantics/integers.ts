/** Vector arithmetic on integers and bits. */
import { rowsFor, type Table } from "../table.ts";
import type { Meaning, VectorRow } from "../vector-unit.ts";
import * as bits from "./bits.ts";
import { AS } from "./bits.ts";

type Exact = (a: number, b: number, c: number) => number;
type Sized = "i16" | "u16" | "i32" | "u32";

export const RANGES: Record<Sized, [number, number]> = {
  i16: [-(2 ** 15), 2 ** 15 - 1],
  u16: [0, 2 ** 16 - 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

/** Reads its sources as `type`, and wraps or saturates. */
function exactly(type: Sized, exact: Exact): Meaning {
  const [as, [least, most]] = [AS[type], RANGES[type]];
  const value: Exact = (a, b, c) => exact(as(a), as(b), as(c));
  return { value, saturated: (a: number, b: number, c: number) => Math.min(Math.max(value(a, b, c), least), most) };
}

/** A sum's bits are the same whatever the signs, so only `clamp` and the carry need its type. */
function summing(type: Sized, exact: Exact): Meaning {
  return { ...exactly(type, exact), value: exact };
}

function carrying(exact: Exact): Meaning {
  const flag = (a: number, b: number, carry: number): boolean => {
    const result = exact(a >>> 0, b >>> 0, carry);
    return result < 0 || result > 0xffffffff;
  };
  return { ...summing("u32", exact), flag };
}

const add: Exact = (a, b) => a + b;
const subtract: Exact = (a, b) => a - b;
const subtractFrom: Exact = (a, b) => b - a;
const multiplyAdd: Exact = (a, b, c) => a * b + c;
const move = (value: number | bigint): number | bigint => value;
const choose = (a: number, b: number, isSecond: number): number => (isSecond ? b : a);

/** The names in which minima and maxima nest, given the two. */
export function extremes(min: (a: number, b: number) => number, max: typeof min): Record<string, Exact> {
  return {
    min: (a, b) => min(a, b),
    max: (a, b) => max(a, b),
    min3: (a, b, c) => min(min(a, b), c),
    max3: (a, b, c) => max(max(a, b), c),
    med3: (a, b, c) => ([a, b, c].some(Number.isNaN) ? min(min(a, b), c) : max(min(a, b), min(max(a, b), c))),
    maxmin: (a, b, c) => min(max(a, b), c),
    minmax: (a, b, c) => max(min(a, b), c),
  };
}

/** Selectors 0-7 take a byte, 8-11 the sign of a half, 12 is zero, and the rest are all ones. */
function permute(high: number, low: number, selectors: number): number {
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const selector = (selectors >>> shift) & 0xff;
    let byte = selector === 12 ? 0 : -1;
    if (selector < 8) byte = (selector & 4 ? high : low) >> (8 * selector);
    else if (selector < 12) byte = ((selector & 2 ? high : low) << (selector & 1 ? 0 : 16)) >> 31;
    result |= (byte & 0xff) << shift;
  }
  return result;
}

function alignBits(high: number, low: number, count: number): number {
  return count & 31 ? (high << -count) | (low >>> count) : low;
}

function sumOfDifferences(width: number): Exact {
  return (a, b, sum) => {
    for (let offset = 0; offset < 32; offset += width) {
      sum += Math.abs(bits.unsignedField(a, offset, width) - bits.unsignedField(b, offset, width));
    }
    return sum;
  };
}

const wideUnsigned = (a: number, b: number, c: bigint): bigint =>
  BigInt(a >>> 0) * BigInt(b >>> 0) + bits.unsigned64(c);
const wideSigned = (a: number, b: number, c: bigint): bigint => BigInt(a) * BigInt(b) + c;

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

/** A comparison, and its form that also writes EXEC. */
export function comparing(name: string, test: VectorRow): Record<string, VectorRow> {
  return { [`v_cmp_${name}`]: test, [`v_cmpx_${name}`]: test };
}

export const INTEGERS: Table<VectorRow> = {
  v_mov_b16: move,
  v_mov_b32: move,
  v_mov_b64: (value: bigint) => value,
  v_movreld_b32: move,
  v_movrels_b32: move,
  v_accvgpr_read_b32: move,
  v_accvgpr_write_b32: move,
  v_cndmask_b16: choose,
  v_cndmask_b32: choose,
  v_cvt_i32_i16: AS.i16,
  v_cvt_u32_u16: move,

  ...rowsFor(COMPARISONS, (name, test) => ({
    ...comparing(`${name}_i16`, (a: number, b: number) => test(AS.i16(a), AS.i16(b))),
    ...comparing(`${name}_u16`, test),
    ...comparing(`${name}_i32`, test),
    ...comparing(`${name}_u32`, (a: number, b: number) => test(a >>> 0, b >>> 0)),
    ...comparing(`${name}_i64`, (a: bigint, b: bigint) => test(Number(a - b), 0)),
    ...comparing(`${name}_u64`, (a: bigint, b: bigint) => test(Number(bits.unsigned64(a) - bits.unsigned64(b)), 0)),
  })),

  ...rowsFor(RANGES, (name) => {
    const type = name as Sized;
    return {
      [`v_add_nc_${type}`]: summing(type, add),
      [`v_sub_nc_${type}`]: summing(type, subtract),
      ...rowsFor(extremes(Math.min, Math.max), (extreme, exact) => ({
        [`v_${extreme}_${type}`]: exactly(type, exact),
      })),
    };
  }),
  v_subrev_nc_u32: summing("u32", subtractFrom),
  v_subrev_u16: summing("u16", subtractFrom),
  v_add_co_u32: carrying(add),
  v_sub_co_u32: carrying(subtract),
  v_subrev_co_u32: carrying(subtractFrom),
  v_add_co_ci_u32: carrying((a, b, carry) => a + b + carry),
  v_sub_co_ci_u32: carrying((a, b, borrow) => a - b - borrow),
  v_subrev_co_ci_u32: carrying((a, b, borrow) => b - a - borrow),
  v_add3_u32: (a: number, b: number, c: number) => a + b + c,
  v_xad_u32: (a: number, b: number, c: number) => (a ^ b) + c,
  v_lshl_add_u32: (a: number, count: number, c: number) => (a << count) + c,
  v_add_lshl_u32: (a: number, b: number, count: number) => (a + b) << count,
  // Counts above 4 are taken as 0.
  v_lshl_add_u64: (a: bigint, count: number, c: bigint) => bits.shiftLeft64(a, (count & 7) > 4 ? 0 : count & 7) + c,
  v_sad_u8: sumOfDifferences(8),
  v_sad_u16: sumOfDifferences(16),
  v_sad_u32: (a: number, b: number, c: number) => Math.abs((a >>> 0) - (b >>> 0)) + c,

  v_mul_lo_u16: Math.imul,
  v_mul_lo_u32: Math.imul,
  v_mul_hi_u32: bits.highUnsigned,
  v_mul_hi_i32: bits.highSigned,
  ...rowsFor({ i32_i24: AS.i24, u32_u24: AS.u24, i32_i16: AS.i16, u32_u16: AS.u16 }, (types, as) => ({
    [`v_mul_${types}`]: (a: number, b: number) => Math.imul(as(a), as(b)),
    [`v_mul_hi_${types}`]: (a: number, b: number) => bits.highSigned(as(a), as(b)),
    [`v_mad_${types}`]: (a: number, b: number, c: number) => Math.imul(as(a), as(b)) + c,
  })),
  v_mad_u16: exactly("u16", multiplyAdd),
  v_mad_i16: exactly("i16", multiplyAdd),
  v_mad_legacy_u16: exactly("u16", multiplyAdd),
  v_mad_u64_u32: {
    value: wideUnsigned,
    flag: (a: number, b: number, c: bigint) => wideUnsigned(a, b, c) >> 64n !== 0n,
  },
  v_mad_i64_i32: { value: wideSigned, flag: (a: number, b: number, c: bigint) => wideSigned(a, b, c) < 0n },

  v_lshlrev_b16: (count: number, a: number) => a << (count & 15),
  v_lshrrev_b16: (count: number, a: number) => a >> (count & 15),
  v_ashrrev_i16: (count: number, a: number) => AS.i16(a) >> (count & 15),
  v_lshlrev_b32: (count: number, a: number) => a << count,
  v_lshrrev_b32: (count: number, a: number) => a >>> count,
  v_ashrrev_i32: (count: number, a: number) => a >> count,
  v_lshlrev_b64: (count: number, a: bigint) => bits.shiftLeft64(a, count),
  v_lshrrev_b64: (count: number, a: bigint) => bits.shiftRight64(a, count),
  v_ashrrev_i64: (count: number, a: bigint) => bits.shiftSigned64(a, count),
  ...rowsFor({ b16: 16, b32: 32 }, (type) => ({
    [`v_and_${type}`]: (a: number, b: number) => a & b,
    [`v_or_${type}`]: (a: number, b: number) => a | b,
    [`v_xor_${type}`]: (a: number, b: number) => a ^ b,
    [`v_not_${type}`]: (a: number) => ~a,
  })),
  v_xnor_b32: (a: number, b: number) => ~(a ^ b),
  v_or3_b32: (a: number, b: number, c: number) => a | b | c,
  v_xor3_b32: (a: number, b: number, c: number) => a ^ b ^ c,
  v_and_or_b32: (a: number, b: number, c: number) => (a & b) | c,
  v_lshl_or_b32: (a: number, count: number, c: number) => (a << count) | c,

  v_bfrev_b32: bits.reverseBits,
  v_clz_i32_u32: bits.leadingZeros,
  v_ctz_i32_b32: bits.trailingZeros,
  v_cls_i32: bits.leadingSigns,
  v_bcnt_u32_b32: (a: number, sum: number) => bits.countOnes(a) + sum,
  v_bfm_b32: bits.bitMask,
  v_bfe_u32: (a: number, offset: number, width: number) => bits.unsignedField(a, offset, width & 31),
  v_bfe_i32: (a: number, offset: number, width: number) => bits.signedField(a, offset, width & 31),
  v_bfi_b32: (mask: number, a: number, b: number) => (mask & a) | (~mask & b),
  v_alignbit_b32: alignBits,
  v_alignbyte_b32: (high: number, low: number, count: number) => alignBits(high, low, 8 * (count & 3)),
  v_perm_b32: permute,
};
