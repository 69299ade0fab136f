/** Operators on any operands: the user's overloads first, then the built-in meaning. */
import type { Position } from "../../../support/source.ts";
import { comma, constant, decay, dereference, load, viewAs } from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { isComplete, requireComplete } from "../../ast/demand.ts";
import type { Entity, Routine } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import { type Expression, isBitField } from "../../ast/tree.ts";
import {
  addQualifiers,
  BOOL,
  canAddQualifiers,
  CONST,
  decayed,
  INT,
  internalArguments,
  isAggregate,
  type PointerType,
  referenceTo,
  type Type,
  unqualified,
  withoutReference,
  withQualifiers,
} from "../../ast/types.ts";
import { conversionFunctions, implicitConversion, userConversion } from "../initialization/conversions.ts";
import { initialize } from "../initialization/initialize.ts";
import { finalType, invoke } from "../initialization/invoke.ts";
import { bestOf, type Call, refuseCall, viableMatches } from "../initialization/overloads.ts";
import { type Conversion, Rank } from "../initialization/standard.ts";
import {
  discarded,
  glvalue,
  once,
  pathBetween,
  pathToSameOrBase,
  rvalue,
  toBase,
  withoutWidth,
} from "../initialization/values.ts";
import { defining } from "../limits.ts";
import { isMemberFunction, lookUp, lookUpByArguments, lookUpMember } from "../names/lookup.ts";
import { fail, namespaceScope, type Scope, unevaluated } from "../scope.ts";
import { onlyRoutine } from "../templates/deduction.ts";
import {
  asCondition,
  assignment,
  isCompoundAssignment,
  requireModifiable,
  scalarBinary,
  scalarUnary,
  type UnaryOperator,
  unify,
  update,
} from "./builtin-operators.ts";
import { describe, isExpression, type Operand, typesOf } from "./operand.ts";
import { asExpression } from "./references.ts";

const MEMBERS_ONLY = new Set(["=", "[]", "->"]);

function isClass(operand: Operand): boolean {
  return isExpression(operand) && operand.type.kind === "record";
}

function mayOverload(operand: Operand): boolean {
  return isExpression(operand) && (operand.type.kind === "record" || operand.type.kind === "enum");
}

/** Whether an operator's operands depend on a template's parameters. Without it, all in a template are taken to. */
type Dependence = () => boolean;

/** The call of an overloaded operator, or undefined if the built-in one is meant. */
function overloaded(
  operator: string,
  operands: Operand[],
  position: Position,
  scope: Scope,
  isDependent?: Dependence,
): Expression | undefined {
  if (!operands.some(mayOverload)) return undefined;
  const name = `operator${operator}`;
  const [first] = operands;
  const candidates: Entity[] =
    isExpression(first) && first.type.kind === "record" && isComplete(first.type)
      ? [...lookUpMember(first.type.record, name)]
      : [];
  if (!MEMBERS_ONLY.has(operator)) {
    // A member operator of the class that this code is in does not hide those outside it.
    const found = lookUp(scope, name);
    const isMember = found.some(isMemberFunction);
    candidates.push(...(isMember ? lookUp(namespaceScope(scope.sema, scope.namespace, scope.horizon), name) : found));
    candidates.push(
      ...lookUpByArguments(scope, name, typesOf(operands), isDependent).filter(
        (entity) => !candidates.includes(entity),
      ),
    );
  }
  const call: Call = { position, scope, operands, isOperator: true, convert: implicitConversion };
  // An overload that fits only by converting every class operand is no better than the built-in operator.
  const hasBuiltin =
    operator !== "=" &&
    operands.every((operand) => !isClass(operand) || scalarTypesOf(operand as Expression).length > 0);
  // The built-in one would promote an enumeration, even one that a class converts to.
  const takesAsItIs = ({ rank, through, after }: Conversion, index: number): boolean => {
    if (!isClass(operands[index])) return mayOverload(operands[index]) && rank === Rank.Exact;
    return rank < Rank.UserDefined || (after?.rank === Rank.Exact && (through as Routine).type.result.kind === "enum");
  };
  const matches = viableMatches(candidates, call).filter(
    (match) => !hasBuiltin || match.object || match.arguments.some(takesAsItIs),
  );
  const best = bestOf(matches, scope);
  if (best) return invoke(best, position, scope, { isRightFirst: operator === "=" || isCompoundAssignment(operator) });
  const mustOverload =
    matches.length > 0 ||
    (operator === "=" && isClass(first)) ||
    (operator === "[]" && !hasBuiltin && candidates.length > 0);
  return mustOverload
    ? refuseCall(candidates, matches, call, () => `use of '${name}' with ${operands.map(describe).join(" and ")}`)
    : undefined;
}

