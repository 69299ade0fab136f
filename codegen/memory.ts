/** Reading and writing places: scalars, bit-fields, the pieces of a struct, and whole objects. */
import { dataSizeOf } from "../frontend/ast/demand.ts";
import { isOneBit, representation, type Type, VOLATILE } from "../frontend/ast/types.ts";
import { spanOf } from "../frontend/constants/memory.ts";
import type { Builder } from "../ir/builder.ts";
import { constant, zero } from "../ir/create.ts";
import { Flag, type Value } from "../ir/ir.ts";
import { coverWithIntegers, type Leaf } from "../ir/leaves.ts";
import { I8, I32, I64, type IntegerType, VOID } from "../ir/types.ts";
import { alignmentAt } from "../support/arithmetic.ts";
import type { Place } from "./emitter.ts";
import { memoryType, valueType } from "./types.ts";

type Bits = NonNullable<Place["bits"]>;

export function accessFlags(type: Type): number {
  return type.qualifiers & VOLATILE ? Flag.Volatile : 0;
}

export function advance(
  builder: Builder,
  { pointer, align }: Place,
  offset: number,
  bits?: Place["bits"],
  extent?: number,
): Place {
  return { pointer: builder.offset(pointer, offset, extent), align: alignmentAt(align, offset), bits };
}

export function loadScalar(builder: Builder, place: Place, type: Type, flags = accessFlags(type)): Value {
  const held = place.bits
    ? loadBits(builder, place, place.bits, type)
    : builder.load(memoryType(type), place.pointer, place.align, flags);
  return isOneBit(type) ? builder.icmp("ne", held, zero(held.type)) : held;
}

export function storeScalar(builder: Builder, place: Place, type: Type, value: Value): void {
  if (place.bits) return storeBits(builder, place, place.bits, type, value);
  const held = isOneBit(type) ? builder.cast("zext", value, I8) : value;
  builder.store(place.pointer, held, place.align, accessFlags(type));
}

export function loadPieces(builder: Builder, place: Place, pieces: Leaf[], flags = 0): Value[] {
  return pieces.map(({ offset, type }) =>
    builder.load(type, builder.offset(place.pointer, offset), alignmentAt(place.align, offset), flags),
  );
}

export function storePieces(builder: Builder, place: Place, pieces: Leaf[], values: Value[]): void {
  pieces.forEach(({ offset }, index) =>
    builder.store(builder.offset(place.pointer, offset), values[index], alignmentAt(place.align, offset)),
  );
}

export function copyObject(builder: Builder, to: Place, from: Place, type: Type, flags = 0): void {
  const size = dataSizeOf(type);
  if (size > 0) builder.memcpy(to.pointer, to.align, from.pointer, from.align, size, flags);
}

export function clearObject(builder: Builder, { pointer, align }: Place, type: Type): void {
  const size = dataSizeOf(type);
  if (size > 0) builder.emit("memset", VOID, [pointer, zero(I8), constant(I64, size)], { align });
}

/** The accesses that cover a bit-field's bytes and no others, which may be another thread's to write. */
function chunksOf(bits: Bits): Leaf[] {
  return coverWithIntegers(spanOf(bits));
}

function loadSpan(builder: Builder, place: Place, bits: Bits, type: Type): Value {
  const word = spanOf(bits) > 4 ? I64 : I32;
  const chunks = chunksOf(bits);
  return loadPieces(builder, place, chunks, accessFlags(type))
    .map((chunk, index) => builder.binary("shl", builder.resize(chunk, word), constant(word, 8 * chunks[index].offset)))
    .reduce((span, chunk) => builder.binary("or", span, chunk));
}

function loadBits(builder: Builder, place: Place, bits: Bits, type: Type): Value {
  const span = loadSpan(builder, place, bits, type);
  const word = span.type as IntegerType;
  const { isSigned } = representation(type);
  const atTop = builder.binary("shl", span, constant(word, word.bits - bits.offset - bits.width));
  const field = builder.binary(isSigned ? "ashr" : "lshr", atTop, constant(word, word.bits - bits.width));
  return isOneBit(type) ? field : builder.resize(field, valueType(type), isSigned);
}

function storeBits(builder: Builder, place: Place, bits: Bits, type: Type, value: Value): void {
  const old = loadSpan(builder, place, bits, type);
  const word = old.type as IntegerType;
  const mask = ((1n << BigInt(bits.width)) - 1n) << BigInt(bits.offset);
  const shifted = builder.binary("shl", builder.resize(value, word), constant(word, bits.offset));
  const placed = builder.binary("and", shifted, constant(word, mask));
  const span = builder.binary("or", builder.binary("and", old, constant(word, ~mask)), placed);
  for (const chunk of chunksOf(bits)) {
    const { pointer, align } = advance(builder, place, chunk.offset);
    const part = builder.binary("lshr", span, constant(word, 8 * chunk.offset));
    builder.store(pointer, builder.resize(part, chunk.type), align, accessFlags(type));
  }
}
