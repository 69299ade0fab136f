/** All that `hiplet/gpu` exports. docs/running.md describes it. */
export type { DeviceBuffer } from "../runtime/buffer.ts";
export type { Device } from "../runtime/device.ts";
export { LaunchError } from "../runtime/errors.ts";
export type { Kernel, Program, Variable } from "../runtime/program.ts";
export type { LaunchOptions } from "../runtime/shape.ts";
export { Gpu } from "./gpu.ts";
export type { LoadOptions } from "./loadable.ts";