/** The conversion functions that suit the object best: a `const` one yields to one that is not. */
function conversionsOf({ type }: Expression): Routine[] {
  const all = type.kind === "record" ? conversionFunctions(type.record, undefined, "copy") : [];
  const callable = all.filter(({ object }) => canAddQualifiers(type.qualifiers, object!.qualifiers));
  const closest = callable.filter(({ object }) => object!.qualifiers === type.qualifiers);
  return closest.length > 0 ? closest : callable;
}

function scalarTypesOf(value: Expression): Type[] {
  const results = conversionsOf(value)
    .map((routine) => decayed(withoutReference(finalType(routine, value.position).result)))
    .filter((result) => !isAggregate(result));
  return results.filter((result, index) => results.findIndex((other) => sameUnqualified(other, result)) === index);
}

/** What `++` or `+=` changes. An object converts to a reference. */
function updatedPlace(value: Expression, scope: Scope): Expression {
  const type = conversionsOf(value)
    .map((routine) => finalType(routine, value.position).result)
    .find(({ kind }) => kind === "reference");
  return type ? dereference(initialize(type, value, scope)) : value;
}

/** The value of an operand. An object converts to its one scalar type, to that of the other operand, or to a pointer. */
export function scalarValue(operand: Operand, scope: Scope, other?: Operand): Expression {
  const value = asExpression(operand, scope);
  const types = value.type.kind === "record" ? scalarTypesOf(value) : [];
  const type =
    types.length === 1
      ? types[0]
      : (types.find((each) => other && isExpression(other) && sameUnqualified(each, other.type)) ??
        types.find(({ kind }) => kind === "pointer"));
  return rvalue((type && userConversion(value, type, scope)?.apply()) ?? value, scope);
}

export function binaryOperator(
  operator: string,
  left: Operand,
  right: Operand,
  position: Position,
  scope: Scope,
  isDependent?: Dependence,
): Expression {
  const result =
    trivialAssignment(operator, left, right, position, scope) ??
    overloaded(operator, [left, right], position, scope, isDependent) ??
    builtinBinary(operator, left, right, position, scope);
  return result ?? fail(position, `invalid operands to binary expression (${describe(left)} and ${describe(right)})`);
}

/** The commonest use of a class, which needs no overload resolution. */
function trivialAssignment(
  operator: string,
  left: Operand,
  right: Operand,
  position: Position,
  scope: Scope,
): Expression | undefined {
  if (operator !== "=" || !isExpression(left) || !isExpression(right) || left.type.kind !== "record") return undefined;
  if (!sameUnqualified(left.type, right.type) || !isComplete(left.type) || left.category !== "lvalue") return undefined;
  const { traits, members } = left.type.record;
  const isPlain =
    traits.trivialAssignment &&
    traits.trivialCopy &&
    traits.trivialDestructor &&
    members.get("operator=")!.every((each) => each.kind === "routine" && each.special === "default" && each.expand);
  if (!isPlain) return undefined;
  requireModifiable(left, position);
  return assignment(left, initialize(unqualified(left.type), right, scope), position);
}

function builtinBinary(
  operator: string,
  left: Operand,
  right: Operand,
  position: Position,
  scope: Scope,
): Expression | undefined {
  switch (operator) {
    case ",":
      return comma(discarded(asExpression(left, scope), scope), asExpression(right, scope));
    case "&&":
    case "||": {
      const [a, b] = [left, right].map((operand) => asCondition(asExpression(operand, scope), scope));
      if (a.kind === "constant") return a.value === Number(operator === "&&") ? b : a;
      return { kind: operator === "&&" ? "and" : "or", type: BOOL, category: "prvalue", position, left: a, right: b };
    }
    case ".*":
    case "->*":
      return undefined;
    case "=": {
      const target = asExpression(left, scope);
      requireModifiable(target, position);
      return assignment(target, initialize(unqualified(target.type), right, scope), position);
    }
  }
  if (!isCompoundAssignment(operator))
    return scalarBinary(operator, scalarValue(left, scope, right), scalarValue(right, scope, left), position, scope);
  return update(
    operator.slice(0, -1),
    updatedPlace(asExpression(left, scope), scope),
    scalarValue(right, scope, left),
    position,
    scope,
  );
}

export function unaryOperator(
  { kind, operator, position }: UnaryOperator,
  operand: Operand,
  scope: Scope,
  isDependent?: Dependence,
): Operand {
  if (
    operator === "&" &&
    operand.kind === "overloads" &&
    !onlyRoutine(operand.candidates, operand.templateArguments, position)
  )
    return operand;
  const value = asExpression(operand, scope);
  const converted = (): Expression => {
    if (value.type.kind !== "record" || operator === "&" || operator === "!") return value;
    return operator === "++" || operator === "--" ? updatedPlace(value, scope) : scalarValue(value, scope);
  };
  const result =
    overloaded(
      operator,
      kind === "postfix" ? [value, constant(INT, 0, position)] : [value],
      position,
      scope,
      isDependent,
    ) ?? scalarUnary({ kind, operator, position }, converted(), scope);
  if (result) return result;
  return fail(
    position,
    operator === "*"
      ? `indirection requires pointer operand (${describe(value)} invalid)`
      : `invalid argument type ${describe(value)} to unary expression`,
  );
}

