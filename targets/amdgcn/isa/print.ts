/** Instructions as LLVM's assembler reads them. */
import { unreachable } from "../../../support/diagnostics.ts";
import type { Chip } from "./chips.ts";
import { inlineCode, inlineText, literalWord } from "./constants.ts";
import { highestCounts, packCounts, unpackCounts } from "./counters.ts";
import { cacheBits, highSelectors } from "./encode.ts";
import { constantType, formOf, isHalf } from "./forms.ts";
import { type Encoding, shortEncodingOf } from "./layouts.ts";
import { type Constant, type MachineInstruction, type Operand, type Register, Special } from "./machine.ts";
import { type Slot, Trait } from "./opcodes.ts";

const PAIRS: Record<number, string> = { [Special.Vcc]: "vcc", [Special.Exec]: "exec" };

const SPECIALS: Record<number, string> = {
  [Special.M0]: "m0",
  [Special.Null]: "null",
  [Special.SharedBase]: "src_shared_base",
  [Special.SharedLimit]: "src_shared_limit",
  [Special.PrivateBase]: "src_private_base",
  [Special.PrivateLimit]: "src_private_limit",
  [Special.VccZero]: "src_vccz",
  [Special.ExecZero]: "src_execz",
  [Special.Scc]: "src_scc",
};

export const CACHE_NAMES = { gfx11: ["glc", "slc", "dlc"], gfx9: ["sc0", "nt", "", "sc1"] };
const SELECTORS = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const UNUSED = ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"];

export function printRegister({ kind, index, count }: Register): string {
  if (kind === "sgpr" && index >= Special.Vcc) {
    const pair = PAIRS[index & ~1];
    if (pair) return count === 2 ? pair : pair + (index & 1 ? "_hi" : "_lo");
    if (index in SPECIALS) return SPECIALS[index];
  }
  return count === 1 ? kind[0] + index : `${kind[0]}[${index}:${index + count - 1}]`;
}

/** A symbol as the assembler takes it, whatever its characters. */
export function printSymbol(symbol: string): string {
  const looksLikeRegister = /^([sva]\d+|vcc|exec|m0|scc|null|off|(src|vcc|exec|flat|xnack|ttmp|lds)_?\w*)$/.test(
    symbol,
  );
  return /^[A-Za-z_][\w.$]*$/.test(symbol) && !looksLikeRegister ? symbol : JSON.stringify(symbol);
}

export function printAddend(addend: number): string {
  return addend > 0 ? `+${addend}` : addend < 0 ? String(addend) : "";
}

function hex(value: number): string {
  return value < 0 ? `-${hex(-value)}` : `0x${value.toString(16)}`;
}

function printConstant(value: Constant, slot: Slot | undefined): string {
  if (!slot || slot.accepts === "field")
    return Math.abs(value.low | 0) <= 64 ? String(value.low | 0) : hex(value.low | 0);
  const type = constantType(slot);
  const code = slot.accepts === "literal" ? undefined : inlineCode(value, type);
  if (code !== undefined) return inlineText(code, type);
  if (type === "f64") {
    // With a sign modifier, the assembler takes a double only as a number.
    const [number] = new Float64Array(Uint32Array.of(value.low, value.high).buffer);
    const text = Object.is(number, -0) ? "-0" : String(number).replace("Infinity", "1e999");
    if (!Number.isNaN(number)) return text.replace(/^(-?\d+)(e|$)/, "$1.0$2");
  }
  const word = literalWord(value, type);
  return word === undefined ? hex(value.high) + value.low.toString(16).padStart(8, "0") : hex(word);
}

function printOperand(operand: Operand, slot: Slot | undefined, labels: string): string {
  switch (operand.kind) {
    case "sgpr":
    case "vgpr":
    case "agpr":
      return printRegister(operand);
    case "virtual":
      return `%${operand.id}` + (operand.offset || operand.count > 1 ? `[${operand.offset}+${operand.count}]` : "");
    case "constant":
      return printConstant(operand, slot);
    case "label":
      return labels + operand.block.id;
    case "symbol":
      return printSymbol(operand.symbol) + printAddend(operand.addend);
    case "distance":
      return `${printSymbol(operand.symbol)}@rel32@${operand.half}${printAddend(operand.addend)}`;
    case "off":
      return "off";
    default:
      return unreachable(operand);
  }
}

