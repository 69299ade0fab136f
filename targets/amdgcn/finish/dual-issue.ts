/** On gfx11, two simple VALU instructions issue as one if their registers lie in different banks. */
import type { Chip } from "../isa/chips.ts";
import { inlineCode } from "../isa/constants.ts";
import { formOf } from "../isa/forms.ts";
import { DUAL_CODES } from "../isa/layouts.ts";
import { type MachineInstruction, NO_MODIFIERS, type Operand, type Register } from "../isa/machine.ts";
import { Trait } from "../isa/opcodes.ts";

/** Instructions with higher codes can only be the second half. */
const LAST_FIRST_HALF = 13;

/** The instruction as a half of a pair must have it, if it can be one. */
export function asHalf(chip: Chip, instruction: MachineInstruction): MachineInstruction | undefined {
  const { opcode, defs, modifiers } = instruction;
  if (DUAL_CODES[opcode.mnemonic] === undefined || modifiers.dual) return undefined;
  if (defs.length > 1 || instruction.uses.length > opcode.uses.length) return undefined;
  const { encoding, uses } = formOf(chip, instruction);
  return encoding === "vop1" || encoding === "vop2" ? { ...instruction, uses, modifiers: NO_MODIFIERS } : undefined;
}

/** The pair lists the second half's operands after its own, so that later passes need not know of pairs. */
export function pair(chip: Chip, one: MachineInstruction, other: MachineInstruction): MachineInstruction | undefined {
  const isFirst = ({ opcode }: MachineInstruction): boolean => DUAL_CODES[opcode.mnemonic]! <= LAST_FIRST_HALF;
  const [x, y] = isFirst(one) ? [one, other] : [other, one];
  if (!isFirst(x) || inOneBank(x.defs[0], y.defs[0], 2) || !scalarsFit(chip, x, y)) return undefined;
  const second = [y, exchanged(y)].find((each) => each && !conflict(x, each));
  return second && { ...x, defs: [...x.defs, ...y.defs], uses: [...x.uses, ...y.uses], modifiers: { dual: second } };
}

function exchanged(half: MachineInstruction): MachineInstruction | undefined {
  const [first, second, ...rest] = half.uses;
  return half.opcode.traits & Trait.commutes && first.kind === "vgpr"
    ? { ...half, uses: [second, first, ...rest] }
    : undefined;
}

function inOneBank(one: Operand | undefined, other: Operand | undefined, banks: number): boolean {
  return one?.kind === "vgpr" && other?.kind === "vgpr" && one.index % banks === other.index % banks;
}

function conflict(x: MachineInstruction, y: MachineInstruction): boolean {
  return [4, 4, 2].some((banks, i) => inOneBank(x.uses[i], y.uses[i], banks));
}

function scalarsFit(chip: Chip, x: MachineInstruction, y: MachineInstruction): boolean {
  const [registers, literals] = [new Set<Register["index"]>(), new Set<number>()];
  for (const { opcode, uses } of [x, y]) {
    uses.forEach((use, i) => {
      const isLiteral = use.kind === "constant" && (opcode.uses[i].accepts === "literal" || !inlineCode(use, "b32"));
      if (isLiteral) literals.add(use.low);
      else if (use.kind === "sgpr") registers.add(use.index);
    });
  }
  return literals.size <= 1 && registers.size + literals.size <= chip.scalarReads;
}
