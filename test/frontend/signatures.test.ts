import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile } from "../../driver/api.ts";
import { runTool, testWith } from "../support/tools.ts";

const source = readFileSync(new URL("signatures.cu", import.meta.url), "utf8");

testWith("nvcc")("symbols and parameter layouts are nvcc's", () => {
  expect(kernelsOfPtx(compile(source).code)).toEqual(kernelsOfPtx(nvccPtxOf(source)));
});

testWith("clang-22")("symbols for AMD are clang's", () => {
  const prelude = `#define __global__ __attribute__((global))
    #define __device__ __attribute__((device))
    template <class T, unsigned N> struct HIP_vector_type { T items[N]; };
    typedef HIP_vector_type<float, 4> float4; typedef HIP_vector_type<float, 2> float2;
    typedef HIP_vector_type<int, 2> int2; typedef HIP_vector_type<unsigned char, 3> uchar3;\n`;
  const options = "-x hip --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx1100 -w -S -emit-llvm -o - -";
  const ir = runTool("clang-22", options.split(" "), prelude + source);
  const theirs = [...ir.matchAll(/amdgpu_kernel void @(\w+)/g)].map(([, symbol]) => symbol);
  const ours = compile(source, { arch: "gfx1100", emit: "llvm" }).kernels.map(({ symbol }) => symbol);
  expect(ours.toSorted()).toEqual(theirs.toSorted());
});
