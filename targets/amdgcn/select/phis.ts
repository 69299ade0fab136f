/** Each phi has registers of its own, which its predecessors fill at their ends and its block copies at its start. */
import { phisOf } from "../../../ir/edges.ts";
import type { Block, Instruction, Value } from "../../../ir/ir.ts";
import { emptyTable } from "../../../ir/tables.ts";
import type { Virtual } from "../isa/machine.ts";
import { wordOf, wordsOf } from "../virtual-code.ts";
import type { Selection } from "./selection.ts";
import type { Word } from "./writer.ts";

export class Phis {
  private readonly s: Selection;
  /** Where the predecessors leave each phi's words, with a mask as 0 or 1. */
  private readonly phiWords = new Map<Instruction, Virtual[]>();
  /** By predecessor: the values that it gives to its successors' phis. */
  private readonly outgoing: ([phi: Instruction, value: Value][] | undefined)[];

  constructor(s: Selection) {
    this.s = s;
    this.outgoing = emptyTable(s.fn.blockCount);
    for (const phi of s.plan.order.flatMap(phisOf))
      phi.operands.forEach((value, index) => (this.outgoing[phi.targets[index].id] ??= []).push([phi, value]));
  }

  receive(block: Block): void {
    const { s } = this;
    const phis = phisOf(block);
    const copies = phis.map((phi) => this.copyOf(this.wordsFor(phi)));
    phis.forEach((phi, index) => s.define(phi, s.withMasks(phi.type, copies[index])));
  }

  /** `target` is a place in the order. */
  send(from: Block, target: number): void {
    const { s } = this;
    for (const [phi, value] of this.outgoing[from.id] ?? []) {
      if (value.op === "undef" || s.plan.placeOf(phi.block) !== target) continue;
      const words = s.withoutMasks(phi.type, s.words(value));
      this.wordsFor(phi).forEach((word, at) => s.out.move(word, words[at]));
    }
  }

  /** Uniform integers are kept in SGPRs. Floats and arrays are made and used by the vector unit, and stay there. */
  private wordsFor(phi: Instruction): Virtual[] {
    const { s } = this;
    let words = this.phiWords.get(phi);
    if (words) return words;
    const kinds = s.kindsOf(phi.type);
    const bank =
      s.plan.uniformity.isUniform(phi) && kinds.length <= 2 && kinds.every((kind) => kind === "integer")
        ? "sgpr"
        : "vgpr";
    // The halves of a 64-bit number are mostly used together.
    const element = phi.type.kind === "vector" ? phi.type.element : phi.type;
    const size = element.kind !== "struct" && element.kind !== "array" ? s.kindsOf(element).length : 1;
    words = kinds.flatMap((_, index) => (index % size ? [] : wordsOf(s.out.code.create(bank, size, "phi"))));
    this.phiWords.set(phi, words);
    return words;
  }

  private copyOf(words: Virtual[]): Word[] {
    const { out } = this.s;
    let whole: Virtual;
    return words.map((word) => {
      const { bank, count } = out.code.registers[word.id];
      if (word.offset === 0) whole = out.code.create(bank, count);
      const copy = wordOf(whole, word.offset);
      out.move(copy, word);
      return copy;
    });
  }
}
