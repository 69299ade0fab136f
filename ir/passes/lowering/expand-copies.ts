/**
 * Turns `memcpy` and `memset` into loads and stores, as wide as their alignment allows. They move integers, never the
 * fields of a type, so that data in a union's padding survives. A long or variable length becomes a loop over the
 * widest chunks, and what is left over follows it.
 *
 *                                                %v = load <4 x i32>, ptr %from, align 16
 *     memcpy(%to, %from, 20), aligned to 16  =>  %w = load i32, ptr %from + 16
 *                                                store %v, ptr %to; store %w, ptr %to + 16
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import { underlyingObject } from "../../analysis/address.ts";
import type { Builder } from "../../builder.ts";
import { constant, zero } from "../../create.ts";
import { addIncoming } from "../../edges.ts";
import { Flag, type Instruction, type Value } from "../../ir.ts";
import { repeatByte } from "../../reinterpret.ts";
import { I32, I64, integerType, type Type, vectorType } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { vectorOf } from "./bytes.ts";
import { addBlock, expandEach } from "./expand.ts";

type Copy = Instruction<"memcpy" | "memset">;

/** No larger array would go to registers. */
const MAX_ARRAY_BYTES = 128;
const MAX_UNROLLED_CHUNKS = 32;
/** A copy's loads come this many at a time, so that their latencies overlap without taking many registers. */
const BATCH = 8;

export const expandCopies: Pass = {
  name: "expand-copies",
  scope: "function",
  run: (fn, { target }) => expandEach(fn, isCopy, (builder, copy) => expandCopy(builder, copy, target)),
};

/** An array can leave private memory only if each access to it has a fixed size. */
export const expandPrivateCopies: Pass = {
  name: "expand-private-copies",
  scope: "function",
  run: (fn, { target }) => expandEach(fn, isVariableCopyOfArray, (builder, copy) => expandCopy(builder, copy, target)),
};

function isVariableCopyOfArray(instruction: Instruction): instruction is Copy {
  if (!isCopy(instruction) || instruction.operands[2].op === "constant") return false;
  const objects = instruction.operands.slice(0, 2).map(underlyingObject);
  return objects.some((object) => object.op === "alloca" && object.detail.size <= MAX_ARRAY_BYTES);
}

function isCopy(instruction: Instruction): instruction is Copy {
  return instruction.op === "memcpy" || instruction.op === "memset";
}

function expandCopy(builder: Builder, copy: Copy, target: Target): void {
  const length = copy.operands[2];
  const sourceAlign = copy.op === "memcpy" ? copy.detail.sourceAlign : Infinity;
  const width = Math.min(copy.detail.align, sourceAlign, target.maxAccessBytes);
  const mover = new Mover(builder, copy, target);

  if (length.op !== "constant") {
    if (width === 1) return mover.loop(zero(I64), length, 1);
    const whole = builder.binary("and", length, constant(I64, -width));
    mover.loop(zero(I64), whole, width);
    return mover.loop(whole, length, 1);
  }

  // A longer copy would run out of memory to touch first, and its length would not be exact as a number.
  const bytes = Math.min(Number(BigInt.asUintN(64, BigInt(length.value))), 2 ** 48);
  let offset = 0;
  if (bytes > width * MAX_UNROLLED_CHUNKS) {
    offset = bytes - (bytes % (width * BATCH));
    const counter = offset < 2 ** 31 ? I32 : I64;
    mover.loop(zero(counter), constant(counter, offset), width, BATCH);
  }
  const chunks: Chunk[] = [];
  for (let size = width; size >= 1; size /= 2) {
    for (; offset + size <= bytes; offset += size) chunks.push({ offset, size });
  }
  for (let first = 0; first < chunks.length; first += BATCH) mover.move(chunks.slice(first, first + BATCH));
}

interface Chunk {
  readonly offset: number;
  readonly size: number;
}

function chunkType(size: number): Type {
  return size <= 4 ? integerType(8 * size) : vectorType(I32, size / 4);
}

class Mover {
  private readonly builder: Builder;
  private readonly copy: Copy;
  private readonly target: Target;
  private readonly flags: number;
  /** For a `memset`: what to store, by size of chunk. */
  private readonly patterns = new Map<number, Value>();

  constructor(builder: Builder, copy: Copy, target: Target) {
    this.builder = builder;
    this.copy = copy;
    this.target = target;
    this.flags = copy.flags & Flag.Volatile;
  }

  /** Moves chunks at constant offsets. */
  move(chunks: readonly Chunk[]): void {
    const { builder, copy, flags } = this;
    const [destination, source] = copy.operands;
    const values = chunks.map(({ offset, size }) => {
      if (copy.op === "memset") return this.pattern(size);
      const align = alignmentAt(copy.detail.sourceAlign, offset);
      return builder.load(chunkType(size), builder.offset(source, offset), align, flags);
    });
    chunks.forEach(({ offset }, index) => {
      builder.store(builder.offset(destination, offset), values[index], alignmentAt(copy.detail.align, offset), flags);
    });
  }

  /** Moves the bytes from `start` to `end`, `count` chunks in each turn. */
  loop(start: Value, end: Value, size: number, count = 1): void {
    const { builder, copy, flags } = this;
    const [destination, source] = copy.operands;
    const pattern = copy.op === "memset" ? this.pattern(size) : undefined;
    const before = builder.block;
    const [body, after] = [addBlock(builder, copy.op), addBlock(builder, `${copy.op}.done`)];
    if (end.op === "constant") builder.jump(body);
    else builder.branch(builder.icmp("ult", start, end), body, after);

    builder.block = body;
    const offset = builder.phi(start.type, [start], [before]);
    const [to, from] = [builder.gep(destination, offset, 1), pattern ?? builder.gep(source, offset, 1)];
    const offsets = Array.from({ length: count }, (_, index) => index * size);
    const values = offsets.map((at) => pattern ?? builder.load(chunkType(size), builder.offset(from, at), size, flags));
    offsets.forEach((at, index) => builder.store(builder.offset(to, at), values[index], size, flags));
    const next = builder.binary("add", offset, constant(offset.type, count * size), Flag.NoSignedWrap);
    addIncoming(offset, next, body);
    builder.branch(builder.icmp("ult", next, end), body, after);
    builder.block = after;
  }

  private pattern(size: number): Value {
    const { builder, target } = this;
    const known = this.patterns.get(size);
    if (known) return known;
    const byte = this.copy.operands[1];
    const type = chunkType(size);
    let pattern: Value;
    if (type.kind === "vector")
      pattern = vectorOf(
        builder,
        Array.from({ length: type.length }, () => this.pattern(4)),
      );
    else if (byte.op === "constant") pattern = repeatByte(builder, Number(byte.value), type, target);
    else
      pattern = size === 1 ? byte : builder.binary("mul", builder.cast("zext", byte, type), constant(type, 0x01010101));
    this.patterns.set(size, pattern);
    return pattern;
  }
}
