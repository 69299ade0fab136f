/** The types of IR values. Each exists once, so `===` compares them. */
import { alignUp, BITS, type FloatKind, type IntegerKind } from "../support/arithmetic.ts";
import type { AddressSpace, Target } from "../support/target.ts";

interface Named {
  /** Unique among types, for tables and messages. IR text has its own spelling. */
  readonly name: string;
}

export interface IntegerType extends Named {
  readonly kind: "integer";
  readonly name: IntegerKind;
  readonly bits: number;
}

export interface FloatType extends Named {
  readonly kind: "float";
  readonly name: FloatKind;
  readonly bits: number;
}

export interface PointerType extends Named {
  readonly kind: "pointer";
  readonly space: AddressSpace;
}

export interface SequenceType extends Named {
  readonly kind: "vector" | "array";
  readonly element: Type;
  readonly length: number;
}

export interface StructType extends Named {
  readonly kind: "struct";
  readonly fields: readonly Type[];
  readonly packed: boolean;
}

interface VoidType extends Named {
  readonly kind: "void";
}

export type ScalarType = IntegerType | FloatType;
export type Type = ScalarType | PointerType | SequenceType | StructType | VoidType;

const integer = (name: IntegerKind): IntegerType => ({ kind: "integer", name, bits: BITS[name] });
const float = (name: FloatKind): FloatType => ({ kind: "float", name, bits: BITS[name] });
const pointer = (space: AddressSpace): PointerType => ({ kind: "pointer", name: `${space}*`, space });

/** It has a scalar's fields, so that types come in four shapes: see create.ts. */
export const VOID = { kind: "void", name: "void", bits: 0 } as VoidType;
export const I1 = integer("i1");
export const I8 = integer("i8");
export const I16 = integer("i16");
export const I32 = integer("i32");
export const I64 = integer("i64");
export const F16 = float("f16");
export const F32 = float("f32");
export const F64 = float("f64");

export const SCALAR = { i1: I1, i8: I8, i16: I16, i32: I32, i64: I64, f16: F16, f32: F32, f64: F64 };

export const POINTER: Record<AddressSpace, PointerType> = {
  generic: pointer("generic"),
  global: pointer("global"),
  shared: pointer("shared"),
  constant: pointer("constant"),
  private: pointer("private"),
  parameter: pointer("parameter"),
};

/** `bits` is 1, 8, 16, 32 or 64. */
export function integerType(bits: number): IntegerType {
  return SCALAR[`i${bits}` as IntegerKind];
}

const composites = new Map<string, Type>();

function intern<T extends Type>(type: T): T {
  if (!composites.has(type.name)) composites.set(type.name, type);
  return composites.get(type.name) as T;
}

export function vectorType(element: Type, length: number): SequenceType {
  return intern({ kind: "vector", name: `<${length} x ${element.name}>`, element, length });
}

export function arrayType(element: Type, length: number): SequenceType {
  return intern({ kind: "array", name: `[${length} x ${element.name}]`, element, length });
}

export function structType(fields: readonly Type[], packed = false): StructType {
  const name = `${packed ? "packed " : ""}{${fields.map((field) => field.name).join(", ")}}`;
  return intern({ kind: "struct", name, fields, packed });
}

export function sizeOf(type: Type, target: Target): number {
  switch (type.kind) {
    case "void":
      return 0;
    case "integer":
    case "float":
      return (type.bits + 7) >> 3;
    case "pointer":
      return target.spaces[type.space].pointerBits >> 3;
    case "vector":
    case "array":
      return type.length * sizeOf(type.element, target);
    case "struct":
      return alignUp(fieldOffsets(type, target)[type.fields.length], alignOf(type, target));
  }
}

export function alignOf(type: Type, target: Target): number {
  switch (type.kind) {
    case "array":
      return alignOf(type.element, target);
    case "struct":
      return type.packed ? 1 : type.fields.reduce((most, field) => Math.max(most, alignOf(field, target)), 1);
    default:
      return 1 << (32 - Math.clz32((sizeOf(type, target) || 1) - 1));
  }
}

/** The offset of each field, then the end of the last. */
export function fieldOffsets(type: StructType, target: Target): number[] {
  let end = 0;
  const offsets = type.fields.map((field) => {
    const offset = type.packed ? end : alignUp(end, alignOf(field, target));
    end = offset + sizeOf(field, target);
    return offset;
  });
  return [...offsets, end];
}
