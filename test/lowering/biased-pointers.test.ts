/** The first array in shared or private memory is at address 0, so a pointer that stands before it has wrapped. */
import { describe, expect, test } from "vitest";
import { run } from "../support/run.ts";

const kernelOf = (type: string, body: string) => `
  template <class T> __device__ __noinline__ int orZero(T* p) { return p ? p[1] : 0; }
  template <class T> __device__ __noinline__ int merge(T* p, T* q, int x) { return (x ? p : q)[1]; }
  __global__ void k(int* out, int* in, int one) {
    __shared__ ${type} a[4], b[4];
    ${type} own[4];
    int t = threadIdx.x;
    a[t] = 1, b[t] = 2, own[0] = 3, own[t | 1] = 3;
    __syncthreads();
    ${body}
  }`;

const KERNELS = [
  ["tested in a callee", "char", "out[t] = orZero(a - 1) + orZero(b - 1) + orZero(own - 1);", [6, 6, 6, 6]],
  ["merged with null", "char", "out[t] = orZero(t == 1 ? a - 1 : t == 2 ? b - one : nullptr);", [0, 1, 2, 0]],
  ["made odd in a second step", "int", "out[t] = orZero(t & 1 ? (char*)(a - one) + 3 : nullptr);", [0, 1, 0, 1]],
  [
    "made as an integer",
    "char",
    "out[t] = orZero((char*)((size_t)a - one)) + orZero((char*)((size_t)b - 1));",
    [3, 3, 3, 3],
  ],
  ["merged with a global one in a callee", "int", "out[t] = merge(a - 1, in - 1, t & 1);", [9, 1, 9, 1]],
  [
    "merged with another array's",
    "int",
    "int* p = t & 1 ? a - 1 : b - 1; out[t] = p[2] * 10 + merge(t & 2 ? p : in - 1, in, one);",
    [29, 19, 22, 11],
  ],
  [
    "to private memory",
    "int",
    "int* p = own - one; out[t] = p[(t | 1) + 1] * 10 + merge(t & 2 ? p : in - 1, in, one);",
    [39, 39, 33, 33],
  ],
] as const;

describe.each(["sm_75", "gfx942"])("on %s, a pointer before its array", (arch) => {
  test.each(KERNELS)("%s", (_, type, body, expected) => {
    const buffers = { out: { type: "i32", length: 4 }, in: { type: "i32", length: 4, fill: 9 } };
    const launch = { kernel: "k", block: [4], buffers, args: ["out", "in", 1] };
    expect(run(kernelOf(type, body), launch, { arch }, { on: "emulator" }).buffers.out).toEqual(expected);
  });
});
