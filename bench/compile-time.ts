/**
 * `npm run bench`: compile time beside NVIDIA's compilers, in one run. The command is timed beside `nvcc -ptx`, whole
 * process against whole process, and `compile()` beside NVRTC with both in this process and warm. The contestants take
 * turns, and each figure is a median.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, Option } from "commander";
import type * as Api from "../driver/api.ts";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { readInclude } from "../driver/cli/io.ts";
import { ROOT } from "../scripts/bundle.ts";
import { findSources } from "./corpus/sources.ts";

interface Flags {
  arch: string;
  nvrtc?: string;
  only?: "command" | "warm";
  runs: number;
  warmUp: number;
  build: string;
  json?: string;
}

interface Row {
  name: string;
  hiplet: number;
  peer: number | undefined;
}

type Contestant = (path: string) => unknown;

const command = new Command("npm run bench --")
  .argument("[paths...]", "source files, or folders of them", [join(ROOT, "bench/kernels")])
  .option("--arch <chip>", "an NVIDIA chip", "sm_90")
  .addOption(new Option("--nvrtc <library>", "the path of libnvrtc.so").env("NVRTC_LIBRARY"))
  .addOption(new Option("--only <table>").choices(["command", "warm"]))
  .option("--runs <n>", "timed runs of each file", wholeNumber, 7)
  .option("--warm-up <n>", "untimed passes of compile() over all the files", wholeNumber, 20)
  .option("--build <folder>", "the hiplet to time", join(ROOT, "dist"))
  .option("--json <file>", "write the figures there too")
  .parse();
const flags = command.opts<Flags>();
const paths = (command.processedArgs[0] as string[]).flatMap((path) =>
  statSync(path).isDirectory() ? findSources(path, /./) : [path],
);
const PEER_OPTIONS = [`-arch=${flags.arch}`, "-w", `-I${join(ROOT, "bench/hip-on-cuda")}`];

function race(hiplet: Contestant, peer: Contestant | undefined): Row[] {
  const contestants = peer ? [hiplet, peer] : [hiplet];
  const times = paths.map(() => contestants.map((): number[] => []));
  for (let run = 0; run < flags.runs; run++) {
    for (const [file, path] of paths.entries()) {
      for (const [index, contestant] of contestants.entries()) {
        const start = performance.now();
        contestant(path);
        times[file][index].push(performance.now() - start);
      }
    }
  }
  return paths.map((path, file) => {
    const [ours, theirs] = times[file].map((runs) => runs.toSorted((a, b) => a - b)[runs.length >> 1]);
    return { name: parse(path).name, hiplet: ours, peer: theirs };
  });
}

function timeCommands(): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), "hiplet-"));
  // With this variable set, Node reads every certificate before it runs any program.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const run = (program: string, args: string[]): unknown =>
    execFileSync(program, [...args, "-o", join(scratch, "output.ptx")], { env });
  try {
    return race(
      (path) => run(process.execPath, [join(flags.build, "hiplet.cjs"), "--arch", flags.arch, "-w", path]),
      (path) => run("nvcc", ["-ptx", "-x", "cu", "--expt-relaxed-constexpr", ...PEER_OPTIONS, path]),
    );
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

async function timeWarmCompiles(): Promise<Row[]> {
  const { compile } = (await import(pathToFileURL(resolve(flags.build, "api.js")).href)) as typeof Api;
  const sources = new Map(paths.map((path) => [path, readFileSync(path, "utf8")]));
  const hiplet: Contestant = (path) =>
    compile(sources.get(path)!, { arch: flags.arch, fileName: path, readFile: readInclude });
  for (let pass = 0; pass < flags.warmUp; pass++) paths.forEach(hiplet);
  if (!flags.nvrtc) {
    console.log("NVRTC is not timed: name libnvrtc.so with --nvrtc or NVRTC_LIBRARY.");
    return race(hiplet, undefined);
  }
  const nvrtc = (await import("./nvrtc.ts")).loadNvrtc(flags.nvrtc);
  const peer: Contestant = (path) => nvrtc(sources.get(path)!, ["--no-cache", ...PEER_OPTIONS]);
  paths.forEach(peer);
  return race(hiplet, peer);
}

function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

function printTable(title: string, peerName: string, rows: Row[]): Row[] {
  const peers = rows.flatMap(({ peer }) => peer ?? []);
  const hiplet = geometricMean(rows.map((row) => row.hiplet));
  const all = [...rows, { name: "geometric mean", hiplet, peer: peers.length > 0 ? geometricMean(peers) : undefined }];
  const round = (value: number): number => Number(value.toPrecision(3));
  const cells = ({ hiplet: ours, peer }: Row): object => ({
    "hiplet, ms": round(ours),
    ...(peer && { [`${peerName}, ms`]: round(peer), "times as fast": round(peer / ours) }),
  });
  console.log(`\n${title}`);
  console.table(Object.fromEntries(all.map((row) => [row.name, cells(row)])));
  return all;
}

const machine = `${cpus().length} x ${cpus()[0].model}, Node ${process.version}`;
console.log(`${machine}; ${flags.arch}, -O2; medians of ${flags.runs} runs`);
const results = {
  machine,
  command: flags.only === "warm" ? [] : printTable("The command, whole process", "nvcc", timeCommands()),
  warm: flags.only === "command" ? [] : printTable("compile(), warm", "NVRTC", await timeWarmCompiles()),
};
if (flags.json) writeFileSync(flags.json, JSON.stringify(results, undefined, 2));
