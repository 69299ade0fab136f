/**
 * What selection knows while it walks one function: the words that stand for each value.
 *
 * A value is a flat list of words. A 64-bit number has two; a narrower one has one, whose spare bits mean nothing; an
 * `i1` is a mask with a bit for each lane, in which the bits of idle lanes mean nothing. Words are shared, not copied,
 * so truncating, reinterpreting and building vectors cost no instructions.
 */
import { Facts } from "../../../ir/analysis/facts.ts";
import {
  type Block,
  type Instruction,
  type IrFunction,
  isInstruction,
  type Local,
  type Value,
} from "../../../ir/ir.ts";
import { leavesOf } from "../../../ir/leaves.ts";
import { widthOf } from "../../../ir/patterns.ts";
import { emptyTable } from "../../../ir/tables.ts";
import { I1, sizeOf, type Type } from "../../../ir/types.ts";
import { writeScalar } from "../../../support/arithmetic.ts";
import { bug } from "../../../support/diagnostics.ts";
import type { Target } from "../../../support/target.ts";
import type { FlowPlan } from "../flow/plan.ts";
import { constant, type Virtual } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import type { ModuleLayout } from "../layout.ts";
import { VirtualCode, wordsOf } from "../virtual-code.ts";
import { Inputs } from "./inputs.ts";
import { bitField } from "./words.ts";
import { ONES, type Word, Writer, ZERO } from "./writer.ts";

export type WordKind = "mask" | "integer" | "float";

const MAX_ARRAY_WORDS = 32;
const MAX_RECENT = 8;
const BITS = new DataView(new ArrayBuffer(8));

export class Selection {
  readonly fn: IrFunction;
  readonly plan: FlowPlan;
  readonly layout: ModuleLayout;
  readonly target: Target;
  readonly facts: Facts;
  readonly out: Writer;
  readonly inputs: Inputs;
  /** The most consecutive VGPRs that an instruction may index. */
  readonly maxArrayWords: number;
  block: Block;
  /** Whether global memory may have been written, by this wave or by one that it has waited for. */
  mayHaveWritten: boolean;
  /** By value id: an address as a scalar base and an unsigned offset for each lane, where it can be one. */
  readonly splitAddresses: ({ base: readonly Word[]; offset: Word } | undefined)[];
  /** The narrow values whose spare bits are known: true for copies of the sign, and false for zeros. */
  readonly extensions = new Map<Value, boolean>();
  /** The masks made in this block that have no bit set for an idle lane. */
  readonly cleanMasks = new Set<Word>();
  /** The results of instructions that do the work of two. */
  readonly fused = new Set<Word>();
  private readonly values: (readonly Word[] | undefined)[];
  /** For values that lanes take out of a loop at different times: what each lane last saw, in VGPRs. */
  private readonly kept = new Map<Local, readonly Word[]>();
  /** What `once` has made in this block, oldest first. */
  private readonly recent = new Map<string, Word>();
  private readonly kinds = new Map<Type, WordKind[]>();

  constructor(fn: IrFunction, plan: FlowPlan, layout: ModuleLayout, vgprs: number) {
    this.fn = fn;
    this.plan = plan;
    this.layout = layout;
    this.maxArrayWords = Math.min(MAX_ARRAY_WORDS, vgprs / 2);
    this.target = layout.target;
    this.facts = new Facts(fn, layout.target);
    this.out = new Writer(new VirtualCode(layout.chip, fn.kernel !== undefined));
    this.inputs = new Inputs(fn, layout, this.out);
    this.block = fn.blocks[0];
    this.mayHaveWritten = !fn.kernel;
    this.values = emptyTable(fn.valueCount);
    this.splitAddresses = emptyTable(fn.valueCount);
  }

  enter(block: Block): void {
    this.block = block;
    this.cleanMasks.clear();
    this.recent.clear();
  }

  /** Shares a word that the IR has no value for among nearby instructions. */
  once(key: string, make: () => Word): Word {
    const { recent } = this;
    let word = recent.get(key);
    if (word) return word;
    recent.set(key, (word = make()));
    if (recent.size > MAX_RECENT) recent.delete(recent.keys().next().value!);
    return word;
  }

