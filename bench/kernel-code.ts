/**
 * `npm run bench-code`: hiplet's kernels beside nvcc's, with no GPU. It shows what `ptxas` makes of each one's PTX, and
 * what the emulator counts on a small launch, where the two results must agree.
 */
import { Command } from "commander";
import { compile } from "../driver/api.ts";
import { readInclude } from "../driver/cli/io.ts";
import { readLaunch } from "../driver/cli/launch-files.ts";
import { runOnCpu } from "../driver/run.ts";
import { findMismatches } from "../runtime/launch/result.ts";
import { compareCode, printCodeTable, type Row } from "./code-table.ts";
import { DEFAULT_CACHE, Oracles } from "./corpus/oracles.ts";
import { type BenchKernel, benchKernels, sortsOf } from "./kernel-set.ts";
import { readMachineCode } from "./machine-code.ts";
import { nvccPtx } from "./nvcc-ptx.ts";

const command = new Command("npm run bench-code --")
  .argument("[files...]", "source files, each with small/NAME.launch.json beside it; bench/kernels by default")
  .option("--arch <chip>", "an NVIDIA chip", "sm_90")
  .parse();
const { arch } = command.opts<{ arch: string }>();
const oracles = new Oracles(DEFAULT_CACHE, arch);

function measure({ name, path, prelude, source, smallLaunchPath }: BenchKernel): Row {
  const launch = readLaunch(smallLaunchPath);
  const options = { arch, fileName: path, readFile: readInclude };
  const { code, kernels } = compile(source, { ...options, kernels: [launch.kernel] });
  const both = [code, oracles.recall([source, launch.kernel], () => nvccPtx(path, launch.kernel, arch, prelude))];
  const [ours, theirs] = both.map((ptx) => readMachineCode(oracles.disassemble(ptx)).get(kernels[0].symbol)!);
  const runs = both.map((ptx) =>
    runOnCpu(source, launch, { ...options, code: ptx }, { on: "emulator", checks: false }),
  );
  for (const mismatch of findMismatches(runs[0], runs[1], launch)) {
    console.error(`${name}: ${mismatch}`);
    process.exitCode = 1;
  }
  const threads = [...launch.grid, ...launch.block].reduce((product, size) => product * size);
  const bytesIn = (space: "global" | "private"): number[] =>
    runs.map(({ counts: { bytes } }) => (bytes[space].read + bytes[space].written) / threads);
  const executed = runs.map(({ counts }) => counts.instructions / threads);
  const figures = { "PTX run": executed, "global bytes": bytesIn("global"), "local bytes": bytesIn("private") };
  return { name, figures: { ...compareCode(ours, theirs), ...figures } };
}

const rows = benchKernels(command.args).map(measure);
console.log(`${arch}, -O2: hiplet / nvcc. The last three columns are for each thread.`);
printCodeTable(rows, sortsOf(rows));
