/** Building the call of a function that has been chosen. */
import type { Position } from "../../../support/source.ts";
import { comma, dereference, intrinsicCall } from "../../ast/build.ts";
import { checkedBodyOf, requireComplete } from "../../ast/demand.ts";
import type { Record, Routine } from "../../ast/entities.ts";
import { qualifiedName, spell, spellSignature } from "../../ast/spelling.ts";
import type { Expression, ExpressionOf } from "../../ast/tree.ts";
import { type FunctionType, isAggregate, unqualified } from "../../ast/types.ts";
import { CONSTRUCTOR } from "../../syntax/syntax.ts";
import { actingFor, requireAccess } from "../names/access.ts";
import { fail, recordUse, type Scope, warn } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import type { Match } from "./overloads.ts";
import { glvalue } from "./values.ts";

/** The object, the arguments, and the defaults for those left out. */
function argumentsOf(
  { routine, object, arguments: conversions }: Match,
  position: Position,
  scope: Scope,
): Expression[] {
  if (routine.special === "delete") fail(position, `call to deleted function '${spellSignature(routine)}'`);
  if (routine.unavailable) fail(position, `'${qualifiedName(routine)}' is not supported: ${routine.unavailable}`);
  if (routine.object && !object && routine.name !== CONSTRUCTOR)
    fail(position, "call to non-static member function without an object argument");
  const values = [...(object ? [object] : []), ...conversions].map((conversion) => conversion.apply());
  if (routine.object) requireAccess(routine, object && (values[0] as ExpressionOf<"address">).operand, position, scope);
  for (let index = conversions.length; index < routine.type.parameters.length; index++) {
    const { syntax, scope: declared } = routine.defaults[index]!;
    const value = scope.sema.check(syntax, declared);
    values.push(scope.sema.initialize(routine.type.parameters[index], value, actingFor(scope, routine.parent)));
  }
  return values.map((value) => passed(value, scope));
}

/** The caller makes, and later destroys, the object that a parameter of class type names. */
export function passed(value: Expression, scope: Scope): Expression {
  return isAggregate(value.type) ? glvalue(value, scope) : value;
}

/** The function's type, once a result declared `auto` has been deduced from its body. */
export function finalType(routine: Routine, position: Position): FunctionType {
  if (isAuto(routine.type.result)) checkedBodyOf(routine, position);
  return routine.type;
}

/** `isRightFirst` is for an assignment operator, which evaluates its operands in the order of the built-in one. */
export function invoke(match: Match, position: Position, scope: Scope, { isRightFirst = false } = {}): Expression {
  const { routine } = match;
  const list = argumentsOf(match, position, scope);
  if (scope.sema.target.warpSize === 64 && routine.isLibrary) checkLaneMask(routine, list[0], position, scope);
  if (routine.expand) return routine.expand(list, position, scope);
  const type = finalType(routine, position);
  if (routine.intrinsic) {
    const object = list.find((argument) => isAggregate(argument.type));
    if (object) fail(object.position, `cannot pass an object of type '${spell(object.type)}' to '${routine.name}'`);
    return intrinsicCall(routine.intrinsic, list, unqualified(type.result), position);
  }
  recordUse(scope, routine, position);
  // A function that takes only `...` has no way to read its arguments.
  const unread = type.isVariadic && type.parameters.length === 0 ? list.splice(match.object ? 1 : 0) : [];
  const result: Expression =
    routine.name !== CONSTRUCTOR
      ? callNode(routine, type, list, position, isRightFirst)
      : {
          kind: "construct",
          type: (routine.parent as Record).type,
          category: "prvalue",
          position,
          routine,
          arguments: list,
          isZeroed: false,
        };
  return [...unread, result].reduce(comma);
}

/** CUDA's `0xffffffff` leaves out half of a wave of 64 lanes. */
function checkLaneMask({ name }: Routine, mask: Expression | undefined, position: Position, scope: Scope): void {
  if (!mask || !/^__(\w+_sync|syncwarp)$/.test(name)) return;
  const isWidened = mask.kind === "convert" && mask.conversion === "zext";
  if (!isWidened && (mask.kind !== "constant" || BigInt(mask.value) !== 0xffffffffn)) return;
  const message = `this lane mask has 32 bits, but a wave on ${scope.sema.target.arch} has 64 lanes; use a 64-bit mask`;
  warn(scope, position, message);
}

export function callThroughPointer(
  pointer: Expression,
  type: FunctionType,
  list: Expression[],
  position: Position,
  scope: Scope,
): Expression {
  if (scope.frame) scope.frame.body.callsThroughPointer = true;
  return callNode(pointer, type, list, position);
}

function callNode(
  callee: Routine | Expression,
  { result }: FunctionType,
  list: Expression[],
  position: Position,
  isRightFirst = false,
): Expression {
  if (result.kind === "record") requireComplete(result, position, "the result");
  const type = result.kind === "record" ? result : unqualified(result);
  const call: Expression = { kind: "call", type, category: "prvalue", position, callee, arguments: list, isRightFirst };
  return result.kind === "reference"
    ? dereference(call, result.isRvalue && result.target.kind !== "function" ? "xvalue" : "lvalue")
    : call;
}