/** A fault when the kernel runs is placed at `position`, and an error at the bracket. */
export function subscript(
  array: Operand,
  index: Operand,
  position: Position,
  bracket: Position,
  scope: Scope,
): Expression {
  const result = isClass(array) && overloaded("[]", [array, index], bracket, scope);
  if (result) return result;
  // To name an element is not yet to take the array's address.
  const isArray = isExpression(array) && array.type.kind === "array";
  const [base, count] = [isArray ? decay(glvalue(array, scope)) : scalarValue(array, scope), scalarValue(index, scope)];
  if (base.type.kind !== "pointer" && count.type.kind !== "pointer")
    fail(bracket, `subscripted value of type ${describe(array)} is not an array or pointer`);
  const add = (left: Expression): Expression =>
    scalarBinary("+", left, count, position, scope) ??
    fail(bracket, `array subscript of type ${describe(index)} is not an integer`);
  // An `index` evaluates its pointer first, but `i[p]` must start with `i`.
  const pointer =
    base.type.kind === "pointer" ? add(base) : once(glvalue(base, scope), scope, (held) => add(load(held)));
  requireComplete((pointer.type as PointerType).target, bracket, "the element");
  const isExpiring = base.kind === "decay" && base.operand.category === "xvalue";
  return dereference(pointer, isExpiring ? "xvalue" : "lvalue", position);
}

/** The object that `operand->` leads to. */
export function arrow(operand: Expression, position: Position, scope: Scope): Expression {
  const result = overloaded("->", [operand], position, scope);
  if (result) return defining(scope, position, () => arrow(result, position, scope));
  const pointer = rvalue(operand, scope);
  if (pointer.type.kind === "pointer") return dereference(pointer);
  const hint = isClass(operand) ? "; did you mean to use '.'?" : "";
  return fail(position, `member reference type '${spell(operand.type)}' is not a pointer${hint}`);
}

export function conditionalOperator(
  test: Expression,
  first: Expression,
  second: Expression,
  position: Position,
  scope: Scope,
): Expression {
  const condition = asCondition(test, scope);
  const [ifTrue, ifFalse] =
    unifyBranches(first, second, scope) ??
    fail(position, `incompatible operand types (${describe(first)} and ${describe(second)})`);
  if (condition.kind === "constant") return withoutWidth(condition.value ? ifTrue : ifFalse, scope);
  return { kind: "conditional", type: ifTrue.type, category: ifTrue.category, position, condition, ifTrue, ifFalse };
}

function unifyBranches(a: Expression, b: Expression, scope: Scope): [Expression, Expression] | undefined {
  const qualifiers = a.type.qualifiers | b.type.qualifiers;

  if (a.category === b.category && a.category !== "prvalue" && !isBitField(a) && !isBitField(b)) {
    for (const { type } of [a, b]) {
      const target = addQualifiers(type, qualifiers);
      const [x, y] = [a, b].map((branch) => relatedView(branch, target));
      if (x && y) return [x, y];
    }
  }
  if (a.type.kind === "record" || b.type.kind === "record") {
    const [left, right] = [convertedToLvalue(a, b, scope), convertedToLvalue(b, a, scope)];
    if (left || right) return [left ?? a, right ?? b];
    const sum =
      [a, b].some(({ type }) => internalArguments(type, "Integer128")) &&
      unevaluated(scope, () => overloaded("+", [a, b], a.position, scope));
    const types = (sum ? [sum.type] : [a.type, b.type])
      .map(decayed)
      .filter((type) => implicitConversion(a, type, scope) && implicitConversion(b, type, scope));
    if (types.length > 0) {
      const kept = isAggregate(types[0]) && sameUnqualified(a.type, b.type) ? qualifiers & CONST : 0;
      const convert = (branch: Expression): Expression =>
        viewAs(initialize(types[0], branch, scope), withQualifiers(types[0], kept));
      return [convert(a), convert(b)];
    }
  }
  const [x, y] = [scalarValue(a, scope), scalarValue(b, scope)];
  if (x.type.kind === "record" || y.type.kind === "record") return undefined;
  return sameUnqualified(x.type, y.type) ? [x, y] : unify(x, y, scope);
}

/** An object that converts to a reference like `other`, as a `reference_wrapper` does. */
function convertedToLvalue(object: Expression, other: Expression, scope: Scope): Expression | undefined {
  const mayBind =
    isClass(object) && other.category === "lvalue" && !isBitField(other) && !pathBetween(object.type, other.type);
  const conversion = mayBind && userConversion(object, referenceTo(other.type), scope);
  return conversion ? dereference(conversion.apply()) : undefined;
}

/** A glvalue as one of `type`, if it is that or derives from it. */
function relatedView(object: Expression, type: Type): Expression | undefined {
  const path = pathToSameOrBase(object.type, type);
  return path && viewAs(toBase(object, path), type);
}
