/** Nesting has limits, and length has none. limits.slow.test.ts takes each limit through every target. */
import { expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { repeat } from "../support/text.ts";

test.each([
  ["brackets", `${"(".repeat(300)}1${")".repeat(300)}`, /brackets are nested more than 256 deep/],
  ["prefix operators", `${"- ".repeat(5000)}1`, /code is nested more than \d+ deep/],
  ["conditionals", `${"n ? 1 : ".repeat(5000)}1`, /code is nested more than \d+ deep/],
])("nesting of %s has a limit", (_, expression, message) => {
  expect(() => compile(`__global__ void k(int* out, int n) { *out = ${expression}; }`)).toThrow(message);
});

test.each([
  ["a sum", `*out = n${" + out[1]".repeat(10_000)};`],
  ["a conjunction", `if (n${" && out[1]".repeat(10_000)}) *out = 1;`],
  ["commas", `n++${", n++".repeat(10_000)}; *out = n;`],
  ["else-if", repeat(5000, (at) => `if (n == ${at}) *out = ${at};`, " else ")],
  ["declarators", `int ${repeat(5000, (at) => `v${at} = n`, ",")}; *out = v4999;`],
  ["conditionals below the limit", `*out = ${"n-- ? 1 : ".repeat(400)}1;`],
])("length is not depth: %s", (_, body) => {
  expect(compile(`__global__ void k(int* out, int n) { ${body} }`, { optimize: 0 }).code).toContain("st.");
});

test("a long chain of declarations, each made from the one before, is not depth either", () => {
  const link = (at) => `struct S${at + 1} { S${at} inner; }; constexpr int n${at + 1} = n${at} + 1;`;
  const chain = repeat(3000, link);
  const source = `struct S0 { int v; }; constexpr int n0 = 0; ${chain} __global__ void k(int* out) { *out = n3000 + sizeof(S3000); }`;
  expect(compile(source).code).toContain("3004");
});
