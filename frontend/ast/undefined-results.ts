/** The operations on known values whose results C++ leaves undefined, each with the words that say so. */
import {
  asUnsigned,
  type BinaryOperator,
  type Conversion,
  type IntegerKind,
  type Scalar,
} from "../../support/arithmetic.ts";
import { spell } from "./spelling.ts";
import { bitsOf, representation, type Type } from "./types.ts";

const EXACT: Partial<Record<BinaryOperator, (a: bigint, b: bigint) => bigint>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  sdiv: (a, b) => a / b,
};

export function fits(type: Type, value: bigint): boolean {
  return value === (representation(type).isSigned ? BigInt.asIntN : BigInt.asUintN)(bitsOf(type), value);
}

/** The whole number that an integer constant stands for. */
export function exactValue(type: Type, value: Scalar): bigint {
  const { scalar, isSigned } = representation(type);
  return BigInt(isSigned ? value : asUnsigned(scalar as IntegerKind, value));
}

/** Most operands are so, and then even their product fits an `int`. */
function isSmall(value: Scalar): boolean {
  return value < 0x8000 && value > -0x8000;
}

/** Callers rule out division by zero. */
export function binaryFault(operator: BinaryOperator, type: Type, a: Scalar, b: Scalar): string | undefined {
  if (operator === "shl" || operator === "lshr" || operator === "ashr")
    return b < 0 || b >= bitsOf(type) ? `a shift by ${b} is out of range for '${spell(type)}'` : undefined;
  if (isSmall(a) && isSmall(b)) return undefined;
  const exact = representation(type).isSigned ? EXACT[operator]?.(BigInt(a), BigInt(b)) : undefined;
  return exact === undefined || fits(type, exact) ? undefined : outOfRange(exact, type);
}

export function conversionFault(conversion: Conversion, type: Type, value: Scalar): string | undefined {
  if (conversion !== "fptosi" && conversion !== "fptoui") return undefined;
  return Number.isFinite(value) && fits(type, BigInt(Math.trunc(Number(value)))) ? undefined : outOfRange(value, type);
}

function outOfRange(value: Scalar, type: Type): string {
  return `value ${value} is outside the range of '${spell(type)}'`;
}
