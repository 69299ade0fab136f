/** Instructions to words. */
import { bug } from "../../../support/diagnostics.ts";
import type { Chip } from "./chips.ts";
import { inlineCode, LITERAL, literalWord } from "./constants.ts";
import { constantType, formOf, isHalf } from "./forms.ts";
import {
  codeOfOff,
  DPP,
  DUAL_CODES,
  type Encoding,
  exchangeSpecials,
  type Field,
  fieldOfUse,
  firstCodeOf,
  layoutsOf,
  MODIFIER_FIELDS,
  shortEncodingOf,
  writeField,
} from "./layouts.ts";
import { Cache, type MachineInstruction, NO_MODIFIERS, type Operand, type Register, Special } from "./machine.ts";
import { type Slot, Trait } from "./opcodes.ts";

/** Appends an instruction that `whyNotEncodable` passes. Labels and distances come out as 0, in the last word. */
export function encode(chip: Chip, instruction: MachineInstruction, words: number[]): void {
  const { encoding, uses } = formOf(chip, instruction);
  const layout = layoutsOf(chip)[encoding] ?? bug(`${instruction.opcode.name} has no encoding`);
  const at = words.length;
  words.push(layout.match);
  for (let i = 1; i < layout.words; i++) words.push(0);
  let literal = writeFields(chip, instruction, uses, encoding, words, at);
  const { dual } = instruction.modifiers;
  if (dual) literal = writeFields(chip, dual, dual.uses, "dualY", words, at) ?? literal;
  if (literal !== undefined) words.push(literal);
}

/** What packed math's high half reads. The selectors of absent sources are set. */
export function highSelectors({ opcode, modifiers }: MachineInstruction): number {
  const sources = Math.min(opcode.uses.length, 3);
  return (modifiers.opSelHigh ?? (opcode.traits & Trait.mixed ? 0 : 7)) | ((7 << sources) & 7);
}

/** The cache bits, with the one that makes an atomic return. */
export function cacheBits({ opcode, modifiers }: MachineInstruction): number {
  const returns = opcode.unit === "vmem" && opcode.traits & Trait.stores && opcode.defs.length > 0;
  return (modifiers.cache ?? 0) | (returns ? Cache.Glc : 0);
}

/** Returns the literal, if there is one. */
function writeFields(
  chip: Chip,
  instruction: MachineInstruction,
  uses: Operand[],
  encoding: Encoding,
  words: number[],
  at: number,
): number | undefined {
  const { opcode, defs, modifiers } = instruction;
  const { fields } = layoutsOf(chip)[encoding]!;
  const put = (field: Field, value: number): void => writeField(words, at, fields[field], value);
  const short = encoding.startsWith("vop3") ? undefined : shortEncodingOf(chip, opcode);
  const highHalves = short ? (modifiers.opSel ?? 0) : 0;
  let literal: number | undefined;

  const codeOf = (operand: Operand, slot: Slot, selector: number): number => {
    switch (operand.kind) {
      case "sgpr":
        return exchangeSpecials(chip, operand.index);
      case "agpr":
      case "vgpr":
        if (operand.kind === "agpr") put("accumulator", 1);
        return 256 + operand.index + (highHalves & selector && isHalf(slot) ? 128 : 0);
      case "constant": {
        if (slot.accepts === "field") return operand.low;
        const code = slot.accepts === "literal" ? undefined : inlineCode(operand, constantType(slot));
        if (code === undefined) literal = literalWord(operand, constantType(slot));
        return code ?? LITERAL;
      }
      case "distance":
        literal = 0;
        return LITERAL;
      case "off":
        return slot.accepts === "scalar" ? codeOfOff(chip) : 0;
      default:
        return 0;
    }
  };

  const isDual = encoding === "dualX" || encoding === "dualY";
  put("code", isDual ? DUAL_CODES[opcode.mnemonic]! : opcode.code - (short ? firstCodeOf(chip, short) : 0));
  for (let i = 0; i < opcode.defs.length; i++) {
    const isVcc = (defs[i] as Register).index === Special.Vcc;
    if (encoding === "vopcSdwa" && isVcc) continue;
    put(i === 0 ? "def" : "carry", codeOf(defs[i], opcode.defs[i], 8));
    put("hasDef", 1);
  }
  for (let i = 0; i < opcode.uses.length; i++) {
    const [field, code] = [fieldOfUse(opcode, i), codeOf(uses[i], opcode.uses[i], 1 << i)];
    if (field && !(field === "base" && encoding === "smem" && fields.hasOffset)) put(field, code);
    if (modifiers.sdwa && code < 256) put("scalars", 1 << i);
  }

  if (modifiers !== NO_MODIFIERS) {
    for (const name of MODIFIER_FIELDS) if (modifiers[name]) put(name, modifiers[name]);
    for (const [name, value] of Object.entries(modifiers.sdwa ?? modifiers.dpp ?? {})) put(name as Field, value);
  }
  if (encoding === "vop3" && opcode.defs.length === 0 && opcode.writes) put("def", Special.Exec);
  if (encoding === "vop3Dpp") words[at + 1] |= DPP;
  if (encoding === "vop3p") put("opSelHigh", highSelectors(instruction));
  if (opcode.unit === "vmem") put("cache", cacheBits(instruction));
  if (encoding === "flat" && chip.family === "gfx11") put("base", codeOfOff(chip));
  if (encoding === "scratch" && uses[0].kind !== "off") put("hasVgpr", 1);
  if (encoding === "smem" && fields.hasOffset && opcode.uses.length > 0) {
    // gfx9 keeps a lone SGPR offset where the constant would be.
    const register = uses[1].kind === "sgpr" ? uses[1].index : undefined;
    const isAlone = register !== undefined && !modifiers.offset;
    put("hasOffset", Number(!isAlone));
    put("hasBase", Number(register !== undefined && !isAlone));
    put(isAlone ? "offset" : "base", register ?? 0);
  }
  return literal;
}
