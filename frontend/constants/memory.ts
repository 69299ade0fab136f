/** Memory at compile time. An object is its bytes, so a finished one is the initialiser that codegen emits. */
import { asUnsigned, type IntegerKind, readScalar, type Scalar, wrap, writeScalar } from "../../support/arithmetic.ts";
import type { Field, Routine, Variable } from "../ast/entities.ts";
import { representation, type Type } from "../ast/types.ts";

export interface MemoryObject {
  readonly view: DataView;
  /** The addresses stored in it, by offset. Their bytes are zero. */
  readonly pointers: Map<number, Pointer>;
}

export interface Pointer {
  /** An entity, or an object with no name: a local, a temporary or a string. */
  readonly target: Variable | Routine | MemoryObject;
  readonly offset: number;
}

/** A null pointer, and any other made from an integer, is a scalar. */
export type Value = Scalar | Pointer;

export function createObject(size: number): MemoryObject {
  return objectOf(new Uint8Array(size));
}

export function objectOf(bytes: Uint8Array): MemoryObject {
  return { view: new DataView(bytes.buffer), pointers: new Map() };
}

export function bytesOf({ view }: MemoryObject): Uint8Array {
  return new Uint8Array(view.buffer);
}

export function read(object: MemoryObject, offset: number, type: Type, bits?: Field["bits"]): Value {
  const { scalar, isSigned } = representation(type);
  if (!bits) return object.pointers.get(offset) ?? readScalar(object.view, offset, scalar);
  const field = readSpan(object, offset, bits) >> BigInt(bits.offset);
  return wrap(scalar as IntegerKind, isSigned ? BigInt.asIntN(bits.width, field) : BigInt.asUintN(bits.width, field));
}

export function write(object: MemoryObject, offset: number, type: Type, value: Value, bits?: Field["bits"]): void {
  const { scalar } = representation(type);
  if (typeof value === "object") object.pointers.set(offset, value);
  else object.pointers.delete(offset);
  if (!bits) return writeScalar(object.view, offset, scalar, typeof value === "object" ? 0n : value);
  const mask = ((1n << BigInt(bits.width)) - 1n) << BigInt(bits.offset);
  const placed = BigInt(asUnsigned(scalar as IntegerKind, value as Scalar)) << BigInt(bits.offset);
  let span = (readSpan(object, offset, bits) & ~mask) | (placed & mask);
  for (let byte = 0; byte < spanOf(bits); byte++, span >>= 8n) object.view.setUint8(offset + byte, Number(span & 255n));
}

/** How many bytes a bit-field touches. */
export function spanOf(bits: NonNullable<Field["bits"]>): number {
  return Math.ceil((bits.offset + bits.width) / 8);
}

function readSpan(object: MemoryObject, offset: number, bits: NonNullable<Field["bits"]>): bigint {
  return bytesOf(object)
    .subarray(offset, offset + spanOf(bits))
    .reduceRight((span, byte) => (span << 8n) | BigInt(byte), 0n);
}

export function copy(to: MemoryObject, toOffset: number, from: MemoryObject, fromOffset: number, size: number): void {
  const carried = [...from.pointers].filter(([offset]) => offset >= fromOffset && offset < fromOffset + size);
  const bytes = bytesOf(from).slice(fromOffset, fromOffset + size);
  clear(to, toOffset, size);
  bytesOf(to).set(bytes, toOffset);
  for (const [offset, pointer] of carried) to.pointers.set(offset - fromOffset + toOffset, pointer);
}

export function clear(object: MemoryObject, offset: number, size: number): void {
  bytesOf(object).fill(0, offset, offset + size);
  for (const at of object.pointers.keys()) if (at >= offset && at < offset + size) object.pointers.delete(at);
}
