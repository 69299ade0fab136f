/** Each math function: CUDA's bound on its error, and its true value. */
import {
  atan2,
  besselI,
  erfcinv,
  erfcx,
  expm1,
  type Format,
  lgamma,
  log1p,
  pi,
  type Real,
  real,
  solve,
  square,
} from "../../scripts/math/real.ts";

type PerFormat<Value> = Readonly<Record<Format, Value>>;

export interface MathFunction {
  /** The double's name. The float's adds an `f`. */
  readonly name: string;
  /** C++ that leaves the value in `result`, with `FUNCTION` for the name. By default, a call on x, y, z and w. */
  readonly code?: string;
  /** Tells apart rows of one name. */
  readonly part?: string;
  /** Its parameters give the number of arguments. */
  readonly truth: (...operands: Real[]) => Real | number;
  /** In steps between the result and the correctly rounded one, unless `absolute`. */
  readonly bound: PerFormat<number>;
  readonly absolute?: boolean;
  /** How far from zero the function is interesting. A quarter of the samples are spread evenly that far. */
  readonly reach?: PerFormat<number>;
  /** The arguments that the bound speaks of. By default, all. */
  readonly covers?: (x: number, format: Format) => boolean;
  /** Moves random arguments to where the function is hardest. */
  readonly sharpen?: (operands: number[], format: Format) => number[];
  /** The true value takes so long that it gets fewer samples. */
  readonly slow?: boolean;
}

const each = <Value>(float: Value, double: Value): PerFormat<Value> => ({ float, double });
const EXACT = each(0, 0);
const EXP_REACH = each(105, 746);
const ANGLE_REACH = each(2 ** 18, 2 ** 31);

function sinOfHalfTurns(x: Real, quarters: number): Real | number {
  const turns = x.remainder(real(2)).add(quarters / 2);
  // Rounding π would blur the zeros.
  if (!turns.remainder(real(1)).isRegular()) return quarters ? Math.abs(0 * x.toNumber()) : 0 * x.toNumber();
  return turns.mul(pi()).sin();
}

function inverseErfc(y: Real): Real | number {
  const value = y.toNumber();
  if (value > 1) return real(inverseErfc(real(2).sub(y))).neg();
  if (value === 0 || value === 1) return value === 0 ? Infinity : 0;
  return value > 0 ? erfcinv(y) : NaN;
}

function inverseErf(y: Real): Real | number {
  const value = y.toNumber();
  if (!(Math.abs(value) < 0.5)) return inverseErfc(real(1).sub(y));
  return value === 0 ? value : solve(y, (x) => x.erf().sub(y).mul(square(x).exp()).mul(pi().sqrt()).div(2));
}

function length(...components: Real[]): Real {
  if (components.some((x) => Math.abs(x.toNumber()) === Infinity)) return real(Infinity);
  return components
    .map(square)
    .reduce((a, b) => a.add(b))
    .sqrt();
}

/** The exponent of a number in [2^n, 2^(n + 1)). */
const binade = (x: Real): number => x.exponent() - 1;

function modifiedBessel(order: number, x: Real): Real | number {
  return Math.abs(x.toNumber()) > 800 ? x.toNumber() ** order * Infinity : besselI(order, x);
}

/** The exponent that takes a power close to overflow or underflow, where its logarithm's error counts most. */
function sharpenPower([x, y]: number[], format: Format): number[] {
  return [Math.abs(x), (Math.sin(y) * (format === "float" ? 150 : 1075)) / Math.log2(Math.abs(x))];
}

function besselRows(name: "j0" | "j1" | "y0" | "y1"): MathFunction[] {
  const row = { name, truth: (x: Real) => x[name](), reach: each(40, 40), slow: true };
  return [
    { ...row, part: "below 8", bound: each(9, 7), covers: (x) => !(Math.abs(x) >= 8) },
    { ...row, part: "from 8", bound: each(2.2e-6, 5e-12), absolute: true, covers: (x) => Math.abs(x) >= 8 },
  ];
}

function highOrderBessel(name: "jn" | "yn", covers: (x: number) => boolean): MathFunction {
  const row = { name, part: "n = 128", code: "result = FUNCTION(128, x)", absolute: true, slow: true, covers };
  return { ...row, truth: (x) => x[name](128), bound: each(2.2e-6, 5e-12), reach: each(400, 400) };
}

