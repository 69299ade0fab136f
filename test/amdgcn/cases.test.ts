/** hiplet's own machine code, on the strict emulator, against results recorded on an H100. */
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";
import { FEW_REGISTERS } from "./builds.ts";

const CASES = casesIn("test/cases");

describe.each(["gfx1100", "gfx942"])("on %s", (arch) => {
  const cases = CASES.filter(({ chips }) => chips.includes(arch));

  // The chips take turns at the builds that are not the default, so that each case gets both.
  const everyOther = (turn: number) =>
    cases.filter((each) => (CASES.indexOf(each) + each.chips.indexOf(arch)) % 2 === turn);

  describe.each([
    ["at -O2", cases, { verify: true }],
    ["at -O0", everyOther(0), { optimize: 0 }],
    ["with few registers", everyOther(1), { registers: FEW_REGISTERS }],
  ] as const)("%s", (_, chosen, options) => {
    test.each(chosen)("$name gives the recorded result", (each) => {
      expect(checkCase(each, { arch, ...options }, { on: "emulator", checks: false })).toEqual([]);
    });
  });

  const marked = cases.filter(({ name }) => /^abi\/(param|array|space|trap-array-reinterpreted)/.test(name));
  test.each(marked)("$name has no copy and no flat access", ({ name, source, path }) => {
    const { code, kernels } = compile(source, { arch, fileName: path });
    expect(code).not.toMatch(/\bflat_(load|store|atomic)/);
    if (name.startsWith("abi/space-")) return;
    expect(code).not.toMatch(/\bscratch_(load|store)/);
    for (const { machine } of kernels) expect(machine.scratchBytes).toBe(0);
    if (name.startsWith("abi/param-") && !source.includes("__shared__"))
      for (const { machine } of kernels) expect(machine.ldsBytes).toBe(0);
  });
});
