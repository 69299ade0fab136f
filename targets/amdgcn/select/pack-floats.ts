/**
 * Joins two operations on floats into one packed operation, which takes no longer than either.
 *
 *     x = fma(a, b.0, p);  y = fma(a, b.1, q)     =>     (x, y) = pk_fma(a, b, (p, q))
 *
 * That pays only if no moves are left over. So each operand must be one word for both halves, or an aligned pair
 * already, or two words that are still free to become one: the allocator then puts them side by side. At least one
 * must be a pair already, so that packing spreads from wide loads and keeps to their order.
 */
import { inlineCode } from "../isa/constants.ts";
import type { MachineInstruction, Operand, Virtual } from "../isa/machine.ts";
import { type Mnemonic, Trait } from "../isa/opcodes.ts";
import { isMove, wordOf } from "../virtual-code.ts";
import { isSameWord } from "./conditions.ts";
import type { Word, Writer } from "./writer.ts";

const PACKED: Partial<Record<Mnemonic, Mnemonic>> = {
  v_fma_f32: "v_pk_fma_f32",
  v_mul_f32: "v_pk_mul_f32",
  v_add_f32: "v_pk_add_f32",
  v_sub_f32: "v_pk_add_f32",
};
/** How many operations may wait for a partner. */
const MAX_WAITING = 12;

type Fit = "same" | "paired" | "free";

export function packFloats(out: Writer): void {
  const packer = new Packer(out);
  for (const block of out.code.blocks())
    if (block.instructions.length > 0) block.instructions = packer.pack(block.instructions);
}

class Packer {
  private readonly out: Writer;
  /** By `keyOf` a word: the word of a wide register that has its value. */
  private readonly homes = new Map<number, Virtual>();
  /** The wide registers that one instruction writes whole. */
  private readonly whole = new Set<number>();
  /** Those whose homes were made in this block, where later blocks may not have been. */
  private readonly gathered: Virtual[] = [];

  constructor(out: Writer) {
    this.out = out;
  }

  /** The first of two moves down to the second, so it stops waiting when its result is read. */
  pack(instructions: MachineInstruction[]): MachineInstruction[] {
    const replacements = new Map<MachineInstruction, MachineInstruction[]>();
    let waiting: MachineInstruction[] = [];
    for (const next of instructions) {
      this.notePairs(next);
      if (waiting.length > 0)
        waiting =
          next.opcode.traits & Trait.hardware ? [] : waiting.filter(({ defs }) => !reads(next, defs[0] as Virtual));
      if (!this.isCandidate(next)) continue;
      const at = waiting.findLastIndex((each) => this.suit(each, next));
      if (at >= 0) {
        const [first] = waiting.splice(at, 1);
        const block = this.out.newBlock();
        this.out.within(block, () => this.emit(first, next));
        replacements.set(first, []).set(next, block.instructions);
      } else if (waiting.push(next) > MAX_WAITING) waiting.shift();
    }
    for (const word of this.gathered.splice(0)) this.homes.delete(keyOf(word));
    return replacements.size > 0 ? instructions.flatMap((each) => replacements.get(each) ?? each) : instructions;
  }

  private notePairs(instruction: MachineInstruction): void {
    const [[def], [use]] = [instruction.defs, instruction.uses];
    if (def?.kind !== "virtual" || !this.isSteady(def)) return;
    if (def.count > 1) this.whole.add(def.id);
    else if (isMove(instruction) && use.kind === "virtual" && this.whole.has(use.id))
      if (this.out.isVector(def) === this.out.isVector(use)) this.homes.set(keyOf(def), use);
  }

  private isCandidate({ opcode, defs, uses, modifiers }: MachineInstruction): boolean {
    if (!PACKED[opcode.mnemonic] || modifiers.abs) return false;
    const fits = (use: Operand): boolean =>
      use.kind === "constant" ? inlineCode(use, "f32") !== undefined : this.isSteady(use);
    return this.isSteady(defs[0]) && this.isAlone(defs[0] as Virtual) && uses.every(fits);
  }

  private isSteady(operand: Operand): boolean {
    return operand.kind === "virtual" && this.out.code.registers[operand.id].role === "value";
  }

  private isAlone({ id }: Virtual): boolean {
    return this.out.code.registers[id].count === 1;
  }

  private homeOf(word: Word): Word {
    return (word.kind === "virtual" && this.homes.get(keyOf(word))) || word;
  }

  private fitOf(first: Word, second: Word): Fit | undefined {
    const [low, high] = [this.homeOf(first), this.homeOf(second)];
    if (low.kind === "constant" || high.kind === "constant") return isSameWord(low, high) ? "same" : undefined;
    if (low.id === high.id) {
      if (low.offset === high.offset) return "same";
      return this.whole.has(low.id) && low.offset >> 1 === high.offset >> 1 ? "paired" : undefined;
    }
    return [low, high].every((word) => this.isAlone(word) && this.out.isVector(word)) ? "free" : undefined;
  }

  private suit(first: MachineInstruction, second: MachineInstruction): boolean {
    if (PACKED[first.opcode.mnemonic] !== PACKED[second.opcode.mnemonic]) return false;
    const fits = first.uses.map((use, at) => this.fitOf(use as Word, second.uses[at] as Word));
    const scalars = first.uses.filter((use) => this.out.usesBus(use as Word));
    return fits.includes("paired") && !fits.includes(undefined) && scalars.length <= this.out.chip.scalarReads;
  }

  private emit(first: MachineInstruction, second: MachineInstruction): void {
    const { out } = this;
    out.position = second.position;
    let [opSel, opSelHigh] = [0, 0];
    const uses = first.uses.map((use, at): Operand => {
      const words = [use, second.uses[at]] as Virtual[];
      const fit = this.fitOf(words[0], words[1]);
      // finish/refine.ts makes a pair of it.
      if (fit === "same") return use;
      if (fit !== "paired") {
        opSelHigh |= 1 << at;
        this.gathered.push(...words);
        return this.settle(words, out.gather(words, "vgpr"));
      }
      const [low, high] = words.map((word) => this.homeOf(word) as Virtual);
      opSel |= (low.offset & 1) << at;
      opSelHigh |= (high.offset & 1) << at;
      return { ...low, offset: low.offset & ~1, count: 2 };
    });
    const [neg, negHigh] = [first, second].map(signsOf);
    const results = [first.defs[0], second.defs[0]] as Virtual[];
    const result = this.settle(results, out.code.create("vgpr", 2));
    out.put(PACKED[first.opcode.mnemonic]!, [result], uses, { neg, negHigh, opSel, opSelHigh });
    results.forEach((word, at) => out.move(word, wordOf(result, at)));
  }

  private settle(words: Virtual[], pair: Virtual): Virtual {
    this.whole.add(pair.id);
    words.forEach((word, at) => this.homes.set(keyOf(word), wordOf(pair, at)));
    return pair;
  }
}

function keyOf({ id, offset }: Virtual): number {
  return 32 * id + offset;
}

function reads({ uses }: MachineInstruction, { id }: Virtual): boolean {
  return uses.some((use) => use.kind === "virtual" && use.id === id);
}

function signsOf({ opcode, modifiers }: MachineInstruction): number {
  return (modifiers.neg ?? 0) ^ (opcode.mnemonic === "v_sub_f32" ? 2 : 0);
}
