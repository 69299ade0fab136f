/** What each intrinsic that is a function of its operands computes, for the constant folder and the CPU executor. */
import {
  asUnsigned,
  BITS,
  convert,
  type FloatKind,
  type IntegerKind,
  isFloatKind,
  type Scalar,
  type ScalarKind,
  wrap,
} from "../support/arithmetic.ts";
import {
  flushDenormal,
  FMA,
  ROUND_TO_WHOLE,
  roundedFma,
  roundedProduct,
  roundedQuotient,
  roundedRoot,
  roundedSum,
  type Rounding,
  roundTo,
} from "../support/rounding.ts";
import type { IntrinsicName } from "./intrinsics.ts";
import { Flag, type Instruction } from "./ir.ts";

/** Takes and gives values as support/arithmetic.ts holds them. */
export type Meaning = (...operands: Scalar[]) => Scalar;

/** Picks the function for one instruction: its result's type, its rounding, and its first operand's type. */
type Row = (kind: never, rounding: Rounding, from: never) => (...operands: never[]) => Scalar;

const { fround, imul } = Math;

function binaryDigits(kind: IntegerKind, value: Scalar): string {
  return asUnsigned(kind, value).toString(2).padStart(BITS[kind], "0");
}

function highHalf(kind: IntegerKind, a: Scalar, b: Scalar): Scalar {
  return wrap(kind, (BigInt(a) * BigInt(b)) >> BigInt(BITS[kind]));
}

export function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export const minimumNumber = (a: number, b: number): number =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b);
export const maximumNumber = (a: number, b: number): number =>
  Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b);

function permuteBytes(low: number, high: number, selectors: number): number {
  let result = 0;
  for (let byte = 0; byte < 4; byte++) {
    const selector = selectors >> (4 * byte);
    result |= (((selector & 4 ? high : low) >> (8 * (selector & 3))) & 0xff) << (8 * byte);
  }
  return result;
}

function conversion(signed: boolean): Row {
  return (to: ScalarKind, rounding, from: ScalarKind): Meaning => {
    if (!isFloatKind(to)) {
      return (value) => convert(signed ? "fptosi" : "fptoui", from, to, ROUND_TO_WHOLE[rounding](value as number));
    }
    return (value) => roundTo(to, rounding, signed || isFloatKind(from) ? value : asUnsigned(from, value));
  };
}

const scratch = new DataView(new ArrayBuffer(8));

/** The hardware's guesses for doubles see and give only the upper word, and no denormals. */
function upperWord(value: number): number {
  if (Math.abs(value) < 2 ** -1022) return value * 0;
  scratch.setFloat64(0, value);
  scratch.setUint32(4, 0);
  return Number.isNaN(value) ? value : scratch.getFloat64(0);
}

/** The true value stands in for an approximation: it is within every error bound, but not the hardware's last bit. */
function approximation(exact: (value: number) => number): Row {
  return (kind: FloatKind) => (value: number) =>
    kind === "f64" ? upperWord(exact(upperWord(value))) : fround(exact(value));
}

function inMode(operation: (kind: FloatKind, rounding: Rounding, a: number, b: number) => number): Row {
  return (kind: FloatKind, rounding) => (a: number, b: number) => operation(kind, rounding, a, b);
}

const ROWS: Partial<Record<IntrinsicName, Row>> = {
  smin: () => (a: Scalar, b: Scalar) => (a < b ? a : b),
  smax: () => (a: Scalar, b: Scalar) => (a > b ? a : b),
  umin: (kind: IntegerKind) => (a: Scalar, b: Scalar) => (asUnsigned(kind, a) < asUnsigned(kind, b) ? a : b),
  umax: (kind: IntegerKind) => (a: Scalar, b: Scalar) => (asUnsigned(kind, a) > asUnsigned(kind, b) ? a : b),
  abs: (kind: IntegerKind) => (a: Scalar) => (a < 0 ? wrap(kind, -a) : a),
  smulhi: (kind: IntegerKind) => (a: Scalar, b: Scalar) => highHalf(kind, a, b),
  umulhi: (kind: IntegerKind) => (a: Scalar, b: Scalar) => highHalf(kind, asUnsigned(kind, a), asUnsigned(kind, b)),
  ctpop: (kind: IntegerKind) =>
    kind === "i32" ? countOnes : (a: Scalar) => wrap(kind, binaryDigits(kind, a).replaceAll("0", "").length),
  ctlz: (kind: IntegerKind) =>
    kind === "i32" ? Math.clz32 : (a: Scalar) => wrap(kind, `${binaryDigits(kind, a)}1`.indexOf("1")),
  bitreverse: (kind: IntegerKind) => (a: Scalar) =>
    wrap(kind, BigInt(`0b${[...binaryDigits(kind, a)].toReversed().join("")}`)),
  fshl: () => (high: number, low: number, count: number) => (count & 31 ? (high << count) | (low >>> -count) : high),
  fshr: () => (high: number, low: number, count: number) => (count & 31 ? (high << -count) | (low >>> count) : low),
  "byte.permute": () => permuteBytes,

  fabs: () => Math.abs,
  copysign: () => (size: number, sign: number) => (sign < 0 || Object.is(sign, -0) ? -Math.abs(size) : Math.abs(size)),
  minnum: () => minimumNumber,
  maxnum: () => maximumNumber,
  floor: () => ROUND_TO_WHOLE.down,
  ceil: () => ROUND_TO_WHOLE.up,
  trunc: () => ROUND_TO_WHOLE.zero,
  rint: () => ROUND_TO_WHOLE.nearest,

  fma: (kind: FloatKind, rounding) =>
    rounding === "nearest" ? FMA[kind] : (a: number, b: number, c: number) => roundedFma(kind, rounding, a, b, c),
  sqrt: inMode(roundedRoot),
  "rounded.add": inMode(roundedSum),
  "rounded.mul": inMode(roundedProduct),
  "rounded.div": inMode(roundedQuotient),
  "rounded.convert": conversion(true),
  "rounded.convert.unsigned": conversion(false),

  "approx.exp2": approximation((value) => 2 ** value),
  "approx.log2": approximation(Math.log2),
  "approx.sin": approximation(Math.sin),
  "approx.cos": approximation(Math.cos),
  "approx.tanh": approximation(Math.tanh),
  "approx.sqrt": approximation(Math.sqrt),
  "approx.rcp": approximation((value) => 1 / value),
  "approx.rsqrt": approximation((value) => 1 / Math.sqrt(value)),
  // It multiplies by a reciprocal, which is zero for a huge divisor.
  "approx.div": () => (a: number, b: number) => (Math.abs(b) > 2 ** 126 ? a * Math.sign(b) * 0 : fround(a / b)),
};

/** Undefined for an intrinsic that depends on the thread, on memory or on other lanes. */
export function meaningOf(instruction: Instruction<"intrinsic">): Meaning | undefined {
  const { detail, type, operands } = instruction;
  const meaning = ROWS[detail.name]?.(type.name as never, detail.rounding ?? "nearest", operands[0].type.name as never);
  return meaning && withFlushing(instruction, meaning as Meaning);
}

/** `meaning`, with single-precision denormals as zero if the instruction asks for that. */
export function withFlushing({ flags, type, operands }: Instruction, meaning: Meaning): Meaning {
  if (!(flags & Flag.FlushDenormals)) return meaning;
  const flush = (kind: string, value: Scalar): Scalar => (kind === "f32" ? flushDenormal(value as number) : value);
  const from = operands[0].type.name;
  return (...values) => flush(type.name, meaning(...values.map((value) => flush(from, value))));
}
