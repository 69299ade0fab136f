/** hiplet's own machine code, on the strict emulator, against results recorded on an H100. */
import { describe, expect, test } from "vitest";
import { compile } from "../../driver/api.ts";
import { casesIn } from "../support/cases.ts";
import { checkCase } from "../support/run.ts";
import { FEW_REGISTERS } from "./builds.ts";

const CASES = casesIn("test/cases");

describe.each(["gfx1100", "gfx942"])("on %s", (arch) => {
  const cases = CASES.filter(({ chips }) => chips.includes(arch));

  describe.each([
    ["at -O0", { optimize: 0 }],
    ["at -O2", { verify: true }],
    ["with few registers", { registers: FEW_REGISTERS }],
  ] as const)("%s", (_, options) => {
    test.each(cases.map((each) => [each.name, each] as const))("%s gives the recorded result", (__, each) => {
      expect(checkCase(each, { arch, ...options }, { on: "emulator", checks: false })).toEqual([]);
    });
  });

  const marked = cases.filter(({ name }) => /^abi\/(param|array|space|trap-array-reinterpreted)/.test(name));
  test.each(marked.map((each) => [each.name, each] as const))("%s has no copy and no flat access", (name, each) => {
    const { code, kernels } = compile(each.source, { arch, fileName: each.path });
    expect(code).not.toMatch(/\bflat_(load|store|atomic)/);
    if (name.startsWith("abi/space-")) return;
    expect(code).not.toMatch(/\bscratch_(load|store)/);
    for (const { machine } of kernels) expect(machine.scratchBytes).toBe(0);
    if (name.startsWith("abi/param-") && !each.source.includes("__shared__"))
      for (const { machine } of kernels) expect(machine.ldsBytes).toBe(0);
  });
});
