/** Kernels with no recorded result must do in machine code what they do in the IR executor. */
import { expect, test } from "vitest";
import { resultsOf } from "../abi/kinds.ts";
import { PORTABLE, runEachKernel, sourceOf } from "../library/kernels.ts";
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
  expect(resultsOf(kind, buildFor(index), "emulator")).toEqual(resultsOf(kind, buildFor(index)));
});

// The random number generators are slow, and only arithmetic.
test.each(PORTABLE.filter((name) => name !== "kernels/random.cu").map((name, index) => [name, index + 2] as const))(
  "the assertions of %s hold",
  (fileName, index) => {
    runEachKernel(sourceOf(fileName), { ...buildFor(index), fileName }, { on: "emulator", checks: false });
  },
);
