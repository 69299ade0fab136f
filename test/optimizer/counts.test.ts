/** Each way of counting is unrolled partly, and gives the unoptimised result for short counts and at the ends of its range. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { Cpu } from "../../driver/cpu.ts";

/** `n` goes from 0 to 31, and `edge` is 2^31 - 40. */
const HEADS = [
  "for (int i = n; i--; )",
  "for (unsigned i = n; i-- > 0; )",
  "for (int i = 0; i < (size_t)n; i++)",
  "for (int i = -3; i < n - 5L; i += 2)",
  "for (int i = 0; i * 3 < n; i++)",
  "for (int i = 0; i + 1 < n; i += 2)",
  "for (int i = 0; n - i > 2; i++)",
  "for (int i = 0; i < n && i < edge >> 27; i++)",
  "for (int i = 0, j = 40; i < n && j > n; i++, j -= 2)",
  "for (int i = edge; i + 8 < edge + 8 + n; i++)",
  "for (unsigned i = edge; i + 30 != edge + 30u + n; i++)",
  "for (unsigned i = -20; i + 20 < n; i++)",
  "for (long i = -edge; (i + edge) * 2 <= n; i++)",
  "for (int i = 0; i < (size_t)n * 3; i += (int)gridDim.x + 1)",
];

test.each(HEADS)("%s", (head) => {
  const source = `__global__ void k(const int* in, unsigned* out, int edge) {
    int n = in[threadIdx.x];
    unsigned sum = 1;
    ${head} sum = sum * 33 + in[i & 31];
    out[threadIdx.x] = sum;
  }`;
  const [expected, actual] = ([0, 2] as const).map((optimize) => {
    const [counts, out] = [Int32Array.from({ length: 32 }, (_, index) => index), new Uint32Array(32)];
    new Cpu()
      .compile(source, { optimize })
      .kernel("k")
      .launch({ grid: 1, block: 32 }, counts, out, 2 ** 31 - 40);
    return out;
  });
  expect(actual).toEqual(expected);
  expect(compile(source).code.match(/ld\.global/g)).toHaveLength(1 + 4 + 1);
});

test("a walk to the end of a string literal is unrolled", () => {
  const source = `__global__ void k(unsigned* out) { for (const char* s = "walk"; *s; s++) *out = *out * 33 + *s; }`;
  expect(compile(source).code).not.toMatch(/\bbra\b|\.u8/);
});
