import fc from "fast-check";
import { expect, test } from "vitest";
import {
  FMA,
  roundedFma,
  roundedProduct,
  roundedQuotient,
  roundedRoot,
  roundedSum,
  roundTo,
} from "../../support/rounding.ts";

const options = { seed: 1, numRuns: 5000 };
const moderate = fc.double({ min: -1e6, max: 1e6, noNaN: true });
const nearOne = fc.bigInt(0n, 2n ** 52n).map((digits) => 1 + Number(digits) * 2 ** -52);

test("exact arithmetic to nearest agrees with the processor's", () => {
  fc.assert(
    fc.property(fc.double(), fc.double(), (a, b) => {
      expect(roundedFma("f64", "nearest", a, 1, b)).toBe(a + b);
      expect(roundedFma("f64", "nearest", a, b, -0)).toBe(a * b);
      expect(roundTo("f32", "nearest", a)).toBe(Math.fround(a));
    }),
    options,
  );
});

test("the quick fused multiply-adds agree with the exact one", () => {
  const any = fc.oneof(fc.double(), moderate, nearOne);
  fc.assert(
    fc.property(any, any, any, fc.boolean(), (a, b, addend, cancels) => {
      const c = cancels ? -a * b : addend;
      expect(FMA.f64(a, b, c)).toBe(roundedFma("f64", "nearest", a, b, c));
      const [x, y, z] = [a, b, c].map(Math.fround);
      expect(FMA.f32(x, y, z)).toBe(roundedFma("f32", "nearest", x, y, z));
    }),
    options,
  );
});

test("a fused multiply-add rounds once", () => {
  // The product is a tie between two floats, and the addend is too small for a double to see.
  expect(FMA.f32(1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80)).toBe(1 + 2 ** -11 + 2 ** -23);
  expect(FMA.f64(1 + 2 ** -30, 1 - 2 ** -30, -1)).toBe(-(2 ** -60));
});

test("rounding down and up brackets the nearest result, one step apart at most", () => {
  const operations = [roundedSum, roundedProduct, roundedQuotient, roundedRoot];
  fc.assert(
    fc.property(nearOne, nearOne, fc.constantFrom(...operations), (a, b, operation) => {
      const [down, nearest, up] = ["down", "nearest", "up"].map((mode) => operation("f64", mode, a, b));
      expect([down, up]).toContain(nearest);
      expect(up - down).toBeLessThanOrEqual(down * 2 ** -52);
      expect(operation("f64", "zero", a, b)).toBe(down);
    }),
    options,
  );
});

test("directed rounding at the edges", () => {
  expect(roundedQuotient("f32", "up", 1, 3)).toBe(0.3333333432674408);
  expect(roundedQuotient("f32", "up", -1, 3)).toBe(-0.3333333134651184);
  expect(roundedRoot("f64", "up", 4)).toBe(2);
  expect(roundedSum("f32", "down", 1, -1)).toBe(-0);
  expect(roundedProduct("f16", "zero", 60000, 2)).toBe(65504);
  expect(roundedProduct("f64", "up", 1e-300, 1e-300)).toBe(Number.MIN_VALUE);
  expect(roundTo("f32", "up", 2n ** 62n + 1n)).toBe(2 ** 62 + 2 ** 39);
});
