/** The physical registers that an instruction reads and writes, named or not. */
import { type MachineInstruction, type Operand, overlap, type Register, sgpr, Special } from "../isa/machine.ts";
import { Implicit } from "../isa/opcodes.ts";

/** Both words, whatever the wave's size. */
export const VCC = sgpr(Special.Vcc, 2);
export const EXEC = sgpr(Special.Exec, 2);
const M0 = sgpr(Special.M0);

function isAmong(operands: Operand[], implicit: number, register: Register): boolean {
  for (const operand of operands) if (overlap(register, operand)) return true;
  if (register.kind !== "sgpr" || register.index < Special.Vcc) return false;
  return (
    ((implicit & Implicit.vcc) !== 0 && overlap(register, VCC)) ||
    ((implicit & Implicit.exec) !== 0 && overlap(register, EXEC)) ||
    ((implicit & Implicit.m0) !== 0 && overlap(register, M0))
  );
}

/** Without the EXEC that masks every vector instruction. */
export function reads({ opcode, uses }: MachineInstruction, register: Register): boolean {
  return isAmong(uses, opcode.reads, register);
}

export function writes({ opcode, defs }: MachineInstruction, register: Register): boolean {
  return isAmong(defs, opcode.writes, register);
}

export function touches(instruction: MachineInstruction, register: Register): boolean {
  return reads(instruction, register) || writes(instruction, register);
}
