// Tests a kernel with no GPU. The CPU also finds what a card lets pass, such as a read beyond a buffer.
import { readFileSync } from "node:fs";
import { Cpu } from "hiplet/cpu";
import { expect, test } from "vitest";

const source = readFileSync(new URL("polynomial.cu", import.meta.url), "utf8");
// The optimiser may remove faulty code, so a test does without it.
const evaluate = new Cpu().compile(source, { fileName: "polynomial.cu", optimize: 0 }).kernel("evaluate");
const square = { degree: 2, coefficients: [0, 0, 1] };

test("evaluates every point, also in a block that is not full", () => {
  const x = Float32Array.from({ length: 100 }, (_, index) => index);
  const y = new Float32Array(100);
  evaluate.launch({ grid: 2, block: 64 }, square, x, y, 100);
  expect(y).toEqual(x.map((value) => value * value));
});

test("a count that is too large is caught at its line", () => {
  const launch = () => evaluate.launch({ grid: 1, block: 64 }, square, new Float32Array(4), new Float32Array(4), 5);
  expect(launch).toThrow(/polynomial\.cu:11:.*out.of.bounds/);
});
