/** `hiplet run FILE LAUNCH.json` */
import { type Command, Option } from "commander";
import { DEFAULT_MAX_STEPS } from "../../runtime/cpu/machine.ts";
import type { Launch } from "../../runtime/launch/file.ts";
import { changedBuffers, findMismatches, formatResult, type Result } from "../../runtime/launch/result.ts";
import { addCompileOptions, type CompileFlags, toCompileOptions, toShow, wholeNumber } from "../cli/compile-options.ts";
import { inputError, printDiagnostics, readBytes, readInput, writeOutput } from "../cli/io.ts";
import { blaming, type Place, PLACES, readLaunch, readResult, saveBuffers } from "../cli/launch-files.ts";
import { formatCount, formatCounts, formatSummary, withProgress } from "../cli/run-report.ts";
import { addStepOptions, type StepFlags, watchSteps } from "../cli/steps.ts";
import { compile } from "../compile.ts";
import { draftLaunch } from "../draft-launch.ts";
import type { LoadOptions } from "../loadable.ts";
import { OptionError } from "../options.ts";
import { runOnGpu } from "../run-on-gpu.ts";
import { runOnCpu } from "../run.ts";

interface Flags extends CompileFlags, StepFlags {
  draft?: boolean;
  on?: Place;
  code?: string;
  json?: boolean;
  trace?: boolean;
  expect?: string;
  update?: boolean;
  checks: boolean;
  maxSteps?: number;
}

const EXAMPLES = `
Examples:
  hiplet run saxpy.cu --draft > saxpy.launch.json           a launch file to start from
  hiplet run saxpy.cu saxpy.launch.json                     on the CPU, with faults found
  hiplet run saxpy.cu saxpy.launch.json --on gpu --json
  hiplet run saxpy.cu saxpy.launch.json --code nvcc.ptx     another compiler's PTX, on the emulator
  hiplet run saxpy.cu saxpy.launch.json --expect saxpy.expected.json --update

A launch file:
  { "kernel": "saxpy", "grid": [4], "block": [256], "args": [1000, 2.5, "x", "y"],
    "buffers": { "x": { "type": "f32", "length": 1000, "random": [0, 1] }, "y": { "type": "f32", "length": 1000 } } }

Exit status: 0 success, 1 bad input, a fault in the kernel or a mismatch, 2 bad usage, 3 a bug in hiplet.`;

export function define(command: Command): void {
  command
    .argument("<file>", "CUDA, HIP or LLVM IR; - is standard input")
    .argument("[launch]", "a JSON file with the kernel's name, the launch's size, the buffers and the arguments")
    .optionsGroup("Running:")
    .option("--draft", "print a first launch file for the kernel, and run nothing")
    .addOption(new Option("--on <where>", "the IR (default) or the emitted code on the CPU, or a GPU").choices(PLACES))
    .option("--code <file>", "run this PTX or .hsaco; the source gives only the signature")
    .option("--json", "print every buffer, and what the kernel printed")
    .option("--expect <file>", "compare the result with this one")
    .option("--update", "write the result to that file instead")
    .option("--trace", "print each AMDGCN instruction that the emulator runs, and its results, to stderr")
    .option("--no-checks", "do not look for races, uninitialised values or divergent barriers")
    .option(
      "--max-steps <n>",
      `how many instructions may run without a block ending; ${formatCount(DEFAULT_MAX_STEPS)} by default`,
      wholeNumber,
    );
  addStepOptions(addCompileOptions(command)).addHelpText("after", EXAMPLES).action(run);
}

function run(path: string, launchPath: string | undefined, flags: Flags): void {
  if (flags.draft && launchPath === undefined) return printDraft(path, flags);
  if (flags.draft) throw new OptionError(`--draft prints the launch file; save it with '> ${launchPath}'`);
  if (launchPath === undefined)
    throw new OptionError("name a launch file after the source; --draft prints a first one");
  if (path.endsWith(".json")) throw new OptionError("name the source first, and the launch file after it");
  const { expect, update, json } = flags;
  if (update && expect === undefined) throw new OptionError("--update needs --expect");
  if (flags.code !== undefined && flags.on === "ir") throw new OptionError("--code runs --on emulator or --on gpu");
  const source = readInput(path);
  const launch = readLaunch(launchPath);
  const expected = expect === undefined || update ? undefined : readResult(expect, launch);

  const options: LoadOptions = {
    ...toCompileOptions(flags, path),
    code: flags.code === undefined ? undefined : readCode(flags.code),
    codeFileName: flags.code,
    onDiagnostic: (diagnostic) => printDiagnostics(toShow([diagnostic], flags)),
  };
  const { result, place, measures } = watchSteps(flags, (onStep) =>
    blaming(launchPath, () => execute(source, launch, { ...options, onStep }, flags)),
  );

  saveBuffers(launchPath, launch, result);
  writeOutput("-", json ? formatResult(result) : formatSummary(result, launch, place, measures));
  if (update) writeOutput(expect, formatResult({ ...result, buffers: changedBuffers(result, launch) }));
  const mismatches = expected ? findMismatches(result, expected, launch) : [];
  if (mismatches.length > 0) throw inputError([`the result differs from ${expect}:`, ...mismatches].join("\n  "));
  if (expect !== undefined && !json) writeOutput("-", `  ${update ? "written to" : "matches"} ${expect}\n`);
}

function printDraft(path: string, flags: Flags): void {
  const { kernels, diagnostics } = compile(readInput(path), toCompileOptions(flags, path));
  printDiagnostics(toShow(diagnostics, flags));
  if (kernels.length === 0) throw inputError(`${path} has no kernel to launch`);
  const names = new Set(kernels.map(({ name }) => `'${name}'`));
  if (names.size > 1) throw new OptionError(`choose one with --kernel: ${[...names].join(", ")}`);
  writeOutput("-", draftLaunch(kernels[0], kernels));
}

function readCode(path: string): string | Uint8Array {
  const bytes = path === "-" ? undefined : readBytes(path);
  return bytes && String.fromCharCode(...bytes.subarray(0, 4)) === "\x7fELF" ? bytes : readInput(path);
}

function execute(
  source: string,
  launch: Launch,
  options: LoadOptions,
  { code, on = code === undefined ? "ir" : "emulator", json, checks, maxSteps, trace }: Flags,
): { result: Result; place: string; measures: string[] } {
  const print = json ? undefined : (text: string): void => writeOutput("-", text);
  if (on === "gpu") {
    const result = runOnGpu(source, launch, options);
    print?.(result.stdout);
    return { result, place: result.card, measures: [`${result.milliseconds.toFixed(3)} ms, for a first launch`] };
  }
  const result = withProgress((onProgress) =>
    runOnCpu(source, launch, options, {
      on,
      checks,
      maxSteps,
      print,
      onProgress,
      trace: trace ? console.error : undefined,
    }),
  );
  return { result, place: on === "ir" ? "the CPU" : "the emulator", measures: formatCounts(result.counts) };
}
