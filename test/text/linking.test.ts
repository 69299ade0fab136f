import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

test.each([
  ["sm_90", "ptx_kernel", "__nv_expf", "__nv_fast_log2f", "ex2.approx"],
  ["gfx1100", "amdgpu_kernel", "__ocml_exp_f32", "tanhf", "approx.exp2"],
])("links the library functions that IR for %s calls", (arch, convention, first, second, evidence) => {
  const ir = (callee: string) => `
    declare float @${first}(float)
    declare float @${callee}(float)
    define ${convention} void @k(ptr %p, float %x) {
      %y = call float @${first}(float %x)
      %z = call float @${callee}(float %y)
      store float %z, ptr %p
      ret void
    }`;
  const options = { arch, language: "llvm", emit: arch === "sm_90" ? "asm" : "llvm", verify: true } as const;
  expect(compile(ir(second), options).code).toContain(evidence);
  expect(() => compile(ir("__nv_nothing"), options)).toThrow("'__nv_nothing' is called but never defined");
});
