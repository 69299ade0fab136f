/** Every case and sample gives the result that it gave on an H100, with the IR verified after each pass. */
import { describe, expect, test } from "vitest";
import type { CompileOptions } from "../../driver/api.ts";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";

const cases = casesIn("test/cases");

describe.each(cases)("$name", (each) => {
  const [nvidia, ...amd] = each.chips;
  const builds: [string, CompileOptions][] = [
    ["-O0", { arch: nvidia, optimize: 0 }],
    ["-O2", { arch: nvidia }],
    ...amd.slice(-1).map((arch): [string, CompileOptions] => [`-O2 for ${arch}`, { arch }]),
  ];

  test.each(builds)("at %s", (_, options) => {
    expect(checkCase(each, { ...options, verify: true })).toEqual([]);
  });
});
