/** Running a launch file. */
import type { Counts, MachineOptions } from "../runtime/cpu/machine.ts";
import type { Launch } from "../runtime/launch/file.ts";
import { PreparedLaunch } from "../runtime/launch/perform.ts";
import type { Result } from "../runtime/launch/result.ts";
import type { Program } from "../runtime/program.ts";
import { Cpu, type CpuOptions } from "./cpu.ts";
import { compileKernelOf, type LoadOptions } from "./loadable.ts";

export interface CpuResult extends Result {
  counts: Counts;
}

/** Compiles the launch's kernel and runs it. Throws a `KernelFault`, a `LaunchError` or a `CompileError`. */
export function runOnCpu(source: string, launch: Launch, options: LoadOptions = {}, cpu: CpuOptions = {}): CpuResult {
  return runProgram((device) => compileKernelOf(launch, device, source, options), launch, cpu);
}

/** Runs the launch on a new machine, with whatever `load` puts there. */
export function runProgram(load: (device: Cpu) => Program, launch: Launch, options: CpuOptions = {}): CpuResult {
  let stdout = "";
  const print: MachineOptions["print"] = (text) => {
    stdout += text;
    options.print?.(text);
  };
  const device = new Cpu({ ...options, print });
  const prepared = new PreparedLaunch(load(device), launch);
  prepared.start();
  return { buffers: prepared.read(), stdout, counts: device.counts! };
}
