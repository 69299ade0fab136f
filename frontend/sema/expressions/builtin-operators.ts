/** The operators on scalars. Each gives undefined if its operands do not suit it. */
import type { BinaryOperator, FloatPredicate, IntegerPredicate } from "../../../support/arithmetic.ts";
import type { Position } from "../../../support/source.ts";
import { address, binary, compare, constant, dereference, index } from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { requireComplete } from "../../ast/demand.ts";
import { spell } from "../../ast/spelling.ts";
import { enclosingObject, type Expression, isBitField } from "../../ast/tree.ts";
import {
  addQualifiers,
  ARITHMETIC_TYPES,
  type ArithmeticType,
  bitsOf,
  BOOL,
  CHAR,
  CONST,
  INT,
  isBool,
  isFloating,
  isIntegral,
  isNumeric,
  LONG,
  pointerTo,
  type PointerType,
  representation,
  spaceOf,
  type Type,
  unqualified,
  VOLATILE,
} from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { applyInitializer, initialize } from "../initialization/initialize.ts";
import { isNullConstant, standardConversion } from "../initialization/standard.ts";
import { addressable, bitFieldWidthOf, convertTo, promote, rvalue, withoutWidth } from "../initialization/values.ts";
import { fail, followsNvcc, isInSignature, isOpenCl, type Scope, warn } from "../scope.ts";

/** For each operator: its operation on signed integers, on unsigned ones, and on floats. */
const ARITHMETIC: Record<string, [BinaryOperator, BinaryOperator, BinaryOperator?] | undefined> = {
  "+": ["add", "add", "fadd"],
  "-": ["sub", "sub", "fsub"],
  "*": ["mul", "mul", "fmul"],
  "/": ["sdiv", "udiv", "fdiv"],
  "%": ["srem", "urem"],
  "&": ["and", "and"],
  "|": ["or", "or"],
  "^": ["xor", "xor"],
  "<<": ["shl", "shl"],
  ">>": ["ashr", "lshr"],
};

const COMPARISONS: Record<string, [IntegerPredicate, IntegerPredicate, FloatPredicate] | undefined> = {
  "==": ["eq", "eq", "oeq"],
  "!=": ["ne", "ne", "une"],
  "<": ["slt", "ult", "olt"],
  "<=": ["sle", "ule", "ole"],
  ">": ["sgt", "ugt", "ogt"],
  ">=": ["sge", "uge", "oge"],
};

/** The column of the two tables above. */
function variantFor(type: Type): 0 | 1 | 2 {
  if (isFloating(type)) return 2;
  return representation(type).isSigned ? 0 : 1;
}

export function isCompoundAssignment(operator: string): boolean {
  return operator.endsWith("=") && ARITHMETIC[operator.slice(0, -1)] !== undefined;
}

export function asCondition(value: Expression, scope: Scope, position = value.position): Expression {
  return applyInitializer(BOOL, { isDirect: true, operands: [value], position }, scope);
}

/** The usual arithmetic conversions, of two promoted types. */
function commonArithmetic(a: ArithmeticType, b: ArithmeticType): ArithmeticType {
  const [higher, lower] = a.rank > b.rank || (a.rank === b.rank && !a.isSigned) ? [a, b] : [b, a];
  const losesValues = !isFloating(higher) && higher.isSigned && !lower.isSigned && bitsOf(higher) === bitsOf(lower);
  return losesValues ? ARITHMETIC_TYPES.get(`unsigned ${higher.name}`)! : higher;
}

/** A pointer type with, at every level, the qualifiers of another too. Those above a change must be const. */
function withQualifiersOf(type: Type, other: Type): Type {
  if (type.kind !== "pointer" || other.kind !== "pointer" || sameUnqualified(type, other)) return type;
  const isDeep =
    type.target.kind === "pointer" && other.target.kind === "pointer" && !sameUnqualified(type.target, other.target);
  const qualifiers = (other.target.qualifiers & (CONST | VOLATILE)) | (isDeep ? CONST : 0);
  return { ...type, target: addQualifiers(withQualifiersOf(type.target, other.target), qualifiers) };
}

