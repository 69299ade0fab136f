/**
 * Float operations that JavaScript lacks: fused multiply-add, and rounding in any direction.
 *
 * The general way is to work out the exact result as a big integer times a power of two, and round that once. A
 * quotient or a root is not exact, so it gets more bits than any format keeps, and a last bit that is set if anything
 * was left over. Fused multiply-add to nearest is too common for that, and has its own ways in doubles.
 */
import { type FloatKind, ROUND, type Scalar } from "./arithmetic.ts";

export type Rounding = "nearest" | "zero" | "down" | "up";

/** `significand * 2 ** exponent` */
interface Exact {
  significand: bigint;
  exponent: number;
}

/** The IR's floats, and those that PTX only converts to. */
export type FloatFormat = FloatKind | "bf16" | "e4m3" | "e5m2";

interface Format {
  digits: number;
  /** Of the least denormal. */
  leastExponent: number;
  leastNormal: number;
  largest: number;
}

function format(digits: number, leastExponent: number, largest: number): Format {
  return { digits, leastExponent, leastNormal: 2 ** (leastExponent + digits - 1), largest };
}

export const FORMATS: Record<FloatFormat, Format> = {
  e4m3: format(4, -9, 448),
  e5m2: format(3, -16, 57344),
  bf16: format(8, -133, (2 - 2 ** -7) * 2 ** 127),
  f16: format(11, -24, 65504),
  f32: format(24, -149, (2 - 2 ** -23) * 2 ** 127),
  f64: format(53, -1074, Number.MAX_VALUE),
};

const SPARE_BITS = 128;
const scratch = new DataView(new ArrayBuffer(8));

function exactly(value: Scalar): Exact {
  if (typeof value === "bigint") return { significand: value, exponent: 0 };
  scratch.setFloat64(0, Math.abs(value));
  const biased = Math.max(scratch.getUint16(0) >> 4, 1);
  const magnitude = scratch.getBigUint64(0) - (BigInt(biased - 1) << 52n);
  return { significand: value < 0 ? -magnitude : magnitude, exponent: biased - 1075 };
}

function powerOfTwo(exponent: number): number {
  scratch.setBigUint64(0, exponent < -1022 ? 1n << BigInt(exponent + 1074) : BigInt(exponent + 1023) << 52n);
  return exponent > 1023 ? Infinity : scratch.getFloat64(0);
}

function roundExact(kind: FloatFormat, rounding: Rounding, { significand, exponent }: Exact): number {
  const { digits, leastExponent, largest } = FORMATS[kind];
  const negative = significand < 0n;
  const magnitude = negative ? -significand : significand;
  const dropped = Math.max(magnitude.toString(2).length - digits, leastExponent - exponent, 0);
  const kept = magnitude >> BigInt(dropped);
  const twiceRest = (magnitude - (kept << BigInt(dropped))) * 2n;
  const unit = 1n << BigInt(dropped);
  const outwards = rounding === (negative ? "down" : "up");
  const grows = rounding === "nearest" ? twiceRest + (kept & 1n) > unit : outwards && twiceRest > 0n;
  let result = Number(grows ? kept + 1n : kept) * powerOfTwo(exponent + dropped);
  if (result > largest) result = outwards || rounding === "nearest" ? Infinity : largest;
  return negative ? -result : result;
}

export const isOrdinary = (value: number): boolean => value !== 0 && Number.isFinite(value);

/** A float or an integer, as the float of type `kind` that lies in the given direction. */
export function roundTo(kind: FloatFormat, rounding: Rounding, value: Scalar): number {
  return isOrdinary(Number(value)) ? roundExact(kind, rounding, exactly(value)) : Number(value);
}

export const ROUND_TO_WHOLE: Record<Rounding, (value: number) => number> = {
  // Math.round sends ties upwards.
  nearest: (value) => (Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value)),
  zero: Math.trunc,
  down: Math.floor,
  up: Math.ceil,
};

