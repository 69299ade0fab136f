import { describe, expect, test } from "vitest";
import { tokenize } from "../../frontend/preprocess/lexer.ts";
import { runTool, scratchFolder, testWith } from "../support/tools.ts";
import { errorsOf, expand, type Options, run } from "./helpers.ts";

describe("the search", () => {
  const files = { "src/a.h": "beside", "one/a.h": "one\n#include_next <a.h>", "two/a.h": "two", "two/math.h": "mine" };
  const options = { fileName: "src/main.cu", includePaths: ["one", "two/"], files };

  test("looks beside the includer only for a quoted name", () => {
    expect(expand('#include "a.h"\n#include <a.h>', options)).toBe("beside one two");
    expect(run('#define NAME "a.h"\n#include NAME\n#include NAME', options).dependencies).toEqual(["src/a.h"]);
  });

  test("lets an include path replace a standard header, but not a toolkit's", () => {
    const withToolkit = { ...options, files: { ...files, "two/cuda.h": "#error" } };
    expect(expand("#include <math.h>\n#include <cuda.h>\nCUDA_VERSION", withToolkit)).toBe("mine 13000");
  });

  test("falls back to the built-in headers for a quoted name, and to nothing else", () => {
    expect(expand('#include "float.h"\nFLT_DIG')).toBe("6");
    expect(errorsOf('#include "util.h"')).toEqual(["1:10 'util.h' file not found; give its folder with -I"]);
  });

  test("skips an unknown header, and says so", () => {
    const headers = ["vector", "sys/time.h", "mpi.h", "curand_kernel.h", "cuda_runtime.h"];
    expect(run(headers.map((name) => `#include <${name}>\n`).join("")).skippedHeaders).toEqual([
      "mpi.h",
      "curand_kernel.h",
    ]);
  });

  test("reads -D, -U and -include first", () => {
    const commandLine = {
      defines: ["A", "B=x=y", "F(a)=a a", "C="],
      undefines: ["__NVCC__"],
      forcedIncludes: ["two/a.h"],
    };
    expect(expand("A B F(2) C __NVCC__", { ...commandLine, files })).toBe("two 1 x = y 2 2 __NVCC__");
  });
});

test.each([
  ["#pragma once\nx", "x"],
  ["#ifndef G\n#define G\nx\n#endif", "x"],
  ["#if !defined(G)\n#define G\nx\n#endif", "x"],
  ["#ifndef G\n#define G\nx\n#endif\ny", "x y y"],
  ["y\n#ifndef G\n#define G\nx\n#endif", "y x y"],
  ["#ifndef G\n#define G\nx\n#else\ny\n#endif", "x y"],
  ["#if !defined(G) || 1\n#define G\nx\n#endif", "x x"],
  ["#pragma unroll\n#ifndef G\n#define G\n#endif", "__pragma_unroll ( ) __pragma_unroll ( )"],
  ["#ifndef G\nx\n#endif", "x x"],
])("includes %j twice", (header, expected) => {
  expect(expand('#include "h"\n#include "h"', { files: { h: header } })).toBe(expected);
});

test("knows a #pragma once file under another path", () => {
  const files = { h: "#pragma once\nx", "sub/../h": "#pragma once\nx" };
  expect(expand('#include "h"\n#include "sub/../h"', { files })).toBe("x");
});

