/** Making and using pointers to members. Their type is a class of the library's, whose first field says where. */
import { address, aggregate, constant, dereference, fieldPart, index, load, member } from "../../ast/build.ts";
import { createRoutine } from "../../ast/create.ts";
import { typeAsValue, withLayout } from "../../ast/demand.ts";
import type { Record, Routine, TypeEntity } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { addQualifiers, CHAR, internalArguments, LONG, pointerTo, recordOf, type Type } from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { callThroughPointer, finalType } from "../initialization/invoke.ts";
import { routineReference } from "../initialization/standard.ts";
import { addressable, convertTo, glvalue, pathBetween, toBase } from "../initialization/values.ts";
import { memberPointerType } from "../names/internal.ts";
import { isCallable, signatureOf } from "../names/lookup.ts";
import { findName } from "../names/resolve.ts";
import { fail, type Scope } from "../scope.ts";
import { checkTemplateArguments } from "../templates/arguments.ts";
import { onlyRoutine } from "../templates/deduction.ts";
import { isExpression, type Operand } from "./operand.ts";
import { arrow } from "./operators.ts";

/** `&S::m`, if `m` is a member that needs an object. */
export function memberAddress(name: S.Name, scope: Scope): Operand | undefined {
  const { position } = name;
  const found = findName(name, scope);
  const [first] = found;
  if (first.kind === "field") {
    if (first.bits || first.type.kind === "reference") fail(position, `cannot form a pointer to member '${name.text}'`);
    let { owner, offset } = first;
    for (; owner.anonymousField; owner = owner.anonymousField.owner) offset += owner.anonymousField.offset;
    return memberPointer(first.type, owner.type, constant(LONG, offset, position), scope);
  }
  if (!found.every((each) => isCallable(each) && signatureOf(each).object)) return undefined;
  const templateArguments = name.templateArguments && checkTemplateArguments(name.templateArguments, scope);
  const pointTo = (routine: Routine): Expression => {
    const owner = (routine.parent as Record).type;
    finalType(routine, position);
    return memberPointer(typeAsValue(routine), owner, address(routineReference(routine, position, scope)), scope);
  };
  const only = onlyRoutine(found, templateArguments, position);
  return only
    ? pointTo(only)
    : {
        kind: "overloads",
        position,
        name: name.text,
        candidates: found,
        templateArguments,
        object: undefined,
        memberPointer: pointTo,
      };
}

function memberPointer(target: Type, owner: Type, place: Expression, scope: Scope): Expression {
  const type = memberPointerType(target, owner, place.position, scope);
  const [field] = withLayout(recordOf(type)!).fields;
  return aggregate(type, [fieldPart(field, convertTo(place, field.type))], place.position, { isZeroed: true });
}

/** `left.*right` or `left->*right`, if `right` is a pointer to a member. A function is good only for calling. */
export function throughMemberPointer(
  operator: string,
  left: Operand,
  right: Operand,
  scope: Scope,
): Operand | undefined {
  if (!isExpression(left) || !isExpression(right) || !internalArguments(right.type, "MemberPointer")) return undefined;
  if (operator === "->*" && left.type.kind === "record") return undefined;
  const { position } = right;
  const { instance, fields } = withLayout(recordOf(right.type)!);
  const [target, owner] = instance!.arguments.map((argument) => (argument as TypeEntity).type);
  const whole = addressable(operator === ".*" ? left : arrow(left, position, scope), scope);
  const path =
    pathBetween(whole.type, owner) ?? fail(position, `'${spell(whole.type)}' is not derived from '${spell(owner)}'`);
  const object = toBase(whole, path);
  const place = load(member(glvalue(right, scope), fields[0]));
  if (target.kind !== "function") {
    const bytes = index(convertTo(address(object), pointerTo(CHAR)), place);
    return dereference(convertTo(bytes, pointerTo(addQualifiers(target, object.type.qualifiers))), object.category);
  }
  const routine = createRoutine(operator, target, position, recordOf(owner)!, scope);
  routine.object = target.object ?? { qualifiers: 0, reference: undefined };
  routine.expand = (values) => callThroughPointer(convertTo(place, pointerTo(target)), target, values, position, scope);
  return { kind: "overloads", position, name: operator, candidates: [routine], templateArguments: undefined, object };
}
