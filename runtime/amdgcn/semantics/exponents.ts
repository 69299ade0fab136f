/** The float operations that work on exponents: scaling, and the steps of exact division and argument reduction. */
import type { FloatKind } from "../../../support/arithmetic.ts";
import { FMA, FORMATS, isOrdinary, roundedFma, type Rounding } from "../../../support/rounding.ts";
import { doubleOfBits, highOfDouble } from "../float-bits.ts";
import type { Meaning } from "../vector-unit.ts";

const isNegative = (value: number): boolean => highOfDouble(value) < 0;

const powerOfTwo = (power: number): number => doubleOfBits(0, (power + 1023) << 20);

/** The exponent that leaves a fraction in [0.5, 1), as C's frexp gives it. */
export function exponentOf(value: number): number {
  if (!isOrdinary(value)) return 0;
  const biased = (highOfDouble(value) >> 20) & 0x7ff;
  return biased === 0 ? exponentOf(value * 2 ** 64) - 64 : biased - 1022;
}

export function scale(kind: FloatKind, rounding: Rounding, value: number, power: number): number {
  if (!isOrdinary(value)) return value;
  if (rounding === "nearest" && Math.abs(power) < 1000) return value * powerOfTwo(power);
  return roundedFma(kind, rounding, value, 1, 0, Math.min(Math.max(power, -2200), 2200));
}

/** The exponent field of the value's bits. */
function biasedExponent(kind: FloatKind, value: number): number {
  const least = exponentOf(FORMATS[kind].leastNormal);
  if (!Number.isFinite(value)) return exponentOf(FORMATS[kind].largest) - least + 2;
  return value === 0 ? 0 : Math.max(exponentOf(value) - least + 1, 0);
}

/** The power of two by which division scales, and the gap in exponents from which a quotient may overflow. */
const DIVISION = { f32: { step: 64, wideGap: 96 }, f64: { step: 128, wideGap: 768 } };

/**
 * v_div_scale moves its first source, which is one of the other two, to where Newton's steps meet no denormal. If it
 * moves only one of the two, the quotient is off by the step, and its flag tells v_div_fmas to make up for that.
 */
export function divisionScale(kind: "f32" | "f64"): Meaning {
  const { step, wideGap } = DIVISION[kind];
  const isTiny = (value: number): boolean => Math.abs(value) < FORMATS[kind].leastNormal;
  const powers = (denominator: number, numerator: number): [denominator: number, numerator: number] => {
    if (!isOrdinary(denominator) || !isOrdinary(numerator)) return [0, 0];
    if (biasedExponent(kind, numerator) - biasedExponent(kind, denominator) >= wideGap) return [step, 0];
    if (isTiny(denominator)) return [step, step];
    if (isTiny(1 / denominator)) return [-step, isTiny(numerator / denominator) ? 0 : -step];
    if (isTiny(numerator / denominator)) return [0, step];
    return biasedExponent(kind, numerator) < FORMATS[kind].digits + Number(kind === "f64") ? [step, step] : [0, 0];
  };
  return {
    value: (value: number, denominator: number, numerator: number) =>
      denominator === 0 || numerator === 0
        ? NaN
        : value * powerOfTwo(powers(denominator, numerator)[value === denominator ? 0 : 1]),
    flag: (_: number, denominator: number, numerator: number) => {
      const [below, above] = powers(denominator, numerator);
      return below !== above;
    },
  };
}

/** The last step of a division. It rounds once, after scaling away from 1. */
export function divisionFma(kind: "f32" | "f64"): Meaning {
  const { step } = DIVISION[kind];
  const rounded = (rounding: Rounding) => (a: number, b: number, quotient: number, isScaled: number) => {
    if (!isScaled && rounding === "nearest") return FMA[kind](a, b, quotient);
    return roundedFma(kind, rounding, a, b, quotient, isScaled * (Math.abs(quotient) >= 1 ? step : -step));
  };
  return { value: rounded("nearest"), rounded };
}

/** Gives the quotient its sign, and replaces it where Newton's steps cannot have found it. */
export function divisionFixup(kind: FloatKind): Meaning {
  const { leastExponent, largest } = FORMATS[kind];
  const rounded = (rounding: Rounding) => (quotient: number, denominator: number, numerator: number) => {
    if (!isOrdinary(denominator) || !isOrdinary(numerator)) return numerator / denominator;
    const sign = isNegative(denominator) === isNegative(numerator) ? 1 : -1;
    const gap = biasedExponent(kind, numerator) - biasedExponent(kind, denominator);
    if (kind !== "f16" && gap < leastExponent - 1) return scale(kind, rounding, sign, leastExponent - 2);
    return Number.isFinite(quotient) ? sign * Math.abs(quotient) : scale(kind, rounding, sign * largest, 1);
  };
  return { value: rounded("nearest"), rounded };
}

const TABLE_BITS = 1201n;
let twoOverPi: bigint | undefined;

/** By Machin's formula, π / 4 = 4 atan(1 / 5) - atan(1 / 239). */
function computeTwoOverPi(): bigint {
  const one = 1n << (TABLE_BITS + 64n);
  const arctangent = (inverse: bigint): bigint => {
    let sum = 0n;
    for (let power = one / inverse, odd = 1n; power !== 0n; power /= -inverse * inverse, odd += 2n) sum += power / odd;
    return sum;
  };
  return (one << TABLE_BITS) / (8n * arctangent(5n) - 2n * arctangent(239n));
}

/** v_trig_preop: 53 bits of 2 / π, from where they start to matter to the fraction of `angle` times that. */
export function segmentOfTwoOverPi(angle: number, segment: number): number {
  const exponent = biasedExponent("f64", angle);
  const skipped = 53 * (segment & 31) + Math.max(exponent - 1077, 0);
  const bits = BigInt.asUintN(53, (twoOverPi ??= computeTwoOverPi()) >> (TABLE_BITS - BigInt(skipped + 53)));
  return scale("f64", "zero", Number(bits), (exponent >= 1968 ? 128 : 0) - 53 - skipped);
}
