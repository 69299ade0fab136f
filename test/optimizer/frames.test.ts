/** How much private memory a kernel takes, and that it gives the unoptimised result in it. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { Cpu } from "../../driver/cpu.ts";

function expectFrame(source: string, bytes: number): void {
  const [expected, actual] = ([0, 2] as const).map((optimize) => {
    const data = Int32Array.from({ length: 64 }, (_, index) => (index * 7 + 3) % 11);
    new Cpu().compile(source, { optimize }).kernel("k").launch({ grid: 1, block: 1 }, data);
    return data;
  });
  expect(actual).toEqual(expected);
  expect(compile(source, { arrays: "memory" }).kernels[0].privateBytes).toBe(bytes);
}

const ESCAPING = `
  __device__ int* last;
  __device__ __noinline__ void fill(int n) { for (int i = 0; i < 16; i++) last[i] = n * i; }
  __device__ int pick(int n) { int table[16]; last = table; fill(n); return table[n & 15]; }`;

test("inlined calls take turns with the bytes of a variable whose address escapes", () => {
  const kernel = "for (int i = 0; i < data[0]; i++) data[i + 8] = pick(data[i]) + pick(i) + pick(data[i + 1]);";
  expectFrame(`${ESCAPING} __global__ void k(int* data) { ${kernel} }`, 64);
});

test("a caller's variable that has escaped keeps its own bytes", () => {
  const kernel = "int own[16]; last = own; fill(3); int* kept = last; data[1] = pick(5); data[2] = kept[data[0]];";
  expectFrame(`${ESCAPING} __global__ void k(int* data) { ${kernel} }`, 128);
});

test("arrays that are declared in a loop take turns", () => {
  const block = "{ int a[16]; for (int j = 0; j < data[1]; j++) a[j] = i + j; data[i + 8] += a[data[0]]; }";
  expectFrame(`__global__ void k(int* data) { for (int i = 0; i < data[0]; i++) { ${block} ${block} } }`, 64);
});

test.each([
  ["a struct in global memory", "int2 v = data[0] > 2 ? ((int2*)data)[data[1]] : own; data[2] = v.x - v.y;"],
  ["a reference", "const int& r = data[0] > 5 ? data[1] : own.y; data[2] = r;"],
  ["a place to write", "(data[0] > 5 ? ((int2*)data)[4] : own) = data[1] ? own : int2{}; data[2] = own.x;"],
  ["null", "bool has = data[0] > 2; int2* p = has ? &own : nullptr; data[3] = 0; if (has) data[2] = p->y;"],
  ["a constant", "bool has = data[0] > 2; int2* p = has ? &own : (int2*)&fixed; if (has) p->x++; data[2] = p->x;"],
  [
    "another struct",
    "int2 all[4] = {}; for (int j = 0; j < 4; j++) all[j] = data[j] > 4 ? all[j] : own; data[2] = all[2].x + all[1].y;",
  ],
])("a variable needs no memory for being the alternative to %s", (_, statements) => {
  const kernel = `__global__ void k(int* data) { int2 own = {data[5], data[6]}; ${statements} }`;
  expectFrame(`__constant__ int2 fixed = {1, 2}; ${kernel}`, 0);
});

test("a recursion gets its struct by value although it hands it on to another recursion", () => {
  const source = `
    struct Pair { int low, high; };
    __device__ void inner(int n, Pair* out) {
      if (n < 2) { *out = {n, 1}; return; }
      Pair a, b; inner(n - 1, &a); inner(n - 2, &b); *out = {a.low + b.high, a.high + b.low};
    }
    __device__ void outer(int n, Pair* out) {
      if (n < 5) return inner(n, out);
      Pair a, b; outer(n - 1, &a); outer(n - 3, &b); *out = {a.low ^ b.high, a.high - b.low};
    }
    __global__ void k(int* data) { Pair p; outer(data[1], &p); data[0] = p.low * p.high; }`;
  expect(compile(source).code).not.toContain(".local");
});

test("of arrays that are too large together, those that only flat loops index leave memory", () => {
  const kernel = `
    int a[100], b[100], c[100];
    for (int i = 0; i < 100; i++) { a[i] = data[i & 63]; b[i] = a[i] * i; c[i] = b[i] + i; }
    data[0] = c[data[0]] + a[7] + b[9];`;
  expectFrame(`__global__ void k(int* data) { ${kernel} }`, 400);
});
