/** Which encoding an instruction takes, and whether the chip can express it at all. */
import type { Chip } from "./chips.ts";
import { inlineCode, literalWord } from "./constants.ts";
import {
  type Encoding,
  fullEncodingOf,
  layoutsOf,
  MODIFIER_FIELDS,
  readField,
  shortEncodingOf,
  writeField,
} from "./layouts.ts";
import { type MachineInstruction, NO_MODIFIERS, type Operand, overlap, type Register, Special } from "./machine.ts";
import { Implicit, type OperandType, type Slot, Trait } from "./opcodes.ts";

export interface Form {
  encoding: Encoding;
  /** The instruction's own, or with the first two exchanged if that allows a shorter encoding. */
  uses: Operand[];
}

export function isHalf({ type }: Slot): boolean {
  return type === "b16" || type === "f16";
}

/** The type that decides how a constant in this slot is written. */
export function constantType({ type, words }: Slot): OperandType {
  return type === "mask" ? (words === 1 ? "b32" : "b64") : type;
}

export function formOf(chip: Chip, instruction: MachineInstruction): Form {
  const { opcode, uses, modifiers } = instruction;
  const short = modifiers.wide ? undefined : shortEncodingOf(chip, opcode);
  if (short) {
    if (modifiers.dual) return { encoding: "dualX", uses };
    if (modifiers.sdwa) return { encoding: `${short}Sdwa`, uses };
    if (modifiers.dpp && (chip.family === "gfx9" || fitsShort(chip, instruction, uses))) {
      return { encoding: `${short}Dpp`, uses };
    }
    if (opcode.traits & Trait.short || fitsShort(chip, instruction, uses)) return { encoding: short, uses };
    if (opcode.traits & Trait.commutes && !modifiers.opSel && !modifiers.dpp) {
      const exchanged = [uses[1], uses[0], ...uses.slice(2)];
      if (fitsShort(chip, instruction, exchanged)) return { encoding: short, uses: exchanged };
    }
  }
  return { encoding: modifiers.dpp ? "vop3Dpp" : fullEncodingOf(opcode), uses };
}

/** A short form has no modifiers, VCC for its masks and a VGPR for its second source. */
function fitsShort(chip: Chip, { opcode, defs, modifiers }: MachineInstruction, uses: Operand[]): boolean {
  if (modifiers.clamp || modifiers.omod || ((modifiers.neg || modifiers.abs) && !modifiers.dpp)) return false;
  if (modifiers.opSel && !chip.halfRegisters) return false;
  if (opcode.uses[1]?.accepts === "any" && uses[1].kind !== "vgpr") return false;
  const fits = (slot: Slot, operand: Operand, isHigh: number): boolean => {
    if (slot.type === "mask") return operand.kind === "sgpr" && operand.index === Special.Vcc;
    // The top bit of a 16-bit operand's VGPR chooses its half.
    return !chip.halfRegisters || !isHalf(slot) || (operand.kind === "vgpr" ? operand.index < 128 : !isHigh);
  };
  const opSel = modifiers.opSel ?? 0;
  return (
    opcode.defs.every((slot, i) => fits(slot, defs[i], 0)) &&
    opcode.uses.every((slot, i) => fits(slot, uses[i], opSel & (1 << i)))
  );
}

/** Says what is wrong with an instruction on physical registers, if anything is. */
export function whyNotEncodable(chip: Chip, instruction: MachineInstruction): string | undefined {
  const { opcode, defs } = instruction;
  if (defs.length < opcode.defs.length || instruction.uses.length < opcode.uses.length) return "too few operands";
  if (opcode.unit === "pseudo") return undefined;
  const { encoding, uses } = formOf(chip, instruction);
  for (let i = 0; i < opcode.defs.length; i++) {
    const why = defs[i].kind === "constant" ? "is a constant" : whyNotIn(chip, instruction, opcode.defs[i], defs[i]);
    if (why) return `result ${i} ${why}`;
  }
  for (let i = 0; i < opcode.uses.length; i++) {
    const why = whyNotIn(chip, instruction, opcode.uses[i], uses[i]);
    if (why) return `source ${i} ${why}`;
  }
  if (opcode.traits & Trait.short && !fitsShort(chip, instruction, uses)) return "has no 64-bit form";
  if (opcode.traits & Trait.earlyClobber && uses.some((use) => overlap(defs[0] as Register, use))) {
    if (chip.family === "gfx11") return "the result overlaps a source";
  }
  return whyNotScalars(chip, instruction, encoding, uses) ?? whyNotModifiers(chip, instruction, encoding);
}

