/**
 * Builders of typed nodes whose operands have the right types already. Operations on constants fold as they go, but for
 * those with an undefined result, which `constexpr` must still find.
 */
import {
  type BinaryOperator,
  compareIntegers,
  type Conversion,
  convert,
  evaluateBinary,
  FLOAT_COMPARISONS,
  type FloatPredicate,
  type IntegerKind,
  type IntegerPredicate,
  isFloatKind,
  ROUND,
  type Scalar,
  type ScalarKind,
  wrap,
} from "../../support/arithmetic.ts";
import type { Position } from "../../support/source.ts";
import type { Field, Variable } from "./entities.ts";
import type { Category, Expression, Part, Statement } from "./tree.ts";
import {
  addQualifiers,
  type ArrayType,
  bitsOf,
  BOOL,
  CONST,
  isBool,
  isFloating,
  isIntegral,
  isOneBit,
  pointerTo,
  type PointerType,
  representation,
  type Type,
  unqualified,
  VOID,
} from "./types.ts";
import { binaryFault, conversionFault } from "./undefined-results.ts";

export function constant(type: Type, value: Scalar, position: Position): Expression {
  const { scalar } = representation(type);
  const held = isFloatKind(scalar) ? ROUND[scalar](Number(value)) : wrap(scalar, value);
  return { kind: "constant", type, category: "prvalue", position, value: held };
}

export function nothing(position: Position): Expression {
  return constant(VOID, 0, position);
}

/** The variable's own storage. For a reference, that is the pointer. */
export function storageOf(variable: Variable, position: Position): Expression {
  return { kind: "variable", type: variable.type, category: "lvalue", position, variable };
}

export function load(operand: Expression): Expression {
  return { kind: "load", type: unqualified(operand.type), category: "prvalue", position: operand.position, operand };
}

export function address(operand: Expression, type: Type = pointerTo(operand.type)): Expression {
  return { kind: "address", type, category: "prvalue", position: operand.position, operand };
}

export function decay(operand: Expression): Expression {
  const type = pointerTo((operand.type as ArrayType).element);
  return { kind: "decay", type, category: "prvalue", position: operand.position, operand };
}

export function dereference(
  operand: Expression,
  category: Category = "lvalue",
  position = operand.position,
): Expression {
  return { kind: "dereference", type: (operand.type as PointerType).target, category, position, operand };
}

/** What a reference, held in `place`, refers to; any other place as it is. */
export function throughReference(place: Expression): Expression {
  return place.type.kind === "reference" ? dereference(load(place)) : place;
}

/** The field's own storage, in an object that is a glvalue. */
export function member(object: Expression, field: Field, position = object.position): Expression {
  const type = addQualifiers(field.type, object.type.qualifiers & ~(field.isMutable ? CONST : 0));
  return { kind: "member", type, category: object.category, position, object, field };
}

export function index(pointer: Expression, count: Expression, position = pointer.position): Expression {
  return { kind: "index", type: pointer.type, category: "prvalue", position, left: pointer, right: count };
}

/** The same glvalue, seen with other qualifiers or as about to be moved from. */
export function viewAs(expression: Expression, type: Type, category = expression.category): Expression {
  return { ...expression, type, category };
}

export function comma(left: Expression, right: Expression): Expression {
  return { kind: "comma", type: right.type, category: right.category, position: right.position, left, right };
}

export function sequence(steps: Expression[], position: Position): Expression {
  return [...steps, nothing(position)].reduce(comma);
}

export function aggregate(
  type: Type,
  parts: Part[],
  position: Position,
  { isZeroed = false, self }: { isZeroed?: boolean; self?: Variable } = {},
): Expression {
  return { kind: "aggregate", type: unqualified(type), category: "prvalue", position, parts, isZeroed, self };
}

export function emplace(target: Expression, value: Expression): Expression {
  return { kind: "emplace", type: target.type, category: "prvalue", position: value.position, target, value };
}

export function running(statement: Statement): Expression {
  return { kind: "statement", type: VOID, category: "prvalue", position: statement.position, statement };
}

/** The object that a statement initialises through the pointer `self`. */
export function builtBy(statement: Statement, self: Variable): Expression {
  const { position } = statement;
  const { target } = self.type as PointerType;
  const value = comma(running(statement), aggregate(target, [], position));
  return aggregate(target, [{ offset: 0, bits: undefined, count: 1, value }], position, { self });
}

