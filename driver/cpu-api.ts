/** All that `hiplet/cpu` exports. docs/running.md describes it. */
export type { DeviceBuffer } from "../runtime/buffer.ts";
export type { Counts } from "../runtime/cpu/machine.ts";
export type { Device } from "../runtime/device.ts";
export { type FaultKind, KernelFault, LaunchError } from "../runtime/errors.ts";
export { type Launch, parseLaunch } from "../runtime/launch/file.ts";
export { changedBuffers, formatElements } from "../runtime/launch/result.ts";
export type { Kernel, Program, Variable } from "../runtime/program.ts";
export type { LaunchOptions } from "../runtime/shape.ts";
export { Cpu, type CpuOptions } from "./cpu.ts";
export { draftLaunch } from "./draft-launch.ts";
export type { LoadOptions } from "./loadable.ts";
export { type CpuResult, runOnCpu } from "./run.ts";
