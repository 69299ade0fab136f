/** The element types of buffers, and the check of a user's number against a scalar type. */
import { BITS, isFloatKind, type Scalar, type ScalarKind, wrap } from "../support/arithmetic.ts";
import { mistake, quote } from "./errors.ts";

export const ARRAY_TYPES = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
};

export type ElementType = keyof typeof ARRAY_TYPES;
export type ArrayOf<Type extends ElementType> = (typeof ARRAY_TYPES)[Type]["prototype"];
export type TypedArray = ArrayOf<ElementType>;

export const ELEMENT_TYPES = Object.keys(ARRAY_TYPES) as ElementType[];

/** Undefined for anything but a typed array. */
export function elementTypeOf(value: unknown): ElementType | undefined {
  // By tag, since an array from another realm, such as a test runner's, is no instance of our classes.
  const tag = ArrayBuffer.isView(value) && (value as TypedArray)[Symbol.toStringTag].replace("Clamped", "");
  return ELEMENT_TYPES.find((type) => ARRAY_TYPES[type].name === tag);
}

export function bytesOf(array: TypedArray): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function scalarKindOf(type: ElementType): ScalarKind {
  return type.replace("u", "i") as ScalarKind;
}

/** JSON has no words for these, so they travel as strings. */
export const NOT_FINITE = new Set(["NaN", "Infinity", "-Infinity"]);

/** An integer may be written as signed or as unsigned, and as a string of digits, but must fit in the type's bits. */
export function toScalar(kind: ScalarKind, value: unknown, key: string): Scalar {
  if (isFloatKind(kind)) {
    if (typeof value === "number" || typeof value === "bigint" || NOT_FINITE.has(value as string)) return Number(value);
    return mistake(key, `expected a number, found ${quote(value)}`);
  }
  const isDigits = typeof value === "string" && /^-?\d+$/.test(value);
  if (!Number.isInteger(value) && typeof value !== "bigint" && typeof value !== "boolean" && !isDigits) {
    mistake(key, `expected ${kind === "i1" ? "true or false" : "a whole number"}, found ${quote(value)}`);
  }
  const whole = typeof value === "number" ? value : BigInt(value as bigint);
  const fits = whole >= -(2 ** (BITS[kind] - 1)) && whole < 2 ** BITS[kind];
  if (!fits && kind === "i1") mistake(key, `expected true or false, found ${whole}`);
  if (!fits) mistake(key, `${whole} does not fit in ${BITS[kind]} bits`);
  return wrap(kind, whole);
}

export function toArray(type: ElementType, values: readonly unknown[], key: string): TypedArray {
  const array = new ARRAY_TYPES[type](values.length);
  const kind = scalarKindOf(type);
  values.forEach((value, index) => (array[index] = toScalar(kind, value, `${key}[${index}]`)));
  return array;
}
