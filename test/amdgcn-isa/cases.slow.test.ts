/** LLVM's tools judge the back end's code for every case. */
import { describe, expect } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { CHIPS } from "../../targets/amdgcn/isa/chips.ts";
import type { MachineModule } from "../../targets/amdgcn/isa/machine.ts";
import { writeCodeObject } from "../../targets/amdgcn/object/write.ts";
import { casesIn } from "../support/cases.ts";
import { testWith } from "../support/tools.ts";
import { assembleAndLink, contentsOf } from "./llvm.ts";
import { addedByLlvm } from "./mir.ts";

const CASES = casesIn("test/cases");

describe.each(CHIPS)("$name", (chip) => {
  const valid = CASES.filter(({ chips }) => chips.includes(chip.name));

  testWith("llvm-mc-22", "ld.lld-22", "llc-22").each([
    ["every case", valid, {}],
    ["the benchmark's kernels", casesIn("bench/kernels"), {}],
    ["unoptimised cases", valid.filter((_, i) => i % 8 === 0), { optimize: 0 }],
    ["cases that spill", valid.filter((_, i) => i % 8 === 4), { registers: { vgprs: 1, sgprs: 1 } }],
  ] as const)(
    "LLVM makes the same code object of %s, and adds no wait or nop",
    (_, cases, options) => {
      const functions: MachineModule["functions"] = [];
      for (const { name, source, path, kernel } of cases) {
        const compilation = new Compilation(source, { ...options, arch: chip.name, fileName: path, kernels: [kernel] });
        const { module } = compilation.translate();
        compilation.optimize(module);
        const theirs = assembleAndLink(chip, compilation.emit(module));
        expect(contentsOf(writeCodeObject(compilation.machineCode!)), name).toEqual(contentsOf(theirs));
        functions.push(...compilation.machineCode!.functions);
      }
      expect(addedByLlvm(chip, functions)).toEqual([]);
    },
    120_000,
  );
});
