/** Real numbers from MPFR, and the special functions that it lacks. */
import { type CalculateTypeWithDestroy, type FloatType, init } from "gmp-wasm";

export type Real = FloatType;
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

export const real = (value: number | Real): Real => context.Float(value);
export const pi = (): Real => context.Pi();
export const square = (x: Real): Real => x.mul(x);

function throughBinding(name: "mpfr_expm1" | "mpfr_log1p"): (x: Real) => Real {
  return (x) => {
    const result = real(0);
    library.binding[name](result.mpfr_t, x.mpfr_t, 0);
    return result;
  };
}

export const expm1 = throughBinding("mpfr_expm1");
export const log1p = throughBinding("mpfr_log1p");

export function atan2(y: Real, x: Real): Real {
  const result = real(0);
  library.binding.mpfr_atan2(result.mpfr_t, y.mpfr_t, x.mpfr_t, 0);
  return result;
}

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
  if (x.toNumber() < Math.sqrt(precision)) return x.erfc().mul(square(x).exp());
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
