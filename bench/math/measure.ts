/** Compiles a math function with hiplet, runs it, and finds its worst error. */
import type { Program } from "../../runtime/program.ts";
import { type Format, real, ROUND_TO, withReals } from "../../scripts/math/real.ts";
import type { MathFunction } from "./functions.ts";
import { samplesFor } from "./samples.ts";

/** The CPU or a GPU. */
export interface Runner {
  compile(source: string): Program;
}

export interface Worst {
  readonly error: number;
  readonly operands: number[];
}

const REFERENCE_BITS = 128;
const BLOCK = 256;

function applyFunction(fn: MathFunction, format: Format): string {
  const call = `result = FUNCTION(${["x", "y", "z", "w"].slice(0, fn.truth.length).join(", ")})`;
  return `
    __device__ ${format} apply(${format} x, ${format} y = 0, ${format} z = 0, ${format} w = 0) {
      using F = ${format};
      F result;
      ${(fn.code ?? call).replace("FUNCTION", format === "float" ? `${fn.name}f` : fn.name)};
      return result;
    }`;
}

/** Where a number stands among those of its format that have its sign. */
function rankOf(value: number, format: Format): bigint {
  if (format === "float") return BigInt(new Uint32Array(Float32Array.of(Math.abs(value)).buffer)[0]);
  return new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0];
}

/** CUDA's measure: the steps from the correctly rounded result. A wrong sign, even of zero, is infinitely far. */
export function stepsBetween(found: number, correct: number, format: Format): number {
  if (Object.is(found, correct)) return 0;
  if (Number.isNaN(found) || Number.isNaN(correct) || isNegative(found) !== isNegative(correct)) return Infinity;
  return Math.abs(Number(rankOf(found, format) - rankOf(correct, format)));
}

const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);

function errorOf(fn: MathFunction, format: Format, operands: number[], found: number): number {
  const truth = withReals(REFERENCE_BITS, () => real(fn.truth(...operands.map(real))).toNumber());
  if (fn.absolute && Number.isFinite(found - truth)) return Math.abs(found - truth);
  return stepsBetween(found, ROUND_TO[format](truth), format);
}

export const worstOf = (all: Worst[]): Worst => all.reduce((a, b) => (b.error > a.error ? b : a));

/** Against MPFR, on the special values and `count` random arguments: a tenth of that where MPFR is slow. */
export function measureSamples(runner: Runner, fn: MathFunction, format: Format, count: number): Worst {
  const samples = samplesFor(fn, format, fn.slow ? count / 10 : count);
  const Numbers = format === "float" ? Float32Array : Float64Array;
  const operands = Numbers.from(samples.flatMap(([x, y = 0, z = 0, w = 0]) => [x, y, z, w]));
  const results = new Numbers(samples.length);
  const program = runner.compile(`${applyFunction(fn, format)}
    __global__ void measure(const ${format}* in, ${format}* out, int count) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < count) out[i] = apply(in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]);
    }`);
  const shape = { grid: Math.ceil(samples.length / BLOCK), block: BLOCK };
  program.kernel("measure").launch(shape, operands, results, samples.length);
  program.dispose();
  return worstOf(samples.map((sample, i) => ({ error: errorOf(fn, format, sample, results[i]), operands: sample })));
}

/** Against the library's own double function, on all 2^32 floats. Each block takes those with the same upper half. */
export function measureEveryFloat(runner: Runner, fn: MathFunction): Worst {
  const program = runner.compile(`${applyFunction(fn, "float")} ${applyFunction(fn, "double")}
    __global__ void measure(unsigned long long* worst) {
      unsigned long long record = 0;
      for (unsigned lower = threadIdx.x; lower < 0x10000; lower += blockDim.x) {
        unsigned bits = blockIdx.x << 16 | lower;
        float x = __uint_as_float(bits), found = apply(x), correct = apply((double)x);
        unsigned steps = abs(__float_as_int(fabsf(found)) - __float_as_int(fabsf(correct)));
        if (isnan(found) || isnan(correct)) steps = isnan(found) == isnan(correct) ? 0 : ~0u;
        else if (signbit(found) != signbit(correct)) steps = ~0u;
        record = max(record, (unsigned long long)steps << 32 | bits);
      }
      atomicMax(&worst[blockIdx.x], record);
    }`);
  const records = new BigUint64Array(0x10000);
  program.kernel("measure").launch({ grid: records.length, block: BLOCK }, records);
  program.dispose();
  const [floats, words] = [new Float32Array(records.buffer), new Uint32Array(records.buffer)];
  const worst = Array.from(records, (_, i) => ({ error: words[2 * i + 1], operands: [floats[2 * i]] }));
  return worstOf(worst.filter(({ operands }) => fn.covers?.(operands[0], "float") ?? true));
}
