/** What the math library approximates: each polynomial's function, range and tolerance, and the constants. */
import type { Curve } from "./fit.ts";
import { besselI, erfcinv, erfcx, expm1, type Format, log1p, pi, type Real, real, square } from "./real.ts";

export interface Polynomial extends Omit<Curve, "range"> {
  readonly name: string;
  /** The identity that defines P. */
  readonly meaning: string;
  /** The range in each format that needs the polynomial. */
  readonly ranges: Partial<Record<Format, Curve["range"]>>;
}

const both = (low: number, high: number): Polynomial["ranges"] => ({ float: [low, high], double: [low, high] });

/** P where f(x) = x + x³ P(x²). */
function oddTail(f: (x: Real) => Real): Pick<Curve, "value" | "weight"> {
  return {
    value: (s) => f(s.sqrt()).div(s.sqrt()).sub(1).div(s),
    weight: (s, value) => s / (1 + s * value),
  };
}

/** The range of s², where s = (m - 1) / (m + 1) and m is within a factor √2 of 1. */
const ATANH_LIMIT = 0.02944;
/** (π/4)², with room for a quotient that was rounded the wrong way. */
const OCTANT_LIMIT = 0.63;

export const ELEMENTARY: Polynomial[] = [
  {
    name: "exp_tail",
    meaning: "exp(x) = 1 + x + x² P(x)",
    ranges: both(-0.3467, 0.3467),
    value: (x) => expm1(x).sub(x).div(square(x)),
    weight: (x) => x * x,
    tolerance: 0.1,
  },
  {
    name: "exp2_tail",
    meaning: "2^x = 1 + x P(x)",
    ranges: { float: [-0.5001, 0.5001] },
    value: (x) => x.exp2().sub(1).div(x),
    weight: (x) => x / 2 ** x,
  },
  {
    name: "log1p_tail",
    meaning: "log(1 + x) = x + x² P(x)",
    ranges: { float: [-0.25, 0.5] },
    value: (x) => log1p(x).sub(x).div(square(x)),
    weight: (x, value) => x / (1 + x * value),
  },
  {
    name: "atanh_tail",
    meaning: "atanh(x) = x + x³ P(x²)",
    ranges: { double: [0, 0.04] },
    ...oddTail((x) => x.atanh()),
  },
  {
    name: "atanh_far_tail",
    meaning: "atanh(x) = x + x³/3 + x⁵ P(x²)",
    ranges: both(0, ATANH_LIMIT),
    value: (s) => s.sqrt().atanh().div(s.sqrt()).sub(1).sub(s.div(3)).div(square(s)),
    weight: (s) => s * s,
    tolerance: 2 ** -12,
  },
  {
    name: "log2_ratio_tail",
    meaning: "log2((1 + x) / (1 - x)) = 2 x log2(e) + x³ P(x²)",
    ranges: { float: [0, ATANH_LIMIT] },
    value: (s) => s.sqrt().atanh().div(s.sqrt()).sub(1).div(s).mul(2).div(real(2).ln()),
    weight: (s) => s / (2 * Math.LOG2E),
    tolerance: 2 ** -8,
  },
  { name: "sin_tail", meaning: "sin(x) = x + x³ P(x²)", ranges: both(0, OCTANT_LIMIT), ...oddTail((x) => x.sin()) },
  {
    name: "cos_tail",
    meaning: "cos(x) = 1 + x² P(x²)",
    ranges: both(0, OCTANT_LIMIT),
    value: (s) => s.sqrt().cos().sub(1).div(s),
    weight: (s, value) => s / (1 + s * value),
  },
  { name: "tan_tail", meaning: "tan(x) = x + x³ P(x²)", ranges: both(0, OCTANT_LIMIT), ...oddTail((x) => x.tan()) },
  { name: "asin_tail", meaning: "asin(x) = x + x³ P(x²)", ranges: both(0, 0.25), ...oddTail((x) => x.asin()) },
  { name: "atan_tail", meaning: "atan(x) = x + x³ P(x²)", ranges: both(0, 1), ...oddTail((x) => x.atan()) },
  { name: "sinh_tail", meaning: "sinh(x) = x + x³ P(x²)", ranges: { float: [0, 2.25] }, ...oddTail((x) => x.sinh()) },
  {
    name: "tanh_tail",
    meaning: "tanh(x) = x + x³ P(x²)",
    ranges: { float: [0, 0.7225], double: [0, 0.49] },
    ...oddTail((x) => x.tanh()),
  },
];

