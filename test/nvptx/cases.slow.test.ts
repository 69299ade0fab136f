/** hiplet's PTX, on the emulator, against results recorded on an H100. */
import { describe, expect, test } from "vitest";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";

describe.each([0, 2] as const)("at -O%i", (optimize) => {
  test.each(casesIn("test/cases"))("$name gives the recorded result", (each) => {
    expect(checkCase(each, { arch: "sm_90", optimize }, { on: "emulator" })).toEqual([]);
  });
});
