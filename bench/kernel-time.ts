/**
 * `npm run bench-kernels`: the time of hiplet's kernels beside nvcc's, on a GPU, in one run. Both are loaded as PTX
 * and launched in the same way, each figure is a median between events, and the two results must agree.
 */
import { Command } from "commander";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readInclude } from "../driver/cli/io.ts";
import { readLaunch } from "../driver/cli/launch-files.ts";
import { Gpu } from "../driver/gpu.ts";
import { runOnGpu } from "../driver/run-on-gpu.ts";
import { findMismatches } from "../runtime/launch/result.ts";
import { benchKernels, sortsOf } from "./kernel-set.ts";
import { nvccPtx } from "./nvcc-ptx.ts";
import { geometricMean } from "./statistics.ts";

const command = new Command("npm run bench-kernels --")
  .argument("[files...]", "source files, each with NAME.launch.json beside it; bench/kernels by default")
  .option("--runs <n>", "timed launches of each kernel", wholeNumber, 31)
  .parse();
const { runs } = command.opts<{ runs: number }>();

function openCard(): Gpu {
  try {
    return new Gpu();
  } catch (thrown) {
    console.log(`Kernels are not timed: ${(thrown as Error).message}.`);
    return process.exit();
  }
}

// Holding the card open keeps its context alive between the runs.
const gpu = openCard();
console.log(`${gpu.name}; ${gpu.arch}, -O2; medians of ${runs} launches`);

const rows = benchKernels(command.args).map(({ name, path, prelude, source, launchPath }) => {
  const launch = readLaunch(launchPath);
  const [ours, theirs] = [undefined, nvccPtx(path, launch.kernel, gpu.arch, prelude)].map((code) =>
    runOnGpu(source, launch, { fileName: path, readFile: readInclude, code }, runs),
  );
  for (const mismatch of findMismatches(ours, theirs, launch)) {
    console.error(`${name}: ${mismatch}`);
    process.exitCode = 1;
  }
  return { name, hiplet: ours.milliseconds, nvcc: theirs.milliseconds };
});

const means = sortsOf(rows).map(([name, chosen]) => ({
  name,
  hiplet: geometricMean(chosen.map(({ hiplet }) => hiplet)),
  nvcc: geometricMean(chosen.map(({ nvcc }) => nvcc)),
}));
const round = (value: number): number => Number(value.toPrecision(3));
const cells = [...rows, ...means].map(({ name, hiplet, nvcc }) => [
  name,
  { "hiplet, ms": round(hiplet), "nvcc, ms": round(nvcc), "times as fast": round(nvcc / hiplet) },
]);
console.table(Object.fromEntries(cells));
gpu.dispose();