/** erfinv(y) / y, where w = -log(1 - y²). */
function erfinvRatio(w: Real): Real {
  const y = expm1(w.neg()).neg().sqrt();
  return erfcinv(w.neg().exp().div(y.add(1))).div(y);
}

const erfinvTail = (root: Real): Real => erfinvRatio(square(root)).sub(root);

export const SPECIAL: Polynomial[] = [
  {
    name: "erf_tail",
    meaning: "erf(x) = x + x P(x²)",
    ranges: both(0, 1),
    value: (s) => s.sqrt().erf().div(s.sqrt()).sub(1),
    weight: (_, value) => 1 / (1 + value),
    tolerance: 0.75,
  },
  {
    name: "erfc_exponent",
    meaning: "erfc(x) = 2^P(x)",
    ranges: { float: [1, 4], double: [1, 6] },
    center: 1,
    value: (x) => x.erfc().log2(),
    weight: (_, value) => 2 ** value * Math.LN2,
  },
  {
    name: "erfcx_tail",
    meaning: "(1 + 2x) erfcx(x) = 1 + P(q), where q = (x - 3) / (x + 3)",
    ranges: both(-1, 1),
    value: (q) => {
      const x = q.add(1).mul(3).div(q.neg().add(1));
      return erfcx(x).mul(x.mul(2).add(1)).sub(1);
    },
    weight: (_, value) => 1 / (1 + value),
  },
  {
    name: "erfinv_center",
    meaning: "erfinv(y) = y + y P(w), where w = -log(1 - y²)",
    ranges: both(0, 4),
    center: 1.5,
    value: (w) => erfinvRatio(w).sub(1),
    weight: (_, value) => 1 / (1 + value),
  },
  {
    name: "erfinv_near_tail",
    meaning: "erfinv(y) = y (t + P(t)), where t² = -log(1 - y²)",
    ranges: both(2, 4),
    center: 3,
    value: erfinvTail,
    weight: (root) => 1 / root,
  },
  {
    name: "erfinv_far_tail",
    meaning: "erfinv(y) = y (t + P(1/√t)), where t² = -log(1 - y²)",
    ranges: { float: [0.31, 0.5], double: [0.19, 0.5] },
    center: 0.375,
    value: (x) => erfinvTail(real(1).div(square(x))),
    weight: (x) => x * x,
  },
  {
    name: "lgamma_tail",
    meaning: "lgamma(2 + x) = (1 - γ) x + x² P(x)",
    ranges: both(-0.5, 0.5),
    value: (x) => x.add(2).lngamma().div(x).sub(real(2).digamma()).div(x),
    weight: (x) => 4 * x,
  },
  {
    name: "stirling_tail",
    meaning: "lgamma(x) = (x - 1/2) log(x) - x + log(2π)/2 + P(1/x²) / x",
    ranges: both(0, 1 / 144),
    value: (s) => {
      const x = s.invSqrt();
      return x.lngamma().sub(x.sub(0.5).mul(x.ln())).add(x).sub(pi().mul(2).ln().div(2)).mul(x);
    },
    weight: Math.sqrt,
  },
];

/** Hankel's P and Q: J + iY = √(2 / πx) (P + iQ) exp(i (x - (2 order + 1) π/4)). */
function hankel(order: number, x: Real): { p: Real; q: Real } {
  const phase = x.sub(pi().mul(order / 2 + 0.25));
  const scale = pi().mul(x).div(2).sqrt();
  const [j, y] = [x.jn(order).mul(scale), x.yn(order).mul(scale)];
  return { p: j.mul(phase.cos()).add(y.mul(phase.sin())), q: y.mul(phase.cos()).sub(j.mul(phase.sin())) };
}

