import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { run } from "../support/run.ts";

test("OpenCL C is C: its names, its conversions and its shifts", () => {
  const source = `
    enum Side { LEFT, RIGHT };
    kernel void k(global int* restrict out, int by) {
      int class = 3, new = 4;
      void* untyped = &class;
      int* typed = untyped;
      enum Side side = 1;
      out[0] = *typed + new + side;
      out[1] = 1 << by;
    }`;
  const launch = { kernel: "k", buffers: { out: { type: "i32", length: 2 } }, args: ["out", 33] };
  expect(run(source, launch, { language: "cl" }).buffers.out).toEqual([8, 2]);
});

test.each([
  ["global float4* v", "'float4' is not supported: hiplet takes scalar OpenCL C, without vectors"],
  ["image2d_t image", "'image2d_t' is not supported: hiplet takes scalar OpenCL C, without images"],
])("%s is refused by name", (parameter, message) => {
  expect(() => compile(`kernel void k(${parameter}) {}`, { language: "cl" })).toThrow(message);
});

test("a pointer with no address space is private", () => {
  expect(() => compile("kernel void k(global int* out) { int* p = out; }", { language: "cl" })).toThrow(
    "cannot convert '__global int *' to '__private int *'",
  );
});
