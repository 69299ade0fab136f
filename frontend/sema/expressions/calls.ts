/** Calls: of overloaded names, of members, through pointers, and of objects. */
import type { Position } from "../../../support/source.ts";
import { comma, dereference, nothing } from "../../ast/build.ts";
import type { Entity, Record } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { decayed } from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { plainName } from "../../syntax/syntax.ts";
import { hostConversion, implicitConversion } from "../initialization/conversions.ts";
import { initialize } from "../initialization/initialize.ts";
import { callThroughPointer, invoke, passed } from "../initialization/invoke.ts";
import { resolveOverloads } from "../initialization/overloads.ts";
import { basePath, destroy, discarded, once, rvalue } from "../initialization/values.ts";
import { mayDepend } from "../names/dependence.ts";
import { internalEntities } from "../names/internal.ts";
import {
  isCallable,
  isLocalFunction,
  isMemberFunction,
  lookUp,
  lookUpByArguments,
  lookUpMember,
  signatureOf,
} from "../names/lookup.ts";
import { usable } from "../names/resolve.ts";
import { fail, recordUse, type Scope } from "../scope.ts";
import { refuseConstantMemory } from "./builtin-operators.ts";
import { isExpression, type Operand, type OverloadSet, typesOf } from "./operand.ts";
import { scalarValue } from "./operators.ts";
import { asExpression, implicitObject, memberOf, refer } from "./references.ts";

/** The callee of `name(operands)`, where the name is unqualified: the arguments may bring more functions. */
export function findCallee(
  name: S.Name,
  operands: Operand[],
  scope: Scope,
  written?: S.ExpressionOf<"call" | "launch">["arguments"],
): Operand {
  const found = lookUp(scope, name.text);
  const [first] = found;
  const isOpen =
    !first || (first.kind === "invalid" && first.isHost) || (isCallable(first) && !isMemberFunction(first));
  // A name that nothing has declared yet can only mean what is declared later.
  const isDependent = (): boolean => (written && first ? mayDepend([name, written], scope) : scope.isInTemplate);
  const associated =
    isOpen && !isLocalFunction(scope, name.text)
      ? lookUpByArguments(scope, name.text, typesOf(operands), isDependent).filter((entity) => !found.includes(entity))
      : [];
  const all: Entity[] = associated.length > 0 ? [...found.filter(isCallable), ...associated] : found;
  if (all.length === 0 && HOST_ONLY.test(name.text))
    fail(name.position, `'${name.text}' belongs to the host's runtime, which device code cannot call`);
  return refer(usable(all, undefined, name, scope), name, undefined, scope);
}

const HOST_ONLY = /^(cuda|hip)[A-Z]/;

export function call(
  callee: Operand,
  operands: Operand[],
  position: Position,
  scope: Scope,
  isLaunch = false,
): Expression {
  if (callee.kind === "overloads") return callOverloads(callee, operands, scope, isLaunch);
  const value = asExpression(callee, scope);
  if (value.type.kind === "record" && lookUpMember(value.type.record, "operator()").length > 0)
    return callMember(value, "operator()", operands, value.position, scope);
  const pointer = scalarValue(value, scope);
  const type = pointer.type.kind === "pointer" && pointer.type.target;
  if (!type || type.kind !== "function")
    return fail(position, `called object type '${spell(value.type)}' is not a function or function pointer`);
  const { length } = type.parameters;
  if (operands.length !== length)
    fail(
      operands[length]?.position ?? position,
      `too ${operands.length < length ? "few" : "many"} arguments to function call, expected ${length}, have ${operands.length}`,
    );
  const list = operands.map((operand, index) => passed(initialize(type.parameters[index], operand, scope), scope));
  return callThroughPointer(pointer, type, list, position, scope);
}

export function callMember(
  object: Expression,
  name: string,
  operands: Operand[],
  position: Position,
  scope: Scope,
): Expression {
  return call(memberOf(object, plainName(name, position), scope), operands, position, scope);
}

export function callInternal(name: string, operands: Operand[], scope: Scope): Expression {
  const { position } = operands[0];
  return call(
    refer(internalEntities(scope, name), plainName(name, position), undefined, scope),
    operands,
    position,
    scope,
  );
}

const WRITES_FIRST = /^(atomic[A-Z]|memset|memcpy)/;

function callOverloads(
  { name, candidates, templateArguments, object: written, position }: OverloadSet,
  operands: Operand[],
  scope: Scope,
  isLaunch: boolean,
): Expression {
  const object = written ?? objectInScope(candidates, name, position, scope);
  const match = resolveOverloads(
    candidates,
    {
      position,
      scope,
      operands,
      object,
      templateArguments,
      convert: scope.isHost ? hostConversion : implicitConversion,
    },
    () => `call to '${name}'`,
  );
  // In host code the call counts, even if building it fails.
  if (scope.isHost) recordUse(scope, match.routine, position);
  if (isLaunch) return nothing(position);
  if (match.routine.side === "kernel" && scope.sema.language !== "cl" && !scope.isHost)
    fail(position, `call to global function '${name}' not configured`);
  const target = match.routine.isLibrary && !scope.isHost && WRITES_FIRST.test(name) && operands[0];
  if (target && isExpression(target) && decayed(target.type).kind === "pointer")
    refuseConstantMemory(dereference(rvalue(target, scope)), position);
  const result = invoke(match, position, scope);
  // A static member takes no object, but one that was written is still evaluated.
  return written && !match.object && written.kind !== "variable" ? comma(discarded(written, scope), result) : result;
}

/** `*this`, if the functions are members that it could be used with. */
function objectInScope(candidates: Entity[], name: string, position: Position, scope: Scope): Expression | undefined {
  const routines = candidates.map(signatureOf);
  const owner = routines.find((routine) => routine.object)?.parent as Record | undefined;
  if (!owner) return undefined;
  const self = scope.self?.type.kind === "pointer" && scope.self.type.target;
  const hasObject = self ? self.kind === "record" && basePath(self.record, owner) : !scope.sema.uses;
  return hasObject ? implicitObject(owner, name, position, scope) : undefined;
}

/** `object.~T()`. */
export function callDestructor(object: Expression, position: Position, scope: Scope): Expression {
  return once(object, scope, (place) => destroy(place, scope) ?? nothing(position));
}
