/** NVIDIA's chips. The limits are those of the table of compute capabilities in the CUDA programming guide. */
import type { Target } from "../../support/target.ts";

/** `suffixes` name the variants whose code runs only on that chip (`a`) or its family (`f`). */
type Chip = [capability: number, suffixes: string, sharedKiB: number, threads: number, blocks: number];

const CHIPS: Chip[] = [
  [75, "", 64, 1024, 16],
  [80, "", 164, 2048, 32],
  [86, "", 100, 1536, 16],
  [87, "", 164, 1536, 16],
  [88, "", 100, 1536, 16],
  [89, "", 100, 1536, 24],
  [90, "a", 228, 2048, 32],
  [100, "af", 228, 2048, 32],
  [103, "af", 228, 2048, 32],
  [110, "af", 228, 1536, 24],
  [120, "af", 100, 1536, 24],
  [121, "af", 100, 1536, 24],
];

/** Every space but global is a window that starts at address 0, where an object may lie. */
const SPACES: Target["spaces"] = {
  generic: { number: 0, pointerBits: 64, nullValue: 0 },
  global: { number: 1, pointerBits: 64, nullValue: 0 },
  shared: { number: 3, pointerBits: 32, nullValue: -1 },
  constant: { number: 4, pointerBits: 64, nullValue: -1 },
  private: { number: 5, pointerBits: 64, nullValue: -1 },
  parameter: { number: 101, pointerBits: 64, nullValue: -1 },
};

function describe([capability, suffixes, sharedKiB, threads, blocks]: Chip): Target[] {
  return ["", ...suffixes].map((suffix) => ({
    family: "nvptx",
    arch: `sm_${capability}${suffix}`,
    generation: capability * 10,
    triple: "nvptx64-nvidia-cuda",
    dataLayout: "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64",
    warpSize: 32,
    spaces: SPACES,
    maxAccessBytes: 16,
    maxBlockThreads: 1024,
    maxParameterBytes: 32764,
    maxStaticSharedBytes: 48 * 1024,
    maxConstantBytes: 64 * 1024,
    occupancy: {
      sharedBytes: sharedKiB * 1024,
      reservedSharedBytes: capability >= 80 ? 1024 : 0,
      registers: 64 * 1024,
      threads,
      blocks,
    },
  }));
}

export const NVPTX_TARGETS: readonly Target[] = CHIPS.flatMap(describe);
