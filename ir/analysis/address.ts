/** Addresses taken apart into a base, a constant and scaled indices. */
import { Flag, type Instruction, type Value } from "../ir.ts";

interface ScaledIndex {
  /** An i32 or an i64, taken as signed. */
  readonly index: Value;
  readonly stride: number;
}

/** `base + offset + index * stride + …`, in bytes. */
export interface Address {
  readonly base: Value;
  readonly offset: number;
  /** In the order in which they were applied. */
  readonly indices: readonly ScaledIndex[];
}

/** Keeps the walk short where a pointer is bumped thousands of times. The base is then itself a `gep`. */
const MAX_STEPS = 64;

/**
 * Looks through `gep`s, and if asked through casts between spaces; the base may then be in another space than the
 * pointer. Constants that were added to an index, with no signed overflow, move into the offset.
 */
export function decomposeAddress(pointer: Value, throughCasts = false): Address {
  const indices: ScaledIndex[] = [];
  let offset = 0;
  let base = pointer;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (base.op === "gep") {
      const { stride } = base.detail;
      let index = base.operands[1];
      for (; addsSmallConstant(index); index = index.operands[0]) offset += smallConstant(index.operands[1])! * stride;
      const count = smallConstant(index);
      if (count === undefined) indices.unshift({ index, stride });
      else offset += count * stride;
    } else if (base.op !== "addrspacecast" || !throughCasts) break;
    base = base.operands[0];
  }
  return { base, offset, indices };
}

/** The value of an integer constant, if sums of its multiples are sure to be exact as numbers. */
export function smallConstant(value: Value): number | undefined {
  if (value.op !== "constant") return undefined;
  const number = Number(value.value);
  return Math.abs(number) <= 2 ** 31 ? number : undefined;
}

function addsSmallConstant(index: Value): index is Instruction<"add"> {
  if (index.op !== "add" || smallConstant(index.operands[1]) === undefined) return false;
  return (index.flags & Flag.NoSignedWrap) !== 0;
}

/** Whether two addresses differ only in their offsets. */
export function haveSameVariablePart(first: Address, second: Address): boolean {
  if (first.base !== second.base || first.indices.length !== second.indices.length) return false;
  return first.indices.every(
    ({ index, stride }, place) => second.indices[place].index === index && second.indices[place].stride === stride,
  );
}

/** Whether a pointer into a private variable is aligned, whatever its indices are. */
export function isAlignedElement(pointer: Value, align: number): boolean {
  const { base, offset, indices } = decomposeAddress(pointer, true);
  const steps = [base.op === "alloca" ? base.detail.align : 1, offset, ...indices.map(({ stride }) => stride)];
  return steps.every((step) => step % align === 0);
}

/** What is left of a pointer without its `gep`s and casts between spaces. */
export function underlyingObject(pointer: Value): Value {
  let base = pointer;
  for (let step = 0; step < MAX_STEPS && (base.op === "gep" || base.op === "addrspacecast"); step++) {
    base = base.operands[0];
  }
  return base;
}
