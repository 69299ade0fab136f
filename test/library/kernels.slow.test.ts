import { describe, expect, test } from "vitest";
import { compile } from "../../driver/compile.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";
import { PORTABLE, runEachKernel, sourceOf } from "./kernels.ts";

test("a false assertion fails the run", () => {
  const source = "#include <cassert>\n__global__ void wrong() { assert(__popc(threadIdx.x) < 3); }";
  expect(() => runEachKernel(source, { fileName: "wrong.cu" })).toThrow(/__popc/);
});

describe.each([...PORTABLE, "nvidia/asynchronous.cu"])("%s", (fileName) => {
  const source = sourceOf(fileName);
  const isPortable = PORTABLE.includes(fileName);

  test("holds at -O0", () => runEachKernel(source, { fileName, arch: "sm_90", optimize: 0 }));

  // The library uses instructions on each of these chips that the one before lacks.
  describe.each(["sm_75", "sm_80", "sm_90"])("as PTX for %s", (arch) => {
    test("holds", () => runEachKernel(source, { fileName, arch }, { on: "emulator" }));
    testWith("ptxas")("assembles", () => assemblePtx(compile(source, { fileName, arch }).code));
  });

  if (isPortable) {
    test.each(["gfx1100", "gfx942"])("holds on %s", (arch) => runEachKernel(source, { fileName, arch }));

    testWith("opt-22")("is valid LLVM IR for AMD", () => {
      verifyWithLlvm(compile(source, { fileName, arch: "gfx942", emit: "llvm" }).code);
    });
  }
});
