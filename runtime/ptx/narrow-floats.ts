/** The floats that the IR has no type for: bfloat16, and the two of 8 bits. */
import type { ScalarType } from "../../ir/types.ts";
import { asUnsigned, type Scalar, wrap } from "../../support/arithmetic.ts";
import { FORMATS, roundedFma, type Rounding, roundTo } from "../../support/rounding.ts";
import type { Native } from "../executor/collectives.ts";
import { FROM_BITS, TO_BITS } from "../executor/values.ts";
import type { PtxType } from "./types.ts";

export type NarrowFormat = "bf16" | "e4m3" | "e5m2";

export const decodeBfloat = (bits: number): number => FROM_BITS.f32(bits << 16);

/** `value` is one that the format has. */
function encode(format: NarrowFormat, value: number): Scalar {
  if (format === "bf16") return (TO_BITS.f32(value) as number) >> 16;
  if (Number.isNaN(value)) return 0x7f;
  const { digits, leastExponent } = FORMATS[format];
  const units = Math.abs(value) / 2 ** leastExponent;
  const doublings = Math.max(32 - Math.clz32(units) - digits, 0);
  return wrap("i8", (TO_BITS.f32(value) < 0 ? 0x80 : 0) | ((doublings << (digits - 1)) + (units >>> doublings)));
}

export function decodeByte(format: "e4m3" | "e5m2", bits: number): number {
  if (format === "e5m2") return FROM_BITS.f16(wrap("i16", bits << 8));
  const [exponent, fraction] = [(bits >> 3) & 15, bits & 7];
  if ((bits & 0x7f) === 0x7f) return NaN;
  return (bits & 0x80 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -9 : (8 + fraction) * 2 ** (exponent - 10));
}

/** From a float, or from an integer. */
export function narrowing(format: NarrowFormat, rounding: Rounding, from: ScalarType, signed = true): Native {
  const read = (bits: Scalar): Scalar => {
    if (from.kind === "float") return FROM_BITS[from.name](bits);
    return signed ? bits : asUnsigned(from.name, bits);
  };
  return { compute: (bits: Scalar) => encode(format, roundTo(format, rounding, read(bits))) };
}

/** Takes and gives floats. Unlike a sum or a product, it cannot be rounded by way of one. */
export const BFLOAT_FMA: Native = {
  compute: (a: number, b: number, c: number) =>
    TO_BITS.f32(roundedFma("bf16", "nearest", FROM_BITS.f32(a), FROM_BITS.f32(b), FROM_BITS.f32(c))),
};

/** What an atomic addition of 16-bit floats, or of pairs of them, leaves in memory. */
export function narrowSum({ kind, lanes }: PtxType): (a: number, b: number) => number {
  const add = (a: number, b: number): number =>
    (kind === "bf"
      ? encode("bf16", roundTo("bf16", "nearest", decodeBfloat(a) + decodeBfloat(b)))
      : TO_BITS.f16(FROM_BITS.f16(a) + FROM_BITS.f16(b))) as number;
  return lanes === 1 ? add : (a, b) => (add(a >> 16, b >> 16) << 16) | (add(a, b) & 0xffff);
}
