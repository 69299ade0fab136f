/**
 * `npm run bench-amd`: hiplet's AMDGCN beside `clang-22 -O3`'s, on the cases in apps/ and abi/. Both run the same launch
 * in the emulator, which counts the instructions that waves issue. Then the time of a warm compile, beside that of PTX.
 */
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { occupancyOf } from "../driver/amdgcn.ts";
import type * as Api from "../driver/api.ts";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readLaunch } from "../driver/cli/launch-files.ts";
import { runOnCpu } from "../driver/run.ts";
import { ROOT } from "../scripts/bundle.ts";
import { CHIPS } from "../targets/amdgcn/isa/chips.ts";
import { readCodeObject } from "../targets/amdgcn/object/read.ts";
import { describeTarget } from "../targets/targets.ts";
import { compileWithClang } from "../test/emulator/clang.ts";
import { type Case, casesIn } from "../test/support/cases.ts";

const flags = new Command("npm run bench-amd --")
  .option("--match <regexp>", "the cases to take", "^(apps|abi)/")
  .option("--runs <n>", "timed compiles of each case", wholeNumber, 15)
  .option("--build <folder>", "the hiplet to measure", join(ROOT, "dist"))
  .parse()
  .opts<{ match: string; runs: number; build: string }>();
const { compile } = (await import(pathToFileURL(resolve(flags.build, "api.js")).href)) as typeof Api;
const cases = casesIn("test/cases").filter(({ name }) => new RegExp(flags.match).test(name));

interface Figures {
  executed: number;
  vgprs: number;
  scratch: number;
  occupancy: number;
}

function measure({ source, path, stem }: Case, arch: string, symbol: string, code: Uint8Array): Figures {
  const options = { arch, code, fileName: path, language: "hip" } as const;
  const { counts } = runOnCpu(source, readLaunch(`${stem}.launch.json`), options, { on: "emulator", checks: false });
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

function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

function compareWithClang(arch: string): void {
  const rows = cases.flatMap((each) => {
    const { code, kernels } = compile(each.source, {
      arch,
      fileName: each.path,
      emit: "hsaco",
      kernels: [each.kernel],
    });
    const ours = measure(each, arch, kernels[0].symbol, code);
    try {
      return {
        name: each.name,
        ours,
        theirs: measure(each, arch, kernels[0].symbol, compileWithClang(each.path, arch, 3)),
      };
    } catch {
      console.log(`${each.name} is left out: clang's code does not compile or run.`);
      return [];
    }
  });
  const ratioOf = ({ ours, theirs }: (typeof rows)[number]): number => ours.executed / theirs.executed;
  const cells = rows.map((row) => {
    const both = (figure: keyof Figures): [string, string] => [figure, `${row.ours[figure]} / ${row.theirs[figure]}`];
    const pairs = (["executed", "vgprs", "scratch", "occupancy"] as const).map(both);
    return [row.name, { ratio: Number(ratioOf(row).toFixed(2)), ...Object.fromEntries(pairs) }];
  });
  console.log(`\n${arch}: hiplet / clang`);
  console.table(Object.fromEntries(cells));
  const apps = rows.filter(({ name }) => name.startsWith("apps/"));
  const [mean, ofApps] = [rows, apps].map((some) => geometricMean(some.map(ratioOf)).toFixed(2));
  console.log(`Executed instructions: ${mean} times clang's as a geometric mean, and ${ofApps} on apps/ alone.`);
  console.log(
    `More scratch: ${rows.filter(({ ours, theirs }) => ours.scratch > theirs.scratch).length} of ${rows.length}.`,
  );
  console.log(
    `Lower occupancy: ${rows.filter(({ ours, theirs }) => ours.occupancy < theirs.occupancy).length} of ${rows.length}.`,
  );
}

/** The targets take turns, and each case's time is a median. */
function timeCompiles(): void {
  const targets = [{ arch: "sm_90" }, ...CHIPS.map(({ name }) => ({ arch: name, emit: "hsaco" as const }))];
  const times = targets.map(() => cases.map((): number[] => []));
  for (let run = 0; run < 2 * flags.runs; run++) {
    for (const [at, { source, path }] of cases.entries()) {
      for (const [index, target] of targets.entries()) {
        const start = performance.now();
        compile(source, { ...target, fileName: path });
        if (run >= flags.runs) times[index][at].push(performance.now() - start);
      }
    }
  }
  const means = times.map((all) => geometricMean(all.map((runs) => runs.toSorted((a, b) => a - b)[runs.length >> 1])));
  console.log("\ncompile(), warm, as a geometric mean:");
  for (const [index, { arch }] of targets.entries()) {
    console.log(`  ${arch}: ${means[index].toFixed(2)} ms, ${(means[index] / means[0]).toFixed(2)} times PTX's`);
  }
}

for (const { name } of CHIPS) compareWithClang(name);
timeCompiles();
