/** Vector arithmetic on floats, and conversions. */
import { maximumNumber, minimumNumber } from "../../../ir/meanings.ts";
import { FLOAT_COMPARISONS, type FloatKind, type FloatPredicate } from "../../../support/arithmetic.ts";
import {
  FMA,
  FORMATS,
  ROUND_TO_WHOLE,
  roundedFma,
  roundedProduct,
  roundedSum,
  type Rounding,
  roundTo,
} from "../../../support/rounding.ts";
import type { LaneFunction } from "../columns.ts";
import { bitsOfHalf, doubleOfBits, highOfDouble, lowOfDouble } from "../float-bits.ts";
import { rowsFor, type Table } from "../table.ts";
import type { Meaning, VectorRow } from "../vector-unit.ts";
import { AS } from "./bits.ts";
import * as exponents from "./exponents.ts";
import { comparing, extremes, RANGES } from "./integers.ts";

const TESTS: Record<string, FloatPredicate> = {
  lt: "olt",
  eq: "oeq",
  le: "ole",
  gt: "ogt",
  lg: "one",
  ge: "oge",
  o: "ord",
  u: "uno",
  nge: "ult",
  nlg: "ueq",
  ngt: "ule",
  nle: "ugt",
  neq: "une",
  nlt: "uge",
};

/** The bit that v_cmp_class tests: 1 for NaN, then from -infinity at 2 to infinity at 9. No NaN here signals. */
function classOf(kind: FloatKind, value: number): number {
  if (Number.isNaN(value)) return 1;
  const size = Math.abs(value);
  // Zero, denormal, normal or infinite.
  const rank = Number(size > 0) + Number(size >= FORMATS[kind].leastNormal) + Number(size === Infinity);
  return highOfDouble(value) < 0 ? 5 - rank : 6 + rank;
}

/**
 * The true value stands in for an approximation: it is within the error bound, but not the hardware's last bit. For
 * doubles the bound is 2 ** 29 ulps, so those bits are dropped, and code must refine the guess to get them right.
 */
function approximation(kind: FloatKind, exact: (value: number) => number): LaneFunction {
  if (kind !== "f64") return exact;
  return (value: number) => {
    const result = exact(value);
    const kept = Math.abs(result) < FORMATS[kind].leastNormal ? -1 : -1 << 29;
    return doubleOfBits(lowOfDouble(result) & kept, highOfDouble(result));
  };
}

/** Of an angle in whole turns, exact at the quarters. */
function sine(turns: number, phase = 0): number {
  const near = turns - Math.round(turns) + phase;
  const folded = Math.abs(near) > 0.25 ? Math.sign(near) * 0.5 - near : near;
  return turns === 0 && phase === 0 ? turns : Math.sin(2 * Math.PI * folded);
}

const APPROXIMATIONS: Record<string, (value: number) => number> = {
  rcp: (value) => 1 / value,
  rcp_iflag: (value) => 1 / value,
  rsq: (value) => 1 / Math.sqrt(value),
  sqrt: Math.sqrt,
  exp: (value) => 2 ** value,
  log: Math.log2,
  sin: (turns) => sine(turns),
  cos: (turns) => sine(turns, 0.25),
};

function inAnyMode(rounded: (rounding: Rounding) => LaneFunction): Meaning {
  return { value: rounded("nearest"), rounded };
}

