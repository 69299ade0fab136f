import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

const limitOf = (bounds: string, terms: number, rest = "") => {
  const sum = Array.from({ length: terms }, (_, term) => `in[i + ${term} * n]`).join(" + ");
  const source = `__global__ void ${bounds} k(const double* __restrict__ in, double* out, int n) {
    #pragma unroll 1
    for (int i = 0; i < n; i++) out[i] = ${sum};
    ${rest}
  }`;
  return /\.maxnreg (\d+)/.exec(compile(source).code)?.[1];
};

test("a loop with many loads is given room for them, unless the kernel has bounds or a call", () => {
  expect([limitOf("", 2), limitOf("", 10), limitOf("__launch_bounds__(128)", 10)]).toEqual([
    undefined,
    "40",
    undefined,
  ]);
  expect(limitOf("", 10, "out[n] = pow(out[0], out[1]);")).toBeUndefined();
});