/** Two scalar values converted to one type, as `==` and `?:` need them. */
export function unify(left: Expression, right: Expression, scope: Scope): [Expression, Expression] | undefined {
  if (isNumeric(left.type) && isNumeric(right.type)) {
    const [a, b] = [promote(left), promote(right)];
    const type = commonArithmetic(a.type as ArithmeticType, b.type as ArithmeticType);
    return [convertTo(a, type), convertTo(b, type)];
  }
  if (sameUnqualified(left.type, right.type)) return [left, right];
  const pointers = [left.type, right.type].filter((type) => type.kind === "pointer");
  for (const pointer of pointers) {
    const type = pointers.reduce<Type>(withQualifiersOf, pointer);
    const [a, b] = [standardConversion(left, type, scope), standardConversion(right, type, scope)];
    if (a && b) return [a.apply(), b.apply()];
  }
  return isNullConstant(left, scope) && isNullConstant(right, scope) ? [convertTo(left, right.type), right] : undefined;
}

/** Both operands are values already. */
export function scalarBinary(
  operator: string,
  left: Expression,
  right: Expression,
  position: Position,
  scope: Scope,
): Expression | undefined {
  const predicates = COMPARISONS[operator];
  if (predicates) {
    const pair = left.type.kind !== "void" && left.type.kind !== "record" && unify(left, right, scope);
    return pair ? compare(predicates[variantFor(pair[0].type)], ...pair, position) : undefined;
  }
  if (!isNumeric(left.type) || !isNumeric(right.type)) return pointerArithmetic(operator, left, right, position);
  const isShift = operator === "<<" || operator === ">>";
  if (isShift && isFloating(right.type)) return undefined;
  const [a, b] = isShift ? [promote(left), convertTo(right, promote(left).type)] : unify(left, right, scope)!;
  const operation = ARITHMETIC[operator]?.[variantFor(a.type)];
  // OpenCL takes a shift's count modulo the width.
  const count =
    isShift && operation && isOpenCl(scope)
      ? binary("and", b, constant(b.type, bitsOf(a.type) - 1, position), position)
      : b;
  return operation && binary(operation, a, count, position);
}

function pointerArithmetic(
  operator: string,
  left: Expression,
  right: Expression,
  position: Position,
): Expression | undefined {
  if (operator === "+" && right.type.kind === "pointer" && isIntegral(left.type))
    return offsetPointer(right, operator, left, position);
  if (left.type.kind !== "pointer" || (operator !== "+" && operator !== "-")) return undefined;
  if (isIntegral(right.type)) return offsetPointer(left, operator, right, position);
  if (operator !== "-" || right.type.kind !== "pointer" || !sameUnqualified(left.type.target, right.type.target))
    return undefined;
  requireComplete(left.type.target, position, "the operand of pointer arithmetic");
  return { kind: "difference", type: LONG, category: "prvalue", position, left, right };
}

function offsetPointer(pointer: Expression, operator: "+" | "-", count: Expression, position: Position): Expression {
  const isBackwards = operator === "-";
  const { target } = pointer.type as PointerType;
  // GNU C steps a `void*` by bytes, and nvcc follows it.
  if (target.kind === "void") {
    const bytes = convertTo(pointer, pointerTo(addQualifiers(CHAR, target.qualifiers)));
    return convertTo(offsetPointer(bytes, operator, count, position), pointer.type);
  }
  requireComplete(target, position, "the operand of pointer arithmetic");
  const promoted = promote(count);
  const steps = sameUnqualified(promoted.type, INT) && !isBackwards ? promoted : convertTo(promoted, LONG);
  return index(pointer, isBackwards ? binary("sub", constant(LONG, 0, position), steps, position) : steps, position);
}

export function requireModifiable(target: Expression, position: Position): void {
  const { type } = target;
  if (target.category !== "lvalue" || type.kind === "function") fail(position, "expression is not assignable");
  if (type.kind === "array") fail(position, `array type '${spell(type)}' is not assignable`);

  if (type.qualifiers & CONST || spaceOf(type) === "constant") {
    fail(
      position,
      target.kind === "variable"
        ? `cannot assign to variable '${target.variable.name}' with const-qualified type '${spell(type)}'`
        : `cannot assign to a read-only location of type '${spell(type)}'`,
    );
  }
  refuseConstantMemory(target, position);
}

