/** Loops over private arrays whose trip counts come at run time: every count gives the unoptimised result, with no frame. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { Cpu } from "../../driver/cpu.ts";

/** `a` has 8 elements, `n` goes from 0 to 8, and `x` differs among the threads. */
const LOOPS = {
  forwards: "for (int i = 0; i < n; i++) a[i] += x / (i + 1);",
  backwards: "for (int i = n - 1; i >= 0; i--) { a[i] = x % (a[i] + 1); x /= 2; }",
  "between two bounds": "for (int i = x % 5; i < n; i++) x += a[i] *= 3;",
  "in steps of three": "for (int i = 1; i < n; i += 3) a[i] = -x;",
  "unsigned, with a neighbour": "for (unsigned i = 1; i < n; i++) a[i] += a[i - 1];",
  "with a wide counter": "for (size_t i = n; i > 0; i--) x ^= a[i - 1]++;",
  "up to a sentinel past the end": "int i = 0; for (;; i++) { if (in[i] == n * n) break; a[i] = in[i]; } x += i;",
  "leaving after the write": "for (int i = 0; i < n; i++) { a[i] += x; if (a[i] % 7 == 0) break; x++; }",
  "testing at the end": "int i = 0; do a[i] -= x; while (++i < n);",
  "with two ways out":
    "int i = n; for (; i > 0; i--) { if (a[i - 1] == x) { x = -i; goto out; } a[i - 1]++; } x = 99; out:",
  "with a branch inside": "for (int i = n - 1; i >= 0; i--) { if (a[i] > x) x += in[i] / 3; else a[i] = x; }",
  insertion: "int i = 7; for (; i > 0 && a[i - 1] > x; i--) a[i] = a[i - 1]; a[i] = x;",
  removal: "for (int i = x % 8; i < n - 1; i++) a[i] = a[i + 1];",
};

/** Returns the optimised IR. */
function expectUnoptimizedResult(loop: string): string {
  const source = `__global__ void k(const int* in, int* out) {
    int n = blockIdx.x, x = threadIdx.x * 2, a[8];
    for (int j = 0; j < 8; j++) a[j] = in[j] + j;
    ${loop}
    out += (blockIdx.x * 32 + threadIdx.x) * 9;
    for (int j = 0; j < 8; j++) out[j] = a[j];
    out[8] = x;
  }`;
  const [expected, actual] = ([0, 2] as const).map((optimize) => {
    const [squares, out] = [Int32Array.from({ length: 9 }, (__, index) => index * index), new Int32Array(9 * 32 * 9)];
    new Cpu().compile(source, { optimize }).kernel("k").launch({ grid: 9, block: 32 }, squares, out);
    return out;
  });
  expect(actual).toEqual(expected);
  return compile(source, { emit: "llvm" }).code;
}

test("a walk from an unknown start that tests at its end stops there", () => {
  expectUnoptimizedResult("int i = x % 8; do x += a[i] / (in[i] + 1); while (--i >= n / 2);");
});

test("an iteration that cannot go round again may still go back to an earlier exit", () => {
  expectUnoptimizedResult(`for (int i = 6, tries = 0;; i++) {
    if (in[i] & 1) goto second;
    first: if (++tries > n + 3) { x = tries; break; }
    second: if (in[tries % 9] == 99) { x = -1; break; }
    if (i >= 8) goto first;
    a[i]++;
  }`);
});

test.each(Object.entries(LOOPS))("%s", (_, loop) => {
  const text = expectUnoptimizedResult(loop);
  expect(text).not.toContain("alloca");
  // Only the place that an insertion finds is left as an index.
  expect(text.match(/element <.*, i32 %\w+$/gm) ?? []).toHaveLength(loop === LOOPS.insertion ? 1 : 0);
});

test("a walk that runs only if its array is aligned reads nothing otherwise", () => {
  expectUnoptimizedResult(`char bytes[35] = {};
    bytes[x % 35] = 1;
    int* words = (int*)(bytes + 1);
    for (int i = (size_t)words % 4 == 0 ? n - 1 : -1; i >= 0; i--) a[i] += words[i];`);
});
