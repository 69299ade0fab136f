/** What can be wrong with one instruction, whatever stands around it. */
import type { Chip } from "../../../targets/amdgcn/isa/chips.ts";
import { inlineCode } from "../../../targets/amdgcn/isa/constants.ts";
import { constantType } from "../../../targets/amdgcn/isa/forms.ts";
import {
  isRegister,
  type MachineInstruction,
  overlap,
  type Register,
  Special,
} from "../../../targets/amdgcn/isa/machine.ts";
import { Implicit, Trait } from "../../../targets/amdgcn/isa/opcodes.ts";
import type { Descriptor } from "../../../targets/amdgcn/object/descriptor.ts";
import { fail } from "../fail.ts";
import { indexOf } from "../operands.ts";
import { registerCounts } from "../wave.ts";
import { halvesOf } from "./footprint.ts";

function checkRegister(chip: Chip, descriptor: Descriptor, { kind, index, count }: Register): void {
  if (kind === "sgpr" && index >= chip.sgprs && index < 256) return;
  const limit = registerCounts(chip, descriptor)[kind];
  if (index < 0 || index + count > limit) {
    const name = `${kind[0]}${index < 0 ? index : Math.max(index, limit)}`;
    fail("out-of-bounds", `${name} is beyond the ${limit} ${kind.toUpperCase()}s that the descriptor gives`);
  }
  const align = kind === "sgpr" ? Math.min(count, 4) : Math.min(count, chip.vgprAlignment);
  if (index % align !== 0) fail("hazard", `hazard: a tuple of ${count} registers must start on a multiple of ${align}`);
}

/** The different SGPRs and literals that a vector instruction reads. */
function scalarsRead({ opcode, uses }: MachineInstruction): number {
  const read = new Set<string>(opcode.reads & Implicit.vcc ? [`s${Special.Vcc}`] : []);
  uses.forEach((operand, index) => {
    if (operand.kind === "sgpr" && operand.index !== Special.Null) read.add(`s${operand.index}`);
    if (operand.kind === "constant" && inlineCode(operand, constantType(opcode.uses[index])) === undefined)
      read.add("literal");
  });
  // The lane to write may come from M0 as well.
  if (opcode.traits & Trait.lanes) read.delete(`s${Special.M0}`);
  return read.size;
}

/** gfx11 writes the low word of a 64-bit multiply-add before it has read all its sources. */
function forwardsEarly(chip: Chip, { opcode }: MachineInstruction): boolean {
  return chip.family === "gfx11" && /^v_mad_[iu]64/.test(opcode.mnemonic);
}

/** The one overlap that is allowed, since clang makes it when it wants only the low word: onto the addend's high one. */
export function spoilsHighWord(chip: Chip, instruction: MachineInstruction): boolean {
  const { defs, uses } = instruction;
  return forwardsEarly(chip, instruction) && uses[2].kind === "vgpr" && uses[2].index + 1 === indexOf(defs[0]);
}

export function checkOperands(chip: Chip, descriptor: Descriptor, whole: MachineInstruction): void {
  for (const instruction of halvesOf(whole)) {
    const { opcode, defs, uses } = instruction;
    for (const operand of [...defs, ...uses]) if (isRegister(operand)) checkRegister(chip, descriptor, operand);
    const most = opcode.traits & Trait.oneScalar ? 1 : chip.scalarReads;
    if (opcode.unit === "valu" && scalarsRead(instruction) > most) {
      fail("hazard", `hazard: a vector instruction may read at most ${most} SGPR or literal`);
    }
    const sources = spoilsHighWord(chip, instruction) ? uses.slice(0, 2) : uses;
    if (forwardsEarly(chip, instruction) && sources.some((source) => overlap(defs[0] as Register, source))) {
      fail("hazard", "hazard: the result of a 64-bit multiply-add overlaps a source");
    }
  }
}
