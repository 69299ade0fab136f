import { expect, test } from "vitest";
import { run } from "../support/run.ts";

test.each([
  ["sm_90", [3, 0, 0, 0, 4]],
  ["gfx942", [3, 3, 3, 3, 4]],
])("one number in a vector's braces means on %s what it means to hipcc", (arch, expected) => {
  const source = `#include <hip/hip_runtime.h>
    __global__ void k(int* out, int n) { *(int4*)out = int4{n++}; out[4] = n; }`;
  const launch = { kernel: "k", buffers: { out: { type: "i32", length: 5 } }, args: ["out", 3] };
  expect(run(source, launch, { arch }).buffers.out).toEqual(expected);
});
