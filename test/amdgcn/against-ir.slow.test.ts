/** Kernels with no recorded result must do in machine code what they do in the IR executor. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Cpu } from "../../driver/cpu.ts";
import { KINDS, resultsOf } from "../abi/harness.ts";
import { run } from "../support/run.ts";
import { buildFor } from "./builds.ts";
import { randomKernel, randomLaunch } from "./random-kernel.ts";

test.each(Array.from({ length: 12 }, (_, seed) => seed))("random control flow %i", (seed) => {
  const [source, launch, options] = [randomKernel(seed), randomLaunch(seed), buildFor(seed)];
  expect(run(source, launch, options, { on: "emulator", checks: false }).buffers).toEqual(
    run(source, launch, options).buffers,
  );
});

test.each(["param", "trap"].map((kind, index) => [kind, index + 2] as const))("%s kernels", (kind, index) => {
  const source = readFileSync(join(KINDS, `${kind}.hip`), "utf8");
  expect(resultsOf(source, buildFor(index), "emulator")).toEqual(resultsOf(source, buildFor(index)));
});

const LIBRARY = join(import.meta.dirname, "../library/kernels");
// The random number generators are slow, and only arithmetic.
const SELF_CHECKING = readdirSync(LIBRARY).filter((name) => name !== "random.cu");

test.each(SELF_CHECKING.map((name, index) => [name, index + 2] as const))(
  "the assertions of %s hold",
  (fileName, index) => {
    const source = readFileSync(join(LIBRARY, fileName), "utf8");
    const cpu = new Cpu({ on: "emulator", checks: false });
    const program = cpu.compile(source, { ...buildFor(index), fileName });
    expect(program.kernels.length).toBeGreaterThan(0);
    for (const { name } of program.kernels) {
      const block = Number(new RegExp(`__launch_bounds__\\((\\d+)\\) ${name}\\(`).exec(source)?.[1] ?? 8);
      program.kernel(name).launch({ grid: 1, block });
      cpu.synchronize();
    }
  },
);
