import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile } from "../../driver/api.ts";
import { kernelsOfAmdAssembly } from "../support/amd-kernels.ts";
import { runClang } from "../support/clang.ts";
import { placesOfParameters } from "../support/parameters.ts";
import { scratchFolder, testWith } from "../support/tools.ts";

const folder = join(import.meta.dirname, "signatures");

/** As much of HIP's header as decides symbols and layouts on AMD. */
const HIP_RUNTIME = `#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
template <class T, unsigned N> struct alignas(N == 3 ? sizeof(T) : N * sizeof(T)) HIP_vector_type { T data[N]; };
#define VECTORS(name, T) \\
  using name##2 = HIP_vector_type<T, 2>; using name##3 = HIP_vector_type<T, 3>; using name##4 = HIP_vector_type<T, 4>;
VECTORS(float, float) VECTORS(double, double) VECTORS(int, int) VECTORS(uchar, unsigned char)`;

describe.each(readdirSync(folder))("the symbols and parameter layouts of %s", (name) => {
  const source = readFileSync(join(folder, name), "utf8");

  testWith("nvcc")("are nvcc's on NVIDIA", () => {
    const [{ code, kernels }, expected] = [compile(source), kernelsOfPtx(nvccPtxOf(source))];
    expect(kernelsOfPtx(code)).toEqual(expected);
    expect(placesOfParameters(kernels)).toEqual(expected);
  });

  testWith("clang-22")("are clang's on AMD", () => {
    const headers = [`-I${scratchFolder({ "hip/hip_runtime.h": HIP_RUNTIME })}`, "-include", "hip/hip_runtime.h"];
    const expected = kernelsOfAmdAssembly(runClang(source, "gfx1100", ...headers, "-O2", "-S").toString());
    expect(placesOfParameters(compile(source, { arch: "gfx1100", emit: "llvm" }).kernels)).toEqual(expected);
  });
});
