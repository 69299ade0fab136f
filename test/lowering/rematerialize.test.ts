import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { repeat } from "../support/text.ts";

/** How often a kernel computes one of `count` values that it needs both before a loop and after it. */
const computations = (count: number, arch = "sm_90") => {
  const uses = repeat(count, (index) => `out[${index}] = n ^ ${1000 + index};`);
  const source = `__global__ void k(volatile int* out, int n) { ${uses} while (out[n]) out[0] = n ^ 1000; ${uses} }`;
  return compile(source, { arch, emit: "llvm" }).code.match(/xor i32 %n, 1000\b/g)?.length;
};

test("cheap values are computed again for a loop and after it, where that frees many registers", () => {
  expect([computations(4), computations(50), computations(50, "gfx1100")]).toEqual([1, 3, 1]);
});
