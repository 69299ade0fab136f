/**
 * Checks between the passes, for tests and `verify`. Selected code must have:
 * - operands of the bank and width that their slots take, inside their registers, and aligned;
 * - each word of a `value` written once, and every word that is not a phi's written before it is read.
 *
 * After allocation, no read may find that another register has taken its place. That is checked within each region by
 * replaying the code, and does not depend on the live ranges that the allocator used.
 */
import { bug } from "../../support/diagnostics.ts";
import type { MachineInstruction, Operand, Virtual } from "./isa/machine.ts";
import type { Slot } from "./isa/opcodes.ts";
import { printInstruction } from "./isa/print.ts";
import { isMove, type VirtualCode, wordsOf } from "./virtual-code.ts";

const isVirtual = (operand: Operand): operand is Virtual => operand.kind === "virtual";
const nameOf = ({ id, offset }: Virtual): string => `%${id}.${offset}`;

function fail(code: VirtualCode, instruction: MachineInstruction, why: string): never {
  bug(`${why} in '${printInstruction(code.chip, instruction)}'`);
}

export function validateSelection(code: VirtualCode): void {
  const written = new Set<string>();
  for (const instruction of code.blocks().flatMap((block) => block.instructions)) {
    const { opcode, defs, uses } = instruction;
    const checkShape =
      (slots: Slot[]) =>
      (operand: Operand, index: number): void => {
        const why = isVirtual(operand) && slots[index] && whyNotIn(code, slots[index], operand);
        if (why) fail(code, instruction, `${nameOf(operand)} ${why}`);
      };
    defs.forEach(checkShape(opcode.defs));
    uses.forEach(checkShape(opcode.uses));
    for (const word of uses.filter(isVirtual).flatMap(wordsOf)) {
      if (code.registers[word.id].role !== "phi" && !written.has(nameOf(word)))
        fail(code, instruction, `${nameOf(word)} is read before it is written`);
    }
    for (const word of defs.filter(isVirtual).flatMap(wordsOf)) {
      if (code.registers[word.id].role === "value" && written.has(nameOf(word)))
        fail(code, instruction, `${nameOf(word)} is written twice`);
      written.add(nameOf(word));
    }
  }
}

function whyNotIn(
  code: VirtualCode,
  { type, words, accepts }: Slot,
  { id, offset, count }: Virtual,
): string | undefined {
  const { bank, count: size } = code.registers[id];
  if (offset + count > size) return "reaches outside its register";
  if (offset % code.alignmentOf(bank, count) !== 0) return "is misaligned";
  if (count !== words && type !== "address" && type !== "array") return `does not have ${words} words`;
  return accepts === "any" || accepts === (bank === "sgpr" ? "scalar" : "vgpr") ? undefined : `cannot be in a ${bank}`;
}

/** `placeOf` gives a word's physical register. */
export function validateAssignment(code: VirtualCode, placeOf: (word: Virtual) => Operand): void {
  const physical = (operand: Operand): string[] => {
    if (isVirtual(operand)) return wordsOf(operand).flatMap((word) => physical(placeOf(word)));
    return "index" in operand
      ? Array.from({ length: operand.count }, (_, at) => `${operand.kind}${operand.index + at}`)
      : [];
  };
  /** A word that is only ever a copy goes by the name of its original. */
  const originals = new Map<string, string>();
  const contentOf = (word: Virtual): string => originals.get(nameOf(word)) ?? nameOf(word);
  for (const { blocks } of code.regions) {
    /** What this region has put in each physical register. */
    const contents = new Map<string, string>();
    for (const instruction of blocks.flatMap((block) => block.instructions)) {
      const { defs, uses } = instruction;
      for (const word of uses.filter(isVirtual).flatMap(wordsOf)) {
        const content = contents.get(physical(word)[0]);
        if (content && content !== contentOf(word)) fail(code, instruction, `${nameOf(word)} was overwritten`);
      }
      for (const def of defs) for (const register of physical(def)) contents.set(register, "fixed");
      const [source] = uses;
      for (const [at, word] of defs.filter(isVirtual).flatMap(wordsOf).entries()) {
        const { role, bank } = code.registers[word.id];
        const copied = isMove(instruction) && isVirtual(source) ? wordsOf(source)[at] : undefined;
        const original = copied && code.registers[copied.id];
        const isCopy = original?.role === "value" && original.bank === bank;
        if (isCopy && role === "value") originals.set(nameOf(word), contentOf(copied!));
        contents.set(physical(word)[0], contentOf(isCopy && role === "phi" ? copied! : word));
      }
    }
  }
}
