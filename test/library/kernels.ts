/**
 * Each kernel in kernels/ asserts what it expects of the library, and runs as one block of its launch bounds. The CUDA
 * ones are valid for nvcc too.
 */
import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { Cpu, type CpuOptions } from "../../driver/cpu.ts";
import type { LoadOptions } from "../../driver/loadable.ts";

export const PORTABLE = readdirSync(new URL("kernels", import.meta.url)).map((name) => `kernels/${name}`);

export const sourceOf = (fileName: string) => readFileSync(new URL(fileName, import.meta.url), "utf8");

/** Throws at the first assertion that fails. */
export function runEachKernel(source: string, options: LoadOptions, cpuOptions: CpuOptions = {}): void {
  const cpu = new Cpu(cpuOptions);
  const program = cpu.compile(source, options);
  expect(program.kernels).not.toEqual([]);
  for (const { name } of program.kernels) {
    const block = Number(new RegExp(`__launch_bounds__\\((\\d+)\\) ${name}\\(`).exec(source)?.[1] ?? 8);
    program.kernel(name).launch({ grid: 1, block });
    cpu.synchronize();
  }
}
