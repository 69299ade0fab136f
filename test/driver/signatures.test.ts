import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile } from "../../driver/api.ts";
import { kernelsOfAmdAssembly } from "../support/amd-kernels.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

const source = readFileSync(new URL("signatures.hip", import.meta.url), "utf8");

/** As much of HIP's header as decides symbols and layouts on AMD. */
const HIP_RUNTIME = `
#define __global__ __attribute__((global))
template <class T, unsigned N> struct alignas(N == 3 ? sizeof(T) : N * sizeof(T)) HIP_vector_type { T data[N]; };
using float2 = HIP_vector_type<float, 2>;
using float4 = HIP_vector_type<float, 4>;
using double2 = HIP_vector_type<double, 2>;
using uchar4 = HIP_vector_type<unsigned char, 4>;
using int3 = HIP_vector_type<int, 3>;`;

function described(arch: string): Map<string, string> {
  const { kernels } = compile(source, { arch, emit: "llvm" });
  return new Map(
    kernels.map(({ symbol, parameters }) => [symbol, parameters.map((p) => `${p.offset}+${p.size}`).join(" ")]),
  );
}

testWith("nvcc")("symbols and layouts on NVIDIA are nvcc's", () => {
  const expected = kernelsOfPtx(nvccPtxOf(source));
  expect(described("sm_75")).toEqual(expected);
  expect(kernelsOfPtx(compile(source).code)).toEqual(expected);
});

testWith("clang-22")("symbols and layouts on AMD are clang's", () => {
  const folder = scratchFolder({ "a.hip": source, "hip/hip_runtime.h": HIP_RUNTIME });
  const options =
    "--cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib --offload-arch=gfx1100 -O2 -S -I. -o - a.hip";
  expect(described("gfx1100")).toEqual(
    kernelsOfAmdAssembly(runTool("clang-22", options.split(" "), undefined, folder)),
  );
});
