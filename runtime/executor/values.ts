/**
 * How the executor holds values. An integer is as support/arithmetic.ts has it. A float is the integer with its bits,
 * because JavaScript does not promise to keep a NaN's; it is a number only inside an operation. A pointer is as
 * addresses.ts has it, and unsigned if 32 bits wide. A vector or an aggregate is an array that is never changed.
 */
import type { Value } from "../../ir/ir.ts";
import { isComposite, membersOf } from "../../ir/leaves.ts";
import { sizeOf, type Type } from "../../ir/types.ts";
import { BITS, convert, type FloatKind, type IntegerKind, type Scalar } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import { bitsOfPointer, toPointer } from "../cpu/addresses.ts";

export type Held = Scalar | readonly Held[];

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);
const double = new Float64Array(1);
const doubleBits = new BigInt64Array(double.buffer);

export const FROM_BITS = {
  f16: (bits: number): number => convert("bitcast", "i16", "f16", bits) as number,
  f32: (bits: number): number => ((singleBits[0] = bits), single[0]),
  f64: (bits: bigint): number => ((doubleBits[0] = bits), double[0]),
} as Record<FloatKind, (bits: Scalar) => number>;

/** Rounds, too. A NaN that an operation makes is the one that NVIDIA's hardware makes. */
export const TO_BITS: Record<FloatKind, (value: number) => Scalar> = {
  f16: (value) => (Number.isNaN(value) ? 0x7fff : convert("bitcast", "f16", "i16", value)),
  f32: (value) => (Number.isNaN(value) ? 0x7fffffff : ((single[0] = value), singleBits[0])),
  f64: (value) => (Number.isNaN(value) ? -(2n ** 51n) : ((double[0] = value), doubleBits[0])),
};

/**
 * An operation that gives a double passes on the sign and payload of its first operand that is a NaN, and makes it
 * quiet. The operands are the bits of doubles and floats.
 */
export function doubleNanFrom(...operands: Scalar[]): Scalar {
  const nan = operands.find((bits) => Number.isNaN(FROM_BITS[typeof bits === "bigint" ? "f64" : "f32"](bits)));
  if (nan === undefined) return TO_BITS.f64(NaN);
  return (typeof nan === "bigint" ? nan : BigInt(nan) << 29n) | 0x7ff8_0000_0000_0000n;
}

/** Moves one type between memory and its held form. */
export interface Codec {
  load(view: DataView, offset: number): Held;
  store(view: DataView, offset: number, value: Held): void;
}

const CODECS: Record<IntegerKind | "pointer32" | "pointer64", Codec> = {
  i1: { load: (view, at) => view.getUint8(at) & 1, store: (view, at, value: number) => view.setUint8(at, value) },
  i8: { load: (view, at) => view.getInt8(at), store: (view, at, value: number) => view.setInt8(at, value) },
  i16: {
    load: (view, at) => view.getInt16(at, true),
    store: (view, at, value: number) => view.setInt16(at, value, true),
  },
  i32: {
    load: (view, at) => view.getInt32(at, true),
    store: (view, at, value: number) => view.setInt32(at, value, true),
  },
  i64: {
    load: (view, at) => view.getBigInt64(at, true),
    store: (view, at, value: bigint) => view.setBigInt64(at, value, true),
  },
  pointer32: {
    load: (view, at) => view.getUint32(at, true),
    store: (view, at, value: number) => view.setUint32(at, value, true),
  },
  pointer64: {
    load: (view, at) => toPointer(view.getBigInt64(at, true)),
    store: (view, at, value: Scalar) => view.setBigInt64(at, bitsOfPointer(value), true),
  },
};

/** The integer type that holds a scalar's bits. */
export const bitsKindOf = (type: Type): IntegerKind => `i${BITS[type.name as FloatKind]}` as IntegerKind;

export function codecOf(type: Type, target: Target): Codec {
  if (type.kind === "pointer") return CODECS[`pointer${target.spaces[type.space].pointerBits}`];
  if (!isComposite(type)) return CODECS[bitsKindOf(type)];
  const members = membersOf(type, target).map((member) => ({ ...codecOf(member.type, target), start: member.offset }));
  return {
    load: (view, offset) => members.map(({ load, start }) => load(view, offset + start)),
    store: (view, offset, value) =>
      members.forEach(({ store, start }, index) => store(view, offset + start, (value as Held[])[index])),
  };
}

/** All bits clear. */
export function blankOf(type: Type, target: Target): Held {
  return codecOf(type, target).load(new DataView(new ArrayBuffer(sizeOf(type, target))), 0);
}

export function widthOf(type: Type, target: Target): number {
  return type.kind === "integer" ? type.bits : 8 * sizeOf(type, target);
}

export function literal(value: Scalar): string {
  const text = typeof value === "bigint" ? `${value}n` : String(value);
  return value < 0 ? `(${text})` : text;
}

/** Equal for a function and a call that fits it. */
export function signatureOf(result: Type, parameters: Value[]): string {
  return `${result.name}(${parameters.map(({ type }) => type.name).join(", ")})`;
}
