import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { changedBuffers, parseLaunch, runOnCpu } from "../../driver/cpu-api.ts";
import { draftLaunch } from "../../driver/draft-launch.ts";

function draftFor(source: string, options = {}) {
  const { kernels } = compile(source, options);
  return draftLaunch(kernels[0], kernels);
}

test("a buffer has the type of its pointer, and only inputs are random", () => {
  const source =
    "__global__ void k(const double* a, const unsigned char*, size_t* c, int4* d, unsigned* e, float* f) {}";
  expect(JSON.parse(draftFor(source)).buffers).toEqual({
    a: { type: "f64", length: 1024, random: [0, 1] },
    arg1: { type: "u8", length: 1024, random: [0, 32] },
    c: { type: "u64", length: 1024 },
    d: { type: "i32", length: 1024 },
    e: { type: "u32", length: 1024 },
    f: { type: "f32", length: 1024 },
  });
});

test.each([
  ["cuda", "__global__ void k(float* x, int n, bool on, char c) { if (on) x[threadIdx.x * n + c - 1] += 1; }"],
  [
    "cuda",
    "struct A { float* p[2]; union { int n; float f; }; int b : 2; }; __global__ void k(A a) { a.p[1][a.n] = 9; }",
  ],
  ["cuda", "__global__ void __launch_bounds__(8) k(long* x) { extern __shared__ long s[]; *x = s[threadIdx.x] = 99; }"],
  ["cuda", "__global__ void k(int* x) { *x = 99; } __global__ void k(float* x) {}"],
  ["cl", "__kernel void k(__global int* x, __local int* s) { *x = s[get_local_id(0)] = 99; }"],
])("the draft runs as it is: %s %s", (language, source) => {
  const launch = parseLaunch(draftFor(source, { language }));
  expect(changedBuffers(runOnCpu(source, launch, { language }), launch).size).toBe(1);
});
