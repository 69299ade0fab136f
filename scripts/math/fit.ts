/**
 * Fits a polynomial with coefficients that a float or a double can hold.
 *
 * Least squares at Chebyshev nodes leaves a weighted error that swings almost evenly, so one linear solve comes close
 * to the minimax polynomial. The normal equations are eliminated from the highest power down. Back substitution then
 * meets the constant term first, and each coefficient is rounded as soon as it is known: the later ones make up for
 * the rounding.
 */
import { DIGITS, type Format, type Real, real, ROUND_TO } from "./real.ts";

export interface Curve {
  readonly range: readonly [number, number];
  readonly value: (x: Real) => Real;
  /** The relative error that a unit error at x causes in the library function. By default, 1 / value. */
  readonly weight?: (x: number, value: number) => number;
  /** The polynomial is in x - center. */
  readonly center?: number;
  /** The weighted error to stay under, in units of the format's rounding error. By default, a half. */
  readonly tolerance?: number;
}

export interface Fit {
  /** The constant term first. */
  readonly coefficients: number[];
  /** The worst weighted error at the nodes. */
  readonly error: number;
}

interface Sample {
  readonly offset: Real;
  readonly value: Real;
  readonly weight: number;
}

const NODES = 120;
const MOST_TERMS = 32;

/** The shortest polynomial within the curve's tolerance. */
export function fit(curve: Curve, format: Format): Fit {
  const samples = sample(curve);
  const moments = powerSums(samples, 2 * MOST_TERMS, () => real(1));
  const projections = powerSums(samples, MOST_TERMS, ({ value }) => value);
  for (let terms = 1; terms <= MOST_TERMS; terms++) {
    const coefficients = solveRounded(moments, projections.slice(0, terms), format);
    const error = Math.max(...samples.map((point) => errorAt(point, coefficients)));
    if (error < (curve.tolerance ?? 0.5) * 2 ** -DIGITS[format]) return { coefficients, error };
  }
  throw new Error(`no ${format} polynomial on [${curve.range.join(", ")}] is within the tolerance`);
}

function sample(curve: Curve): Sample[] {
  const [low, high] = curve.range;
  return Array.from({ length: NODES }, (_, index) => {
    const x = low + ((high - low) * (1 - Math.cos((Math.PI * (index + 0.5)) / NODES))) / 2;
    const value = curve.value(real(x));
    const weight = Math.abs(curve.weight?.(x, value.toNumber()) ?? 1 / value.toNumber());
    return { offset: real(x).sub(curve.center ?? 0), value, weight };
  });
}

/** The sums of weight² · factor · offset^power. */
function powerSums(samples: Sample[], count: number, factor: (point: Sample) => Real): Real[] {
  let terms = samples.map((point) => factor(point).mul(point.weight ** 2));
  return Array.from({ length: count }, () => {
    const sum = terms.reduce((a, b) => a.add(b));
    terms = terms.map((term, index) => term.mul(samples[index].offset));
    return sum;
  });
}

function solveRounded(moments: Real[], right: Real[], format: Format): number[] {
  const rows = right.map((_, row) => moments.slice(row, row + right.length));
  for (let pivot = right.length - 1; pivot > 0; pivot--) {
    for (let row = 0; row < pivot; row++) {
      const ratio = rows[row][pivot].div(rows[pivot][pivot]);
      rows[row] = rows[row].slice(0, pivot).map((entry, column) => entry.sub(ratio.mul(rows[pivot][column])));
      right[row] = right[row].sub(ratio.mul(right[pivot]));
    }
  }
  const coefficients: number[] = [];
  for (const [row, entries] of rows.entries()) {
    const rest = coefficients.reduce((sum, known, column) => sum.sub(entries[column].mul(known)), right[row]);
    coefficients.push(ROUND_TO[format](rest.div(entries[row]).toNumber()));
  }
  return coefficients;
}

function errorAt({ offset, value, weight }: Sample, coefficients: number[]): number {
  const approximation = coefficients.reduceRight((sum, coefficient) => sum.mul(offset).add(coefficient), real(0));
  return Math.abs(approximation.sub(value).toNumber()) * weight;
}
