/** Running and timing a launch file on a GPU. */
import { capturePrinted } from "../runtime/gpu/capture.ts";
import type { Launch } from "../runtime/launch/file.ts";
import { PreparedLaunch } from "../runtime/launch/perform.ts";
import type { Result } from "../runtime/launch/result.ts";
import { Gpu } from "./gpu.ts";
import { compileKernelOf, type LoadOptions } from "./loadable.ts";

export interface GpuResult extends Result {
  card: string;
  /** The median of the repeats; without any, the time of the first launch, which includes its start-up. */
  milliseconds: number;
}

/** The result is that of the first launch. Each of the `repeats` then runs on what the one before left. */
export function runOnGpu(source: string, launch: Launch, options: LoadOptions = {}, repeats = 0): GpuResult {
  const gpu = new Gpu();
  try {
    const prepared = new PreparedLaunch(compileKernelOf(launch, gpu, source, options), launch);
    let times: number[] = [];
    const measure = (count: number): string =>
      capturePrinted(() => (times = Array.from({ length: count }, () => gpu.time(prepared.start))));
    const stdout = measure(1);
    const buffers = prepared.read();
    if (repeats > 0) measure(repeats);
    return { buffers, stdout, card: gpu.name, milliseconds: times.toSorted((a, b) => a - b)[times.length >> 1] };
  } finally {
    gpu.dispose();
  }
}
