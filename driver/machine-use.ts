/** What the driver tells users about the result of the AMDGCN back end. */
import type { Target } from "../support/target.ts";
import { type Chip, chipNamed, wavesPerSimd } from "../targets/amdgcn/isa/chips.ts";
import type { KernelResources, MachineModule } from "../targets/amdgcn/isa/machine.ts";
import { descriptorOf } from "../targets/amdgcn/object/descriptor.ts";

/** What a kernel's machine code takes, with all that it calls. */
export interface MachineUse {
  vgprs: number;
  /** With VCC and the others that the hardware sets aside. */
  sgprs: number;
  /** Static, for each block. */
  ldsBytes: number;
  /** For each lane, spills included. */
  scratchBytes: number;
  spilledVgprs: number;
  spilledSgprs: number;
  /** Waves on each SIMD. */
  occupancy: number;
}

const SIMDS_PER_UNIT = 4;

/** As registers and LDS allow, in blocks of the largest size. */
export function occupancyOf(
  target: Target,
  { vgprs, sgprs, sharedBytes, maxThreads }: Pick<KernelResources, "vgprs" | "sgprs" | "sharedBytes" | "maxThreads">,
): number {
  const blocks = Math.floor(target.occupancy.sharedBytes / sharedBytes);
  const byLds = Math.ceil((blocks * Math.ceil(maxThreads / target.warpSize)) / SIMDS_PER_UNIT);
  return Math.min(wavesPerSimd(chipNamed(target.arch), vgprs, sgprs), byLds);
}

/** By each kernel's symbol. */
export function machineUsesOf({ chip, functions }: MachineModule, target: Target): Map<string, MachineUse> {
  const kernels = functions.filter(({ resources }) => resources);
  return new Map(kernels.map(({ symbol, resources }) => [symbol, machineUseOf(chip, resources!, target)]));
}

function machineUseOf(chip: Chip, resources: KernelResources, target: Target): MachineUse {
  const { next_free_vgpr: vgprs, next_free_sgpr: sgprs } = descriptorOf(chip, resources);
  return {
    vgprs,
    sgprs: sgprs + chip.reservedSgprs,
    ldsBytes: resources.sharedBytes,
    scratchBytes: resources.scratchBytes,
    spilledVgprs: resources.vgprSpills,
    spilledSgprs: resources.sgprSpills,
    occupancy: occupancyOf(target, resources),
  };
}
