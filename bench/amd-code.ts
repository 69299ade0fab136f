/**
 * `npm run bench-amd`: hiplet's AMDGCN beside `clang-22 -O3`'s. Both run the same launch in the emulator, which counts
 * the instructions that waves issue. Then the time of a warm compile, beside that of PTX.
 */
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import type * as Api from "../driver/api.ts";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readLaunch } from "../driver/cli/launch-files.ts";
import { occupancyOf } from "../driver/machine-use.ts";
import { runOnCpu } from "../driver/run.ts";
import { ROOT } from "../scripts/bundle.ts";
import { CHIPS } from "../targets/amdgcn/isa/chips.ts";
import { readCodeObject } from "../targets/amdgcn/object/read.ts";
import { describeTarget } from "../targets/targets.ts";
import { casesIn } from "../test/support/cases.ts";
import { codeObjectFromClang } from "../test/support/clang.ts";
import { millisecondsOf } from "./compile-time/race.ts";
import { benchKernels } from "./kernel-set.ts";
import { geometricMean, median } from "./statistics.ts";

const flags = new Command("npm run bench-amd --")
  .option("--match <regexp>", "the kernels to take", "")
  .option("--runs <n>", "timed compiles of each kernel", wholeNumber, 7)
  .option("--build <folder>", "the hiplet to measure", join(ROOT, "dist"))
  .parse()
  .opts<{ match: string; runs: number; build: string }>();
const { compile } = (await import(pathToFileURL(resolve(flags.build, "api.js")).href)) as typeof Api;

interface Kernel {
  name: string;
  path: string;
  source: string;
  launchPath: string;
}

const ofCases = (folders: RegExp): Kernel[] =>
  casesIn("test/cases")
    .filter(({ name }) => folders.test(name))
    .map((each) => ({ ...each, launchPath: `${each.stem}.launch.json` }));

const SETS = Object.entries({
  "apps/ and abi/": ofCases(/^(apps|abi)\//),
  "c/ and cpp/": ofCases(/^(c|cpp)\//),
  "bench/kernels": benchKernels([])
    .filter(({ prelude }) => !prelude)
    .map((each) => ({ ...each, name: `bench/${each.name}`, launchPath: each.smallLaunchPath })),
}).map(([title, all]) => ({ title, kernels: all.filter(({ name }) => new RegExp(flags.match).test(name)) }));

interface Figures {
  executed: number;
  vgprs: number;
  scratch: number;
  occupancy: number;
}

function measure({ source, path, launchPath }: Kernel, arch: string, symbol: string, code: Uint8Array): Figures {
  const options = { arch, code, fileName: path, language: "hip" } as const;
  const { counts } = runOnCpu(source, readLaunch(launchPath), options, { on: "emulator", checks: false });
  const { chip, kernels } = readCodeObject(code);
  const { metadata } = kernels.get(symbol)!;
  const use = {
    vgprs: metadata[".vgpr_count"],
    sgprs: metadata[".sgpr_count"] - chip.reservedSgprs,
    sharedBytes: metadata[".group_segment_fixed_size"],
    maxThreads: metadata[".max_flat_workgroup_size"],
  };
  const [scratch, occupancy] = [metadata[".private_segment_fixed_size"], occupancyOf(describeTarget(arch), use)];
  return { executed: counts.instructions, vgprs: use.vgprs, scratch, occupancy };
}

function compareWithClang(arch: string, title: string, set: Kernel[]): void {
  console.log(`\n${title} on ${arch}: hiplet / clang`);
  const rows = set.flatMap((each) => {
    const { name, source, path, launchPath } = each;
    const wanted = [readLaunch(launchPath).kernel];
    const { code, kernels } = compile(source, { arch, fileName: path, emit: "hsaco", kernels: wanted });
    const [{ symbol }] = kernels;
    const ours = measure(each, arch, symbol, code);
    try {
      return { name, ours, theirs: measure(each, arch, symbol, codeObjectFromClang(source, arch, "-O3")) };
    } catch {
      console.log(`${name} is left out: clang's code does not compile or run without ROCm's headers.`);
      return [];
    }
  });
  const ratioOf = ({ ours, theirs }: (typeof rows)[number]): number => ours.executed / theirs.executed;
  const cells = rows.map((row) => {
    const both = (figure: keyof Figures): [string, string] => [figure, `${row.ours[figure]} / ${row.theirs[figure]}`];
    const pairs = (["executed", "vgprs", "scratch", "occupancy"] as const).map(both);
    return [row.name, { ratio: Number(ratioOf(row).toFixed(2)), ...Object.fromEntries(pairs) }];
  });
  console.table(Object.fromEntries(cells));
  const scratch = rows.filter(({ ours, theirs }) => ours.scratch > theirs.scratch).length;
  const occupancy = rows.filter(({ ours, theirs }) => ours.occupancy < theirs.occupancy).length;
  const mean = geometricMean(rows.map(ratioOf)).toFixed(2);
  console.log(
    `Of ${rows.length}: ${mean} times the instructions, ${scratch} with more scratch, ${occupancy} with lower occupancy.`,
  );
}

/** The targets take turns, and each case's time is a median. */
function timeCompiles(cases: Kernel[]): void {
  const targets = [{ arch: "sm_90" }, ...CHIPS.map(({ name }) => ({ arch: name, emit: "hsaco" as const }))];
  const times = targets.map(() => cases.map((): number[] => []));
  for (let run = 0; run < 2 * flags.runs; run++) {
    for (const [at, { source, path }] of cases.entries()) {
      for (const [index, target] of targets.entries()) {
        const milliseconds = millisecondsOf(() => compile(source, { ...target, fileName: path }));
        if (run >= flags.runs) times[index][at].push(milliseconds);
      }
    }
  }
  const means = times.map((all) => geometricMean(all.map(median)));
  console.log("\ncompile(), warm, as a geometric mean:");
  for (const [index, { arch }] of targets.entries()) {
    console.log(`  ${arch}: ${means[index].toFixed(2)} ms, ${(means[index] / means[0]).toFixed(2)} times PTX's`);
  }
}

const chosen = SETS.filter(({ kernels }) => kernels.length > 0);
for (const { title, kernels } of chosen) for (const { name } of CHIPS) compareWithClang(name, title, kernels);
timeCompiles(chosen[0].kernels);
