/** The types of literals. */
import type { Position } from "../../../support/source.ts";
import { constant } from "../../ast/build.ts";
import type { Expression } from "../../ast/tree.ts";
import {
  addQualifiers,
  ARITHMETIC_TYPES,
  arrayOf,
  bitsOf,
  BOOL,
  CHAR,
  CONST,
  INT,
  LONG,
  LONG_LONG,
  NULLPTR,
  SIZE,
  UNSIGNED,
  UNSIGNED_LONG_LONG,
} from "../../ast/types.ts";
import { type IntegerLiteral, readCharacter, readNumber } from "../../literals.ts";
import type { Token } from "../../token.ts";

const INTEGER_TYPES = [INT, UNSIGNED, LONG, SIZE, LONG_LONG, UNSIGNED_LONG_LONG];

export function checkLiteral(token: Token): Expression {
  const literal = literalValue(token);
  return literal.kind === "constant" && !literal.value ? { ...literal, isLiteralZero: true } : literal;
}

function literalValue(token: Token): Expression {
  const { kind, text, position } = token;
  if (kind === "identifier")
    return text === "nullptr" ? constant(NULLPTR, 0, position) : constant(BOOL, Number(text === "true"), position);
  if (kind === "character") {
    const { type, value } = readCharacter(token);
    return constant(ARITHMETIC_TYPES.get(type)!, value, position);
  }
  if (text.length === 1) return constant(INT, Number(text), position);
  const literal = readNumber(token);
  return literal.kind === "float"
    ? constant(ARITHMETIC_TYPES.get(literal.type)!, literal.value, position)
    : integerLiteral(literal, position);
}

/** The first type that the suffix allows and the value fits. A decimal is unsigned only if it says so. */
function integerLiteral({ value, isDecimal, isUnsigned, longs }: IntegerLiteral, position: Position): Expression {
  const fitting = INTEGER_TYPES.slice(2 * longs).find((type) => {
    const isAllowed = type.isSigned ? !isUnsigned : isUnsigned || !isDecimal;
    return isAllowed && value >> BigInt(bitsOf(type) - Number(type.isSigned)) === 0n;
  });
  return constant(fitting ?? UNSIGNED_LONG_LONG, value, position);
}

export function stringLiteral(content: Iterable<number>, position: Position): Expression {
  const bytes = Uint8Array.from([...content, 0]);
  return {
    kind: "string",
    type: arrayOf(addQualifiers(CHAR, CONST), bytes.length),
    category: "lvalue",
    position,
    bytes,
  };
}
