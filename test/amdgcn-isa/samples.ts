/** Every row of the table with operands of each kind that it takes. */
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { whyNotEncodable } from "../../targets/amdgcn/isa/forms.ts";
import {
  Cache,
  constant,
  instruction,
  type MachineInstruction,
  type Modifiers,
  OFF,
  type Operand,
  sgpr,
  vcc,
  vgpr,
} from "../../targets/amdgcn/isa/machine.ts";
import { allOpcodes, type Opcode, type Slot, Trait } from "../../targets/amdgcn/isa/opcodes.ts";

function plainOperand(chip: Chip, slot: Slot, index: number): Operand {
  if (slot.accepts === "field") return constant(slot.type === "signed" ? -300 : 3);
  if (slot.accepts === "literal") return constant(0x1234);
  if (slot.type === "mask") return vcc(chip);
  if (slot.accepts === "scalar") return sgpr(16 + 16 * index, slot.words);
  return { kind: slot.accepts === "agpr" ? "agpr" : "vgpr", index: 10 + 10 * index, count: slot.words };
}

function otherOperands({ type, words, accepts, tied }: Slot): Operand[] {
  if (tied || accepts === "field") return [];
  const one = { f16: [0x3c00], f16x2: [0x3c00], f64: [0, 0x3ff00000], b64: [0, 0x3ff00000] }[type as string];
  const [low, high] = one ?? [0x3f800000];
  const literal = type === "f64" ? constant(0, 0x40590000) : constant(0x4321);
  return [sgpr(8, words), vgpr(200, words), constant(-2), constant(low, high), literal, OFF];
}

function modifiersOf({ unit, format, traits, defs, uses, mnemonic }: Opcode): Modifiers[] {
  if (format === "vop3p") return defs[0].type.endsWith("x2") ? [{ opSel: 1, opSelHigh: 6 }] : [];
  if (unit === "valu") {
    const isFloat = defs[0]?.type[0] === "f" && uses[0].type[0] === "f" && !(traits & Trait.short);
    return isFloat ? [{ neg: 1 }, { abs: 1 }, { clamp: 1 }, { omod: 2 }] : [];
  }
  if (unit === "salu" || uses.length === 0) return [];
  if (mnemonic === "ds_swizzle_b32") return [{ offset: 31 }];
  const caches = Object.values(Cache).filter((bit) => bit !== Cache.Glc || !mnemonic.includes("atomic"));
  return [{ offset: 40 }, { offset: -8 }, { offset1: 3 }, ...caches.map((cache) => ({ cache }))];
}

/** A row's plainest form is always among them, and the others if `whyNotEncodable` allows. */
export function sampleInstructions(chip: Chip): MachineInstruction[] {
  return allOpcodes(chip).flatMap((opcode) => {
    if (opcode.unit === "pseudo") return [];
    const defs = opcode.defs.map((slot) => plainOperand(chip, slot, 0));
    const uses = opcode.uses.map((slot, i) => (slot.tied ? defs[0] : plainOperand(chip, slot, i + 1)));
    const base = opcode.uses.findLastIndex((slot) => slot.accepts === "scalar");
    if (opcode.format === "global" || (opcode.unit === "smem" && base > 0)) uses[base] = OFF;
    if (opcode.mnemonic === "v_writelane_b32") uses[1] = constant(5);
    if (opcode.mnemonic === "s_waitcnt_vscnt") return [instruction(opcode, [], [sgpr(125), constant(0)])];
    const others = [
      ...opcode.uses.flatMap((slot, i) =>
        otherOperands(slot).map((use) => instruction(opcode, defs, uses.with(i, use))),
      ),
      ...modifiersOf(opcode).map((modifiers) => instruction(opcode, defs, uses, modifiers)),
    ];
    if (opcode.uses[0]?.type === "f64" && opcode.defs.length === 1) {
      const signed = [0x40590000, 0xfff00000, 0x80000000].map((high) => uses.with(0, constant(0, high)));
      others.push(...signed.map((each) => instruction(opcode, defs, each, { neg: 1 })));
    }
    if (opcode.format === "global")
      others.push(instruction(opcode, defs, uses.with(0, vgpr(7)).with(base, sgpr(4, 2))));
    if (opcode.unit === "smem" && base > 0)
      others.push(instruction(opcode, defs, uses.with(base, sgpr(4)), { offset: 8 }));
    if (opcode.defs.at(-1)?.type === "mask")
      others.push(instruction(opcode, defs.with(-1, sgpr(4, chip.lanes / 32)), uses));
    return [instruction(opcode, defs, uses), ...others.filter((each) => !whyNotEncodable(chip, each))];
  });
}
