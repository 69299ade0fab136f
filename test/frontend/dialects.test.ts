import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { run } from "../support/run.ts";

const SOURCE = `
  struct Anonymous { char c; alignas(16) union { int i; }; };
  template <class T> using Aligned __attribute__((aligned(16))) = T;
  __global__ void k() {
    static_assert(sizeof(Anonymous) == SIZE && alignof(Aligned<int>) == ALIGN);
    static_assert(std::is_trivially_copyable_v<__half2> == IS_TRIVIAL);
  }`;

test.each([
  ["sm_90", 32, 16, false],
  ["gfx1100", 8, 4, true],
])("where nvcc and clang differ, %s follows its own", (arch, size, align, isTrivial) => {
  const source = SOURCE.replace("SIZE", size).replace("ALIGN", align).replace("IS_TRIVIAL", isTrivial);
  expect(compile(source, { arch }).kernels).toHaveLength(1);
});

test.each([
  ["sm_90", [3, 0, 0, 0, 4]],
  ["gfx942", [3, 3, 3, 3, 4]],
])("one number in a vector's braces means on %s what it means to hipcc", (arch, expected) => {
  const source = `#include <hip/hip_runtime.h>
    __global__ void k(int* out, int n) { *(int4*)out = int4{n++}; out[4] = n; }`;
  const launch = { kernel: "k", buffers: { out: { type: "i32", length: 5 } }, args: ["out", 3] };
  expect(run(source, launch, { arch }).buffers.out).toEqual(expected);
});

test.each([
  ["sm_90", "long"],
  ["gfx1100", "char"],
])(
  "on %s, an operator in a template or a call with a value parameter picks the overload that gives %s",
  (arch, type) => {
    const source = `
    struct Base {};
    struct Derived : Base {};
    enum Kind { First };
    __device__ char operator+(Base, int), operator-(Base), pick(long);
    template <Kind K> __global__ void k(Derived d) {
      static_assert(sizeof(d + 1) == sizeof(${type}) && sizeof(-d) == sizeof(${type}) && sizeof(pick(K)) == sizeof(${type}));
    }
    __device__ long operator+(Derived, int), operator-(Derived), pick(Kind);
    template __global__ void k<First>(Derived);`;
    expect(compile(source, { arch }).kernels).toHaveLength(1);
  },
);

test("a const __constant__ table is read when the kernel runs, since the host may set it", () => {
  const source = `__constant__ const float table[2] = {1, 2};
    __global__ void k(float* out) { const float second = table[1]; *out = second; }`;
  expect(compile(source).code).toContain("ld.const");
});

test.each([
  ["sm_90", "int"],
  ["gfx1100", "unsigned"],
])("on %s, the old value of an incremented bit-field is promoted to %s", (arch, type) => {
  const source = `struct S { unsigned bits : 3; };
    __global__ void k(S s) { static_assert(std::is_same_v<decltype(s.bits++ + 1), ${type}>); }`;
  expect(compile(source, { arch }).kernels).toHaveLength(1);
});
