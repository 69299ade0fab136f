/**
 * Unsigned arithmetic may wrap, so `a[row + i + 1]` need not lie next to `a[row + i]`, and each copy in an unrolled loop
 * must work out its own address. And an index is unsigned as soon as `threadIdx` or `blockIdx` is part of it.
 *
 * Sums and products of numbers that are not negative only grow with the counter. So if none passes 2^31 at the loop's
 * bound, none wraps before. One test of that lets a twin of the loop promise it.
 */
import { smallConstant } from "../../analysis/address.ts";
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import type { Builder } from "../../builder.ts";
import { constant } from "../../create.ts";
import { isConvergent } from "../../duplicate.ts";
import { incomingValue } from "../../edges.ts";
import { Flag, type Instruction, instructionsOf, isInstruction, spaceOf, type Value } from "../../ir.ts";
import { I32, I64 } from "../../types.ts";
import type { Limit } from "./counted-exit.ts";
import { preheaderOf } from "./prepare.ts";

const NO_WRAP = Flag.NoSignedWrap | Flag.NoUnsignedWrap;
const MAX_DEPTH = 4;
/** The test takes about two instructions for each. */
const MAX_OPERATIONS = 12;

export class ExactIndices {
  /** Each comes after its operands. */
  private readonly operations = new Set<Instruction>();
  private readonly limit: Limit;
  private readonly start: Value;
  private readonly isInvariant: (value: Value) => boolean;

  /** Gives nothing if the loop has no index that would gain. */
  static of(loop: Loop, forest: LoopForest, limit: Limit): ExactIndices | undefined {
    const { tested, next, step, rises } = limit;
    if (tested !== next || !rises || step.op !== "constant" || next.type !== I32) return undefined;
    // The test may come out differently in each thread, and those that wait for each other must run the same copy.
    if (loop.blocks.some(isConvergent)) return undefined;
    const indices = new ExactIndices(loop, forest, limit);
    const { size } = indices.operations;
    return size > 1 && size <= MAX_OPERATIONS && !looksNegative(indices.start) ? indices : undefined;
  }

  private constructor(loop: Loop, forest: LoopForest, limit: Limit) {
    this.limit = limit;
    this.start = incomingValue(limit.phi, preheaderOf(loop));
    this.isInvariant = (value) => forest.isInvariant(loop, value);
    this.operations.add(limit.next);
    for (const { op, operands } of instructionsOf(loop)) {
      if ((op !== "load" && op !== "store") || spaceOf(operands[0]) !== "global") continue;
      for (let address = operands[0]; address.op === "gep"; address = address.operands[0])
        this.addIndex(address.operands[1]);
    }
  }

  private addIndex(index: Value): void {
    const narrow = index.op === "zext" || index.op === "sext" ? index.operands[0] : index;
    const needed = index.op === "zext" ? Flag.NoUnsignedWrap : Flag.NoSignedWrap;
    const found: Instruction[] = [];
    const grows = (value: Value, depth: number): boolean => {
      if (value === this.limit.phi) return true;
      if (this.isInvariant(value)) return !looksNegative(value);
      if (depth === MAX_DEPTH || !isInstruction(value) || !isSumOrProduct(value)) return false;
      if (!value.operands.every((operand) => grows(operand, depth + 1))) return false;
      found.push(value);
      return true;
    };
    if (narrow.type !== I32 || !grows(narrow, 0) || found.every(({ flags }) => flags & needed)) return;
    for (const operation of found) this.operations.add(operation);
  }

  /** The test, for the loop's preheader. It works in 64 bits, which only operands that fail it could overflow. */
  emitTest(builder: Builder): Value {
    const widened = new Map<Value, Value>([[this.limit.phi, builder.cast("zext", this.limit.bound, I64)]]);
    const wide = (value: Value): Value => widened.get(value) ?? builder.cast("zext", value, I64);
    let bits = wide(this.start);
    for (const operation of this.operations) {
      widened.set(operation, builder.emit(operation.op, I64, operation.operands.map(wide), undefined));
      bits = builder.binary("or", bits, wide(operation));
    }
    return builder.icmp("ult", bits, constant(I64, 2 ** 31));
  }

  /** Runs `copy` while the loop's own instructions make the promise, so that their copies do. */
  promising<T>(copy: () => T): T {
    const before = new Map(Array.from(this.operations, (operation) => [operation, operation.flags]));
    for (const operation of this.operations) operation.flags |= NO_WRAP;
    const copies = copy();
    for (const [operation, flags] of before) operation.flags = flags;
    return copies;
  }
}

function isSumOrProduct({ op, operands }: Instruction): boolean {
  return op === "add" || op === "mul" || (op === "shl" && (smallConstant(operands[1]) ?? Infinity) < 31);
}

/** Where the test is likely to fail, the twin would only lie idle. */
function looksNegative(value: Value): boolean {
  if (value.op === "constant") return value.value < 0;
  return (
    value.op === "sub" ||
    (value.op === "add" && value.operands[1].op === "constant" && looksNegative(value.operands[1]))
  );
}
