import { describe, expect, test } from "vitest";
import { FUNCTIONS } from "../../bench/math/functions.ts";
import { measureSamples, stepsBetween } from "../../bench/math/measure.ts";
import { Cpu } from "../../driver/cpu.ts";

describe.each(["float", "double"] as const)("%s functions keep CUDA's bounds and special values", (format) => {
  test.each(FUNCTIONS.map((fn) => [`${fn.name} ${fn.part ?? ""}`, fn] as const))("%s", (_, fn) => {
    const { error, operands } = measureSamples(new Cpu(), fn, format, 600);
    expect(error, `at ${operands.join(", ")}`).toBeLessThanOrEqual(fn.bound[format]);
  });
});

test("the measure counts steps, and forgives no sign or NaN", () => {
  expect(stepsBetween(1 + 2 ** -23, 1 - 2 ** -24, "float")).toBe(2);
  expect(stepsBetween(Number.MAX_VALUE, Infinity, "double")).toBe(1);
  expect(stepsBetween(0, -0, "double")).toBe(Infinity);
  expect(stepsBetween(NaN, 1, "float")).toBe(Infinity);
});
