/** `new` and `delete`. Memory comes from `malloc`, unless the class or the file has operators of its own. */
import { address, binary, comma, constant, dereference, emplace, load, nothing } from "../../ast/build.ts";
import { alignOf, requireComplete, sizeOf, withLayout } from "../../ast/demand.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { arrayOf, innermostElement, pointerTo, recordOf, SIZE, type Type, VOID } from "../../ast/types.ts";
import { evaluateScalar } from "../../constants/evaluate.ts";
import type * as S from "../../syntax/syntax.ts";
import { plainName } from "../../syntax/syntax.ts";
import { implicitConversion } from "../initialization/conversions.ts";
import {
  applyInitializer,
  checkArguments,
  checkInitializer,
  defaultInitialize,
  initialize,
  type Initializer,
} from "../initialization/initialize.ts";
import { viableMatches } from "../initialization/overloads.ts";
import { convertTo, destroy, glvalue, once } from "../initialization/values.ts";
import { lookUpMember, lookUpQualified } from "../names/lookup.ts";
import { fail, type Scope } from "../scope.ts";
import { call, callInternal } from "./calls.ts";
import type { Operand } from "./operand.ts";
import { conditionalOperator, scalarValue } from "./operators.ts";
import { refer } from "./references.ts";

export function checkNew(syntax: S.New, type: Type, scope: Scope): Expression {
  const { count, position } = syntax;
  requireComplete(type, position, "the new object");
  const initializer =
    syntax.initializer && checkInitializer(syntax.initializer, syntax.type.specifiers.position, scope);
  if (count) return newArray(syntax, type, initialize(SIZE, scope.sema.check(count, scope), scope), initializer, scope);
  const target = allocate(syntax, type, constant(SIZE, sizeOf(type), position), scope);
  const value = initializer ? applyInitializer(type, initializer, scope) : defaultInitialize(type, position, scope);
  if (!value) return target;
  if (type.kind !== "record" || lookUpMember(type.record, "operatornew").length === 0) return emplace(target, value);
  // A class's own allocator may say that it has no room, and then nothing is constructed.
  return once(glvalue(target, scope), scope, (held) =>
    conditionalOperator(load(held), emplace(load(held), value), load(held), position, scope),
  );
}

function newArray(
  syntax: S.New,
  element: Type,
  count: Expression,
  initializer: Initializer | undefined,
  scope: Scope,
): Expression {
  const { position } = syntax;
  const isListed = initializer?.operands.some((operand) => operand.kind !== "list" || operand.elements.length > 0);
  const hasHeader = !syntax.placement && needsDestructor(element);
  return once(glvalue(count, scope), scope, (place) => {
    const length = load(place);
    const bytes = binary("mul", length, constant(SIZE, sizeOf(element), position), position);
    const header = constant(SIZE, hasHeader ? Math.max(alignOf(element), sizeOf(SIZE)) : 0, position);
    const block = allocate(syntax, element, binary("add", bytes, header, position), scope);
    const elements = hasHeader ? callInternal("record_length", [block, length], scope) : block;
    if (isListed)
      return emplace(elements, applyInitializer(arrayOf(element, Number(evaluateScalar(count))), initializer!, scope));
    if (initializer) return callInternal("value_initialize", [elements, length], scope);
    return defaultInitialize(element, position, scope)
      ? callInternal("default_initialize", [elements, length], scope)
      : elements;
  });
}

function needsDestructor(type: Type): boolean {
  const record = recordOf(innermostElement(type));
  return record !== undefined && !withLayout(record).traits.trivialDestructor;
}

function allocate(
  { placement, count, isGlobal, position }: S.New,
  type: Type,
  bytes: Expression,
  scope: Scope,
): Expression {
  const extras = checkArguments(placement ?? [], scope);
  const own = callOwn(`operator${count ? "new[]" : "new"}`, isGlobal ? VOID : type, [[bytes, ...extras]], scope);
  if (!own && extras.length > 1) fail(position, "no matching function for call to 'operator new'");
  const storage =
    own ?? (placement ? initialize(pointerTo(VOID), extras[0], scope) : callInternal("malloc", [bytes], scope));
  return convertTo(storage, pointerTo(type));
}

/** The call of the user's own operator, with the first of the lists of operands that one takes. */
function callOwn(name: string, type: Type, lists: Operand[][], scope: Scope): Expression | undefined {
  const members = type.kind === "record" ? lookUpMember(type.record, name) : [];
  const globals = lookUpQualified(scope.sema.global, name, scope.horizon);
  const candidates =
    members.length > 0 ? members : globals.filter((each) => each.kind !== "routine" || each.side !== "host");
  const { position } = lists[0][0];
  const fits = (operands: Operand[]): boolean =>
    viableMatches(candidates, { position, scope, operands, convert: implicitConversion }).length > 0;
  const operands = lists.find(fits) ?? (members.length > 0 && lists[0]);
  return operands
    ? call(refer(candidates, plainName(name, position), undefined, scope), operands, position, scope)
    : undefined;
}

export function checkDelete(
  { operand, isArray, isGlobal, position }: S.ExpressionOf<"delete">,
  scope: Scope,
): Expression {
  const pointer = scalarValue(scope.sema.check(operand, scope), scope);
  if (pointer.type.kind !== "pointer") fail(position, `cannot delete an expression of type '${spell(pointer.type)}'`);
  const type = pointer.type.target;
  return once(dereference(pointer), scope, (object) => {
    const block =
      isArray && needsDestructor(type)
        ? callInternal("destroy_elements", [address(object)], scope)
        : convertTo(address(object), pointerTo(VOID));
    const lists = isArray ? [[block]] : [[block], [block, constant(SIZE, sizeOf(type), position)]];
    const own = callOwn(`operator${isArray ? "delete[]" : "delete"}`, isGlobal ? VOID : type, lists, scope);
    const release = own ?? callInternal("free", [block], scope);
    const destruction = !isArray && destroy(object, scope);
    return conditionalOperator(
      address(object),
      destruction ? comma(destruction, release) : release,
      nothing(position),
      position,
      scope,
    );
  });
}