/** `(a * b + c) * 2 ** scale`, rounded once. */
export function roundedFma(kind: FloatFormat, rounding: Rounding, a: number, b: number, c: number, scale = 0): number {
  if (!Number.isFinite(a) || !Number.isFinite(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const [x, y, z] = [a, b, c].map(exactly);
  const exponent = Math.min(x.exponent + y.exponent, z.exponent);
  const product = (x.significand * y.significand) << BigInt(x.exponent + y.exponent - exponent);
  const significand = product + (z.significand << BigInt(z.exponent - exponent));
  if (significand !== 0n) return roundExact(kind, rounding, { significand, exponent: exponent + scale });
  // Terms that cancel give +0, but -0 when rounding down.
  return rounding === "down" ? -(-a * b - c) : a * b + c;
}

export function roundedProduct(kind: FloatKind, rounding: Rounding, a: number, b: number): number {
  if (rounding === "nearest" || !isOrdinary(a) || !isOrdinary(b)) return ROUND[kind](a * b);
  return roundedFma(kind, rounding, a, b, 0);
}

export function roundedSum(kind: FloatKind, rounding: Rounding, a: number, b: number): number {
  return rounding === "nearest" ? ROUND[kind](a + b) : roundedFma(kind, rounding, a, 1, b);
}

export function roundedQuotient(kind: FloatKind, rounding: Rounding, a: number, b: number): number {
  if (rounding === "nearest" || !isOrdinary(a) || !isOrdinary(b)) return ROUND[kind](a / b);
  const [x, y] = [Math.abs(a), Math.abs(b)].map(exactly);
  const dividend = x.significand << BigInt(SPARE_BITS);
  const magnitude = (dividend / y.significand) | BigInt(dividend % y.significand !== 0n);
  const significand = a < 0 === b < 0 ? magnitude : -magnitude;
  return roundExact(kind, rounding, { significand, exponent: x.exponent - y.exponent - SPARE_BITS });
}

export function roundedRoot(kind: FloatKind, rounding: Rounding, value: number): number {
  if (rounding === "nearest" || !isOrdinary(value) || value < 0) return ROUND[kind](Math.sqrt(value));
  const { significand, exponent } = exactly(value);
  const shift = SPARE_BITS + (exponent & 1);
  const square = significand << BigInt(shift);
  // Newton's method, from above.
  let root = BigInt(Math.ceil(Math.sqrt(Number(square)) * 1.000001));
  while (root * root > square) root = (root + square / root) >> 1n;
  const inexact = BigInt(root * root !== square);
  return roundExact(kind, rounding, { significand: root | inexact, exponent: (exponent - shift) / 2 });
}

/** What rounding `a + b` to `sum` lost (Knuth's two-sum). */
function lostInSum(a: number, b: number, sum: number): number {
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** The product is exact in a double. Rounding the sum twice goes wrong only if the first time lands on a tie. */
function fma32(a: number, b: number, c: number): number {
  const sum = a * b + c;
  const nearest = Math.fround(sum);
  const opposite = sum + (sum - nearest);
  if (sum === nearest || Math.fround(opposite) !== opposite || lostInSum(a * b, c, sum) === 0) return nearest;
  return roundedFma("f32", "nearest", a, b, c);
}

function upperHalf(value: number): number {
  const scaled = value * (2 ** 27 + 1);
  return scaled - (scaled - value);
}

const isModerate = (value: number): boolean => Math.abs(value) > 2 ** -400 && Math.abs(value) < 2 ** 400;

/** Boldo and Melquiond, "Emulation of FMA and correctly-rounded sums": the small terms are added rounding to odd. */
function fma64(a: number, b: number, c: number): number {
  if (a === 0 || b === 0) return a * b + c;
  if (!isModerate(a) || !isModerate(b) || !(c === 0 || isModerate(c))) return roundedFma("f64", "nearest", a, b, c);
  const product = a * b;
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const productRest = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
  const sum = product + c;
  const sumRest = lostInSum(product, c, sum);
  const rest = sumRest + productRest;
  const lost = lostInSum(sumRest, productRest, rest);
  scratch.setFloat64(0, rest);
  if (lost !== 0 && (scratch.getUint8(7) & 1) === 0) {
    scratch.setBigUint64(0, scratch.getBigUint64(0) + (lost > 0 === rest > 0 ? 1n : -1n));
  }
  return sum + scratch.getFloat64(0);
}

/** `a * b + c`, rounded once, to nearest. */
export const FMA: Record<FloatKind, (a: number, b: number, c: number) => number> = {
  f16: (a, b, c) => roundedFma("f16", "nearest", a, b, c),
  f32: fma32,
  f64: fma64,
};

/** A single-precision denormal as zero, with its sign. */
export function flushDenormal(value: number): number {
  return Math.abs(value) < 2 ** -126 ? value * 0 : value;
}
