import { expect } from "vitest";
import { nvccPtxOf } from "../../bench/nvcc-ptx.ts";
import * as MACROS from "../../frontend/preprocess/header-macros.ts";
import { testWith } from "../support/tools.ts";
import { expand } from "./helpers.ts";

const HEADERS = ["cfloat", "cstdint", "cuda.h", "cub/version.cuh", "thrust/version.h"];

testWith("nvcc")("every numeric macro has the value and the type that nvcc gives it", () => {
  const includes = HEADERS.map((name) => `#include <${name}>\n`).join("");
  const { STANDARD_LIBRARY, INTEGER_LIMITS, SIZED_INTEGERS, FLOAT_LIMITS, MATH } = MACROS;
  const toolkit = [MACROS.CUDA_RUNTIME, MACROS.CUDA_DRIVER, MACROS.CORE_LIBRARY_VERSIONS];
  const checks = [STANDARD_LIBRARY, INTEGER_LIMITS, SIZED_INTEGERS, FLOAT_LIMITS, MATH, ...toolkit]
    .flatMap((definitions) => [...definitions.keys()])
    .map((name) => [name, expand(includes + name)])
    // The C library's own version is the machine's.
    .filter(([name, value]) => /^[(\s-]*\d/.test(value) && name !== "__GLIBC_MINOR__")
    .map(([name, value]) => `static_assert(same(${name}, ${value}), "${name}");`);
  const same = "template <class T> constexpr bool same(T a, T b) { return a == b; }";
  expect(checks.length).toBeGreaterThan(100);
  expect(() => nvccPtxOf([includes, same, ...checks].join("\n"))).not.toThrow();
});
