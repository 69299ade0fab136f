import { expect, test } from "vitest";
import { hiplet } from "../support/command.ts";

const input = `define ptx_kernel void @k(ptr %out) {
    %slot = alloca i32
    store i32 6, ptr %slot
    %six = load i32, ptr %slot
    %product = mul i32 %six, 7
    store i32 %product, ptr %out
    ret void
  }`;

test("runs the passes named, and no others", () => {
  expect(hiplet(["opt", "-"], { input }).stdout).toContain("alloca");
  expect(hiplet(["opt", "-", "--passes", "sroa"], { input }).stdout).toContain("mul i32 6, 7");
  expect(hiplet(["opt", "-", "--passes=sroa,simplify"], { input }).stdout).toContain("store i32 42, ptr %out");
});

test("converts between address maps", () => {
  const emit = (...flags: string[]) =>
    hiplet(["samples/struct-parameter.hip", "--arch", "gfx942", "--emit", "llvm", ...flags]).stdout;
  const converted = hiplet(["opt", "-", "--address-map", "generic-zero"], {
    input: emit("--address-map", "private-zero"),
  });
  expect(converted.stdout).toBe(emit());
});

test("an unknown pass is bad usage, and bad IR is bad input", () => {
  expect(hiplet(["opt", "-", "--passes", "gvn"], { input })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no pass is called 'gvn'; choose from .*sroa/),
  });
  expect(hiplet(["opt", "-"], { input: input.replace("mul", "fmul") })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^<stdin>:5:5: error: in 'k', 'fmul' cannot take/),
  });
});
