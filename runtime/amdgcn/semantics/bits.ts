/** Integer operations that the scalar and the vector unit share. Words are held signed, as numbers or bigints. */
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import { highWord, joinWords, lowWord } from "../../cpu/words.ts";

export { countOnes } from "../../../ir/meanings.ts";

export const unsigned64 = (value: bigint): bigint => BigInt.asUintN(64, value);
export const signed16 = (value: number): number => (value << 16) >> 16;

/** How each type's name reads the bits of an operand. */
export const AS = {
  i16: signed16,
  u16: (value: number): number => value & 0xffff,
  i24: (value: number): number => (value << 8) >> 8,
  u24: (value: number): number => value & 0xffffff,
  i32: (value: number): number => value,
  u32: (value: number): number => value >>> 0,
};

/** By the names that mnemonics use. */
export function predicateOf(test: string, signed: boolean): IntegerPredicate {
  if (test === "eq") return test;
  return test === "ne" || test === "lg" ? "ne" : (`${signed ? "s" : "u"}${test}` as IntegerPredicate);
}

/** The rounding error of a double is far below 2 ** 32, so taking the exact low word off leaves the high one. */
function highProduct(a: number, b: number): number {
  return Math.round((a * b - (Math.imul(a, b) >>> 0)) / 2 ** 32) | 0;
}

export const highSigned = highProduct;
export const highUnsigned = (a: number, b: number): number => highProduct(a >>> 0, b >>> 0);

// The searches give -1 when there is nothing to find.
export const leadingZeros = (value: number): number => (value === 0 ? -1 : Math.clz32(value));
export const trailingZeros = (value: number): number => 31 - Math.clz32(value & -value);
export const leadingSigns = (value: number): number => leadingZeros(value ^ (value >> 31));

export function leadingZeros64(value: bigint): number {
  if (value === 0n) return -1;
  return highWord(value) ? Math.clz32(highWord(value)) : 32 + Math.clz32(lowWord(value));
}

export function trailingZeros64(value: bigint): number {
  if (value === 0n) return -1;
  return lowWord(value) ? trailingZeros(lowWord(value)) : 32 + trailingZeros(highWord(value));
}

export function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

export const reverseBits64 = (value: bigint): bigint =>
  joinWords(reverseBits(highWord(value)), reverseBits(lowWord(value)));

export const bitMask = (width: number, offset: number): number => ((1 << width) - 1) << offset;

export function unsignedField(value: number, offset: number, width: number): number {
  return width >= 32 ? value >>> offset : (value >>> offset) & bitMask(width, 0);
}

export function signedField(value: number, offset: number, width: number): number {
  if (width === 0) return 0;
  // A shift's count is taken modulo 32, so -width is 32 - width.
  return width >= 32 ? value >> offset : ((value >> offset) << -width) >> -width;
}

export const shiftLeft64 = (value: bigint, count: number): bigint => BigInt.asIntN(64, value << BigInt(count & 63));
export const shiftRight64 = (value: bigint, count: number): bigint => unsigned64(value) >> BigInt(count & 63);
export const shiftSigned64 = (value: bigint, count: number): bigint => value >> BigInt(count & 63);
