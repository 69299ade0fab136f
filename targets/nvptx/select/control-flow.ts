/** Labels and branches, and the copies into phis' registers that stand on their edges. */
import { type Block, type Constant, type Instruction, successorsOf, type Value } from "../../../ir/ir.ts";
import { isComposite } from "../../../ir/leaves.ts";
import { emptyTable } from "../../../ir/tables.ts";
import { I64 } from "../../../ir/types.ts";
import { asSigned, type IntegerKind } from "../../../support/arithmetic.ts";
import type { RegisterClass } from "../registers.ts";
import type { Writer } from "../writer.ts";
import { extended } from "./extension.ts";

interface Copy {
  readonly kind: RegisterClass;
  readonly to: string;
  from: string;
}

interface Case {
  readonly value: bigint;
  readonly label: string;
}

/** A switch tests this many cases in a row, and halves a longer list first. */
const MAX_CASES_IN_A_ROW = 4;

export class ControlFlow {
  private readonly writer: Writer;
  /** By block id. */
  private readonly labels: (string | undefined)[];
  /** By block id: what the phis of each of its successors take from it. */
  private readonly outgoing: (Map<Block, [Instruction, Value][]> | undefined)[];
  private block: Block;
  private next: Block | undefined;

  constructor(writer: Writer) {
    const { blocks, blockCount } = writer.fn;
    this.writer = writer;
    this.block = blocks[0];
    this.labels = emptyTable(blockCount);
    this.outgoing = emptyTable(blockCount);
    for (const block of blocks.slice(1)) {
      this.labels[block.id] = writer.scope.claimLike("$L_", block.name || "block");
      for (const phi of block.instructions) {
        if (phi.op !== "phi") break;
        phi.targets.forEach((from, index) => this.moves(from, block).push([phi, phi.operands[index]]));
      }
    }
  }

  /** Starts a block. Control falls from its end into `next`. */
  enter(block: Block, next: Block | undefined): void {
    this.block = block;
    this.next = next;
    const label = this.labels[block.id];
    if (label !== undefined) this.writer.label(label);
    if (block.unroll === 1) this.writer.line('.pragma "nounroll";');
  }

  jump(to: Block): void {
    this.leave(to, this.copiesTo(to), this.next);
  }

  branch({ operands: [condition], targets: [ifTrue, ifFalse] }: Instruction): void {
    const test = this.writer.register(condition);
    const taken = { to: ifTrue, guard: `@${test}`, copies: this.copiesTo(ifTrue) };
    const untaken = { to: ifFalse, guard: `@!${test}`, copies: this.copiesTo(ifFalse) };
    // The conditional branch is best spent on an edge with no copies, and then on one that cannot fall through.
    const cost = ({ to, copies }: typeof taken): number => (copies.length > 0 ? 2 : 0) + (to === this.next ? 1 : 0);
    const [first, second] = cost(taken) <= cost(untaken) ? [taken, untaken] : [untaken, taken];
    if (first.copies.length === 0) this.writer.emit(`${first.guard} bra`, this.labels[first.to.id]);
    else {
      const label = this.edgeLabel(second.to);
      this.writer.emit(`${second.guard} bra`, label);
      this.leave(first.to, first.copies);
      this.writer.label(label);
    }
    this.leave(second.to, second.copies, this.next);
  }

  switchOn({ operands: [selector, ...values], targets }: Instruction): void {
    const edges = new Map<Block, { label: string; copies: Copy[] }>();
    for (const to of new Set(successorsOf(this.block))) {
      const copies = this.copiesTo(to);
      edges.set(to, { label: copies.length > 0 ? this.edgeLabel(to) : this.labels[to.id]!, copies });
    }
    const cases = (values as Constant[]).map(({ type, value }, index) => ({
      value: BigInt(asSigned(type.name as IntegerKind, value)),
      label: edges.get(targets[index + 1])!.label,
    }));
    cases.sort((first, second) => (first.value < second.value ? -1 : 1));
    const type = selector.type === I64 ? "s64" : "s32";
    this.search(extended(this.writer, selector, true), type, cases, edges.get(targets[0])!.label);
    for (const [to, { label, copies }] of edges) {
      if (copies.length === 0) continue;
      this.writer.label(label);
      this.leave(to, copies);
    }
  }

  /** A binary search of the sorted cases. `ptxas` makes a jump table of it where that pays. */
  private search(selector: string, type: string, cases: readonly Case[], otherwise: string): void {
    const branchIf = (relation: string, { value, label }: Case): void => {
      const test = this.writer.compute("pred", `setp.${relation}.${type}`, `${selector}, ${value}`);
      this.writer.emit(`@${test} bra`, label);
    };
    if (cases.length <= MAX_CASES_IN_A_ROW) {
      for (const each of cases) branchIf("eq", each);
      return this.writer.emit("bra.uni", otherwise);
    }
    const middle = cases.length >> 1;
    const label = this.writer.scope.claim("$L_upper_cases");
    branchIf("ge", { value: cases[middle].value, label });
    this.search(selector, type, cases.slice(0, middle), otherwise);
    this.writer.label(label);
    this.search(selector, type, cases.slice(middle), otherwise);
  }

  private edgeLabel(to: Block): string {
    return this.writer.scope.claimLike("$L_to_", to.name);
  }

  private moves(from: Block, to: Block): [Instruction, Value][] {
    const edges = (this.outgoing[from.id] ??= new Map());
    return edges.get(to) ?? edges.set(to, []).get(to);
  }

  /** Emits nothing. */
  private copiesTo(block: Block): Copy[] {
    const { writer } = this;
    const copies: Copy[] = [];
    const add = (kind: RegisterClass, to: string, from: string): void =>
      void (to !== from && copies.push({ kind, to, from }));
    for (const [phi, value] of this.outgoing[this.block.id]?.get(block) ?? []) {
      if (isComposite(phi.type)) {
        const [results, leaves] = [writer.resultsOf(phi), writer.leaves(value)];
        writer.leafTypes(phi.type).forEach((type, leaf) => add(writer.classOf(type), results[leaf], leaves[leaf]));
      } else add(writer.classOf(phi.type), writer.resultOf(phi), writer.operand(value));
    }
    return copies;
  }

  /** Makes the copies as if all at once: a register that one writes and a later one reads is saved first. */
  private copy(copies: readonly Copy[]): void {
    const { writer } = this;
    const written = new Set<string>();
    for (const copy of copies) {
      if (written.has(copy.from)) copy.from = writer.compute(copy.kind, `mov.${copy.kind}`, copy.from);
      written.add(copy.to);
    }
    for (const { kind, to, from } of copies) writer.emit(`mov.${kind}`, `${to}, ${from}`);
  }

  private leave(to: Block, copies: readonly Copy[], next?: Block): void {
    if (copies.length > 0) this.copy(copies);
    if (to !== next) this.writer.emit("bra.uni", this.labels[to.id]);
  }
}