  kindsOf(type: Type): WordKind[] {
    let kinds = this.kinds.get(type);
    if (kinds) return kinds;
    kinds = leavesOf(type, this.target).flatMap(({ type: leaf }) => {
      const kind = leaf === I1 ? "mask" : leaf.kind === "float" ? "float" : "integer";
      return sizeOf(leaf, this.target) === 8 ? [kind, kind] : [kind];
    });
    this.kinds.set(type, kinds);
    return kinds;
  }

  define(value: Local, words: readonly Word[]): void {
    this.values[value.id] = words;
    if (!this.plan.uniformity.escapes(value)) return;
    const keep = (word: Word): Word => (word.kind === "constant" ? word : this.out.tuple([word], "vgpr"));
    this.kept.set(value, this.withoutMasks(value.type, words).map(keep));
  }

  words(value: Value): readonly Word[] {
    switch (value.op) {
      case "constant": {
        const { type } = value;
        if (type === I1) return [value.value ? ONES : ZERO];
        if (type.kind === "pointer")
          return this.kindsOf(type).map(() => constant(this.target.spaces[type.space].nullValue));
        if (typeof value.value === "number" && type.kind === "integer") return [constant(value.value)];
        BITS.setUint32(0, 0);
        writeScalar(BITS, 0, type.name as "f32", value.value);
        return this.kindsOf(type).map((_, index) => constant(BITS.getInt32(4 * index, true)));
      }
      case "undef":
        return this.kindsOf(value.type).map(() => ZERO);
      case "global":
        return value.type.space === "shared" ? [this.inputs.sharedAddress(value)] : this.addressOf(value.symbol);
      case "function":
        return this.addressOf(value.symbol);
      case "parameter":
        return this.values[value.id]!;
      default:
        if (this.kept.has(value) && this.plan.runsApart(value, this.block))
          return this.withMasks(value.type, this.kept.get(value)!);
        return this.values[value.id] ?? bug(`%${value.id} is used before it is selected`);
    }
  }

  word(value: Value): Word {
    return this.words(value)[0];
  }

  /** An integer of at most 32 bits, as a whole word. */
  extended(value: Value, isSigned: boolean): Word {
    const word = this.word(value);
    const width = value.type.kind === "pointer" ? 32 : widthOf(value.type);
    if (width === 1) return this.maskToWord(word, isSigned ? -1 : 1);
    return width === 32 || this.extensions.get(value) === isSigned
      ? word
      : bitField(this.out, word, 0, width, isSigned);
  }

  /** The instruction behind a value, if its operands are here what they were there. */
  peek(value: Value): Instruction | undefined {
    return isInstruction(value) && this.plan.runsInStep(value, this.block) ? value : undefined;
  }

  /** The instruction behind a value, if merging it into its one user makes it unneeded. */
  absorb(value: Value): Instruction | undefined {
    const isAlone =
      isInstruction(value) && value.block === this.block && this.plan.uniformity.users.of(value).length === 1;
    return isAlone ? value : undefined;
  }

  fits(value: Value, min: number, max: number): boolean {
    const fact = this.facts.of(value);
    return fact.min >= min && fact.max <= max;
  }

  isUniform(value: Value): boolean {
    return this.plan.uniformity.isUniform(value) && !(isInstruction(value) && this.plan.runsApart(value, this.block));
  }

  /** With 0 or 1 in the place of each mask. */
  withoutMasks(type: Type, words: readonly Word[]): Word[] {
    return this.kindsOf(type).map((kind, index) => (kind === "mask" ? this.maskToWord(words[index], 1) : words[index]));
  }

  withMasks(type: Type, words: readonly Word[]): Word[] {
    return this.kindsOf(type).map((kind, index) => (kind === "mask" ? this.wordToMask(words[index]) : words[index]));
  }

  wordToMask(word: Word): Word {
    if (word.kind === "constant") return word.low === 0 ? ZERO : ONES;
    const mask = this.out.op("v_cmp_ne_u32" as Mnemonic, ZERO, word);
    this.cleanMasks.add(mask);
    return mask;
  }

  private maskToWord(mask: Word, ifSet: number): Word {
    if (mask.kind === "constant") return mask.low === 0 ? ZERO : constant(ifSet);
    return this.out.op("v_cndmask_b32", ZERO, constant(ifSet), mask);
  }

  private addressOf(symbol: string): Virtual[] {
    return wordsOf(this.inputs.symbolAddress(symbol));
  }
}
