/**
 * `npm run bench-kernels`: the time of hiplet's kernels beside nvcc's, on a GPU, in one run. Both are loaded as PTX
 * and launched in the same way, each figure is a median between events, and the two results must agree.
 */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Command } from "commander";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readInclude } from "../driver/cli/io.ts";
import { readLaunch } from "../driver/cli/launch-files.ts";
import { Gpu } from "../driver/gpu.ts";
import { runOnGpu } from "../driver/run-on-gpu.ts";
import { findMismatches } from "../runtime/launch/result.ts";
import { ROOT } from "../scripts/bundle.ts";
import { nvccPtx } from "./nvcc-ptx.ts";

const KERNELS = join(ROOT, "bench/kernels");
const command = new Command("npm run bench-kernels --")
  .argument("[files...]", "source files, each with NAME.launch.json beside it; bench/kernels by default")
  .option("--runs <n>", "timed launches of each kernel", wholeNumber, 31)
  .parse();
const { runs } = command.opts<{ runs: number }>();
const bundled = readdirSync(KERNELS).filter((name) => /\.(hip|cu)$/.test(name));
const paths = command.args.length > 0 ? command.args : bundled.map((name) => join(KERNELS, name));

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

const rows = paths.map((path) => {
  const stem = path.replace(/\.\w+$/, "");
  const [source, launch] = [readFileSync(path, "utf8"), readLaunch(`${stem}.launch.json`)];
  const [ours, theirs] = [undefined, nvccPtx(path, launch.kernel, gpu.arch)].map((code) =>
    runOnGpu(source, launch, { fileName: path, readFile: readInclude, code }, runs),
  );
  for (const mismatch of findMismatches(ours, theirs, launch)) {
    console.error(`${path}: ${mismatch}`);
    process.exitCode = 1;
  }
  return { name: basename(stem), hiplet: ours.milliseconds, nvcc: theirs.milliseconds };
});

function geometricMean(name: string, chosen: typeof rows): typeof rows {
  const mean = (side: "hiplet" | "nvcc"): number =>
    Math.exp(chosen.reduce((sum, row) => sum + Math.log(row[side]), 0) / chosen.length);
  return chosen.length > 0 ? [{ name, hiplet: mean("hiplet"), nvcc: mean("nvcc") }] : [];
}

const isAbi = ({ name }: { name: string }): boolean => name.startsWith("abi-");
const all = [
  ...rows,
  ...geometricMean("geometric mean, abi-*", rows.filter(isAbi)),
  ...geometricMean(
    "geometric mean, the rest",
    rows.filter((row) => !isAbi(row)),
  ),
];
const round = (value: number): number => Number(value.toPrecision(3));
const cells = all.map(({ name, hiplet, nvcc }) => [
  name,
  { "hiplet, ms": round(hiplet), "nvcc, ms": round(nvcc), "times as fast": round(nvcc / hiplet) },
]);
console.table(Object.fromEntries(cells));
gpu.dispose();
