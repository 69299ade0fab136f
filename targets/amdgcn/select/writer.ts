/**
 * Appends instructions, and makes their operands fit. Callers pass whatever words they have: constants, SGPRs or
 * VGPRs, alone or in lists. This builds the tuples, and moves into registers what an encoding or the limit on scalar
 * operands (the constant bus) does not allow.
 */
import type { Position } from "../../../support/source.ts";
import type { Chip } from "../isa/chips.ts";
import { inlineCode, literalWord } from "../isa/constants.ts";
import {
  type Constant,
  constant,
  exec,
  type MachineBlock,
  type MachineInstruction,
  type Modifiers,
  NO_MODIFIERS,
  type Operand,
  type Register,
  type Virtual,
} from "../isa/machine.ts";
import { findOpcode, Implicit, type Mnemonic, type Opcode, opcodeOf, type Slot, Trait } from "../isa/opcodes.ts";
import { type Bank, type Role, type VirtualCode, wordOf, wordsOf } from "../virtual-code.ts";

/** 32 bits of a value, or one whole mask of lanes. */
export type Word = Virtual | Constant;
export type Source = Operand | readonly Word[];
export type MaskOperation =
  "mov" | "and" | "or" | "xor" | "and_not1" | "cselect" | "and_saveexec" | "and_not0_saveexec";

export const ZERO = constant(0);
export const ONES = constant(-1);

/** Where the constants of a loop are loaded once, and those that have been. */
export interface ConstantPool {
  readonly block: MachineBlock;
  readonly loaded: Map<string, Virtual>;
  readonly room: Record<Bank, number>;
}

export function isConstant(word: Operand, number: number): boolean {
  return word.kind === "constant" && word.low === number >>> 0;
}

export class Writer {
  readonly code: VirtualCode;
  readonly chip: Chip;
  readonly exec: Register;
  block!: MachineBlock;
  position: Position | undefined;
  pool: ConstantPool | undefined;
  /** The constants and SGPRs that this block has moved into other registers. */
  private copies = new Map<string, Virtual>();
  private blockCount = 0;

  constructor(code: VirtualCode) {
    this.code = code;
    this.chip = code.chip;
    this.exec = exec(code.chip);
  }

  newBlock(): MachineBlock {
    return { id: this.blockCount++, instructions: [] };
  }

  /** Goes on in a new block at the end of the last region. */
  begin(block = this.newBlock()): MachineBlock {
    this.code.regions.at(-1)!.blocks.push(block);
    this.copies.clear();
    return (this.block = block);
  }

  /** Appends to an earlier block for a while. */
  within<T>(block: MachineBlock, action: () => T): T {
    const { block: current, copies, pool } = this;
    [this.block, this.copies, this.pool] = [block, new Map(), undefined];
    const result = action();
    [this.block, this.copies, this.pool] = [current, copies, pool];
    return result;
  }

  has(mnemonic: Mnemonic): boolean {
    return findOpcode(this.chip, mnemonic) !== undefined;
  }

  isVector(word: Operand): boolean {
    return this.code.isVector(word);
  }

  isScalar(...lists: (readonly Word[])[]): boolean {
    for (const words of lists) for (const word of words) if (this.code.isVector(word)) return false;
    return true;
  }

  /** Whether a word counts against the limit on a vector instruction's scalar operands. */
  usesBus(word: Word): boolean {
    return word.kind === "constant" ? inlineCode(word, "b32") === undefined : !this.isVector(word);
  }

  newMask(role: Role = "value"): Virtual {
    return this.code.create("sgpr", this.exec.count, role, true);
  }

  /** Takes the operands as they are. */
  put(mnemonic: Mnemonic, defs: Operand[] = [], uses: Operand[] = [], modifiers = NO_MODIFIERS): MachineInstruction {
    return this.append(opcodeOf(this.chip, mnemonic), defs, uses, modifiers);
  }

