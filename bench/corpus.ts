/** `npm run corpus -- FOLDER`: how much of a folder of real code hiplet compiles as nvcc does, and why not the rest. */
import { writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { collect, wholeNumber } from "../driver/cli/compile-options.ts";
import { readInclude, readInput } from "../driver/cli/io.ts";
import { ROOT } from "../scripts/bundle.ts";
import { CodeComparison } from "./corpus/code-comparison.ts";
import { CompilerThread } from "./corpus/compiler-thread.ts";
import { DEFAULT_CACHE, Oracles } from "./corpus/oracles.ts";
import { ResultComparison } from "./corpus/results.ts";
import { findSources, makefileFlags } from "./corpus/sources.ts";
import { kernelsOfPtx } from "./ptx-kernels.ts";

interface Flags {
  match: string;
  I: string[];
  D: string[];
  arch: string;
  every: number;
  timeout: number;
  reasons: number;
  build: string;
  cache: string;
  cachedOnly?: boolean;
  fillCache?: boolean;
  assemble: boolean;
  verify?: boolean;
  frames?: boolean;
  code?: boolean;
  run?: boolean;
  json?: string;
}

/** How far a file got. Each stage includes those before it. */
const STAGES = ["is refused", "compiles", "assembles", "has nvcc's kernels"] as const;

interface Verdict {
  file: string;
  stage: (typeof STAGES)[number];
  /** Whether nvcc's kernels are known. They are not where it lacks a header. */
  comparable: boolean;
  reason?: string;
  detail?: string;
  milliseconds?: number;
}

const command = new Command("npm run corpus --")
  .argument("<folder>")
  .option("--match <regexp>", "only files whose path matches", "")
  .option("-I <folder>", "an include path, besides those in the Makefile beside each file", collect, [])
  .option("-D <macro>", "a definition, likewise", collect, [])
  .option("--arch <chip>", "for an AMD chip, nothing is compared with nvcc", "sm_90")
  .option("--every <n>", "sample every nth file", wholeNumber, 1)
  .option("--timeout <seconds>", "for hiplet on one file", wholeNumber, 20)
  .option("--reasons <n>", "how many reasons to list", wholeNumber, 25)
  .option("--build <folder>", "the hiplet to try", join(ROOT, "dist"))
  .option("--cache <folder>", "where the other tools' answers are kept", DEFAULT_CACHE)
  .option("--cached-only", "never run nvcc: compare only the files that it has answered for")
  .option("--fill-cache", "only run nvcc")
  .option("--no-assemble", "never run ptxas or llvm-mc, and take every file to pass")
  .option("--verify", "check the IR after every pass")
  .option("--frames", "compare stack frames with nvcc's")
  .option("--code", "compare every kernel's registers and SASS with nvcc's; needs nvdisasm")
  .option("--run", "compare results with those of nvcc's PTX, on the emulator and made-up arguments")
  .option("--json <file>", "write every file's verdict there")
  .parse();
const flags = command.opts<Flags>();
const root = resolve(command.args[0]);
const isAmd = flags.arch.startsWith("gfx");
const oracles = new Oracles(flags.cache, flags.arch);
const comparison = new CodeComparison(oracles);
const results = new ResultComparison();
const hiplet = new CompilerThread(pathToFileURL(resolve(flags.build, "api.js")).href, flags.timeout);

/** Undefined for a file that does not count: it is broken or incomplete, or has no kernel. */
async function judge(path: string): Promise<Verdict | undefined> {
  const own = makefileFlags(path, root);
  const includePaths = [...own.includePaths, ...flags.I.map((folder) => resolve(folder))];
  const defines = [...own.defines, ...flags.D];
  const nvccFlags = [...includePaths.map((folder) => `-I${folder}`), ...defines.map((macro) => `-D${macro}`)];
  const nvcc = isAmd ? undefined : oracles.nvcc(path, nvccFlags, flags.cachedOnly ?? false);
  const expected = nvcc?.ok ? ownKernels(nvcc.output) : undefined;
  // Where nvcc only lacks a header, such as HIP's or cuBLAS's, the file may be sound.
  const isBroken = nvcc?.ok === false && !nvcc.error.includes("No such file");
  if (flags.fillCache || isBroken || expected?.size === 0) return undefined;

  const known = { file: relative(root, path), comparable: expected !== undefined };
  const options = { fileName: path, arch: flags.arch, includePaths, defines, verify: flags.verify };
  const outcome = await hiplet.compile(options);
  if (!outcome.ok && !nvcc?.ok && outcome.reason.includes("file not found")) return undefined;
  if (!outcome.ok) return { ...known, stage: "is refused", reason: outcome.reason, detail: outcome.detail };
  const { code, warnings, milliseconds } = outcome;
  if (!expected && !/\.(entry|amdhsa_kernel) /.test(code)) return undefined;

  const assembled = flags.assemble ? oracles.assemble(code) : undefined;
  if (assembled?.ok === false) {
    const reason = `assembler: ${/(?:error|fatal)\s*: (.*)/.exec(assembled.error)?.[1]}`;
    return { ...known, stage: "compiles", reason, detail: assembled.error.split("\n")[0], milliseconds };
  }
  if (flags.frames && nvcc?.ok) comparison.addFrames(known.file, code, nvcc.output);
  if (flags.code && nvcc?.ok) comparison.addCode(known.file, code, nvcc.output);
  if (flags.run && nvcc?.ok)
    results.add(known.file, readInput(path), { ...options, readFile: readInclude }, nvcc.output);
  const difference = expected && differenceBetween(expected, ownKernels(code), warnings);
  return {
    ...known,
    stage: expected && !difference ? "has nvcc's kernels" : "assembles",
    ...difference,
    milliseconds,
  };
}

/** Thrust's and CUB's own kernels are launched by their host code, which is not the file's. */
function ownKernels(ptx: string): Map<string, string> {
  return new Map([...kernelsOfPtx(ptx)].filter(([symbol]) => !/^_ZN(3cub|6thrust)/.test(symbol)));
}

function differenceBetween(
  expected: Map<string, string>,
  actual: Map<string, string>,
  warnings: string[],
): Pick<Verdict, "reason" | "detail"> | undefined {
  const extra = [...actual.keys()].find((symbol) => !expected.has(symbol));
  for (const [symbol, layout] of expected) {
    const own = actual.get(symbol);
    if (own === layout) continue;
    if (own !== undefined) return { reason: "parameters differ", detail: `${symbol}: ${own}, not ${layout}` };
    if (extra) return { reason: "a kernel has another symbol", detail: `${extra}, and no ${symbol}` };
    return { reason: `a kernel is missing, with ${warnings.length > 0 ? "a" : "no"} warning`, detail: symbol };
  }
  return extra ? { reason: "a kernel that nvcc does not emit", detail: extra } : undefined;
}

function printSummary(verdicts: Verdict[], leftOut: number): void {
  console.log(`${verdicts.length} files count; ${leftOut} more are broken or incomplete, or have no kernel.\n`);
  for (const stage of STAGES.slice(1)) {
    const candidates = verdicts.filter(({ comparable }) => comparable || stage !== "has nvcc's kernels");
    const reached = candidates.filter((verdict) => STAGES.indexOf(verdict.stage) >= STAGES.indexOf(stage)).length;
    const share = candidates.length > 0 ? `${((100 * reached) / candidates.length).toFixed(1)}%` : "-";
    console.log(`${share.padStart(6)}  ${reached} of ${candidates.length}: ${stage}`);
  }

  const byReason = new Map<string, Verdict[]>();
  for (const verdict of verdicts) {
    const kind = verdict.reason
      ?.replace(/'[^']*'/g, "'…'")
      .replace(/\b\d+\b/g, "N")
      .replace(/[;(].*/, "");
    if (kind) byReason.set(kind, [...(byReason.get(kind) ?? []), verdict]);
  }
  for (const [kind, files] of [...byReason].sort((a, b) => b[1].length - a[1].length).slice(0, flags.reasons)) {
    console.log(`\n${String(files.length).padStart(5)}  ${kind}`);
    for (const { file, detail = "" } of files.slice(0, 3)) {
      console.log(`         ${file}: ${detail.split("\n")[0].replaceAll(`${root}/`, "").slice(0, 200)}`);
    }
  }
}

const paths = findSources(root, new RegExp(flags.match)).filter((_, index) => index % flags.every === 0);
const verdicts: Verdict[] = [];
for (const [index, path] of paths.entries()) {
  if (process.stderr.isTTY) process.stderr.write(`${index + 1} of ${paths.length}\r`);
  const verdict = await judge(path);
  if (verdict) verdicts.push(verdict);
}
await hiplet.stop();
if (!flags.fillCache) printSummary(verdicts, paths.length - verdicts.length);
if (flags.frames) comparison.printFrames();
if (flags.code) comparison.printCode();
if (flags.run) results.print();
if (flags.json) writeFileSync(flags.json, JSON.stringify(verdicts, undefined, 2));
