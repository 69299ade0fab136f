/** What llc makes of hiplet's text must give the recorded results. */
import { expect } from "vitest";
import { Compilation } from "../../driver/compilation.ts";
import { compile } from "../../driver/compile.ts";
import { type Case, casesIn } from "../support/cases.ts";
import { checkCase, checkModule } from "../support/run.ts";
import { runTool, testWith } from "../support/tools.ts";

const textFor = ({ source, path, kernel }: Case, arch: string) =>
  compile(source, { fileName: path, kernels: [kernel], arch, emit: "llvm" }).code;

const CASES = casesIn("test/cases");

testWith("llc-22").each(CASES.filter(({ name }) => /^abi|^warp32|vector-types/.test(name)))("$name", (each) => {
  const code = runTool("llc-22", ["-mcpu=sm_90"], textFor(each, "sm_90"));
  expect(checkCase(each, { arch: "sm_90", code }, { on: "emulator" })).toEqual([]);
});

testWith("llc-22").each(CASES.filter(({ name }) => /noinline|null|printf/.test(name)))(
  "$name compiles for AMD",
  (each) => {
    expect(runTool("llc-22", ["-mcpu=gfx942"], textFor(each, "gfx942"))).toContain("s_endpgm");
  },
);

// Once LLVM has inlined the functions that stand for intrinsics, their bodies are read.
testWith("opt-22").each(CASES.filter(({ name }) => name.startsWith("warp32")))(
  "$name, with AMD's intrinsics",
  (each) => {
    const { kernels, variables } = new Compilation(each.source, {
      fileName: each.path,
      arch: "gfx1100",
      kernels: [each.kernel],
    }).translate();
    const text = runTool("opt-22", ["-S", "-passes=always-inline"], textFor(each, "gfx1100"));
    expect(text).not.toMatch(/call .* @hiplet/);
    const reading = new Compilation(text, { language: "llvm" });
    const { module } = reading.translate();
    reading.optimize(module);
    expect(checkModule(each.stem, { module, kernels, variables }, reading.target)).toEqual([]);
  },
);
