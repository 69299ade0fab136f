/**
 * What each scalar operation means, written once for `constexpr`, the constant folder and the CPU executor.
 *
 * An integer is held sign-extended: as a number up to 32 bits, as a bigint at 64. An `i1` is 0 or 1. A float is a
 * number that its type can represent. Where C and LLVM leave a result undefined, it is what NVIDIA's hardware gives:
 * shift counts clamp, and conversions to integers saturate. Callers rule out division by zero.
 */
import { f16round, getFloat16, setFloat16 } from "@petamoriken/float16";

export type IntegerKind = "i1" | "i8" | "i16" | "i32" | "i64";
export type FloatKind = "f16" | "f32" | "f64";
export type ScalarKind = IntegerKind | FloatKind;
export type Scalar = number | bigint;

export type IntegerOperator =
  "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or" | "xor";
export type FloatOperator = "fadd" | "fsub" | "fmul" | "fdiv";
export type BinaryOperator = IntegerOperator | FloatOperator;
export type IntegerPredicate = "eq" | "ne" | "ult" | "ule" | "ugt" | "uge" | "slt" | "sle" | "sgt" | "sge";
type FloatRelation = "eq" | "ne" | "lt" | "le" | "gt" | "ge";
export type FloatPredicate = `o${FloatRelation}` | `u${FloatRelation}` | "ord" | "uno";
export type Conversion =
  "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" | "bitcast";

export const BITS: Record<ScalarKind, number> = { i1: 1, i8: 8, i16: 16, i32: 32, i64: 64, f16: 16, f32: 32, f64: 64 };

export function isFloatKind(kind: ScalarKind): kind is FloatKind {
  return kind === "f32" || kind === "f64" || kind === "f16";
}

/** Any whole number, wrapped into the representation of `kind`. */
export function wrap(kind: IntegerKind, value: Scalar): Scalar {
  if (kind === "i64") return BigInt.asIntN(64, BigInt(value));
  const low = typeof value === "bigint" ? Number(BigInt.asIntN(32, value)) : value | 0;
  const spare = 32 - BITS[kind];
  return kind === "i1" ? low & 1 : (low << spare) >> spare;
}

export function asSigned(kind: IntegerKind, value: Scalar): Scalar {
  return kind === "i1" ? 0 - Number(value) : value;
}

export function asUnsigned(kind: IntegerKind, value: Scalar): Scalar {
  if (typeof value === "bigint") return BigInt.asUintN(64, value);
  const spare = 32 - BITS[kind];
  return (value << spare) >>> spare;
}

export const ROUND: Record<FloatKind, (value: number) => number> = {
  f16: f16round,
  f32: Math.fround,
  f64: (value) => value,
};

