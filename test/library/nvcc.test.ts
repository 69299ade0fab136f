/** What the CPU cannot run, and what host code depends on, compared with nvcc's output. */
import { expect, test } from "vitest";
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile } from "../../driver/compile.ts";
import { assemblePtx, testWith } from "../support/tools.ts";
import { sourceOf } from "./kernels.ts";

function compileWithBoth(fileName) {
  const source = sourceOf(`nvidia/${fileName}`);
  const own = compile(source, { fileName, arch: "sm_80" }).code;
  assemblePtx(own);
  return [own, nvccPtxOf(source, "-arch=sm_80")];
}

/** With the shape of each one's operands, and without what does not change its meaning: spaces and offsets. */
function specialInstructions(ptx) {
  const instructions = Array.from(
    ptx.matchAll(/^\s*((?:tex|tld4|suld|sust|wmma)\.\S+)([^;]+)/gm),
    ([, opcode, operands]) => {
      const layouts = opcode.match(/\.(row|col)/g) ?? [];
      return (
        opcode.replace(/\.(row|col|aligned|global|shared)/g, "") +
        layouts.join("") +
        operands.replace(/%\w+|\+\d+|\s/g, "")
      );
    },
  );
  return [...new Set(instructions)].sort();
}

testWith("nvcc", "ptxas").each(["textures.cu", "wmma.cu"])("%s has nvcc's instructions", (fileName) => {
  const [own, expected] = compileWithBoth(fileName).map(specialInstructions);
  expect(own.length).toBeGreaterThan(10);
  expect(own).toEqual(expected);
});

testWith("nvcc", "ptxas")("kernels that take library types have nvcc's symbols and parameters", () => {
  const [own, expected] = compileWithBoth("symbols.cu").map((ptx) => [...kernelsOfPtx(ptx)]);
  expect(own).toEqual(expected.filter(([symbol]) => !symbol.startsWith("_ZN3cub")));
});

test("on AMD they have HIP's names", () => {
  const source = "__global__ void k(__hip_bfloat162, hipStream_t, char2, double4) {}";
  const [kernel] = compile(source, { arch: "gfx942", language: "hip", emit: "llvm" }).kernels;
  expect(kernel.symbol).toBe("_Z1k15__hip_bfloat162P12ihipStream_t15HIP_vector_typeIcLj2EES2_IdLj4EE");
  expect(kernel.parameters.map(({ offset }) => offset)).toEqual([0, 8, 16, 32]);
});
