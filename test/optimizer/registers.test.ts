/** What keeps a kernel's registers down. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { repeat } from "../support/text.ts";

const count = (source: string, pattern: RegExp): number => compile(source).code.match(pattern)?.length ?? 0;

test("a call of the math library that is repeated costs nothing more, also within another", () => {
  const kernel = (second: string): string =>
    `__global__ void k(double* out, double x) { out[0] = exp(3 * exp(x)); out[9] = ${second}; }`;
  expect(count(kernel("exp(3 * exp(x))"), /;/g)).toBe(count(kernel("out[0]"), /;/g));
});

test.each([
  [8, 8],
  [40, 80],
])("%i squares that wait beside their operands take %i multiplications", (length, products) => {
  const source = `__global__ void k(double* io, int n) {
    ${repeat(length, (i) => `double x${i} = io[${i}], square${i} = x${i} * x${i}; io[${100 + i}] = square${i};`)}
    for (int i = 0; i < n; i++) __syncthreads();
    ${repeat(length, (i) => `io[${200 + i}] = square${i}; io[${300 + i}] = x${i};`)}
  }`;
  expect(count(source, /mul\.rn\.f64/g)).toBe(products);
});

test.each([
  [2, 0],
  [20, 1],
])("of a loop with %i loads in each of its 12 rounds, ptxas is told %i times to keep it", (loads, times) => {
  const source = `__global__ void k(double* io) {
    double sum = 0;
    for (int i = 0; i < 12; i++) { ${repeat(20, (j) => `sum = io[i * 64 + ${2 * (j % loads)}] / sum;`)} }
    io[0] = sum;
  }`;
  expect(count(source, /nounroll/g)).toBe(times);
});

test("a longer loop is unrolled if that turns a table into constants", () => {
  const source = `__global__ void k(float* io) {
    const int steps[32] = {${repeat(32, (i) => `${i * i},`)}};
    float sum = 0;
    for (int i = 0; i < 32; i++) sum = io[threadIdx.x + steps[i]] / sum + io[i] * io[i + 64];
    io[0] = sum;
  }`;
  expect(count(source, /\bbra\b|ld\.global\S*u32/g)).toBe(0);
});