export const INT32_OPERATIONS: Record<IntegerOperator, (a: number, b: number) => number> = {
  add: (a, b) => (a + b) | 0,
  sub: (a, b) => (a - b) | 0,
  mul: Math.imul,
  udiv: (a, b) => ((a >>> 0) / (b >>> 0)) | 0,
  sdiv: (a, b) => (a / b) | 0,
  urem: (a, b) => ((a >>> 0) % (b >>> 0)) | 0,
  srem: (a, b) => (a % b) | 0,
  shl: (a, b) => (b >>> 0 > 31 ? 0 : a << b),
  lshr: (a, b) => (b >>> 0 > 31 ? 0 : (a >>> b) | 0),
  ashr: (a, b) => a >> (b >>> 0 > 31 ? 31 : b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

export const INT64_OPERATIONS: Record<IntegerOperator, (a: bigint, b: bigint) => bigint> = {
  add: (a, b) => BigInt.asIntN(64, a + b),
  sub: (a, b) => BigInt.asIntN(64, a - b),
  mul: (a, b) => BigInt.asIntN(64, a * b),
  udiv: (a, b) => BigInt.asIntN(64, BigInt.asUintN(64, a) / BigInt.asUintN(64, b)),
  sdiv: (a, b) => BigInt.asIntN(64, a / b),
  urem: (a, b) => BigInt.asIntN(64, BigInt.asUintN(64, a) % BigInt.asUintN(64, b)),
  srem: (a, b) => a % b,
  shl: (a, b) => (b < 0n || b > 63n ? 0n : BigInt.asIntN(64, a << b)),
  lshr: (a, b) => (b < 0n || b > 63n ? 0n : BigInt.asIntN(64, BigInt.asUintN(64, a) >> b)),
  ashr: (a, b) => a >> (b < 0n || b > 63n ? 63n : b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

/** A double has more than twice a float's digits, so rounding these results again gives the narrow type's own. */
export const FLOAT_OPERATIONS: Record<FloatOperator, (a: number, b: number) => number> = {
  fadd: (a, b) => a + b,
  fsub: (a, b) => a - b,
  fmul: (a, b) => a * b,
  fdiv: (a, b) => a / b,
};

export function evaluateBinary(operator: BinaryOperator, kind: ScalarKind, a: Scalar, b: Scalar): Scalar {
  if (isFloatKind(kind)) return ROUND[kind](FLOAT_OPERATIONS[operator as FloatOperator](Number(a), Number(b)));
  const integer = operator as IntegerOperator;
  if (kind === "i64") return INT64_OPERATIONS[integer](a as bigint, b as bigint);
  if (kind === "i32") return INT32_OPERATIONS[integer](a as number, b as number);
  const widen = integer === "sdiv" || integer === "srem" || integer === "ashr" ? asSigned : asUnsigned;
  return wrap(kind, INT32_OPERATIONS[integer](widen(kind, a) as number, widen(kind, b) as number));
}

export function compareIntegers(predicate: IntegerPredicate, kind: IntegerKind, a: Scalar, b: Scalar): boolean {
  switch (predicate) {
    case "eq":
      return a === b;
    case "ne":
      return a !== b;
    case "ult":
      return asUnsigned(kind, a) < asUnsigned(kind, b);
    case "ule":
      return asUnsigned(kind, a) <= asUnsigned(kind, b);
    case "ugt":
      return asUnsigned(kind, a) > asUnsigned(kind, b);
    case "uge":
      return asUnsigned(kind, a) >= asUnsigned(kind, b);
    case "slt":
      return asSigned(kind, a) < asSigned(kind, b);
    case "sle":
      return asSigned(kind, a) <= asSigned(kind, b);
    case "sgt":
      return asSigned(kind, a) > asSigned(kind, b);
    case "sge":
      return asSigned(kind, a) >= asSigned(kind, b);
  }
}

export const FLOAT_COMPARISONS: Record<FloatPredicate, (a: number, b: number) => boolean> = {
  oeq: (a, b) => a === b,
  one: (a, b) => a < b || a > b,
  olt: (a, b) => a < b,
  ole: (a, b) => a <= b,
  ogt: (a, b) => a > b,
  oge: (a, b) => a >= b,
  ord: (a, b) => !Number.isNaN(a) && !Number.isNaN(b),
  ueq: (a, b) => !(a < b || a > b),
  une: (a, b) => a !== b,
  ult: (a, b) => !(a >= b),
  ule: (a, b) => !(a > b),
  ugt: (a, b) => !(a <= b),
  uge: (a, b) => !(a < b),
  uno: (a, b) => Number.isNaN(a) || Number.isNaN(b),
};

export function convert(conversion: Conversion, from: ScalarKind, to: ScalarKind, value: Scalar): Scalar {
  switch (conversion) {
    case "trunc":
      return wrap(to as IntegerKind, value);
    case "zext":
      return wrap(to as IntegerKind, asUnsigned(from as IntegerKind, value));
    case "sext":
      return wrap(to as IntegerKind, asSigned(from as IntegerKind, value));
    case "fptrunc":
    case "fpext":
      return ROUND[to as FloatKind](value as number);
    case "fptoui":
    case "fptosi":
      // The hardware makes 0 of a NaN, unless either side has 64 bits.
      if (Number.isNaN(value) && (from === "f64" || to === "i64"))
        return to === "i64" ? -(2n ** 63n) : wrap(to as IntegerKind, 1 << 31);
      return saturate(to as IntegerKind, conversion === "fptosi", value as number);
    case "uitofp":
      return integerToFloat(to as FloatKind, asUnsigned(from as IntegerKind, value));
    case "sitofp":
      return integerToFloat(to as FloatKind, asSigned(from as IntegerKind, value));
    case "bitcast":
      writeScalar(scratch, 0, from, value);
      return readScalar(scratch, 0, to);
  }
}

const scratch = new DataView(new ArrayBuffer(8));

/** Hardware converts to 32 or 64 bits; narrower results are the low bits of that. */
function saturate(kind: IntegerKind, signed: boolean, value: number): Scalar {
  const whole = Math.trunc(value);
  if (kind !== "i64") {
    const [low, high] = signed ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
    return wrap(kind, Math.min(Math.max(whole, low), high));
  }
  if (whole >= (signed ? 2 ** 63 : 2 ** 64)) return signed ? 2n ** 63n - 1n : -1n;
  return wrap(kind, BigInt(Math.max(whole, signed ? -(2 ** 63) : 0)));
}

function integerToFloat(kind: FloatKind, value: Scalar): number {
  if (typeof value === "number" || kind === "f64") return ROUND[kind](Number(value));
  // Going through a double would round twice. Folding the bits that it cannot hold into one makes that step exact.
  const magnitude = value < 0n ? -value : value;
  const exact = magnitude < 2n ** 53n || (magnitude & 0x7ffn) === 0n ? magnitude : (magnitude & ~0x7ffn) | 0x800n;
  return ROUND[kind](value < 0n ? -Number(exact) : Number(exact));
}

export function readScalar(view: DataView, offset: number, kind: ScalarKind): Scalar {
  switch (kind) {
    case "i1":
      return view.getUint8(offset) & 1;
    case "i8":
      return view.getInt8(offset);
    case "i16":
      return view.getInt16(offset, true);
    case "i32":
      return view.getInt32(offset, true);
    case "i64":
      return view.getBigInt64(offset, true);
    case "f16":
      return getFloat16(view, offset, true);
    case "f32":
      return view.getFloat32(offset, true);
    case "f64":
      return view.getFloat64(offset, true);
  }
}

/** Every NaN is written as the positive quiet one, because JavaScript does not keep a NaN's sign and payload. */
export function writeScalar(view: DataView, offset: number, kind: ScalarKind, value: Scalar): void {
  switch (kind) {
    case "i1":
    case "i8":
      return view.setInt8(offset, value as number);
    case "i16":
      return view.setInt16(offset, value as number, true);
    case "i32":
      return view.setInt32(offset, value as number, true);
    case "i64":
      return view.setBigInt64(offset, value as bigint, true);
    case "f16":
      return Number.isNaN(value) ? view.setUint16(offset, 0x7e00, true) : setFloat16(view, offset, Number(value), true);
    case "f32":
      return Number.isNaN(value)
        ? view.setUint32(offset, 0x7fc00000, true)
        : view.setFloat32(offset, Number(value), true);
    case "f64":
      return Number.isNaN(value)
        ? view.setBigUint64(offset, 0x7ff8n << 48n, true)
        : view.setFloat64(offset, Number(value), true);
  }
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** The alignment of an address that lies `offset` bytes past one aligned to `alignment`. */
export function alignmentAt(alignment: number, offset: number): number {
  const rest = offset % alignment;
  return rest === 0 ? alignment : rest & -rest;
}

export function greatestCommonDivisor(first: number, second: number): number {
  return second === 0 ? first : greatestCommonDivisor(second, first % second);
}

/** Unlike `%`, never negative. */
export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}