const SINE = "F other; FUNCTION(x, &result, &other)";
const COSINE = "F other; FUNCTION(x, &other, &result)";
const SCALED = "result = FUNCTION(x, (int)fmin(fmax(y, F(-9999)), F(9999)))";
const scaled = (x: Real, y: Real): Real => x.mul(real(clampedPower(y.toNumber())).exp2());
const clampedPower = (y: number): number => (y >= -9999 ? Math.trunc(Math.min(y, 9999)) : -9999);

export const FUNCTIONS: MathFunction[] = [
  { name: "sqrt", truth: (x) => x.sqrt(), bound: EXACT },
  { name: "rsqrt", truth: (x) => real(1).div(x.sqrt()), bound: each(2, 1) },
  { name: "cbrt", truth: (x) => x.cbrt(), bound: each(1, 1) },
  { name: "rcbrt", truth: (x) => real(1).div(x.cbrt()), bound: each(1, 1) },
  { name: "hypot", truth: (x, y) => length(x, y), bound: each(3, 2) },
  { name: "rhypot", truth: (x, y) => real(1).div(length(x, y)), bound: each(2, 1) },
  { name: "norm3d", truth: (x, y, z) => length(x, y, z), bound: each(3, 2) },
  { name: "rnorm3d", truth: (x, y, z) => real(1).div(length(x, y, z)), bound: each(2, 1) },
  { name: "norm4d", truth: (x, y, z, w) => length(x, y, z, w), bound: each(3, 2) },
  { name: "rnorm4d", truth: (x, y, z, w) => real(1).div(length(x, y, z, w)), bound: each(2, 1) },

  { name: "exp", truth: (x) => x.exp(), bound: each(2, 1), reach: EXP_REACH },
  { name: "exp2", truth: (x) => x.exp2(), bound: each(2, 1), reach: each(151, 1076) },
  { name: "exp10", truth: (x) => x.exp10(), bound: each(2, 1), reach: each(46, 325) },
  { name: "expm1", truth: expm1, bound: each(1, 1), reach: EXP_REACH },
  { name: "log", truth: (x) => x.ln(), bound: each(1, 1) },
  { name: "log2", truth: (x) => x.log2(), bound: each(1, 1) },
  { name: "log10", truth: (x) => x.log10(), bound: each(2, 1) },
  { name: "log1p", truth: log1p, bound: each(1, 1) },
  { name: "pow", truth: (x, y) => x.pow(y), bound: each(4, 2), sharpen: sharpenPower },

  { name: "sin", truth: (x) => x.sin(), bound: each(2, 2), reach: ANGLE_REACH },
  { name: "cos", truth: (x) => x.cos(), bound: each(2, 2), reach: ANGLE_REACH },
  { name: "tan", truth: (x) => x.tan(), bound: each(4, 2), reach: ANGLE_REACH },
  { name: "sincos", part: "sine", code: SINE, truth: (x) => x.sin(), bound: each(2, 2), reach: ANGLE_REACH },
  { name: "sincos", part: "cosine", code: COSINE, truth: (x) => x.cos(), bound: each(2, 2), reach: ANGLE_REACH },
  { name: "sinpi", truth: (x) => sinOfHalfTurns(x, 0), bound: each(1, 2) },
  { name: "cospi", truth: (x) => sinOfHalfTurns(x, 1), bound: each(1, 2) },
  { name: "sincospi", part: "sine", code: SINE, truth: (x) => sinOfHalfTurns(x, 0), bound: each(1, 2) },
  { name: "sincospi", part: "cosine", code: COSINE, truth: (x) => sinOfHalfTurns(x, 1), bound: each(1, 2) },
  { name: "asin", truth: (x) => x.asin(), bound: each(2, 2), reach: each(1, 1) },
  { name: "acos", truth: (x) => x.acos(), bound: each(2, 2), reach: each(1, 1) },
  { name: "atan", truth: (x) => x.atan(), bound: each(2, 2) },
  { name: "atan2", truth: atan2, bound: each(3, 2) },

  { name: "sinh", truth: (x) => x.sinh(), bound: each(3, 2), reach: EXP_REACH },
  { name: "cosh", truth: (x) => x.cosh(), bound: each(2, 1), reach: EXP_REACH },
  { name: "tanh", truth: (x) => x.tanh(), bound: each(2, 1), reach: each(10, 20) },
  { name: "asinh", truth: (x) => x.asinh(), bound: each(3, 3) },
  { name: "acosh", truth: (x) => x.acosh(), bound: each(4, 3) },
  { name: "atanh", truth: (x) => x.atanh(), bound: each(3, 2), reach: each(1, 1) },

  { name: "erf", truth: (x) => x.erf(), bound: each(2, 2) },
  { name: "erfc", truth: (x) => x.erfc(), bound: each(4, 5), reach: each(11, 28), slow: true },
  { name: "erfcx", truth: erfcx, bound: each(4, 4), reach: each(11, 28), slow: true },
  { name: "erfinv", truth: inverseErf, bound: each(2, 5), reach: each(1, 1), slow: true },
  { name: "erfcinv", truth: inverseErfc, bound: each(4, 6), reach: each(2, 2), slow: true },
  {
    name: "normcdf",
    truth: (x) => x.div(real(2).sqrt()).neg().erfc().div(2),
    bound: each(5, 5),
    reach: each(15, 39),
    slow: true,
  },
  {
    name: "normcdfinv",
    truth: (p) =>
      real(0).sub(
        real(2)
          .sqrt()
          .mul(inverseErfc(p.mul(2))),
      ),
    bound: each(5, 8),
    reach: each(1, 1),
    slow: true,
  },
  { name: "tgamma", truth: (x) => x.gamma(), bound: each(5, 10), reach: each(45, 190), slow: true },
  {
    name: "lgamma",
    truth: lgamma,
    bound: each(6, 4),
    reach: each(40, 40),
    covers: (x, format) => !(format === "float" ? x > -10.001 && x < -2.264 : x > -23.0001 && x < -2.2637),
    slow: true,
  },

  ...(["j0", "j1", "y0", "y1"] as const).flatMap(besselRows),
  highOrderBessel("jn", () => true),
  highOrderBessel("yn", (x) => x > 1.5 * 128),
  { name: "cyl_bessel_i0", truth: (x) => modifiedBessel(0, x), bound: each(6, 6), reach: EXP_REACH, slow: true },
  { name: "cyl_bessel_i1", truth: (x) => modifiedBessel(1, x), bound: each(6, 6), reach: EXP_REACH, slow: true },

  { name: "fmod", truth: (x, y) => x.fmod(y), bound: EXACT, reach: each(2 ** 22, 2 ** 51) },
  { name: "remainder", truth: (x, y) => x.remainder(y), bound: EXACT },
  { name: "fdim", truth: (x, y) => (x.toNumber() <= y.toNumber() ? 0 : x.sub(y)), bound: EXACT },
  { name: "floor", truth: (x) => x.floor(), bound: EXACT },
  { name: "ceil", truth: (x) => x.ceil(), bound: EXACT },
  { name: "trunc", truth: (x) => x.trunc(), bound: EXACT },
  { name: "round", truth: (x) => x.round(), bound: EXACT },
  { name: "rint", truth: (x) => x.roundEven(), bound: EXACT },
  { name: "nearbyint", truth: (x) => x.roundEven(), bound: EXACT },
  { name: "logb", truth: (x) => (x.isRegular() ? binade(x) : x.abs().log2()), bound: EXACT },
  { name: "ldexp", code: SCALED, truth: scaled, bound: EXACT, reach: each(300, 2200) },
  { name: "scalbn", code: SCALED, truth: scaled, bound: EXACT, reach: each(300, 2200) },
  { name: "scalbln", code: SCALED, truth: scaled, bound: EXACT, reach: each(300, 2200) },
  {
    name: "frexp",
    code: "int exponent; result = FUNCTION(x, &exponent)",
    truth: (x) => (x.isRegular() ? x.div(real(x.exponent()).exp2()) : x),
    bound: EXACT,
  },
  {
    name: "modf",
    code: "F whole; result = FUNCTION(x, &whole)",
    truth: (x) => (Math.abs(x.toNumber()) === Infinity ? 1 / x.toNumber() : x.fmod(real(1))),
    bound: EXACT,
  },
];
