/** What `__restrict__` gains beyond a kernel's parameters, and that its promise is taken no further than it goes. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { Cpu } from "../../driver/cpu.ts";

const kernel = (body: string, helpers = ""): string =>
  `${helpers} __global__ void k(int* a, int* b, int n) { ${body} }`;
const loadsOf = (source: string): string[] => compile(source).code.match(/ld\.global\S*/g) ?? [];

/** Both pointers are the same, which each program allows. */
function expectUnoptimizedResult(source: string): void {
  const [expected, actual] = ([0, 2] as const).map((optimize) => {
    const data = Int32Array.from({ length: 16 }, (_, index) => index + 1);
    new Cpu().compile(source, { optimize }).kernel("k").launch({ grid: 1, block: 1 }, data, data, 3);
    return data;
  });
  expect(actual).toEqual(expected);
}

const TWICE = "void twice(int* __restrict__ out, const int* in) { out[0] = *in; out[1] = *in; }";
const SUM = `__device__ void sum(int* __restrict__ total, const int* in, int n) {
  _Pragma("unroll 1") for (int i = 0; i < n; i++) *total += in[i];
}`;

test.each(["__device__", "__device__ __noinline__"])("a function that is %s reuses a load", (kind) => {
  expect(loadsOf(kernel("twice(a, b);", `${kind} ${TWICE}`))).toHaveLength(1);
});

test("a sum stays in a register throughout an inlined loop", () => {
  const loop = /(\$\w+):[^$]*bra\S*\s+\1/.exec(compile(kernel("sum(a, b, n);", SUM)).code)![0];
  expect(loop.match(/(ld|st)\.global/g)).toEqual(["ld.global"]);
});

test("a local pointer stands for the parameter that it comes from", () => {
  const body = "int* __restrict__ out = a + n; out[0] = *b; out++; *out = *b;";
  expect(loadsOf(kernel(body))).toEqual(["ld.global.nc.u32"]);
});

test.each([
  "for (int i = 0; i < n; i++) { sum(a, b + 1, n); sum(b + 1, a + 2, n); sum(a + 2, b, 2); }",
  "for (int i = 0; i < 4; i++) twice(a + 2 * i + 2, b + 2 * i + 1);",
  "int old = *b; twice(a, b + 5); a[9] = *b + old;",
  "int old = *b; { int* __restrict__ p = a; *p = 7; } b[9] = *b + old;",
  "for (int i = 0; i < n; i++) { int* __restrict__ p = a + i + 1; *p = b[i] + b[9]; } b[8] = b[1];",
  "int* __restrict__ p = a + 4; *p = 1; *b = 5; *a = 7; b[9] = *b;",
  "int* __restrict__ p = a; *p = 1; p = b; *p = 2; p[9] = 3; p = p - 0; p[8] = *p;",
  "moved(a, b);",
])("the promise does not reach too far in: %s", (body) => {
  const moved =
    "__device__ void moved(int* __restrict__ p, int* q) { int old = *p; *p = 9; p = q; p[9] = *p; *p = old; }";
  expectUnoptimizedResult(kernel(body, `__device__ ${TWICE} ${SUM} ${moved}`));
});