function whyNotIn(chip: Chip, instruction: MachineInstruction, slot: Slot, operand: Operand): string | undefined {
  const { opcode, defs, uses } = instruction;
  const { accepts } = slot;
  const isArithmetic = opcode.unit === "valu" || (opcode.unit === "salu" && opcode.format !== "sopk");
  switch (operand.kind) {
    case "sgpr":
    case "vgpr":
    case "agpr": {
      const isMemoryData = operand.kind === "agpr" && chip.hasAccumulators && !isArithmetic;
      const file = operand.kind === "sgpr" ? "scalar" : isMemoryData ? "vgpr" : operand.kind;
      if (accepts !== file && (accepts !== "any" || file === "agpr")) return `cannot be in the ${operand.kind} file`;
      if (slot.tied && (defs[0] as Register).index !== operand.index) return "must be the result's register";
      const hasBase =
        slot.type === "address" && opcode.uses.some((use, i) => use.accepts === "scalar" && uses[i].kind !== "off");
      return whyNotRegister(chip, operand, hasBase ? 1 : slot.words);
    }
    case "constant": {
      if (accepts === "field") return fitsField(slot, operand.low | 0) ? undefined : "does not fit in 16 bits";
      const needsRegister = opcode.unit === "salu" && opcode.traits & (Trait.relative | Trait.ends | Trait.calls);
      const takesConstants = accepts === "literal" || (isArithmetic && (accepts === "any" || accepts === "scalar"));
      if (!takesConstants || needsRegister) return "cannot be a constant";
      const type = constantType(slot);
      const fits = inlineCode(operand, type) !== undefined || literalWord(operand, type) !== undefined;
      return fits ? undefined : "needs 64 bits";
    }
    case "off": {
      const isBase = accepts === "scalar" && opcode.unit !== "salu" && opcode.unit !== "valu";
      return (slot === opcode.uses[0] ? opcode.format === "scratch" : isBase) ? undefined : "cannot be off";
    }
    case "label":
      return slot.type === "label" ? undefined : "cannot be a label";
    case "distance":
      return opcode.unit === "salu" && slot.type === "b32" ? undefined : "cannot be an address";
    default:
      return `is ${operand.kind}`;
  }
}

function fitsField({ type }: Slot, value: number): boolean {
  return type === "immediate" ? value >>> 16 === 0 : (value << 16) >> 16 === value;
}

function whyNotRegister(chip: Chip, { kind, index, count }: Register, words: number): string | undefined {
  if (kind === "sgpr" && (index === Special.Null || index >= Special.SharedBase)) {
    return index === Special.Null && chip.family === "gfx9" ? "is the null register, which this chip lacks" : undefined;
  }
  if (count !== words) return `has ${count} registers, not ${words}`;
  const limit = kind === "sgpr" ? chip.sgprs : chip.vgprs;
  if (index + count > limit && (kind !== "sgpr" || index < limit)) return "is past the last register";
  const alignment = count === 1 ? 1 : kind === "sgpr" ? Math.min(count, 4) : chip.vgprAlignment;
  return index % alignment ? `is not aligned to ${alignment}` : undefined;
}

/** Literals and SGPRs share one narrow bus into the vector unit. */
function whyNotScalars(
  chip: Chip,
  { opcode, modifiers }: MachineInstruction,
  encoding: Encoding,
  uses: Operand[],
): string | undefined {
  if (opcode.unit !== "valu" && opcode.unit !== "salu") return undefined;
  const registers: number[] = opcode.reads & Implicit.vcc ? [-1] : [];
  let literal: number | undefined;
  for (let i = 0; i < opcode.uses.length; i++) {
    const [slot, use] = [opcode.uses[i], uses[i]];
    if (use.kind === "sgpr" && use.index !== Special.Null) {
      // A lane's number does not use the bus if it comes from M0.
      const isFree = opcode.traits & Trait.lanes && use.index === Special.M0;
      const key = use.index * 32 + use.count;
      if (!isFree && !registers.includes(key)) registers.push(key);
    } else if (use.kind === "constant" && slot.accepts !== "field") {
      const type = constantType(slot);
      if (slot.type === "mask") return `source ${i} must be a register`;
      if (slot.accepts !== "literal" && inlineCode(use, type) !== undefined) continue;
      const word = literalWord(use, type);
      if (literal !== undefined && literal !== word) return "has two different literals";
      literal = word;
    }
  }
  if (opcode.unit === "salu") return undefined;
  if (literal !== undefined) {
    const isWide = layoutsOf(chip)[encoding]?.words !== 1 && encoding !== "dualX";
    const isLane = opcode.traits & Trait.lanes && uses[1].kind === "constant" && uses[1].low === literal;
    if (isWide && (!chip.wideLiterals || modifiers.dpp || isLane)) return "cannot take a literal in this form";
  }
  const limit = opcode.traits & Trait.oneScalar ? 1 : chip.scalarReads;
  return registers.length + Number(literal !== undefined) > limit ? "reads too many SGPRs and literals" : undefined;
}

function whyNotModifiers(chip: Chip, instruction: MachineInstruction, encoding: Encoding): string | undefined {
  const { opcode, modifiers, uses } = instruction;
  const fields = layoutsOf(chip)[encoding]?.fields;
  if (!fields) return `this chip has no ${encoding} encoding`;
  if (modifiers === NO_MODIFIERS) return undefined;
  if ((modifiers.dpp || modifiers.sdwa) && !/Dpp|Sdwa/.test(encoding)) return "cannot select lanes or bytes";
  if (modifiers.dpp && (uses[0].kind !== "vgpr" || (encoding !== "vop3Dpp" && uses[1] && uses[1].kind !== "vgpr"))) {
    return "moves only VGPRs between lanes";
  }
  for (const name of MODIFIER_FIELDS) {
    const value = modifiers[name];
    if (!value || (name === "opSel" && chip.halfRegisters)) continue;
    if (name === "offset" && encoding in chip.offsets) {
      const [least, most] = chip.offsets[encoding as keyof Chip["offsets"]];
      if (value < least || value > most) return `the offset ${value} is out of range`;
      continue;
    }
    const words = [0, 0, 0];
    writeField(words, 0, fields[name], value);
    if (readField(words, 0, fields[name]) !== value) return `cannot take ${name} ${value}`;
  }
  const signed =
    opcode.format === "valu" && !(opcode.traits & Trait.signs) ? (modifiers.neg ?? 0) | (modifiers.abs ?? 0) : 0;
  return opcode.uses.some((slot, i) => signed & (1 << i) && slot.type[0] !== "f")
    ? "only floats have signs"
    : undefined;
}
