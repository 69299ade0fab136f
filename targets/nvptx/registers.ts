/**
 * How values sit in PTX's virtual registers.
 *
 * The hardware has only 32-bit registers, so an `i8` or `i16` sits in one too, with any bits above it: most arithmetic
 * needs no care, and what does asks for an extension first. A vector or an aggregate is a list of scalars, its leaves.
 */
import { type ScalarKind, type Scalar, writeScalar } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import type { Constant, Undefined } from "../../ir/ir.ts";
import { F16, F32, F64, I1, I64, sizeOf, type Type } from "../../ir/types.ts";

export const REGISTER_PREFIXES = { pred: "%p", b16: "%h", b32: "%r", b64: "%rd", f32: "%f", f64: "%fd" } as const;

/** Also the type that `mov` and `selp` take for it. */
export type RegisterClass = keyof typeof REGISTER_PREFIXES;

/** `type` is a scalar or a pointer. */
export function classOf(type: Type, target: Target): RegisterClass {
  if (type.kind === "pointer") return target.spaces[type.space].pointerBits === 64 ? "b64" : "b32";
  if (type.kind === "float") return type === F32 ? "f32" : type === F64 ? "f64" : "b16";
  return type === I64 ? "b64" : type === I1 ? "pred" : "b32";
}

/** The type that `ld`, `st` and `.param` take for a scalar or a pointer. */
export function memoryTypeOf(type: Type, target: Target): string {
  if (type.kind === "float") return type === F16 ? "b16" : type.name;
  return `u${8 * sizeOf(type, target)}`;
}

export function isRegister(operand: string): boolean {
  return operand[0] === "%";
}

/** Anything will do for `undef`, and zero keeps `ptxas` from seeing a register as live from the function's start. */
export function immediateOf(value: Constant | Undefined, target: Target): string {
  const { type } = value;
  if (value.op === "undef") return zeroOf(type);
  if (type.kind === "pointer") return String(target.spaces[type.space].nullValue);
  return type.kind === "float" ? floatImmediate(type.name, value.value) : String(value.value);
}

export function zeroOf(type: Type): string {
  return type.kind === "float" ? floatImmediate(type.name, 0) : "0";
}

const scratch = new DataView(new ArrayBuffer(8));
const hex = (bits: number, digits: number): string => bits.toString(16).toUpperCase().padStart(digits, "0");

function floatImmediate(kind: ScalarKind, value: Scalar): string {
  writeScalar(scratch, 0, kind, value);
  if (kind === "f16") return `0x${hex(scratch.getUint16(0, true), 4)}`;
  const low = hex(scratch.getUint32(0, true), 8);
  return kind === "f32" ? `0f${low}` : `0d${hex(scratch.getUint32(4, true), 8)}${low}`;
}