function besselPolynomials(order: number): Polynomial[] {
  const power = (x: Real): Real => (order ? x : real(1));
  const factor = order ? "x " : "";
  return [
    {
      name: `j${order}_series`,
      meaning: `J${order}(x) = ${factor}P(x²)`,
      ranges: { double: [0, 0.25] },
      value: (s) => s.sqrt().jn(order).div(power(s.sqrt())),
      tolerance: 0.1,
    },
    {
      name: `y${order}_series`,
      meaning: `Y${order}(x) = 2/π log(x) J${order}(x) + P(x²)${order ? " / x" : ""}`,
      ranges: { double: [0, 0.25] },
      value: (s) => {
        const x = s.sqrt();
        const singular = x.ln().mul(x.jn(order)).mul(2).div(pi());
        return x.yn(order).sub(singular).mul(power(x));
      },
      weight: () => 1,
      tolerance: 1,
    },
    {
      name: `hankel_p${order}`,
      meaning: `Hankel's P${order}(x) = P(1/x²)`,
      ranges: { double: [0, 1 / 64] },
      value: (s) => hankel(order, s.invSqrt()).p,
      tolerance: 8,
    },
    {
      name: `hankel_q${order}`,
      meaning: `Hankel's Q${order}(x) = P(1/x²) / x`,
      ranges: { double: [0, 1 / 64] },
      value: (s) => hankel(order, s.invSqrt()).q.div(s.sqrt()),
      weight: Math.sqrt,
      tolerance: 8,
    },
    {
      name: `i${order}_series`,
      meaning: `I${order}(x) = ${factor}P(x²)`,
      ranges: both(0, 64),
      value: (s) => besselI(order, s.sqrt()).div(power(s.sqrt())),
    },
    {
      name: `i${order}_scaled`,
      meaning: `I${order}(x) = exp(x) P(1/x) / √x`,
      ranges: { float: [1 / 93, 1 / 8], double: [1 / 716, 1 / 8] },
      value: (t) => besselI(order, real(1).div(t)).div(real(1).div(t).exp()).div(t.sqrt()),
      tolerance: 1,
    },
  ];
}

export const BESSEL: Polynomial[] = [0, 1].flatMap(besselPolynomials);

export interface Piecewise {
  readonly name: string;
  readonly value: (x: Real) => Real;
  /** Where the pieces meet, from the start of the first to the end of the last. */
  readonly edges: number[];
  /** For each piece, roughly the zero that lies nearest. */
  readonly zeros: number[];
}

export const BESSEL_PIECES: Piecewise[] = [
  { name: "J0", value: (x) => x.j0(), edges: [0.5, 4, 6.5, 8], zeros: [2.4, 5.5, 8.7] },
  { name: "J1", value: (x) => x.j1(), edges: [0.5, 2.5, 5.5, 8], zeros: [0, 3.8, 7] },
  { name: "Y0", value: (x) => x.y0(), edges: [0.5, 1.125, 2.5, 5.5, 8], zeros: [0.9, 0.9, 4, 7.1] },
  { name: "Y1", value: (x) => x.y1(), edges: [0.5, 1, 2, 4, 6.5, 8], zeros: [2.2, 2.2, 2.2, 5.4, 8.6] },
];

export interface Constant {
  readonly name: string;
  readonly value: () => Real;
  /** How many numbers of each format add up to it. */
  readonly parts: Partial<Record<Format, number>>;
}

export const CONSTANTS: Constant[] = [
  { name: "LN2", value: () => real(2).ln(), parts: { float: 1, double: 2 } },
  { name: "LN10", value: () => real(10).ln(), parts: { double: 2 } },
  { name: "LOG2_E", value: () => real(1).exp().log2(), parts: { float: 2, double: 2 } },
  { name: "LOG2_10", value: () => real(10).log2(), parts: { float: 2, double: 1 } },
  { name: "LOG10_2", value: () => real(2).log10(), parts: { float: 2, double: 2 } },
  { name: "LOG10_E", value: () => real(1).exp().log10(), parts: { float: 2, double: 2 } },
  { name: "HALF_PI", value: () => pi().div(2), parts: { float: 3, double: 3 } },
  { name: "TWO_OVER_PI", value: () => real(2).div(pi()), parts: { float: 1, double: 1 } },
  { name: "RSQRT_PI", value: () => pi().invSqrt(), parts: { double: 1 } },
  { name: "SQRT2", value: () => real(2).sqrt(), parts: { double: 2 } },
  { name: "THIRD", value: () => real(1).div(3), parts: { double: 2 } },
  { name: "HALF_LOG_TWO_PI", value: () => pi().mul(2).ln().div(2), parts: { double: 2 } },
  { name: "DIGAMMA_2", value: () => real(2).digamma(), parts: { double: 2 } },
];
