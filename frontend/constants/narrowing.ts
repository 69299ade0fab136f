/** Conversions that may lose a value, where C++ forbids them: in braces, and in template arguments. */
import { isFloatKind, ROUND, type Scalar } from "../../support/arithmetic.ts";
import { spell } from "../ast/spelling.ts";
import type { Expression } from "../ast/tree.ts";
import {
  type ArithmeticType,
  bitsOf,
  isFloating,
  isNumeric,
  representation,
  type Type,
  unqualified,
} from "../ast/types.ts";
import { exactValue, fits } from "../ast/undefined-results.ts";
import { knownNumber } from "./evaluate.ts";

/** What is lost, if anything may be. */
export function narrowing(from: Expression, to: Type): string | undefined {
  if (to.kind !== "arithmetic" || !isNumeric(from.type) || holdsEvery(to, from)) return undefined;
  const types = `from '${spell(unqualified(from.type))}' to '${spell(unqualified(to))}'`;
  if (isFloating(from.type) && !isFloating(to)) return `narrowing conversion ${types}`;
  const held = knownNumber(from);
  if (held === undefined) return `narrowing conversion ${types}`;
  const value = isFloating(from.type) ? held : exactValue(from.type, held);
  return keeps(to, value) ? undefined : `narrowing conversion of ${value} ${types}`;
}

function holdsEvery(to: ArithmeticType, from: Expression): boolean {
  // The values of such an enumeration are only those of its enumerators, which are seldom large.
  if (from.type.kind === "enum" && !from.type.enumeration.isFixed) return true;
  const source = representation(from.type);
  if (isFloating(to) !== isFloating(source)) return false;
  const bits = (from.kind === "member" && from.field.bits?.width) || bitsOf(source);
  return to.isSigned === source.isSigned ? bitsOf(to) >= bits : to.isSigned && bitsOf(to) > bits;
}

/** A floating-point value may be rounded, but a whole number must stay what it is. */
function keeps(to: ArithmeticType, value: Scalar): boolean {
  if (!isFloatKind(to.scalar)) return fits(to, value as bigint);
  const rounded = ROUND[to.scalar](Number(value));
  if (typeof value === "number") return Number.isFinite(rounded) || !Number.isFinite(value);
  return Number.isFinite(rounded) && BigInt(rounded) === value;
}
