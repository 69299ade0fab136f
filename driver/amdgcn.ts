/** What the AMDGCN back end needs from the driver, and what the driver tells users about its result. */
import type { IrFunction, Module } from "../ir/ir.ts";
import { inferSettledSpaces, inferSpaces } from "../ir/passes/abi/infer-spaces.ts";
import type { Pass } from "../ir/passes/pass.ts";
import { bug } from "../support/diagnostics.ts";
import type { Target } from "../support/target.ts";
import { type Chip, chipNamed, wavesPerSimd } from "../targets/amdgcn/isa/chips.ts";
import type { KernelResources, MachineModule } from "../targets/amdgcn/isa/machine.ts";
import type { LinkRuntime, RuntimeFunction } from "../targets/amdgcn/legalize/legalize.ts";
import { descriptorOf } from "../targets/amdgcn/object/descriptor.ts";
import { absorb, forwarder } from "./link-library.ts";

/** The parameters after the first, which is a `char*`. */
const SIGNATURES: Record<RuntimeFunction, [result: string, ...parameters: string[]]> = {
  print: ["int", "const char*", "const char*"],
  print_assertion: ["void", "const char*", "const char*", "unsigned", "const char*"],
  use_heap: ["void*", "unsigned long"],
};

/** Inference would take a library for the whole program, in which every pointer is global. */
export function withoutInference(passes: readonly Pass[]): Pass[] {
  const kept = passes.filter((pass) => pass !== inferSpaces && pass !== inferSettledSpaces);
  return kept.map((pass) => (pass.scope === "repeat" ? { ...pass, passes: withoutInference(pass.passes) } : pass));
}

/** `build` takes HIP source all the way to lowered IR. */
export function runtimeLinker(module: Module, build: (source: string) => Module): LinkRuntime {
  const linked = new Map<RuntimeFunction, IrFunction>();
  return (name) => {
    const known = linked.get(name);
    if (known) return known;
    const [result, ...rest] = SIGNATURES[name];
    const symbol = `__hiplet_${name}`;
    const library = build(forwarder(symbol, `__hiplet::${name}`, result, ["char*", ...rest], "hip"));
    const entry = library.functions.find((fn) => fn.symbol === symbol) ?? bug(`the library has no ${name}`);
    absorb(module, library, entry, symbol);
    module.functions.push(entry);
    linked.set(name, entry);
    return entry;
  };
}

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
