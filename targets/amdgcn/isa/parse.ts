/** Inline assembly: straight-line instructions, as LLVM's assembler reads them. */
import { writeScalar } from "../../../support/arithmetic.ts";
import type { Chip } from "./chips.ts";
import { type Counts, highestCounts, packCounts } from "./counters.ts";
import { isHalf } from "./forms.ts";
import {
  Cache,
  type Constant,
  constant,
  type Dpp,
  type MachineInstruction,
  type Modifiers,
  OFF,
  type Operand,
  sgpr,
  Special,
} from "./machine.ts";
import { findOpcode, mnemonicOf, type Opcode, type Slot, Trait } from "./opcodes.ts";
import { CACHE_NAMES, printPermutation, printRegister } from "./print.ts";

/** Its message is for the user. */
export class AssemblyError extends Error {}

type Draft = { -readonly [Name in keyof Modifiers]: Modifiers[Name] };

function refuse(why: string): never {
  throw new AssemblyError(why);
}

/** `$N` and `${N}` stand for `operands[N]`. Whether the operands fit is for `whyNotEncodable` to say. */
export function parseAssembly(chip: Chip, text: string, operands: readonly Operand[] = []): MachineInstruction[] {
  const lines = text.replace(/\/\*[^]*?\*\/|(;|\/\/).*/g, "").split("\n");
  return lines.flatMap((line) => (line.trim() ? parseLine(chip, line.trim(), operands) : []));
}

function parseLine(chip: Chip, line: string, given: readonly Operand[]): MachineInstruction {
  const [, spelled, rest] = /^(\S+)\s*(.*)$/.exec(line)!;
  if (spelled.endsWith(":") || spelled[0] === ".")
    refuse(`labels and directives such as '${spelled}' are not supported`);
  const name = spelled.toLowerCase().replace(/(_e32|_e64)?(_dpp)?$/, "");
  // Spaces end an operand, except inside brackets and around a colon.
  const words = rest.replace(/\s*:\s*/g, ":").match(/(\[[^\]]*\]|\([^)]*\)|[^\s,&])+/g) ?? [];
  const opcode =
    findNamed(chip, name, words) ?? refuse(`the instruction '${spelled}' is not supported on ${chip.name}`);
  if (opcode.traits & (Trait.branches | Trait.calls | Trait.relative) || opcode.mnemonic === "s_setpc_b64") {
    refuse(`'${spelled}' is not supported in inline assembly`);
  }
  if (name === "s_waitcnt" && !/^\d/.test(rest))
    return { opcode, defs: [], uses: [parseCounts(chip, words)], modifiers: {} };

  const modifiers: Draft = {};
  const next = (slot: Slot, selector: number): Operand => {
    let word = words.shift() ?? refuse(`too few operands for '${spelled}'`);
    const strip = (pattern: RegExp, field: "neg" | "abs" | "negHigh" | "opSel"): void => {
      const match = pattern.exec(word);
      if (match) [word, modifiers[field]] = [match[1] ?? match[2], (modifiers[field] ?? 0) | selector];
    };
    strip(/^(?:neg\((.*)\)|-([^\d.].*))$/, "neg");
    strip(/^(?:abs\((.*)\)|\|(.*)\|)$/, opcode.traits & Trait.mixed ? "negHigh" : "abs");
    if (chip.halfRegisters && isHalf(slot)) strip(/^(.*)\.h$/, "opSel");
    return parseOperand(word.replace(/\.l$/, ""), slot, given);
  };
  const defs = opcode.defs.map((slot) => next(slot, 8));
  const uses = opcode.uses.map((slot, i) => (slot.tied ? defs[0] : next(slot, 1 << i)));
  if (opcode.unit === "smem" && uses[1]?.kind === "constant") [modifiers.offset, uses[1]] = [uses[1].low | 0, OFF];
  for (const word of words) parseOption(chip, opcode, word, modifiers);
  if (opcode.mnemonic.endsWith("_rtn")) modifiers.cache! &= ~Cache.Glc;
  return { opcode, defs, uses, modifiers };
}

/** An atomic returns if it has the first cache bit. */
function findNamed(chip: Chip, name: string, words: string[]): Opcode | undefined {
  const opcode = findOpcode(chip, mnemonicOf(name));
  if (!opcode || opcode.unit === "pseudo") return undefined;
  return (words.includes(CACHE_NAMES[chip.family][0]) && findOpcode(chip, `${opcode.mnemonic}_rtn`)) || opcode;
}