  /** Makes the operands fit, and gives the results new registers unless `defs` names some. */
  emit(mnemonic: Mnemonic, sources: readonly Source[], modifiers = NO_MODIFIERS, defs?: Operand[]): MachineInstruction {
    const opcode = opcodeOf(this.chip, mnemonic);
    const uses = sources.map((source, index) => this.fit(source, opcode.uses[index]));
    if (opcode.unit === "valu") this.limitScalars(opcode, uses, modifiers);
    else if (opcode.unit === "salu") this.limitLiterals(opcode, uses);
    return this.append(opcode, defs ?? opcode.defs.map((slot) => this.resultFor(slot)), uses, modifiers);
  }

  /** Returns the first result. */
  op(mnemonic: Mnemonic, ...sources: Source[]): Virtual {
    return this.emit(mnemonic, sources).defs[0] as Virtual;
  }

  maskOpcode(operation: MaskOperation): Mnemonic {
    return `s_${operation}_${this.exec.count === 1 ? "b32" : "b64"}`;
  }

  /** An operation on masks of lanes, into `result` or a new one. */
  mask(operation: MaskOperation, sources: Operand[], result: Operand = this.newMask()): Virtual {
    this.put(this.maskOpcode(operation), [result], sources);
    return result as Virtual;
  }

  /** One word. A VGPR that goes to an SGPR must be the same in all lanes. */
  move(to: Operand, from: Operand): void {
    this.put(this.isVector(to) ? "v_mov_b32" : this.isVector(from) ? "v_readfirstlane_b32" : "s_mov_b32", [to], [from]);
  }

  /** The words in consecutive registers of `bank`. */
  tuple(words: readonly Word[], bank: Bank): Virtual {
    const whole = this.asOneRegister(words);
    if (whole && this.code.registers[whole.id].bank === bank) return whole;
    const isFixed = words.every((word) => word.kind === "constant");
    if (!isFixed && !this.isScalar(words)) return this.gather(words, bank);
    let key = bank;
    for (const word of words) key += word.kind === "constant" ? ` ${word.low}` : ` ${word.id}.${word.offset}`;
    const { pool } = this;
    let copy = this.copies.get(key) ?? pool?.loaded.get(key);
    if (copy) return copy;
    if (isFixed && pool && pool.room[bank] >= words.length) {
      pool.room[bank] -= words.length;
      pool.loaded.set(key, (copy = this.within(pool.block, () => this.gather(words, bank))));
      return copy;
    }
    // A copy that is kept for too long costs a register more than it saves.
    if (this.copies.size === MAX_KEPT_COPIES) this.copies.delete(this.copies.keys().next().value!);
    this.copies.set(key, (copy = this.gather(words, bank)));
    return copy;
  }

  /** A copy of the words, in new consecutive registers. */
  gather(words: readonly Word[], bank: Bank): Virtual {
    const result = this.code.create(bank, words.length);
    words.forEach((word, index) => this.move(wordOf(result, index), word));
    return result;
  }

  private append(opcode: Opcode, defs: Operand[], uses: Operand[], modifiers: Modifiers): MachineInstruction {
    const instruction = { opcode, defs, uses, modifiers, position: this.position };
    this.block.instructions.push(instruction);
    return instruction;
  }

  private resultFor({ type, words, accepts }: Slot): Virtual {
    return this.code.create(accepts === "scalar" ? "sgpr" : "vgpr", words, "value", type === "mask");
  }

  private asOneRegister(words: readonly Word[]): Virtual | undefined {
    const [first] = words;
    if (first.kind !== "virtual" || words.length === 1) return first.kind === "virtual" ? first : undefined;
    const follows = words.every(
      (word, at) => word.kind === "virtual" && word.id === first.id && word.offset === first.offset + at,
    );
    const alignment = this.code.alignmentOf(this.code.registers[first.id].bank, words.length);
    return follows && first.offset % alignment === 0 ? wordOf(first, 0, words.length) : undefined;
  }

