import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";

test("a routine that is kept out of line folds away where its arguments are constants", () => {
  const { code } = compile("__global__ void k(double* out) { out[0] = pow(2.0, 23.0); out[1] = tgamma(5.0); }");
  expect(code).not.toContain("call");
  expect(code.match(/0d\w+/g)).toEqual(["0d4160000000000000", "0d4038000000000000"]);
});
