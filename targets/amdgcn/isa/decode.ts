/** Words to instructions. */
import type { Chip } from "./chips.ts";
import { constantOfCode, LITERAL } from "./constants.ts";
import { constantType, isHalf } from "./forms.ts";
import {
  codeOfOff,
  DPP,
  DUAL_CODES,
  type Encoding,
  exchangeSpecials,
  type Field,
  fieldOfUse,
  firstCodeOf,
  fullEncodingOf,
  type Layout,
  layoutsOf,
  MODIFIER_FIELDS,
  type OperandField,
  readField,
  type ShortEncoding,
  shortEncodingOf,
} from "./layouts.ts";
import { Cache, constant, type MachineInstruction, type Modifiers, OFF, type Operand, sgpr, vcc } from "./machine.ts";
import { allOpcodes, type Opcode, type Slot, Trait } from "./opcodes.ts";

export interface Decoded {
  instruction: MachineInstruction;
  /** In words. */
  size: number;
}

const indices = new Map<Chip, Map<string, Opcode>>();

/** By format and code. An atomic that returns shares its code with one that does not. */
function indexOf(chip: Chip): Map<string, Opcode> {
  let index = indices.get(chip);
  if (index) return index;
  indices.set(chip, (index = new Map()));
  for (const opcode of allOpcodes(chip)) {
    index.set(`${opcode.format} ${opcode.code}${opcode.mnemonic.endsWith("_rtn") ? " returns" : ""}`, opcode);
    if (opcode.mnemonic in DUAL_CODES) index.set(`dual ${DUAL_CODES[opcode.mnemonic]}`, opcode);
  }
  return index;
}

/** Undefined if the words are no instruction that the table has. */
export function decode(chip: Chip, words: Uint32Array, at: number): Decoded | undefined {
  const layouts = layoutsOf(chip);
  const found = Object.entries(layouts).find(([, layout]) => layout && (words[at] & layout.mask) === layout.match);
  const decoded = found && decodeAs(chip, found[0] as Encoding, words, at);
  if (!decoded || at + decoded.size > words.length) return undefined;
  if (found[0] !== "dualX") return decoded;
  const second = decodeAs(chip, "dualY", words, at);
  if (!second) return undefined;
  decoded.instruction.modifiers = { dual: second.instruction };
  return { instruction: decoded.instruction, size: Math.max(decoded.size, second.size) };
}

function findRow(chip: Chip, encoding: Encoding, code: number, cache: number): Opcode | undefined {
  const index = indexOf(chip);
  if (encoding.startsWith("dual")) return index.get(`dual ${code}`);
  if (encoding === "vop3") return index.get(`valu ${code}`);
  if (/^vop[12c]/.test(encoding)) {
    const short = encoding.slice(0, 4) as ShortEncoding;
    const opcode = index.get(`valu ${code + firstCodeOf(chip, short)}`);
    return opcode && shortEncodingOf(chip, opcode) === short ? opcode : undefined;
  }
  return (cache & Cache.Glc ? index.get(`${encoding} ${code} returns`) : undefined) ?? index.get(`${encoding} ${code}`);
}

