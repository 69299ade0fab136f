/** The registers that an instruction touches, numbered in one range so that the checks can keep them in arrays. */
import type { Chip } from "../../../targets/amdgcn/isa/chips.ts";
import {
  exec,
  isRegister,
  type MachineInstruction,
  type Operand,
  sgpr,
  Special,
  vcc,
} from "../../../targets/amdgcn/isa/machine.ts";
import { Implicit, type Opcode } from "../../../targets/amdgcn/isa/opcodes.ts";

const FIRST = { sgpr: 0, vgpr: 256, agpr: 512 };
export const REGISTERS = 768;

export interface Footprint {
  instruction: MachineInstruction;
  opcode: Opcode;
  /** Without the EXEC that every vector instruction reads. */
  reads: number[];
  writes: number[];
  /** The instruction and where it stands, for messages. */
  describe(): string;
}

export const isScalar = (register: number): boolean => register < FIRST.vgpr;
export const isVector = (register: number): boolean => register >= FIRST.vgpr;

export function numbersOf(operand: Operand): number[] {
  if (!isRegister(operand)) return [];
  if (operand.kind === "sgpr" && (operand.index === Special.Null || operand.index > Special.Exec + 1)) return [];
  return Array.from({ length: operand.count }, (_, word) => FIRST[operand.kind] + operand.index + word);
}

const NAMES: Record<number, string> = {
  [Special.Vcc]: "vcc",
  [Special.Vcc + 1]: "vcc",
  [Special.M0]: "m0",
  [Special.Exec]: "exec",
  [Special.Exec + 1]: "exec",
};

export const nameOf = (register: number): string => NAMES[register] ?? `${"sva"[register >> 8]}${register & 255}`;

/** The instruction, and the other half if it is a pair. */
export function halvesOf(instruction: MachineInstruction): MachineInstruction[] {
  return instruction.modifiers.dual ? [instruction, instruction.modifiers.dual] : [instruction];
}

export function footprintOf(chip: Chip, instruction: MachineInstruction, describe: () => string): Footprint {
  const { opcode } = instruction;
  const implied = (bits: number): Operand[] => [
    ...(bits & Implicit.vcc ? [vcc(chip)] : []),
    ...(bits & Implicit.exec ? [exec(chip)] : []),
    ...(bits & Implicit.m0 ? [sgpr(Special.M0)] : []),
  ];
  // A load into half of a register does not read the other half.
  const sources = ({ opcode: { unit, uses: slots }, uses }: MachineInstruction): Operand[] =>
    unit === "vmem" || unit === "lds" ? uses.filter((_, index) => !slots[index].tied) : uses;
  const halves = halvesOf(instruction);
  const reads = [...halves.flatMap(sources), ...implied(opcode.reads)].flatMap(numbersOf);
  const writes = [...halves.flatMap(({ defs }) => defs), ...implied(opcode.writes)].flatMap(numbersOf);
  return { instruction, opcode, reads, writes, describe };
}
