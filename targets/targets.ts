/** Every chip that hiplet knows, by name. */
import { bug } from "../support/diagnostics.ts";
import { DEFAULT_STRATEGIES, type Strategies } from "../support/options.ts";
import type { Target } from "../support/target.ts";
import { amdgcnTargets } from "./amdgcn/description.ts";
import { NVPTX_TARGETS } from "./nvptx/description.ts";

/** NVIDIA's spaces have one numbering, whichever map is asked for. */
const TARGETS: Record<Strategies["addressMap"], Target[]> = {
  "generic-zero": [...NVPTX_TARGETS, ...amdgcnTargets("generic-zero")],
  "private-zero": [...NVPTX_TARGETS, ...amdgcnTargets("private-zero")],
};

export const DEFAULT_ARCH = "sm_75";

export const ARCHITECTURES: readonly string[] = TARGETS["generic-zero"].map((target) => target.arch);

/** `arch` is one of `ARCHITECTURES`. */
export function describeTarget(arch: string, addressMap = DEFAULT_STRATEGIES.addressMap): Target {
  return TARGETS[addressMap].find((target) => target.arch === arch) ?? bug(`no description of '${arch}'`);
}
