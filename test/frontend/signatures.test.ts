import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { compile } from "../../driver/api.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";

const path = join(import.meta.dirname, "signatures.cu");
const source = readFileSync(path, "utf8");

const SIZES = { 8: 1, 16: 2, 32: 4, 64: 8 };

testWith("nvcc")("symbols and parameter sizes are nvcc's", () => {
  const output = join(scratchFolder(), "out.ptx");
  runTool("nvcc", ["-w", "-ptx", path, "-o", output]);
  const ptx = readFileSync(output, "utf8");
  const theirs = [...ptx.matchAll(/\.entry (\w+)\(([^)]*)\)/g)].map(([, symbol, parameters]) => [
    symbol,
    [...parameters.matchAll(/\.[usfb](\d+) [^[,\n]*(?:\[(\d+)\])?/g)].map(([, bits, count = 1]) => SIZES[bits] * count),
  ]);
  const ours = compile(source).kernels.map(({ symbol, parameters }) => [symbol, parameters.map(({ size }) => size)]);
  expect(ours.toSorted()).toEqual(theirs.toSorted());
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
