/** The note that tells the runtime about each kernel. Its keys are the format's own. */
import type { Chip } from "../isa/chips.ts";
import type { KernelResources, MachineModule } from "../isa/machine.ts";
import { descriptorOf } from "./descriptor.ts";

export interface ArgumentMetadata {
  ".address_space"?: string;
  ".offset": number;
  ".size": number;
  ".value_kind": string;
}

export interface KernelMetadata {
  ".agpr_count"?: number;
  ".args"?: ArgumentMetadata[];
  ".group_segment_fixed_size": number;
  ".kernarg_segment_align": number;
  ".kernarg_segment_size": number;
  ".max_flat_workgroup_size": number;
  ".name": string;
  ".private_segment_fixed_size": number;
  ".sgpr_count": number;
  ".sgpr_spill_count": number;
  ".symbol": string;
  ".uniform_work_group_size"?: number;
  ".uses_dynamic_stack": boolean;
  ".vgpr_count": number;
  ".vgpr_spill_count": number;
  ".wavefront_size": number;
  ".workgroup_processor_mode"?: number;
}

export interface Metadata {
  "amdhsa.kernels": KernelMetadata[];
  "amdhsa.printf"?: string[];
  "amdhsa.target": string;
  "amdhsa.version": [major: number, minor: number];
}

export function descriptorSymbol(kernel: string): string {
  return `${kernel}.kd`;
}

/** Keys are in alphabetical order throughout, as LLVM writes them. */
export function metadataOf({ chip, functions, printfFormats }: MachineModule): Metadata {
  return {
    "amdhsa.kernels": functions.flatMap(({ symbol, resources }) =>
      resources ? describe(chip, symbol, resources) : [],
    ),
    ...(printfFormats.length > 0 && { "amdhsa.printf": printfFormats }),
    "amdhsa.target": chip.targetId,
    "amdhsa.version": [1, 2],
  };
}

function describe(chip: Chip, symbol: string, resources: KernelResources): KernelMetadata {
  const descriptor = descriptorOf(chip, resources);
  return {
    ...(chip.hasAccumulators && { ".agpr_count": 0 }),
    ".args": resources.arguments.map(({ addressSpace, offset, size, valueKind }) => ({
      ...(addressSpace && { ".address_space": addressSpace }),
      ".offset": offset,
      // The runtime places an OpenCL kernel's __local buffers, and no access needs more than this.
      ...(valueKind === "dynamic_shared_pointer" && { ".pointee_align": 16 }),
      ".size": size,
      ".value_kind": valueKind,
    })),
    ".group_segment_fixed_size": resources.sharedBytes,
    ".kernarg_segment_align": Math.max(resources.argumentAlign, 4),
    ".kernarg_segment_size": resources.argumentBytes,
    ".max_flat_workgroup_size": resources.maxThreads,
    ".name": symbol,
    ".private_segment_fixed_size": resources.scratchBytes,
    ".sgpr_count": descriptor.next_free_sgpr + chip.reservedSgprs,
    ".sgpr_spill_count": resources.sgprSpills,
    ".symbol": descriptorSymbol(symbol),
    ".uniform_work_group_size": 1,
    ".uses_dynamic_stack": resources.dynamicStack,
    ".vgpr_count": descriptor.next_free_vgpr,
    ".vgpr_spill_count": resources.vgprSpills,
    ".wavefront_size": chip.lanes,
    ...(chip.family === "gfx11" && { ".workgroup_processor_mode": descriptor.workgroup_processor_mode }),
  };
}
