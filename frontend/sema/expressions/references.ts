/** Expressions that name something: variables, functions, `this` and members. */
import { ifValid } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import {
  aggregate,
  comma,
  constant,
  dereference,
  fieldPart,
  intrinsicCall,
  load,
  member,
  storageOf,
  throughReference,
  viewAs,
} from "../../ast/build.ts";
import { isDependent, isDependentArgument, sameType } from "../../ast/compare.ts";
import { requireComplete, valueOf, withLayout, withMembers } from "../../ast/demand.ts";
import type { Entity, Field, Record, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { addQualifiers, pointerTo, recordOf, spaceOf, spaceQualifier, UNSIGNED } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { routineReference } from "../initialization/standard.ts";
import { basePath, discarded, glvalue, toBase } from "../initialization/values.ts";
import { requireAccess } from "../names/access.ts";
import { isCallable, lookUp, lookUpMember } from "../names/lookup.ts";
import { findName, resolveQualifier, usable, withArguments } from "../names/resolve.ts";
import { DEPENDENT, fail, isOpenCl, recordUse, type Scope } from "../scope.ts";
import { checkTemplateArguments, isAuto, valueAsOperand } from "../templates/arguments.ts";
import { onlyRoutine } from "../templates/deduction.ts";
import { stringLiteral } from "./literals.ts";
import { describe, isExpression, type Operand } from "./operand.ts";

const FUNCTION_NAMES = new Set(["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"]);

export function checkName(name: S.Name, scope: Scope): Operand {
  if (name.qualifier) return refer(findName(name, scope), name, undefined, scope);
  const found = lookUp(scope, name.text);
  if (found.length === 0 && FUNCTION_NAMES.has(name.text))
    return stringLiteral(new TextEncoder().encode(scope.frame?.routine.name), name.position);
  return refer(usable(found, undefined, name, scope), name, undefined, scope);
}

/** The operand for what lookup found. `object` is the `x` of `x.name`. */
export function refer(found: Entity[], name: S.Name, object: Expression | undefined, scope: Scope): Operand {
  const { position, text } = name;
  if (isCallable(found[0])) {
    const templateArguments = name.templateArguments && checkTemplateArguments(name.templateArguments, scope);
    if (templateArguments?.some((argument) => argument.kind !== "operand" && isDependentArgument(argument)))
      throw DEPENDENT;
    const result = text === S.CONVERSION && scope.sema.resolveType(name.operand as S.TypeId, scope);
    const candidates = result
      ? found.filter((each) => each.kind === "routine" && sameType(each.type.result, result))
      : found;
    return { kind: "overloads", position, name: text, candidates, templateArguments, object };
  }
  const entity = withArguments(found[0], name, scope);
  switch (entity.kind) {
    case "variable":
      return variableReference(entity, position, scope);
    case "binding":
      return entity.project(variableReference(entity.variable, position, scope));
    case "field": {
      const whole = object ?? implicitObject(entity.owner, text, position, scope);
      requireAccess(entity, whole, position, scope);
      return fieldOf(whole, entity, position, scope);
    }
    case "value": {
      const { value } = entity;
      const pointer = value.kind === "aggregate" ? value.parts[0].value : value;
      if (pointer.kind === "address" && pointer.operand.kind === "routine")
        recordUse(scope, pointer.operand.routine, position);
      return { ...valueAsOperand(value), position };
    }
    case "dependentValue":
      throw DEPENDENT;
    case "template":
      return fail(position, `use of template '${text}' requires template arguments`);
    default:
      return fail(position, `unexpected ${entity.kind} name '${text}': expected an expression`);
  }
}

export function variableReference(variable: Variable, position: Position, scope: Scope): Expression {
  if (
    variable.define &&
    (isAuto(variable.type) || (variable.type.kind === "array" && variable.type.length === undefined))
  )
    valueOf(variable, position);
  if (isAuto(variable.type))
    fail(position, `variable '${variable.name}' declared with 'auto' cannot appear in its own initializer`);
  if (isDependent(variable.type)) throw DEPENDENT;
  if (variable.intrinsic) return launchCoordinates(variable, position);
  if (variable.storage !== "local") recordUse(scope, variable, position);
  else if (variable.parent !== scope.frame?.routine && scope.sema.uses) {
    return (
      scope.closure?.capture(variable, scope, position) ??
      fail(position, `reference to local variable '${variable.name}' declared in an enclosing function`)
    );
  }
  const place = throughReference(storageOf(variable, position));
  if (scope.closure && variable.storage === "local" && !scope.sema.uses)
    return viewAs(place, addQualifiers(place.type, scope.closure.qualifiersOf(variable, scope)));
  const isPrivate = isOpenCl(scope) && variable.storage === "local" && spaceOf(place.type) === "generic";
  return isPrivate ? viewAs(place, addQualifiers(place.type, spaceQualifier("private"))) : place;
}

/** `threadIdx` and its kin are values made of three intrinsics, not objects. */
function launchCoordinates({ type, intrinsic }: Variable, position: Position): Expression {
  const parts = withMembers(recordOf(type)!).fields.map((field) =>
    fieldPart(field, intrinsicCall([`${intrinsic}.${field.name}`], [], field.type, position)),
  );
  return aggregate(type, parts, position);
}

const AXES = new Set(["x", "y", "z"]);

/** One of those three, if that is what `object.name` asks for. Most kernels then never need `uint3` or `dim3`. */
export function launchCoordinate(
  { object, arrow, name }: S.ExpressionOf<"member">,
  scope: Scope,
): Expression | undefined {
  if (object.kind !== "name" || arrow || !AXES.has(name.text) || ![object.name, name].every(isPlainName))
    return undefined;
  const [found] = lookUp(scope, object.name.text);
  if (found?.kind !== "variable" || !found.intrinsic) return undefined;
  return intrinsicCall([`${found.intrinsic}.${name.text}`], [], UNSIGNED, object.position);
}

function isPlainName({ qualifier, templateArguments }: S.Name): boolean {
  return !qualifier && !templateArguments;
}

export function thisPointer(position: Position, scope: Scope): Expression {
  const self = scope.self ?? fail(position, "invalid use of 'this' outside of a non-static member function");
  return scope.closure && scope.sema.uses
    ? scope.closure.capture("this", scope, position)
    : load(storageOf(self, position));
}

/** The object that a member is used on when none is written. */
export function implicitObject(owner: Record, name: string, position: Position, scope: Scope): Expression {
  if (scope.self) return dereference(thisPointer(position, scope));
  if (scope.sema.uses) fail(position, `invalid use of non-static member '${name}' without an object`);
  return dereference(constant(pointerTo(owner.type), 0, position));
}

export function fieldOf(object: Expression, field: Field, position: Position, scope: Scope): Expression {
  if (!scope.isHost) withLayout(field.owner);
  const { anonymousField } = field.owner;
  const holder =
    anonymousField && recordOf(object.type) !== field.owner
      ? fieldOf(object, anonymousField, position, scope)
      : glvalue(object, scope);
  const path =
    basePath(recordOf(holder.type)!, field.owner) ??
    fail(position, `'${field.name}' is not a member of '${spell(holder.type)}'`);
  return throughReference(member(toBase(holder, path), field, position));
}

function mayHaveEffects(expression: Expression): boolean {
  if (expression.kind === "member") return mayHaveEffects(expression.object);
  if (expression.kind === "aggregate") return expression.parts.some(({ value }) => mayHaveEffects(value));
  if (expression.kind === "update") return true;
  if ("left" in expression) return mayHaveEffects(expression.left) || mayHaveEffects(expression.right);
  if ("operand" in expression) return mayHaveEffects(expression.operand);
  return !["variable", "constant", "operand"].includes(expression.kind);
}

/** `position` is that of the dot. */
export function memberOf(object: Expression, name: S.Name, scope: Scope, position = name.position): Operand {
  const { type } = object;
  if (type.kind === "pointer")
    fail(position, `member reference type '${spell(type)}' is a pointer; did you mean to use '->'?`);
  if (type.kind !== "record")
    return fail(position, `member reference base type '${spell(type)}' is not a structure or union`);
  if ((scope.isHost ? withMembers : withLayout)(type.record).state === "declared")
    requireComplete(type, position, "member access");
  if (!name.qualifier) {
    const found = usable(lookUpMember(type.record, name.text), type, name, scope);
    const named = refer(found, name, object, scope);
    // A static member or an enumerator has no use for the object, which is evaluated all the same.
    const dropsEffects = found[0].kind !== "field" && scope.sema.uses && isExpression(named) && mayHaveEffects(object);
    return dropsEffects ? comma(discarded(object, scope), named) : named;
  }

  const inherited =
    !name.qualifier.qualifier &&
    !name.qualifier.templateArguments &&
    lookUpMember(type.record, name.qualifier.text, "types")[0];
  const owner = inherited && inherited.kind === "type" ? inherited.type : resolveQualifier(name.qualifier, scope);
  const path =
    (owner.kind === "record" && basePath(type.record, owner.record)) ||
    fail(name.position, `'${name.qualifier.text}' is not a base of '${spell(type)}'`);
  return memberOf(toBase(glvalue(object, scope), path), { ...name, qualifier: undefined }, scope);
}

/** Host code that hands a kernel to something unknown, such as the runtime, still needs that kernel. */
export function mentionFunctions(operands: Operand[], scope: Scope): void {
  for (const operand of operands) {
    if (operand.kind === "list") mentionFunctions(operand.elements, scope);
    else ifValid(() => asExpression(operand, scope));
  }
}

/** For a context that gives no type to choose by. */
export function asExpression(operand: Operand, scope: Scope): Expression {
  if (isExpression(operand)) return operand;
  if (operand.kind === "unknown") throw DEPENDENT;
  const routine =
    operand.kind === "overloads" && onlyRoutine(operand.candidates, operand.templateArguments, operand.position);
  if (routine && routine.object) fail(operand.position, "reference to non-static member function must be called");
  return routine
    ? routineReference(routine, operand.position, scope)
    : fail(operand.position, `${describe(operand)} cannot be used here`);
}