export function refuseConstantMemory(target: Expression, position: Position): void {
  const whole = enclosingObject(target);
  if (whole.kind === "variable" && whole.variable.storage === "constant")
    fail(position, `cannot assign to __constant__ variable '${whole.variable.name}' in device code`);
}

export function assignment(target: Expression, value: Expression, position: Position): Expression {
  return { kind: "assign", type: target.type, category: "lvalue", position, target, value };
}

/** `target operator= operand`, and the increments. */
export function update(
  operator: string,
  target: Expression,
  operand: Expression,
  position: Position,
  scope: Scope,
  { givesPrevious = false } = {},
): Expression | undefined {
  requireModifiable(target, position);
  const type = unqualified(target.type);
  const leaf = (kind: "previous" | "operand", of: Type): Expression => ({
    kind,
    type: of,
    category: "prvalue",
    position,
  });
  const width = bitFieldWidthOf(target);
  const previous = width ? promote(leaf("previous", type), width) : leaf("previous", type);
  const result = scalarBinary(
    operator,
    previous,
    operand.kind === "constant" ? operand : leaf("operand", operand.type),
    position,
    scope,
  );
  if (!result || (type.kind === "enum" && !isOpenCl(scope))) return undefined;
  const compute = initialize(type, result, scope);
  return {
    kind: "update",
    type: givesPrevious ? type : target.type,
    category: givesPrevious ? "prvalue" : "lvalue",
    position,
    target,
    operand,
    compute,
    givesPrevious,
  };
}

function canStep(type: Type): boolean {
  return type.kind === "pointer" ? type.target.kind !== "void" : !isBool(type);
}

export type UnaryOperator = Pick<S.ExpressionOf<"prefix" | "postfix">, "kind" | "operator" | "position">;

function step({ kind, operator, position }: UnaryOperator, target: Expression, scope: Scope): Expression | undefined {
  const givesPrevious = kind === "postfix";
  const result = update(operator[0], target, constant(INT, 1, position), position, scope, { givesPrevious });
  // nvcc promotes the old value of a bit-field by its width, and clang by its type.
  return result && givesPrevious && !followsNvcc(scope) ? withoutWidth(result, scope) : result;
}

export function scalarUnary(
  { kind, operator, position }: UnaryOperator,
  operand: Expression,
  scope: Scope,
): Expression | undefined {
  switch (operator) {
    case "++":
    case "--":
      // What is tolerated elsewhere must fail where a template asks whether it is valid.
      if (isInSignature(scope) && !scope.sema.uses && !canStep(operand.type)) return undefined;
      if (isBool(operand.type) && !isOpenCl(scope)) {
        if (operator === "--") fail(position, "cannot decrement a value of type 'bool'");
        if (scope.sema.uses) warn(scope, position, "C++17 does not allow incrementing a value of type 'bool'");
      }
      return step({ kind, operator, position }, operand, scope);
    case "!":
      return binary("xor", asCondition(operand, scope, position), constant(BOOL, 1, position), position);
    case "&":
      if (operand.category !== "lvalue")
        fail(position, `cannot take the address of an rvalue of type '${spell(operand.type)}'`);
      if (isBitField(operand)) fail(position, "address of bit-field requested");
      return address(addressable(operand, scope));
  }
  const value = rvalue(operand, scope);
  if (value.type.kind === "pointer") {
    if (operator === "*" && value.type.target.kind !== "void") return dereference(value, "lvalue", position);
    return operator === "+" ? value : undefined;
  }
  if (!isNumeric(value.type) || operator === "*") return undefined;
  const promoted = promote(value);
  const { type } = promoted;
  if (operator === "+") return promoted;
  if (operator === "~")
    return isFloating(type) ? undefined : binary("xor", promoted, constant(type, -1, position), position);
  if (!isFloating(type)) return binary("sub", constant(type, 0, position), promoted, position);
  return promoted.kind === "constant"
    ? constant(type, -promoted.value, position)
    : { kind: "negate", type, category: "prvalue", position, operand: promoted };
}
