/** What the platforms' own tools say of the output for every case and benchmark kernel. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { Oracles } from "../../bench/corpus/oracles.ts";
import { kernelsOfPtx } from "../../bench/ptx-kernels.ts";
import { compile, type CompileOptions } from "../../driver/api.ts";
import { ROOT } from "../../scripts/bundle.ts";
import { casesIn } from "../support/cases.ts";
import { placesOfParameters } from "../support/parameters.ts";
import { checkCase } from "../support/run.ts";
import { assemblePtx, testWith, verifyWithLlvm } from "../support/tools.ts";

const CASES = casesIn("test/cases");
const CACHE = join(ROOT, "node_modules/.cache/nvcc");

describe.each([...CASES, ...casesIn("bench/kernels")])("$name", (each) => {
  const { name, path, source, kernel, chips } = each;
  const build = (options: CompileOptions) => compile(source, { fileName: path, kernels: [kernel], ...options }).code;

  testWith("ptxas").each([0, 2] as const)("ptxas accepts the PTX at -O%i", (optimize) => {
    assemblePtx(build({ arch: "sm_90", optimize }));
  });

  testWith("opt-22").each(chips.slice(0, 2))("LLVM accepts the IR for %s", (arch) => {
    verifyWithLlvm(build({ arch, emit: "llvm" }));
  });

  testWith("nvcc")("has the symbols and parameter layouts of nvcc's PTX, which gives the recorded result", () => {
    // nvcc has no --kernel, so host code has to mention the specialisation that the launch file names.
    const whole = kernel.includes("<") ? `${source}\nvoid* mentioned() { return (void*)${kernel}; }\n` : source;
    const copy = join(CACHE, `${name.replaceAll("/", "-")}.cu`);
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(copy, whole);
    const nvcc = new Oracles(CACHE, "sm_90").nvcc(copy, [`-I${join(ROOT, "bench/hip-on-cuda")}`], false)!;
    if (!nvcc.ok) expect.fail(nvcc.error);

    const { code, kernels } = compile(whole, { fileName: path, arch: "sm_90", optimize: 0 });
    expect(kernelsOfPtx(code)).toEqual(kernelsOfPtx(nvcc.output));
    expect(placesOfParameters(kernels)).toEqual(kernelsOfPtx(nvcc.output));
    // This shows that the emulator reads PTX rightly, and so can judge hiplet's.
    if (CASES.includes(each)) expect(checkCase(each, { arch: "sm_90", code: nvcc.output })).toEqual([]);
  });
});