/** A block is called `labels` and its id. */
export function printInstruction(chip: Chip, instruction: MachineInstruction, labels = ".LBB_"): string {
  const { opcode, defs, uses } = instruction;
  if (opcode.unit === "pseudo" || defs.length < opcode.defs.length || uses.length < opcode.uses.length) {
    return `${opcode.name} ${[...defs, ...uses].map((each) => printOperand(each, undefined, labels)).join(", ")}`;
  }
  const { dual } = instruction.modifiers;
  if (!dual) return printForm(chip, instruction, labels);
  const half = (each: MachineInstruction): string =>
    printForm(chip, { ...each, modifiers: {} }, labels)
      .replace(/^v_(\w+?)(_e32)? /, "v_dual_$1 ")
      .replace(/(cndmask.*), vcc_lo$/, "$1");
  return `${half(instruction)} :: ${half(dual)}`;
}

function suffixOf(chip: Chip, { opcode }: MachineInstruction, encoding: Encoding): string {
  if (encoding.endsWith("Sdwa")) return "_sdwa";
  if (encoding.endsWith("Dpp")) return encoding === "vop3Dpp" ? "_e64_dpp" : "_dpp";
  if (!shortEncodingOf(chip, opcode) || opcode.traits & Trait.short || opcode.uses.length === 0) return "";
  return encoding.startsWith("vop3") ? "_e64" : "_e32";
}

function printForm(chip: Chip, instruction: MachineInstruction, labels: string): string {
  const { opcode, defs, modifiers } = instruction;
  if (opcode.mnemonic === "s_waitcnt") return `s_waitcnt ${printCounts(chip, (instruction.uses[0] as Constant).low)}`;
  const { encoding, uses } = formOf(chip, instruction);
  const hasHalves = chip.halfRegisters && opcode.format === "valu";
  const withHalf = (operand: Operand, slot: Slot, selector: number): string => {
    const text = printOperand(operand, slot, labels);
    return hasHalves && operand.kind === "vgpr" && isHalf(slot)
      ? text + (modifiers.opSel! & selector ? ".h" : ".l")
      : text;
  };
  const isPacked = opcode.format === "vop3p" && !(opcode.traits & Trait.mixed);
  const neg = isPacked ? 0 : (modifiers.neg ?? 0);
  const abs = (opcode.traits & Trait.mixed ? modifiers.negHigh : modifiers.abs) ?? 0;

  const operands = opcode.defs.map((slot, i) => withHalf(defs[i], slot, 8));
  opcode.uses.forEach((slot, i) => {
    if (slot.tied) return;
    let text = withHalf(uses[i], slot, 1 << i);
    if (abs & (1 << i)) text = `|${text}|`;
    if (neg & (1 << i)) text = uses[i].kind === "constant" && text[0] !== "|" ? `neg(${text})` : `-${text}`;
    operands.push(modifiers.sdwa && modifiers.sdwa.sext & (1 << i) ? `sext(${text})` : text);
  });
  const words = opcode.unit === "valu" ? vectorOptions(chip, instruction, encoding) : memoryOptions(chip, instruction);
  // A scalar load without an SGPR offset has its constant in that place.
  if (opcode.unit === "smem" && uses[1]?.kind === "off") {
    operands[2] = hex(modifiers.offset ?? 0);
    if (modifiers.offset) words.shift();
  }
  const text = opcode.name + suffixOf(chip, instruction, encoding) + (operands.length ? ` ${operands.join(", ")}` : "");
  return words.length ? `${text} ${words.join(" ")}` : text;
}

function printCounts(chip: Chip, immediate: number): string {
  const [counts, highest] = [unpackCounts(chip, immediate), highestCounts(chip)];
  const names = (["vmcnt", "expcnt", "lgkmcnt"] as const).filter((name) => counts[name] < highest[name]);
  if (names.length === 0 || packCounts(chip, counts) !== immediate) return hex(immediate);
  return names.map((name) => `${name}(${counts[name]})`).join(" ");
}

