/**
 * Each kernel here asserts what it expects of the library, and runs as one block of its launch bounds. The CUDA ones
 * are valid for nvcc too.
 */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/compile.ts";
import { Cpu } from "../../driver/cpu.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";

const read = (fileName) => readFileSync(new URL(fileName, import.meta.url), "utf8");
const KERNELS = readdirSync(new URL("kernels", import.meta.url)).map((name) => `kernels/${name}`);

function runAll(source, options, on = "ir") {
  const cpu = new Cpu({ on });
  const program = cpu.compile(source, options);
  expect(program.kernels.length).toBeGreaterThan(0);
  for (const { name } of program.kernels) {
    const block = Number(new RegExp(`__launch_bounds__\\((\\d+)\\) ${name}\\(`).exec(source)?.[1] ?? 8);
    program.kernel(name).launch({ grid: 1, block });
    cpu.synchronize();
  }
}

test("a false assertion fails the run", () => {
  const source = "#include <cassert>\n__global__ void wrong() { assert(__popc(threadIdx.x) < 3); }";
  expect(() => runAll(source, { fileName: "wrong.cu" })).toThrow(/__popc/);
});

describe.each([...KERNELS, "nvidia/asynchronous.cu"])("%s", (fileName) => {
  const source = read(fileName);
  const isPortable = KERNELS.includes(fileName);

  test.each([
    ["sm_90", 0],

    ...(isPortable
      ? [
          ["gfx1100", 2],
          ["gfx942", 2],
        ]
      : []),
  ])("holds on %s at -O%i", (arch, optimize) => runAll(source, { fileName, arch, optimize }));

  // The library uses instructions on each of these chips that the one before lacks.
  describe.each(["sm_75", "sm_80", "sm_90"])("as PTX for %s", (arch) => {
    test("holds", () => runAll(source, { fileName, arch }, "emulator"));
    testWith("ptxas")("assembles", () => assemblePtx(compile(source, { fileName, arch }).code));
  });

  if (isPortable) {
    testWith("opt-22")("is valid LLVM IR for AMD", () => {
      verifyWithLlvm(compile(source, { fileName, arch: "gfx942", emit: "llvm" }).code);
    });
  }
});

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