  private fit(source: Source, slot: Slot): Operand {
    let words: readonly Word[];
    if ("kind" in source) {
      if (source.kind !== "virtual" && source.kind !== "constant") return source;
      if (slot.accepts === "any" || slot.accepts === "field" || slot.accepts === "literal") return source;
      if (source.kind === "virtual" && this.isVector(source) === (slot.accepts === "vgpr")) return source;
      if (slot.type === "mask") return this.mask("mov", [source]);
      words =
        source.kind === "virtual" ? wordsOf(source) : splitConstant(source, slot.type === "address" ? 1 : slot.words);
    } else words = source;
    if (slot.accepts === "vgpr") return this.tuple(words, "vgpr");
    const [low, high] = words;
    if (low.kind === "constant" && words.length === 1) return low;
    if (low.kind === "constant" && high.kind === "constant") return constant(low.low, high.low);
    return this.tuple(words, slot.accepts === "any" && !this.isScalar(words) ? "vgpr" : "sgpr");
  }

  /** A scalar instruction holds one literal. */
  private limitLiterals({ uses: slots }: Opcode, uses: Operand[]): void {
    let literal: number | undefined;
    uses.forEach((use, index) => {
      const { type, words, accepts } = slots[index];
      if (use.kind !== "constant" || accepts !== "scalar" || inlineCode(use, type) !== undefined) return;
      const word = literalWord(use, type);
      if (word !== undefined && (literal ??= word) === word) return;
      uses[index] = this.tuple(splitConstant(use, words), "sgpr");
    });
  }

  private limitScalars(opcode: Opcode, uses: Operand[], modifiers: Modifiers): void {
    const { uses: slots, traits } = opcode;
    let room = traits & Trait.oneScalar ? 1 : this.chip.scalarReads;
    if (opcode.reads & Implicit.vcc) room--;
    for (const { type } of slots) if (type === "mask") room--;
    let hasLiteral = false;
    for (let index = 0; index < uses.length; index++) {
      const use = uses[index];
      const { type, words, accepts } = slots[index];
      if (accepts !== "any" || this.isVector(use)) continue;
      if (use.kind === "constant") {
        if (inlineCode(use, type) !== undefined) continue;
        const mayBeLiteral =
          !hasLiteral && (this.chip.wideLiterals || this.hasShortForm(opcode, uses, index, modifiers));
        if (room > 0 && mayBeLiteral && literalWord(use, type) !== undefined) hasLiteral = true;
        else uses[index] = this.tuple(splitConstant(use, words), room > 0 ? "sgpr" : "vgpr");
      } else if (use.kind === "virtual") {
        if (uses.some((other, at) => at < index && isSame(other, use))) continue;
        if (room <= 0) uses[index] = this.tuple(wordsOf(use), "vgpr");
      }
      room--;
    }
  }

  /** Whether gfx9 has a 32-bit form, the only one with a literal, in which source `index` comes first. */
  private hasShortForm(opcode: Opcode, uses: Operand[], index: number, modifiers: Modifiers): boolean {
    const { code, defs, format, traits } = opcode;
    if (format !== "valu" || code < 0x100 || code >= 0x1c0 || defs.length > 1 || modifiers !== NO_MODIFIERS)
      return false;
    if (uses.length !== 2) return uses.length === 1;
    return this.isVector(uses[1 - index]) && (index === 0 || (traits & Trait.commutes) !== 0);
  }
}

const MAX_KEPT_COPIES = 6;

function splitConstant({ low, high }: Constant, words: number): Constant[] {
  return words === 1 ? [constant(low | 0)] : [constant(low | 0), constant(high | 0)];
}

function isSame(operand: Operand, { id, offset, count }: Virtual): boolean {
  return operand.kind === "virtual" && operand.id === id && operand.offset === offset && operand.count === count;
}
