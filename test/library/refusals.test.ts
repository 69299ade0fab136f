import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

test.each([
  ["gfx942", "__global__ void k(float* p, hipTextureObject_t t) { *p = tex2D<float>(t, 0, 0); }", /only on NVIDIA/],
  ["gfx942", "__global__ void k() { cooperative_groups::this_grid().sync(); }", /needs an NVIDIA GPU/],
  ["gfx942", "__global__ void k(hiprandState* s) { hiprand_init(1, 2, 3, s); }", /only on NVIDIA/],
  ["sm_75", "__global__ void k(int4* p) { *p = __atomic_load_n(p + 1, __ATOMIC_RELAXED); }", /up to 8 bytes/],
])("on %s, %s is refused", (arch, source, message) => {
  expect(() => compile(source, { arch, language: "hip", emit: "llvm" })).toThrow(message);
});

test("CUDA has no operators on vectors", () => {
  const source = "__global__ void k(float2* p) { p[0] = p[1] + p[2]; }";
  expect(() => compile(source, { language: "cuda" })).toThrow(/'float2'/);
});
