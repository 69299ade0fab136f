/** Running kernels on the CPU in tests. A fault in the kernel is thrown as a `KernelFault`. */
import { readFileSync } from "node:fs";
import type { CpuOptions } from "../../driver/cpu.ts";
import type { LoadOptions } from "../../driver/loadable.ts";
import { runOnCpu, runProgram } from "../../driver/run.ts";
import type { Module } from "../../ir/ir.ts";
import { parseLaunch } from "../../runtime/launch/file.ts";
import { findMismatches, parseResult, type Result } from "../../runtime/launch/result.ts";
import type { Signatures } from "../../runtime/program.ts";
import { expandInlinePtx } from "../../runtime/ptx/inline.ts";
import type { Target } from "../../support/target.ts";

const readLaunch = (stem: string) => parseLaunch(readFileSync(`${stem}.launch.json`, "utf8"));

function compare(stem: string, result: Result): string[] {
  const launch = readLaunch(stem);
  return findMismatches(result, parseResult(readFileSync(`${stem}.expected.json`, "utf8"), launch), launch);
}

/** Compiles and runs a case, and returns how its result differs from the recorded one: `[]` if it does not. */
export function checkCase(
  { source, path, stem }: { source: string; path: string; stem: string },
  options: LoadOptions = {},
  cpu: CpuOptions = {},
): string[] {
  return compare(stem, runOnCpu(source, readLaunch(stem), { fileName: path, ...options }, cpu));
}

/** The same for a module at any point of the pipeline. */
export function checkModule(stem: string, unit: Signatures & { module: Module }, target: Target): string[] {
  expandInlinePtx(unit.module, target);
  const program = { module: unit.module, target, unoptimized: false, locate: () => undefined };
  return compare(
    stem,
    runProgram((cpu) => cpu.load(program, unit), readLaunch(stem)),
  );
}

/** Runs source, or IR if `fileName` ends in `.ll`, with a launch file given as an object. Buffers come back as lists. */
export function run(source: string, launch: object, options: LoadOptions = {}, cpu: CpuOptions = {}) {
  const parsed = parseLaunch(JSON.stringify({ grid: [1], block: [1], ...launch }));
  const { buffers, ...rest } = runOnCpu(source, parsed, options, cpu);
  return { ...rest, buffers: Object.fromEntries(Array.from(buffers, ([name, array]) => [name, [...array]])) };
}
