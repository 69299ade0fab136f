/** Treating scalars and pointers as the bytes that they have in memory. */
import type { Target } from "../support/target.ts";
import type { Builder } from "./builder.ts";
import { constant, undef, zero } from "./create.ts";
import type { Value } from "./ir.ts";
import { I1, integerType, sizeOf, type Type } from "./types.ts";

function bitsTypeOf(type: Type, target: Target): Type {
  return integerType(8 * sizeOf(type, target));
}

function toBits(builder: Builder, value: Value, target: Target): Value {
  const op = value.type.kind === "pointer" ? "ptrtoint" : value.type === I1 ? "zext" : "bitcast";
  return builder.cast(op, value, bitsTypeOf(value.type, target));
}

function fromBits(builder: Builder, bits: Value, type: Type): Value {
  return builder.cast(type.kind === "pointer" ? "inttoptr" : type === I1 ? "trunc" : "bitcast", bits, type);
}

/** What a load of `type` would give, `offset` bytes into a stored `whole`. */
export function extractBytes(builder: Builder, whole: Value, offset: number, type: Type, target: Target): Value {
  if (whole.type === type) return whole;
  if (whole.op === "undef") return undef(type);
  let bits = toBits(builder, whole, target);
  if (offset > 0) bits = builder.binary("lshr", bits, constant(bits.type, 8 * offset));
  return fromBits(builder, builder.cast("trunc", bits, bitsTypeOf(type, target)), type);
}

/** What a stored `whole` would become if `part` were stored `offset` bytes into it. */
export function insertBytes(builder: Builder, whole: Value, offset: number, part: Value, target: Target): Value {
  const size = sizeOf(part.type, target);
  if (size === sizeOf(whole.type, target)) return extractBytes(builder, part, 0, whole.type, target);
  const old = toBits(builder, whole, target);
  const shift = constant(old.type, 8 * offset);
  const placed = builder.binary("shl", builder.cast("zext", toBits(builder, part, target), old.type), shift);
  const others = constant(old.type, ~(((1n << BigInt(8 * size)) - 1n) << BigInt(8 * offset)));
  return fromBits(builder, builder.binary("or", builder.binary("and", old, others), placed), whole.type);
}

/** What a load of `type` would give where every byte is `byte`. */
export function repeatByte(builder: Builder, byte: number, type: Type, target: Target): Value {
  if (byte === 0 && (type.kind !== "pointer" || target.spaces[type.space].nullValue === 0)) return zero(type);
  return fromBits(builder, constant(bitsTypeOf(type, target), BigInt(byte & 0xff) * 0x0101010101010101n), type);
}
