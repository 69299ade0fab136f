/** Every recorded result, from PTX. nvcc's shows that the emulator reads PTX rightly, and so can judge hiplet's. */
import { describe, expect, test } from "vitest";
import { nvccPtx } from "../../bench/nvcc-ptx.ts";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";
import { testWith } from "../support/tools.ts";

const arch = "sm_90";

describe.each(casesIn("test/cases"))("$name", (each) => {
  testWith("nvcc")("from nvcc's PTX", () => {
    expect(checkCase(each, { arch, code: nvccPtx(each.path, each.kernel, arch) })).toEqual([]);
  });

  test.each([0, 2] as const)("from hiplet's PTX at -O%i", (optimize) => {
    expect(checkCase(each, { arch, optimize }, { on: "emulator" })).toEqual([]);
  });
});
