/** Every case and sample gives the result that it gave on an H100, with the IR verified after each pass. */
import { describe, expect, test } from "vitest";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";

const CASES = casesIn("test/cases");

describe.each([0, 2] as const)("at -O%i", (optimize) => {
  test.each(CASES)("$name", (each) => expect(checkCase(each, { arch: "sm_90", optimize, verify: true })).toEqual([]));
});

// amdgcn/cases.test.ts runs every case's machine code, and abi/cases.test.ts the IR of those about the ABI.
test.each(CASES.filter(({ name }) => /^(c|cpp|warp32)\//.test(name)))("$name, from AMD's IR", (each) => {
  expect(checkCase(each, { arch: each.chips.at(-1) })).toEqual([]);
});