function parseOperand(word: string, slot: Slot, given: readonly Operand[]): Operand {
  const [, placeholder] = /^\$\{?(\d+)\}?$/.exec(word) ?? [];
  if (placeholder) return given[Number(placeholder)] ?? refuse(`there is no operand ${placeholder}`);
  if (word === "off") return OFF;
  const [, file, alone, first = alone, last = first] = /^([sva])(?:(\d+)|\[(\d+)(?::(\d+))?\])$/.exec(word) ?? [];
  if (file)
    return { kind: `${file as "s" | "v" | "a"}gpr`, index: Number(first), count: Number(last) - Number(first) + 1 };
  for (const index of [...Object.values(Special), Special.Vcc + 1, Special.Exec + 1]) {
    if (printRegister(sgpr(index, slot.words)) === word) return sgpr(index, slot.words);
  }
  return parseConstant(word, slot) ?? refuse(`the operand '${word}' is not supported`);
}

function parseConstant(word: string, { type, words }: Slot): Constant | undefined {
  const view = new DataView(new ArrayBuffer(8));
  if (/^-?(0x[\da-f]+|[1-9]\d*|0)$/i.test(word)) {
    const value = word[0] === "-" ? -BigInt(word.slice(1)) : BigInt(word);
    const bits = type === "f64" || type === "b64" ? 64 : 32;
    if (value !== BigInt.asIntN(bits, value) && value !== BigInt.asUintN(bits, value)) return undefined;
    // One word that is no inline constant is the top half of a double.
    const isTop = type === "f64" && (value > 64n || value < -16n) && value < 2n ** 32n;
    view.setBigInt64(0, isTop ? value << 32n : value, true);
  } else if (/^-?\d*\.\d*(e[-+]?\d+)?$/i.test(word) && !Number.isNaN(Number(word))) {
    writeScalar(
      view,
      0,
      /^(f16|b16$)/.test(type) ? "f16" : words === 2 && type !== "f32x2" ? "f64" : "f32",
      Number(word),
    );
  } else return undefined;
  return constant(view.getUint32(0, true), view.getUint32(4, true));
}

function parseCounts(chip: Chip, words: string[]): Constant {
  const counts: Partial<Counts> = {};
  for (const word of words) {
    const [, name, count] = (/^(\w+)\((\d+)\)$/.exec(word) ?? []) as [string?, (keyof Counts)?, string?];
    if (!name || !(Number(count) <= highestCounts(chip)[name])) refuse(`'${word}' is no count to wait for`);
    counts[name] = Number(count);
  }
  return constant(packCounts(chip, counts));
}

const LISTS = { op_sel: "opSel", op_sel_hi: "opSelHigh", neg_lo: "neg", neg_hi: "negHigh" } as const;
const OFFSETS = { offset: "offset", offset0: "offset", offset1: "offset1" } as const;
const LANE_OPTIONS = {
  row_mask: "rowMask",
  bank_mask: "bankMask",
  bound_ctrl: "boundControl",
  fi: "fetchInactive",
} as const;
const ALL_LANES: Dpp = { control: 0xe4, rowMask: 15, bankMask: 15, boundControl: 0, fetchInactive: 0 };
const LAST_CONTROL = 0x16f;

function parseOption(chip: Chip, opcode: Opcode, word: string, modifiers: Draft): void {
  const [name, text = ""] = word.split(":");
  const number = /^-?(0x[\da-f]+|\d+)$/i.test(text) ? Number(text.replace("-", "")) * (text[0] === "-" ? -1 : 1) : NaN;
  const cache = CACHE_NAMES[opcode.unit === "smem" ? "gfx11" : chip.family].indexOf(word);
  const scale = ["mul:2", "mul:4", "div:2"].indexOf(word);
  const dpp = modifiers.dpp ?? ALL_LANES;
  if (cache >= 0) modifiers.cache = (modifiers.cache ?? 0) | (1 << cache);
  else if (scale >= 0) modifiers.omod = scale + 1;
  else if (word === "clamp") modifiers.clamp = 1;
  else if (Object.hasOwn(OFFSETS, name) && !Number.isNaN(number))
    modifiers[OFFSETS[name as keyof typeof OFFSETS]] = number;
  else if (Object.hasOwn(LISTS, name) && /^\[[01, ]+\]$/.test(text)) {
    // The entry after the sources' is the result's.
    const sources = opcode.uses.filter((slot) => !slot.tied).length;
    const bits = text.match(/[01]/g)!.reduce((all, bit, i) => all | (Number(bit) << (i < sources ? i : 3)), 0);
    modifiers[LISTS[name as keyof typeof LISTS]] = bits;
  } else if (Object.hasOwn(LANE_OPTIONS, name) && number >= 0 && number < 16) {
    // Both bound_ctrl:0 and bound_ctrl:1 set the bit.
    modifiers.dpp = { ...dpp, [LANE_OPTIONS[name as keyof typeof LANE_OPTIONS]]: name === "bound_ctrl" ? 1 : number };
  } else {
    const controls = Array.from({ length: LAST_CONTROL + 1 }, (_, control) => printPermutation(chip, control));
    const control = controls.indexOf(word.replaceAll(" ", ""));
    modifiers.dpp = {
      ...dpp,
      control: control < 0 ? refuse(`'${word}' is not supported after '${opcode.name}'`) : control,
    };
  }
}
