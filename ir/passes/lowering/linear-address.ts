/**
 * An address as a base, plus multiples of terms, plus a constant. In this form the distance between two addresses can
 * be read off, however differently the program computed them.
 *
 *     gep %p, ((%y + 2) * %n + %x), 4    is    %p + 4 (%y * %n) + 8 %n + 4 %x
 *
 * Arithmetic that is as wide as the pointer wraps as the address does, and can always be taken apart. A narrower index
 * is extended first, and extension distributes only over an operation that is known not to overflow.
 */
import { asSigned, asUnsigned } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import type { Facts } from "../../analysis/facts.ts";
import { Flag, type Instruction, isInstruction, spaceOf, type Value } from "../../ir.ts";
import type { IntegerType } from "../../types.ts";

/** How an integer comes to be as wide as the pointer. */
type Extension = "none" | "signed" | "unsigned";

/** An extended integer, or the product of two. Each exists once, so `===` compares them. */
export interface Term {
  readonly id: number;
  /** Absent for a product. */
  readonly value: Value | undefined;
  readonly extension: Extension;
  /** Of a product. */
  readonly factors?: readonly [Term, Term];
}

export interface LinearAddress {
  readonly base: Value;
  /** In the order of the terms' ids. No scale is zero. */
  readonly scales: ReadonlyMap<Term, number>;
  readonly offset: number;
}

/** What is not taken apart within this many steps stays a term. */
const MAX_STEPS = 48;
/** Keeps sums exact as numbers. */
const MAX_MAGNITUDE = 2 ** 40;

export class Linearizer {
  private readonly target: Target;
  private readonly facts: Facts;
  private readonly terms = new Map<number | string, Term>();
  // The address that is being taken apart.
  private pointerBits = 0;
  private steps = 0;
  private offset = 0;
  private scales = new Map<Term, number>();

  constructor(target: Target, facts: Facts) {
    this.target = target;
    this.facts = facts;
  }

  linearize(pointer: Value): LinearAddress {
    this.pointerBits = this.target.spaces[spaceOf(pointer)].pointerBits;
    this.steps = 0;
    this.offset = 0;
    this.scales = new Map();
    let base = pointer;
    while (base.op === "gep" && this.steps++ < MAX_STEPS && base.detail.stride < MAX_MAGNITUDE) {
      this.add(base.operands[1], base.detail.stride, "signed");
      base = base.operands[0];
    }
    const scales = this.scales.size < 2 ? this.scales : new Map([...this.scales].sort(([a], [b]) => a.id - b.id));
    return { base, scales, offset: this.offset };
  }

  /** Adds `value * scale * factor`. */
  private add(value: Value, scale: number, ifNarrow: Extension, factor?: Term): void {
    const extension = (value.type as IntegerType).bits >= this.pointerBits ? "none" : ifNarrow;
    const amount = numberOf(value, extension) * scale;
    if (Math.abs(amount) < MAX_MAGNITUDE) {
      if (factor) this.addTerm(factor, amount);
      else this.offset += amount;
    } else if (
      !isInstruction(value) ||
      this.steps++ >= MAX_STEPS ||
      !this.distribute(value, scale, extension, factor)
    ) {
      const term = this.termOf(value, extension);
      this.addTerm(factor ? this.productOf(term, factor) : term, scale);
    }
  }

  /** Adds an instruction by way of its operands, if that is exact. */
  private distribute(instruction: Instruction, scale: number, extension: Extension, factor?: Term): boolean {
    const { op, flags } = instruction;
    const [left, right] = instruction.operands;
    const noWrap = extension === "signed" ? Flag.NoSignedWrap : Flag.NoUnsignedWrap;
    const isExact = extension === "none" || (flags & noWrap) !== 0;
    // Every access has the same thread's coordinate, and its parts would each need a product of their own.
    if (factor && op === "add" && right.op !== "constant" && [left, right].some((part) => part.op === "intrinsic"))
      return false;
    if (op === "zext") this.add(left, scale, "unsigned", factor);
    else if (op === "sext" && extension !== "unsigned") this.add(left, scale, "signed", factor);
    else if (op === "trunc" && extension === "none") this.add(left, scale, extension, factor);
    else if (
      ((op === "add" || op === "sub") && isExact) ||
      ((op === "add" || op === "or") && this.setsClearBits(left, right))
    ) {
      this.add(left, scale, extension, factor);
      this.add(right, op === "sub" ? -scale : scale, extension, factor);
    } else if ((op === "mul" || op === "shl") && isExact && right.op === "constant") {
      const scaled = scale * (op === "mul" ? numberOf(right, extension) : 2 ** numberOf(right, "unsigned"));
      if (Math.abs(scaled) >= MAX_MAGNITUDE) return false;
      this.add(left, scaled, extension, factor);
    } else if (op === "mul" && isExact && !factor) {
      // Of a count and a stride, the stride is the one that was there first.
      const [count, stride] = left.id > right.id ? [left, right] : [right, left];
      this.add(count, scale, extension, this.termOf(stride, extension));
    } else return false;
    return true;
  }

  /** Whether an `or` or an `add` with a constant is an addition with no carry. */
  private setsClearBits(value: Value, mask: Value): boolean {
    const bits = numberOf(mask, "signed");
    return bits >= 0 && bits < 2 ** 31 && (this.facts.of(value).bits & bits) === 0;
  }

  private addTerm(term: Term, scale: number): void {
    const sum = (this.scales.get(term) ?? 0) + scale;
    if (sum === 0) this.scales.delete(term);
    else this.scales.set(term, sum);
  }

  private termOf(value: Value, extension: Extension): Term {
    return this.intern(2 * value.id + (extension === "unsigned" ? 1 : 0), value, extension);
  }

  private productOf(first: Term, second: Term): Term {
    const key = `${Math.min(first.id, second.id)}*${Math.max(first.id, second.id)}`;
    return this.intern(key, undefined, "none", [first, second]);
  }

  private intern(
    key: number | string,
    value: Value | undefined,
    extension: Extension,
    factors?: Term["factors"],
  ): Term {
    let term = this.terms.get(key);
    if (!term) this.terms.set(key, (term = { id: this.terms.size, value, extension, factors }));
    return term;
  }
}

/** NaN unless the value is a constant. */
function numberOf(value: Value, extension: Extension): number {
  if (value.op !== "constant") return NaN;
  return Number((extension === "unsigned" ? asUnsigned : asSigned)((value.type as IntegerType).name, value.value));
}
