/**
 * Register allocation: find live ranges, coalesce, assign, and if something had to be spilled, go round again. SGPRs
 * settle first, since those that are spilled take VGPRs.
 */
import { type Operand, Special, vgpr } from "../isa/machine.ts";
import { MAX_REGISTER_WORDS, RESERVED_FOR_CALLS } from "../launch.ts";
import { validateAssignment } from "../validate.ts";
import { type Bank, isMove, type RegisterCounts, type VirtualCode } from "../virtual-code.ts";
import { assign } from "./assign.ts";
import { Groups } from "./groups.ts";
import { Liveness } from "./liveness.ts";
import { UNIQUE } from "./ranges.ts";
import { FIRST_HOLDER, Spiller } from "./spill.ts";

/** The fewest with which any instruction can be given its operands, in code without calls and with them. */
const LEAST: RegisterCounts = { sgpr: 16, vgpr: 12 };
const LEAST_WITH_CALLS: RegisterCounts = { sgpr: 24, vgpr: MAX_REGISTER_WORDS + 4 };

export interface AllocationOptions {
  /** It is told how many holders must fit beside the VGPRs. */
  availableOf: (bank: Bank, holders: number) => number;
  changedByCallees: RegisterCounts;
  verify?: boolean;
}

export interface Allocation {
  /** One more than the highest register that the code or its callees may change, holders aside. */
  readonly used: RegisterCounts;
  /** How many VGPRs hold spilled SGPRs. They follow the others. */
  readonly holders: number;
  readonly spilled: RegisterCounts;
  readonly usesVcc: boolean;
}

/** Leaves only physical registers in the code. */
export function allocateRegisters(
  code: VirtualCode,
  { availableOf, changedByCallees, verify }: AllocationOptions,
): Allocation {
  const spiller = new Spiller(code);
  const hasConvention = !code.isKernel || code.calls.size > 0;
  const least = hasConvention ? LEAST_WITH_CALLS : LEAST;
  for (;;) {
    const { groups, fixed } = coalesce(code, hasConvention);
    const spills = (bank: Bank): boolean => {
      const limit = Math.max(availableOf(bank, spiller.holders), least[bank]);
      const slotCount = assign(code, bank, groups.of(bank), fixed[bank], limit);
      if (slotCount > 0) spiller.spill(bank, groups, slotCount, limit - least[bank]);
      return slotCount > 0;
    };
    if (spills("sgpr") || spills("vgpr")) continue;
    if (verify) validateAssignment(code, (word) => groups.registerOf(word));
    return rewrite(code, groups, spiller, { ...changedByCallees });
  }
}

function coalesce(code: VirtualCode, hasConvention: boolean): { groups: Groups; fixed: Liveness["fixed"] } {
  const liveness = new Liveness(code);
  const { fixed, end } = liveness;
  const { index, count } = RESERVED_FOR_CALLS;
  if (hasConvention) for (let at = index; at < index + count; at++) fixed.sgpr[at] = [0, end, UNIQUE];
  return { groups: new Groups(code, liveness), fixed };
}

function rewrite(code: VirtualCode, groups: Groups, { holders, slots }: Spiller, used: RegisterCounts): Allocation {
  let usesVcc = false;
  const place = (operands: Operand[]): void => {
    for (let at = 0; at < operands.length; at++) {
      let operand = operands[at];
      if (operand.kind === "virtual") operands[at] = operand = groups.registerOf(operand);
      if (operand.kind !== "sgpr" && operand.kind !== "vgpr") continue;
      const { kind, index, count } = operand;
      if (index < (kind === "sgpr" ? code.chip.sgprs : FIRST_HOLDER)) used[kind] = Math.max(used[kind], index + count);
      else usesVcc ||= kind === "sgpr" && index >> 1 === Special.Vcc >> 1;
    }
  };

  const blocks = code.blocks();
  for (const { instructions } of blocks) {
    let kept = 0;
    for (const instruction of instructions) {
      const { defs, uses } = instruction;
      place(defs);
      place(uses);
      if (!isMove(instruction) || !isSameRegister(defs[0], uses[0])) instructions[kept++] = instruction;
    }
    instructions.length = kept;
  }
  if (holders > 0) {
    const settle = (operand: Operand): Operand =>
      operand.kind === "vgpr" && operand.index >= FIRST_HOLDER
        ? vgpr(used.vgpr + operand.index - FIRST_HOLDER)
        : operand;
    for (const each of blocks.flatMap(({ instructions }) => instructions))
      [each.defs, each.uses] = [each.defs.map(settle), each.uses.map(settle)];
  }
  return { used, holders, spilled: slots, usesVcc };
}

function isSameRegister(first: Operand, second: Operand): boolean {
  return "index" in first && "index" in second && first.kind === second.kind && first.index === second.index;
}