describe("dialects and targets", () => {
  const names = "__CUDA_ARCH__ __CUDACC__ __HIPCC__ __HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_AMD__ __GFX9__ __cplusplus";
  const probe = names.replace(/(\w+) ?/g, '#ifdef $1\n"$1"\n#endif\n');

  test.each<[Options, string, string, string]>([
    [{}, "", "cuda", "__CUDA_ARCH__ __CUDACC__ __cplusplus"],
    [
      {},
      '#include "hip/hip_runtime.h"',
      "hip",
      "__CUDA_ARCH__ __CUDACC__ __HIPCC__ __HIP_PLATFORM_NVIDIA__ __cplusplus",
    ],
    [{ arch: "gfx942" }, "", "hip", "__HIPCC__ __HIP_PLATFORM_AMD__ __GFX9__ __cplusplus"],
    [{ fileName: "a.cl" }, "", "cl", ""],
  ])("%j with %j is %s", (options, lastLine, language, defined) => {
    expect(run(probe + lastLine, options).language).toBe(language);
    expect(expand(probe + lastLine, options).replaceAll('"', "")).toBe(defined);
  });

  test.each(["k<1, 2>", "HIP_KERNEL_NAME(k<1, 2>)"])("hipLaunchKernelGGL launches %s", (kernel) => {
    const call = `hipLaunchKernelGGL(${kernel.startsWith("k") ? `(${kernel})` : kernel}, g, b, 0, s, x, y)`;
    expect(expand(call, { language: "hip" })).toBe("k < 1 , 2 > << < g , b , 0 , s >> > ( x , y )");
  });

  test("assert follows NDEBUG at each inclusion", () => {
    expect(expand("assert(x)")).toContain('__assert_fail ( "x" , "main.cu" , 1 , __func__ )');
    expect(expand("assert(x)", { defines: ["NDEBUG"] })).toBe("( ( void ) 0 )");
    expect(expand("#define NDEBUG\n#include <cassert>\nassert(x)")).toBe("( ( void ) 0 )");
  });

  const headers = ["stddef.h", "vector", "iostream", "cuda.h", "cuda_fp16.h", "cooperative_groups.h", "cub/cub.cuh"];

  testWith("nvcc").each(headers)("the prelude and <%s> have and lack the macros that nvcc's do", (header) => {
    const macros = `M_PI INT_MAX RAND_MAX NULL offsetof assert INFINITY FLT_MAX UINT32_MAX CUDA_VERSION CUDART_VERSION
      CUDART_INF_F __CUDA_FP16_H__ __global__ __forceinline__ __restrict__ __linux__ __GNUC__ __clang__ __NVCC__ __CUDACC_RTC__ __HIPCC__`;
    const tests = macros.replace(/(\w+)\s*/g, '#ifdef $1\n"$1"\n#endif\n');
    const source = `#include <${header}>\nstart_here\n${tests}__CUDA_ARCH__ __cplusplus CUDART_VERSION`;
    const output = runTool("nvcc", ["-E", "-arch=sm_90", "a.cu"], undefined, scratchFolder({ "a.cu": source }));
    const tokens = tokenize(output.slice(output.indexOf("start_here")).replace(/^#.*/gm, ""), 0);
    expect(expand(source)).toBe(tokens.map((token) => token.text).join(" "));
  });
});

describe("doubts", () => {
  const doubted = (lines: string, options?: Options) => {
    const { tokens, doubts } = run(`#include <boost/version.hpp>\n${lines}`, options);
    return doubts.map(({ token }) => tokens[token]?.text);
  };

  test("stand at the conditional, in its group, and where its macros are used", () => {
    expect(doubted("a\n#if BOOST_VERSION > 1\n#define N 1\n#else\nb;\n#define N 2\n#endif\nc; N d")).toEqual([
      "b",
      ";",
      "2",
    ]);
  });

  test.each<[string, Options]>([
    ["#ifdef MY_OPTION", {}],
    ["#ifndef BOOST_HELPERS_H", {}],
    ["#if 0 && BOOST_VERSION", {}],
    ["#if BOOST_VERSION", { defines: ["BOOST_VERSION=1"] }],
    ["#if BOOST_VERSION", { undefines: ["BOOST_VERSION"] }],
    ["#if BOOST_VERSION", { includePaths: ["i"], files: { "i/boost/version.hpp": "" } }],
  ])("do not arise from %j with %j", (conditional, options) => {
    expect(doubted(`${conditional}\na;\n#endif\nb`, options)).toEqual([]);
  });

  test("are errors at once where they leave out a kernel", () => {
    expect(errorsOf("#include <mpi.h>\n#ifdef MPI_VERSION\n__global__ void k() {}\n#endif")).toEqual([
      "2:8 device code depends on 'MPI_VERSION', which the skipped header <mpi.h> may define; give the header's folder with -I, or settle it with -D or -U",
    ]);
  });
});
