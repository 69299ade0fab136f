/** A quick share of each search. `npm run fuzz -- NAME --seed N --count 1` repeats a failure, and shrinks it. */
import { expect, test } from "vitest";
import { testWith } from "../support/tools.ts";
import { seedsFrom } from "./search.ts";
import { SEARCHES } from "./searches.ts";
import { optional, replaceable, shrink } from "./shrink.ts";

function expectAgreement(name: string, count: number) {
  const seeds = seedsFrom(0, count);
  const outcomes = SEARCHES[name].run(seeds).map((outcome, seed) => `${seed}: ${outcome.message ?? outcome}`);
  expect(outcomes).toEqual(seeds.map((seed) => `${seed}: agreed`));
}

testWith("g++")("random kernels give g++'s results", () => expectAgreement("kernels", 10));
testWith("g++", "csmith")("Csmith's programs give g++'s checksums", () => expectAgreement("csmith", 2));
testWith("nvcc", "clang-22")("random structs and signatures are nvcc's and clang's", () =>
  expectAgreement("signatures", 12),
);
test("damaged files end in output or a diagnostic", () => expectAgreement("mutations", 100));

test("shrinking keeps what a failure needs, and nothing else that is marked", () => {
  const sum = replaceable(`(${replaceable("a")} + ${replaceable("guilty")})`);
  const branch = optional(`if (c) { ${optional("b++;")}${optional(`out[${replaceable("i")}] = ${sum};`)} }`);
  const program = `${optional("int guilty;")}${optional("int a;")} start(); ${branch}`;
  expect(shrink(program, (source) => source.split("guilty").length === 3)).toBe(
    "int guilty; start(); \nout[1] = guilty;",
  );
});