function decodeAs(chip: Chip, matched: Encoding, words: Uint32Array, at: number): Decoded | undefined {
  const layouts = layoutsOf(chip);
  let layout: Layout = layouts[matched]!;
  const get = (field: Field): number => readField(words, at, layout.fields[field]);
  const opcode = findRow(chip, matched, get("code"), get("cache"));
  if (!opcode) return undefined;
  let encoding = matched === "vop3" || matched === "ds" ? fullEncodingOf(opcode) : matched;
  if (encoding === "vop3" && get("source0") === DPP && layouts.vop3Dpp) encoding = "vop3Dpp";
  layout = layouts[encoding]!;

  const { fields } = layout;
  const isShort = opcode.format === "valu" && !encoding.startsWith("vop3");
  const modifiers: { -readonly [Name in keyof Modifiers]: Modifiers[Name] } = {};
  for (const name of MODIFIER_FIELDS)
    if (get(name) || (name === "opSelHigh" && fields[name])) modifiers[name] = get(name);
  if (opcode.format === "valu" && !isShort && shortEncodingOf(chip, opcode)) modifiers.wide = true;
  if (opcode.mnemonic.endsWith("_rtn")) modifiers.cache! &= ~Cache.Glc;
  if (modifiers.offset && opcode.unit !== "lds") {
    const unused = 32 - fields.offset![1];
    modifiers.offset = (modifiers.offset << unused) >> unused;
  }
  const group = <Name extends Field>(...names: Name[]): Record<Name, number> =>
    Object.fromEntries(names.map((name) => [name, get(name)])) as Record<Name, number>;
  if (fields.scalars) modifiers.sdwa = group("dst", "unused", "src0", "src1", "sext");
  if (fields.control) modifiers.dpp = group("control", "rowMask", "bankMask", "boundControl", "fetchInactive");

  let size = layout.words;
  let isValid = true;
  const hasBase = get("base") !== codeOfOff(chip);

  const sourceOf = (code: number, slot: Slot): Operand => {
    if (code === LITERAL) size = layout.words + 1;
    const value = constantOfCode(code, words[at + layout.words], constantType(slot));
    // The escapes to encodings that we lack are not registers.
    if (!value && code > 128 && (code < 235 || code === 249 || code === DPP)) isValid = false;
    return value ?? sgpr(exchangeSpecials(chip, code), slot.words);
  };

  const vectorOf = (index: number, slot: Slot, field: OperandField, selector: number): Operand => {
    if (isShort && chip.halfRegisters && isHalf(slot) && index >= 128) {
      modifiers.opSel = (modifiers.opSel ?? 0) | selector;
      index -= 128;
    }
    if (field === "def" && encoding === "dualY") index |= ~readField(words, at, layouts.dualX!.fields.def) & 1;
    const isAccumulator = slot.accepts === "agpr" || (get("accumulator") === 1 && field !== "source0");
    return { kind: isAccumulator ? "agpr" : "vgpr", index, count: slot.type === "address" && hasBase ? 1 : slot.words };
  };

  const baseOf = (slot: Slot): Operand => {
    if (!fields.hasOffset) return hasBase ? sourceOf(get("base"), slot) : OFF;
    if (get("hasBase")) return sourceOf(get("base"), slot);
    if (get("hasOffset")) return OFF;
    // gfx9 keeps a lone SGPR offset where the constant would be.
    delete modifiers.offset;
    return sourceOf(get("offset"), slot);
  };

  const operandOf = (slot: Slot, field: OperandField | undefined, selector: number): Operand => {
    if (!field) return sourceOf(LITERAL, slot);
    if (!fields[field] || (field === "def" && fields.hasDef && !get("hasDef"))) return vcc(chip);
    const code = get(field);
    if (slot.accepts === "field") return constant(slot.type === "immediate" ? code : (code << 16) >> 16);
    if (field === "base") return baseOf(slot);
    if (field === "source0" && encoding === "scratch" && !get("hasVgpr")) return OFF;
    const isScalar = fields[field][1] === 9 ? code < 256 : slot.accepts === "scalar" || get("scalars") & selector;
    return isScalar ? sourceOf(code, slot) : vectorOf(code & 255, slot, field, selector);
  };

  const defs = opcode.defs.map((slot, i) => operandOf(slot, i === 0 ? "def" : "carry", 8));
  const uses = opcode.uses.map((slot, i) => (slot.tied ? defs[0] : operandOf(slot, fieldOfUse(opcode, i), 1 << i)));
  if (isShort && opcode.uses[2]?.tied && modifiers.opSel! & 8) modifiers.opSel! |= 4;
  if (opcode.traits & Trait.short && !isShort) isValid = false;
  return isValid ? { instruction: { opcode, defs, uses, modifiers }, size } : undefined;
}