function rowsOf(kind: FloatKind): Record<string, VectorRow> {
  const sum = (sign: number, other: number): Meaning => ({
    value: (a: number, b: number) => sign * a + other * b,
    rounded: (rounding) => (a: number, b: number) => roundedSum(kind, rounding, sign * a, other * b),
  });
  const fma: Meaning = {
    value: FMA[kind],
    rounded: (rounding) => (a: number, b: number, c: number) => roundedFma(kind, rounding, a, b, c),
  };
  const belowOne = 1 - 2 ** -FORMATS[kind].digits;
  const rows: Record<string, VectorRow> = {
    add: sum(1, 1),
    sub: sum(1, -1),
    subrev: sum(-1, 1),
    mul: {
      value: (a: number, b: number) => a * b,
      rounded: (rounding) => (a: number, b: number) => roundedProduct(kind, rounding, a, b),
    },
    fma,
    fmac: fma,
    fmamk: fma,
    fmaak: fma,
    ...extremes(minimumNumber, maximumNumber),
    trunc: ROUND_TO_WHOLE.zero,
    ceil: ROUND_TO_WHOLE.up,
    floor: ROUND_TO_WHOLE.down,
    rndne: ROUND_TO_WHOLE.nearest,
    fract: (value: number) => Math.min(value - Math.floor(value), belowOne),
    ldexp: inAnyMode(
      (rounding) => (value: number, power: number) =>
        exponents.scale(kind, rounding, value, kind === "f16" ? AS.i16(power) : power),
    ),
    frexp_mant: (value: number) => exponents.scale(kind, "nearest", value, -exponents.exponentOf(value)),
    [kind === "f16" ? "frexp_exp_i16" : "frexp_exp_i32"]: exponents.exponentOf,
    div_fixup: exponents.divisionFixup(kind),
    ...(kind !== "f16" && { div_scale: exponents.divisionScale(kind), div_fmas: exponents.divisionFma(kind) }),
    ...rowsFor(APPROXIMATIONS, (name, exact) => ({ [name]: approximation(kind, exact) })),
  };
  return {
    ...rowsFor(rows, (name, row) => ({ [`v_${name}_${kind}`]: row })),
    ...rowsFor(TESTS, (name, predicate) => comparing(`${name}_${kind}`, FLOAT_COMPARISONS[predicate])),
    ...comparing(`class_${kind}`, (value: number, classes: number) => (classes >> classOf(kind, value)) & 1),
  };
}

function toFloat(kind: FloatKind, read: (value: number) => number = (value) => value): Meaning {
  return { value: read, rounded: (rounding) => (value: number) => roundTo(kind, rounding, read(value)) };
}

/** Saturates, and makes 0 of a NaN. */
function toInteger(type: keyof typeof RANGES, round: (value: number) => number = Math.trunc): LaneFunction {
  const [least, most] = RANGES[type];
  return (value: number) => Math.min(Math.max(round(value), least), most) | 0;
}

const packHalves = (low: number, high: number): number => bitsOfHalf(low) | (bitsOfHalf(high) << 16);

export const FLOATS: Table<VectorRow> = {
  ...rowsOf("f16"),
  ...rowsOf("f32"),
  ...rowsOf("f64"),
  v_trig_preop_f64: exponents.segmentOfTwoOverPi,

  ...rowsFor({ i16: ["f16"], u16: ["f16"], i32: ["f32", "f64"], u32: ["f32", "f64"] }, (name, kinds) => {
    const type = name as keyof typeof RANGES;
    return Object.fromEntries(
      kinds.flatMap((kind) => [
        [`v_cvt_${kind}_${type}`, toFloat(kind as FloatKind, AS[type])],
        [`v_cvt_${type}_${kind}`, toInteger(type)],
      ]),
    );
  }),
  v_cvt_nearest_i32_f32: toInteger("i32", (value) => Math.floor(value + 0.5)),
  v_cvt_floor_i32_f32: toInteger("i32", Math.floor),
  v_cvt_f16_f32: toFloat("f16"),
  v_cvt_f32_f16: toFloat("f32"),
  v_cvt_f32_f64: toFloat("f32"),
  v_cvt_f64_f32: toFloat("f64"),
  ...rowsFor({ 0: 0, 1: 8, 2: 16, 3: 24 }, (byte, shift) => ({
    [`v_cvt_f32_ubyte${byte}`]: (word: number) => (word >> shift) & 0xff,
  })),
  v_cvt_pk_rtz_f16_f32: (a: number, b: number) => packHalves(roundTo("f16", "zero", a), roundTo("f16", "zero", b)),
  v_pack_b32_f16: packHalves,
};
