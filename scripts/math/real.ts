/** Real numbers from MPFR, and the special functions that it lacks. */
import { type CalculateTypeWithDestroy, init } from "gmp-wasm";

type Rounding = "floor" | "ceil" | "trunc" | "round" | "roundEven";
type Algebraic = "neg" | "abs" | "sqrt" | "invSqrt" | "cbrt";
type Elementary = `exp${"" | 2 | 10}` | "ln" | `log${2 | 10}` | `${"" | "a"}${"sin" | "cos" | "tan"}${"" | "h"}`;
type Special = "erf" | "erfc" | "gamma" | "lngamma" | "digamma" | `${"j" | "y"}${0 | 1}`;
type Binary = "add" | "sub" | "mul" | "div" | "pow" | "fmod" | "remainder";

/** The library's own declaration of this type is circular, and TypeScript reads it as empty. */
export interface Real
  extends
    Record<Rounding | Algebraic | Elementary | Special, () => Real>,
    Record<Binary, (y: Real | number) => Real>,
    Record<"jn" | "yn", (order: number) => Real> {
  readonly mpfr_t: number;
  isRegular(): boolean;
  exponent(): number;
  toNumber(): number;
  toInteger(): { toString(radix: number): string };
}

export type Format = "float" | "double";

export const DIGITS: Record<Format, number> = { float: 24, double: 53 };
export const ROUND_TO: Record<Format, (value: number) => number> = { float: Math.fround, double: (value) => value };

const library = await init();
let context: CalculateTypeWithDestroy;
let precision: number;

/** Reals exist only inside `compute`, and are freed when it returns. */
export function withReals<Result>(bits: number, compute: () => Result): Result {
  precision = bits;
  context = library.getContext({ precisionBits: bits });
  try {
    return compute();
  } finally {
    context.destroy();
  }
}

export const real = (value: number | Real): Real => context.Float(value) as unknown as Real;
export const pi = (): Real => context.Pi() as unknown as Real;
export const square = (x: Real): Real => x.mul(x);

const { binding } = library;
const TO_NEAREST = 0;
const signOfGamma = binding.malloc(4);

/** For what only MPFR's own interface offers, which writes each result through a pointer. */
function written(write: (result: number) => unknown): Real {
  const result = real(0);
  write(result.mpfr_t);
  return result;
}

export const expm1 = (x: Real): Real => written((out) => binding.mpfr_expm1(out, x.mpfr_t, TO_NEAREST));
export const log1p = (x: Real): Real => written((out) => binding.mpfr_log1p(out, x.mpfr_t, TO_NEAREST));
export const lgamma = (x: Real): Real => written((out) => binding.mpfr_lgamma(out, signOfGamma, x.mpfr_t, TO_NEAREST));
export const atan2 = (y: Real, x: Real): Real =>
  written((out) => binding.mpfr_atan2(out, y.mpfr_t, x.mpfr_t, TO_NEAREST));

/** Sums terms, each made from the last, until they no longer count. */
function series(first: Real, next: (term: Real, index: number) => Real): Real {
  let sum = first;
  for (let term = first, index = 1; term.isRegular() && term.exponent() > sum.exponent() - precision; index++) {
    term = next(term, index);
    sum = sum.add(term);
  }
  return sum;
}

/** Newton's method; `step` gives f(x) / f'(x). */
export function solve(guess: Real, step: (x: Real) => Real): Real {
  for (let x = guess; ;) {
    const change = step(x);
    x = x.sub(change);
    if (!change.isRegular() || change.exponent() < x.exponent() - precision / 2) return x;
  }
}

/** exp(x²) erfc(x). */
export function erfcx(x: Real): Real {
  // From here on, the asymptotic series reaches the working precision before it diverges.
  if (!(x.toNumber() > Math.sqrt(precision))) return x.erfc().mul(square(x).exp());
  const sum = series(real(1), (term, index) => term.mul(0.5 - index).div(square(x)));
  return sum.div(x.mul(pi().sqrt()));
}

/** For y in (0, 1). The logarithm of erfc is concave, so Newton's method converges from any guess. */
export function erfcinv(y: Real): Real {
  const target = y.ln();
  return solve(target.neg().sqrt(), (x) => {
    const scaled = erfcx(x);
    return scaled.ln().sub(square(x)).sub(target).mul(scaled).mul(pi().sqrt()).div(-2);
  });
}

/** The modified Bessel function of the first kind, of order 0 or 1. */
export function besselI(order: number, x: Real): Real {
  const quarterSquare = square(x).div(4);
  return series(order ? x.div(2) : real(1), (term, index) => term.mul(quarterSquare).div(index * (index + order)));
}
