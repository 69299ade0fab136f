/**
 * An address as a base, plus multiples of integers, plus a constant. Two addresses whose `variablePart` is the same lie
 * a known distance apart, however differently the program computed them.
 *
 * Arithmetic that is as wide as the pointer wraps as the address does, and can always be taken apart. A narrower index
 * is extended first, and extension distributes only over an operation that is known not to overflow.
 */
import { asSigned, asUnsigned } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import type { Facts } from "../../analysis/facts.ts";
import { Flag, type Instruction, isInstruction, spaceOf, type Value } from "../../ir.ts";
import type { IntegerType } from "../../types.ts";

export interface LinearAddress {
  /** A key for the base and the multiples. */
  readonly variablePart: string;
  readonly offset: number;
}

/** How an integer comes to be as wide as the pointer. */
type Extension = "none" | "signed" | "unsigned";

/** What is not taken apart within this many steps stays a term. */
const MAX_STEPS = 48;
/** Keeps sums exact as numbers. */
const MAX_MAGNITUDE = 2 ** 40;

export class Linearizer {
  private readonly target: Target;
  private readonly facts: Facts;
  private pointerBits = 0;
  private steps = 0;
  private offset = 0;
  /** Sorted by key. */
  private terms: { key: number; scale: number }[] = [];

  constructor(target: Target, facts: Facts) {
    this.target = target;
    this.facts = facts;
  }

  linearize(pointer: Value): LinearAddress {
    this.pointerBits = this.target.spaces[spaceOf(pointer)].pointerBits;
    this.steps = 0;
    this.offset = 0;
    this.terms = [];
    let base = pointer;
    for (
      ;
      base.op === "gep" && this.steps++ < MAX_STEPS && base.detail.stride < MAX_MAGNITUDE;
      base = base.operands[0]
    ) {
      this.add(base.operands[1], base.detail.stride, "signed");
    }
    let variablePart = String(base.id);
    for (const { key, scale } of this.terms) if (scale !== 0) variablePart += ` ${key}*${scale}`;
    return { variablePart, offset: this.offset };
  }

  private add(value: Value, scale: number, ifNarrow: Extension): void {
    const extension = (value.type as IntegerType).bits >= this.pointerBits ? "none" : ifNarrow;
    const number = numberOf(value, extension);
    if (Math.abs(number * scale) < MAX_MAGNITUDE) this.offset += number * scale;
    else if (!isInstruction(value) || this.steps++ >= MAX_STEPS || !this.distribute(value, scale, extension)) {
      this.addTerm(2 * value.id + (extension === "unsigned" ? 1 : 0), scale);
    }
  }

  /** Adds an instruction by way of its operands, if that is exact. */
  private distribute(instruction: Instruction, scale: number, extension: Extension): boolean {
    const { op, flags } = instruction;
    const [left, right] = instruction.operands;
    const cannotWrap =
      extension === "none" || (flags & (extension === "signed" ? Flag.NoSignedWrap : Flag.NoUnsignedWrap)) !== 0;
    if (op === "zext") this.add(left, scale, "unsigned");
    else if (op === "sext" && extension !== "unsigned") this.add(left, scale, "signed");
    else if (op === "trunc" && extension === "none") this.add(left, scale, extension);
    else if (op === "or" ? this.setsClearBits(left, right) : (op === "add" || op === "sub") && cannotWrap) {
      this.add(left, scale, extension);
      this.add(right, op === "sub" ? -scale : scale, extension);
    } else if ((op === "mul" || op === "shl") && cannotWrap) {
      const factor = op === "mul" ? numberOf(right, extension) : 2 ** numberOf(right, "unsigned");
      if (!(Math.abs(factor * scale) < MAX_MAGNITUDE)) return false;
      this.add(left, factor * scale, extension);
    } else return false;
    return true;
  }

  /** Whether an `or` with a constant is an addition with no carry. */
  private setsClearBits(value: Value, mask: Value): boolean {
    const bits = numberOf(mask, "signed");
    return bits >= 0 && bits < 2 ** 31 && (this.facts.of(value).bits & bits) === 0;
  }

  private addTerm(key: number, scale: number): void {
    const { terms } = this;
    let place = 0;
    while (place < terms.length && terms[place].key < key) place++;
    if (terms[place]?.key === key) terms[place].scale += scale;
    else terms.splice(place, 0, { key, scale });
  }
}

/** NaN unless the value is a constant. */
function numberOf(value: Value, extension: Extension): number {
  if (value.op !== "constant") return NaN;
  return Number((extension === "unsigned" ? asUnsigned : asSigned)((value.type as IntegerType).name, value.value));
}
