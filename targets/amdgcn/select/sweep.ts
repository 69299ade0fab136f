/**
 * Removes the instructions whose results nothing reads. Uses follow definitions, so one backward walk finds them all.
 */
import { filled } from "../../../ir/tables.ts";
import { Cache, type MachineInstruction, type Virtual } from "../isa/machine.ts";
import { Implicit, Trait } from "../isa/opcodes.ts";
import type { VirtualCode } from "../virtual-code.ts";

const MATTERS = Trait.stores | Trait.effects | Trait.branches | Trait.ends | Trait.calls;

const bitsOf = ({ offset, count }: Virtual): number => (-1 >>> (32 - count)) << offset;

export function sweep(code: VirtualCode): void {
  const { registers } = code;
  /** By register: a bit for each word that is read. Phis and parked lanes may be read round a back edge. */
  const read = filled(registers.length, 0);
  registers.forEach(({ role }, id) => (read[id] = role === "phi" || role === "parked" ? -1 : 0));
  let readsScc = false;

  const isNeeded = ({ opcode, defs, modifiers }: MachineInstruction): boolean => {
    if (opcode.traits & MATTERS || (modifiers.cache ?? 0) & Cache.Glc) return true;
    if (opcode.writes & (readsScc ? Implicit.exec | Implicit.scc : Implicit.exec)) return true;
    return defs.some((def) => def.kind !== "virtual" || read[def.id] & bitsOf(def));
  };

  const kept: MachineInstruction[] = [];
  for (const block of code.blocks().reverse()) {
    if (block.instructions.length === 0) continue;
    for (let index = block.instructions.length - 1; index >= 0; index--) {
      const instruction = block.instructions[index];
      if (!isNeeded(instruction)) continue;
      kept.push(instruction);
      if (instruction.opcode.writes & Implicit.scc) readsScc = false;
      if (instruction.opcode.reads & Implicit.scc) readsScc = true;
      for (const use of instruction.uses) if (use.kind === "virtual") read[use.id] |= bitsOf(use);
    }
    block.instructions = kept.splice(0).reverse();
  }
}
