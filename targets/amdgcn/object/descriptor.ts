/** The 64 bytes that tell the hardware how to start a kernel, as one table for the assembly, the writer and the reader. */
import type { Chip, Family } from "../isa/chips.ts";
import { initialSgprs, type KernelResources } from "../isa/machine.ts";

export const DESCRIPTOR_BYTES = 64;
/** Where it keeps the signed 64-bit distance from itself to the kernel's code. */
export const ENTRY_OFFSET = 16;

const [RSRC3, RSRC1, RSRC2, PROPERTIES] = [44, 48, 52, 56];

type Place = [byte: number, bit: number, width: number, only?: Family];

/** Each key is the assembler's directive, after `.amdhsa_`. */
const PLACES = {
  group_segment_fixed_size: [0, 0, 32],
  private_segment_fixed_size: [4, 0, 32],
  kernarg_size: [8, 0, 32],
  user_sgpr_count: [RSRC2, 1, 5],
  user_sgpr_dispatch_ptr: [PROPERTIES, 1, 1],
  user_sgpr_queue_ptr: [PROPERTIES, 2, 1],
  user_sgpr_kernarg_segment_ptr: [PROPERTIES, 3, 1],
  user_sgpr_dispatch_id: [PROPERTIES, 4, 1],
  user_sgpr_private_segment_size: [PROPERTIES, 6, 1],
  user_sgpr_kernarg_preload_length: [PROPERTIES, 16, 7, "gfx9"],
  wavefront_size32: [PROPERTIES, 10, 1, "gfx11"],
  uses_dynamic_stack: [PROPERTIES, 11, 1],
  enable_private_segment: [RSRC2, 0, 1],
  system_sgpr_workgroup_id_x: [RSRC2, 7, 1],
  system_sgpr_workgroup_id_y: [RSRC2, 8, 1],
  system_sgpr_workgroup_id_z: [RSRC2, 9, 1],
  system_sgpr_workgroup_info: [RSRC2, 10, 1],
  system_vgpr_workitem_id: [RSRC2, 11, 2],
  next_free_vgpr: [RSRC1, 0, 6],
  next_free_sgpr: [RSRC1, 6, 4],
  accum_offset: [RSRC3, 0, 6, "gfx9"],
  float_round_mode_32: [RSRC1, 12, 2],
  float_round_mode_16_64: [RSRC1, 14, 2],
  float_denorm_mode_32: [RSRC1, 16, 2],
  float_denorm_mode_16_64: [RSRC1, 18, 2],
  dx10_clamp: [RSRC1, 21, 1],
  ieee_mode: [RSRC1, 23, 1],
  workgroup_processor_mode: [RSRC1, 29, 1, "gfx11"],
  memory_ordered: [RSRC1, 30, 1, "gfx11"],
  forward_progress: [RSRC1, 31, 1, "gfx11"],
} satisfies Record<string, Place>;

type Directive = keyof typeof PLACES;

/** Register counts are stored in granules, so that they read back rounded up: what the kernel may really use. */
export type Descriptor = Record<Directive, number>;

const GRANULES: Partial<Descriptor> = { next_free_vgpr: 8, next_free_sgpr: 8, accum_offset: 4 };

function placesOn(chip: Chip): [Directive, Place][] {
  const places = Object.entries(PLACES) as [Directive, Place][];
  return places.filter(([, [, , , only = chip.family]]) => only === chip.family);
}

export function descriptorOf(chip: Chip, resources: KernelResources): Descriptor {
  const initial = initialSgprs(chip, resources);
  const vgprs = Math.max(resources.vgprs, 1);
  return {
    group_segment_fixed_size: resources.sharedBytes,
    private_segment_fixed_size: resources.scratchBytes,
    kernarg_size: resources.argumentBytes,
    user_sgpr_count: initial.user,
    user_sgpr_dispatch_ptr: Number(resources.dispatchPointer),
    user_sgpr_queue_ptr: 0,
    user_sgpr_kernarg_segment_ptr: Number(resources.argumentPointer),
    user_sgpr_dispatch_id: 0,
    user_sgpr_private_segment_size: 0,
    user_sgpr_kernarg_preload_length: 0,
    wavefront_size32: Number(chip.lanes === 32),
    uses_dynamic_stack: Number(resources.dynamicStack),
    enable_private_segment: Number(resources.scratchBytes > 0 || resources.dynamicStack),
    system_sgpr_workgroup_id_x: Number(resources.blockIds[0]),
    system_sgpr_workgroup_id_y: Number(resources.blockIds[1]),
    system_sgpr_workgroup_id_z: Number(resources.blockIds[2]),
    system_sgpr_workgroup_info: 0,
    system_vgpr_workitem_id: resources.threadIds - 1,
    next_free_vgpr: vgprs,
    next_free_sgpr: Math.max(resources.sgprs, initial.count),
    accum_offset: Math.ceil(vgprs / 4) * 4,
    float_round_mode_32: 0,
    float_round_mode_16_64: 0,
    float_denorm_mode_32: 3,
    float_denorm_mode_16_64: 3,
    dx10_clamp: 1,
    ieee_mode: 1,
    workgroup_processor_mode: 1,
    memory_ordered: 1,
    forward_progress: 1,
  };
}

export function descriptorDirectives(chip: Chip, descriptor: Descriptor): string[] {
  return placesOn(chip).map(([name]) => `.amdhsa_${name} ${descriptor[name]}`);
}

/** A chip with SGPRs to spare gives every wave all of them. */
function countsSgprs(chip: Chip): boolean {
  return Number.isFinite(chip.simd.sgprs);
}

export function writeDescriptor(chip: Chip, descriptor: Descriptor, view: DataView, at: number): void {
  for (const [name, [byte, bit]] of placesOn(chip)) {
    let value = descriptor[name];
    if (name === "next_free_sgpr") value = countsSgprs(chip) ? value + chip.reservedSgprs : 1;
    if (GRANULES[name]) value = Math.ceil(value / GRANULES[name]) - 1;
    view.setInt32(at + byte, view.getInt32(at + byte, true) | (value << bit), true);
  }
}

export function readDescriptor(chip: Chip, view: DataView, at: number): Descriptor {
  const descriptor = Object.fromEntries(Object.keys(PLACES).map((name) => [name, 0])) as Descriptor;
  for (const [name, [byte, bit, width]] of placesOn(chip)) {
    const value = (view.getUint32(at + byte, true) >>> bit) % 2 ** width;
    descriptor[name] = GRANULES[name] ? (value + 1) * GRANULES[name] : value;
  }
  const sgprs = countsSgprs(chip) ? descriptor.next_free_sgpr - chip.reservedSgprs : chip.sgprs;
  return { ...descriptor, next_free_sgpr: Math.min(sgprs, chip.sgprs) };
}
