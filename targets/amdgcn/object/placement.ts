/** Where functions and variables go, in the assembly file and the code object alike. */
import type { MachineFunction, MachineVariable } from "../isa/machine.ts";

export const KERNEL_ALIGN = 256;

export function alignmentOf({ resources }: MachineFunction): number {
  return resources ? KERNEL_ALIGN : 4;
}

export function sectionOf({ writable, bytes, addresses }: MachineVariable): ".rodata" | ".data" | ".bss" {
  // The loader must be able to write addresses.
  if (addresses.length > 0) return ".data";
  return !writable ? ".rodata" : bytes ? ".data" : ".bss";
}