export function temporary(variable: Variable, value: Expression): Expression {
  return { kind: "temporary", type: variable.type, category: "xvalue", position: variable.position, variable, value };
}

/** `spelling` is the intrinsic's name, then its modifiers. */
export function intrinsicCall(spelling: string[], list: Expression[], type: Type, position: Position): Expression {
  const [name, ...modifiers] = spelling;
  return { kind: "intrinsic", type, category: "prvalue", position, name, modifiers, arguments: list };
}

/** Some value of a type, as `std::declval` gives: for questions about what is valid, and never evaluated. */
export function standIn(type: Type, category: Category, position: Position): Expression {
  return { kind: "operand", type, category, position };
}

export function fieldPart({ offset, bits }: Field, value: Expression): Part {
  return { offset, bits, count: 1, value };
}

export function isDivision(operator: BinaryOperator): boolean {
  return operator === "sdiv" || operator === "udiv" || operator === "srem" || operator === "urem";
}

export function binary(operator: BinaryOperator, left: Expression, right: Expression, position: Position): Expression {
  const { type } = left;
  if (left.kind === "constant" && right.kind === "constant") {
    const [a, b] = [left.value, right.value];
    if (!(isDivision(operator) && !b) && !binaryFault(operator, type, a, b))
      return constant(type, evaluateBinary(operator, representation(type).scalar, a, b), position);
  }
  return { kind: "binary", type, category: "prvalue", position, operator, left, right };
}

export function holds(predicate: IntegerPredicate | FloatPredicate, kind: ScalarKind, a: Scalar, b: Scalar): boolean {
  if (isFloatKind(kind)) return FLOAT_COMPARISONS[predicate as FloatPredicate](a as number, b as number);
  return compareIntegers(predicate as IntegerPredicate, kind as IntegerKind, a, b);
}

export function compare(
  predicate: IntegerPredicate | FloatPredicate,
  left: Expression,
  right: Expression,
  position: Position,
): Expression {
  if (left.kind === "constant" && right.kind === "constant") {
    const isTrue = holds(predicate, representation(left.type).scalar, left.value, right.value);
    return constant(BOOL, Number(isTrue), position);
  }
  return { kind: "compare", type: BOOL, category: "prvalue", position, predicate, left, right };
}

/** A scalar prvalue as any other scalar type. Whether the language allows that is the caller's concern. */
export function convertScalar(operand: Expression, target: Type): Expression {
  const { position } = operand;
  const type = unqualified(target);
  if (isOneBit(type) && !isOneBit(operand.type)) {
    const predicate = isFloating(operand.type) ? "une" : "ne";
    const isNonZero = compare(predicate, operand, constant(operand.type, 0, position), position);
    return isBool(type) ? isNonZero : convertScalar(isNonZero, type);
  }
  const conversion = conversionBetween(operand.type, type);
  if (operand.kind === "constant") {
    const { value } = operand;
    // For nvcc, `(long)0` is still a null pointer.
    if (operand.isLiteralZero && isIntegral(operand.type) && isIntegral(type))
      return { ...constant(type, 0, position), isLiteralZero: true } as Expression;
    const [from, to] = [representation(operand.type).scalar, representation(type).scalar];
    if (conversion === "retype" || conversion === "ptrtoint" || (conversion === "inttoptr" && !value))
      return constant(type, value, position);
    if (conversion !== "inttoptr" && !conversionFault(conversion, type, value))
      return constant(type, convert(conversion, from, to, value), position);
  }
  return { kind: "convert", type, category: "prvalue", position, conversion, operand };
}

function conversionBetween(from: Type, to: Type): Conversion | "retype" | "ptrtoint" | "inttoptr" {
  const isAddress = ({ kind }: Type): boolean => kind === "pointer" || kind === "reference" || kind === "nullptr";
  if (isAddress(from)) return isAddress(to) ? "retype" : "ptrtoint";
  if (isAddress(to)) return "inttoptr";
  if (isFloating(from) !== isFloating(to)) {
    if (isFloating(from)) return representation(to).isSigned ? "fptosi" : "fptoui";
    return representation(from).isSigned ? "sitofp" : "uitofp";
  }
  if (bitsOf(from) === bitsOf(to)) return "retype";
  if (bitsOf(from) > bitsOf(to)) return isFloating(from) ? "fptrunc" : "trunc";
  if (isFloating(from)) return "fpext";
  return representation(from).isSigned ? "sext" : "zext";
}
