/**
 * `npm run bench-compile`: compile time beside the peers, in one run. The command is timed beside nvcc and clang, whole
 * process against whole process, and `compile()` beside NVRTC with both in this process and warm. It prints the tables
 * of docs/performance.md. A run of everything also writes them into that page, and draws its chart.
 */
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, Option } from "commander";
import type * as Api from "../driver/api.ts";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readInclude } from "../driver/cli/io.ts";
import { ROOT } from "../scripts/bundle.ts";
import { drawChart } from "./compile-time/chart.ts";
import { clang, HIP_ON_CUDA, hiplet, nvcc, OUTPUT } from "./compile-time/programs.ts";
import { type Contestant, type Race, run } from "./compile-time/race.ts";
import { fileTable, summaryTable, withTable } from "./compile-time/report.ts";
import { scalingTable } from "./compile-time/scaling.ts";
import { subcommandTable } from "./compile-time/subcommands.ts";
import { findSources, makefileFlags } from "./corpus/sources.ts";

const PARTS = ["nvcc", "clang", "nvrtc", "subcommands", "scaling"] as const;

interface Flags {
  nvrtc?: string;
  rocm?: string;
  programs?: string;
  sample: number;
  only?: (typeof PARTS)[number][];
  runs: number;
  warmUp: number;
  eachFile?: boolean;
}

const command = new Command("npm run bench-compile --")
  .argument("[kernels...]", "files without host code, or folders of them; bench/kernels by default")
  .addOption(new Option("--nvrtc <library>", "the path of libnvrtc.so").env("NVRTC_LIBRARY"))
  .addOption(new Option("--rocm <folder>", "HIP's headers and device libraries, for clang-22").env("ROCM_PATH"))
  .option("--programs <folder>", "real CUDA programs, to time as well")
  .option("--sample <n>", "how many of their files, evenly spaced", wholeNumber, 20)
  .addOption(new Option("--only <parts...>").choices(PARTS))
  .option("--runs <n>", "timed runs of each file", wholeNumber, 3)
  .option("--warm-up <n>", "untimed passes of compile() over all the kernels", wholeNumber, 20)
  .option("--each-file", "print every file's times")
  .parse();
const flags = command.opts<Flags>();
const kernels = (command.args.length > 0 ? command.args : [join(ROOT, "bench/kernels")]).flatMap((path) =>
  statSync(path).isDirectory() ? findSources(path, /./) : [path],
);
const programs = flags.programs ? findSources(resolve(flags.programs), /\.cu$/).filter(isCudaWithKernel) : [];

function isCudaWithKernel(path: string): boolean {
  const text = readFileSync(path, "latin1");
  return text.includes("__global__") && !text.includes("<hip/");
}

function launchesKernels(path: string): boolean {
  return readFileSync(path, "latin1").includes("<<<");
}

function sample(paths: string[]): string[] {
  const count = Math.min(flags.sample, paths.length);
  return Array.from({ length: count }, (_, index) => paths[Math.floor(((index + 0.5) * paths.length) / count)]);
}

function besideNvcc(): Race[] {
  const race = (title: string, paths: string[], optionsFor: (path: string) => string[]): Race => {
    const args = new Map(paths.map((path) => [path, [path, "-arch=sm_90", "-w", ...optionsFor(path), ...OUTPUT]]));
    const [ours, peer] = [hiplet, nvcc].map((program) => (path: string) => program(args.get(path)!));
    return { title, paths, hiplet: ours, peerName: "nvcc", peer };
  };
  const optionsOfItsBuild = (path: string): string[] => {
    const { includePaths, defines } = makefileFlags(path, resolve(flags.programs!));
    return [...includePaths.map((folder) => `-I${folder}`), ...defines.map((define) => `-D${define}`)];
  };
  return [
    race("The command, to PTX", kernels, () => []),
    race("The command, on real programs", sample(programs.filter(launchesKernels)), optionsOfItsBuild),
  ];
}

function besideClang(rocm: string): Race {
  const args = (path: string): string[] => [path, "--offload-arch=gfx1100", "-w", ...OUTPUT];
  return {
    title: "The command, to AMDGCN",
    paths: kernels,
    hiplet: (path) => hiplet(args(path)),
    peerName: "clang",
    peer: (path) => clang(rocm, args(path)),
  };
}

async function besideNvrtc(library: string): Promise<Race[]> {
  const { compile } = (await import(pathToFileURL(join(ROOT, "dist/api.js")).href)) as typeof Api;
  const nvrtc = (await import("./nvrtc.ts")).loadNvrtc(library);
  const sources = new Map([...kernels, ...programs].map((path) => [path, readFileSync(path, "utf8")]));
  const ours: Contestant = (path) =>
    compile(sources.get(path)!, { arch: "sm_90", fileName: path, readFile: readInclude });
  const peer: Contestant = (path) => nvrtc(sources.get(path)!, ["--no-cache", "-arch=sm_90", "-w", HIP_ON_CUDA]);
  // NVRTC has none of the host's headers.
  const bare = programs.filter((path) => !sources.get(path)!.includes("#include"));
  for (let pass = 0; pass < flags.warmUp; pass++) kernels.forEach(ours);
  peer(kernels[0]);
  return [
    { title: "`compile()`, warm", paths: kernels, hiplet: ours, peerName: "NVRTC", peer },
    { title: "`compile()`, on real kernels", paths: bare, hiplet: ours, peerName: "NVRTC", peer },
  ];
}

function wants(part: (typeof PARTS)[number]): boolean {
  return flags.only?.includes(part) ?? true;
}

console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}; medians of ${flags.runs} runs\n`);
if (!flags.rocm && wants("clang")) console.log("clang is not timed: that needs --rocm or ROCM_PATH.\n");
if (!flags.nvrtc && wants("nvrtc")) console.log("NVRTC is not timed: that needs --nvrtc or NVRTC_LIBRARY.\n");
const results = [
  ...(flags.nvrtc && wants("nvrtc") ? await besideNvrtc(flags.nvrtc) : []),
  ...(wants("nvcc") ? besideNvcc() : []),
  ...(flags.rocm && wants("clang") ? [besideClang(flags.rocm)] : []),
]
  .filter(({ paths }) => paths.length > 0)
  .map((race) => run(race, flags.runs));
for (const { title, peerName, files } of results)
  if (files.length === 0) throw new Error(`${title}: no file compiles under both hiplet and ${peerName}`);

if (flags.eachFile) for (const result of results) console.log(await fileTable(result));
const tables: string[] = [];
if (results.length > 0) tables.push(await summaryTable(results));
if (wants("subcommands")) tables.push(await subcommandTable(flags.runs));
if (wants("scaling")) tables.push(await scalingTable());
console.log(tables.join("\n"));

if (flags.nvrtc && flags.rocm && flags.programs && !flags.only && command.args.length === 0) {
  const page = join(ROOT, "docs/performance.md");
  writeFileSync(page, tables.reduce(withTable, readFileSync(page, "utf8")));
  writeFileSync(join(ROOT, "docs/compile-time.svg"), drawChart(results));
}