function memoryOptions(chip: Chip, instruction: MachineInstruction): string[] {
  const { offset, offset1 } = instruction.modifiers;
  const words: string[] = [];
  if (offset) words.push(`${instruction.opcode.traits & Trait.twoAddresses ? "offset0" : "offset"}:${offset}`);
  if (offset1) words.push(`offset1:${offset1}`);
  const cache = cacheBits(instruction);
  const names = CACHE_NAMES[instruction.opcode.unit === "smem" ? "gfx11" : chip.family];
  if (cache) words.push(...names.filter((_, bit) => cache & (1 << bit)));
  return words;
}

function vectorOptions(chip: Chip, instruction: MachineInstruction, encoding: Encoding): string[] {
  const { opcode, modifiers } = instruction;
  const { opSel, sdwa, dpp } = modifiers;
  const words: string[] = [];
  const sources = opcode.traits & Trait.permutes ? 2 : opcode.uses.filter((slot) => !slot.tied).length;
  const list = (name: string, bits: number, result: number[] = []): void => {
    words.push(`${name}:[${[...Array.from({ length: sources }, (_, i) => (bits >> i) & 1), ...result].join(",")}]`);
  };
  if (encoding === "vop3p") {
    const isMixed = opcode.traits & Trait.mixed;
    if (opSel) list("op_sel", opSel);
    if (highSelectors(instruction) !== (isMixed ? 0 : 7)) list("op_sel_hi", highSelectors(instruction));
    if (modifiers.neg && !isMixed) list("neg_lo", modifiers.neg);
    if (modifiers.negHigh && !isMixed) list("neg_hi", modifiers.negHigh);
  } else if (opSel && opcode.traits & Trait.permutes) list("op_sel", opSel);
  else if (opSel && !chip.halfRegisters) list("op_sel", opSel, [opSel >> 3]);
  if (modifiers.clamp) words.push("clamp");
  if (modifiers.omod) words.push(["mul:2", "mul:4", "div:2"][modifiers.omod - 1]);
  if (sdwa) {
    if (encoding !== "vopcSdwa") words.push(`dst_sel:${SELECTORS[sdwa.dst]}`, `dst_unused:${UNUSED[sdwa.unused]}`);
    words.push(`src0_sel:${SELECTORS[sdwa.src0]}`);
    if (encoding !== "vop1Sdwa") words.push(`src1_sel:${SELECTORS[sdwa.src1]}`);
  }
  if (dpp) {
    words.push(printPermutation(chip, dpp.control)!, `row_mask:${hex(dpp.rowMask)}`, `bank_mask:${hex(dpp.bankMask)}`);
    if (dpp.boundControl) words.push("bound_ctrl:1");
    if (dpp.fetchInactive) words.push("fi:1");
  }
  return words;
}

const PERMUTATIONS: Record<number, string> = { 0x140: "row_mirror", 0x141: "row_half_mirror" };

/** gfx11 dropped what crosses rows. */
const WAVE_PERMUTATIONS: Record<number, string> = {
  0x130: "wave_shl:1",
  0x134: "wave_rol:1",
  0x138: "wave_shr:1",
  0x13c: "wave_ror:1",
  0x142: "row_bcast:15",
  0x143: "row_bcast:31",
};

/** Undefined if the chip has no such DPP control. */
export function printPermutation(chip: Chip, control: number): string | undefined {
  if (control < 0x100) return `quad_perm:[${[0, 2, 4, 6].map((shift) => (control >> shift) & 3).join(",")}]`;
  const [group, amount] = [(control - 0x100) >> 4, control & 15];
  if (group < 3) return amount > 0 ? `row_${["shl", "shr", "ror"][group]}:${amount}` : undefined;
  const isNew = chip.family === "gfx11";
  if (group === 5) return `${isNew ? "row_share" : "row_newbcast"}:${amount}`;
  if (group === 6 && isNew) return `row_xmask:${amount}`;
  return PERMUTATIONS[control] ?? (isNew ? undefined : WAVE_PERMUTATIONS[control]);
}
