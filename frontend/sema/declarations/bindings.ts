/** Structured bindings: `auto [a, b] = value`. */
import type { Position } from "../../../support/source.ts";
import { constant, standIn, storageOf, throughReference, viewAs } from "../../ast/build.ts";
import { createVariable } from "../../ast/create.ts";
import { isComplete, withLayout } from "../../ast/demand.ts";
import type { Entity, Field, Record, TemplateArgument, TypeEntity, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { addQualifiers, recordOf, referenceTo, SIZE, type Type, unqualified } from "../../ast/types.ts";
import { evaluateScalar } from "../../constants/evaluate.ts";
import { plainName } from "../../syntax/syntax.ts";
import type { Token } from "../../token.ts";
import { call } from "../expressions/calls.ts";
import { isExpression } from "../expressions/operand.ts";
import { asExpression, fieldOf, memberOf } from "../expressions/references.ts";
import { copyOf, type Initializer } from "../initialization/initialize.ts";
import { elementsOf, rvalue } from "../initialization/values.ts";
import { introduce, lookUpByArguments, lookUpMember, refuseRedefinition, standardTemplate } from "../names/lookup.ts";
import { fail, type Scope } from "../scope.ts";
import { applyTemplate } from "../templates/arguments.ts";
import { defineLocal, emitLocal } from "./variables.ts";

export function declareBindings(names: Token[], type: Type, initializer: Initializer, scope: Scope): void {
  const { position } = initializer;
  if (!scope.frame) fail(position, "a structured binding outside a function is not supported");
  const whole = createVariable("", type, position, scope.context);
  const [source] = initializer.operands;
  if (type.kind !== "reference" && isExpression(source) && source.type.kind === "array") {
    whole.type = addQualifiers(source.type, type.qualifiers);
    emitLocal(whole, copyOf(source, scope), scope);
  } else {
    defineLocal(whole, initializer, scope);
  }

  const parts = partsOf(whole, scope);
  if (parts.length !== names.length)
    fail(
      position,
      `type '${spell(whole.type)}' decomposes into ${parts.length} elements, but ${names.length} names were provided`,
    );
  names.forEach((name, index) => {
    refuseRedefinition(scope, name.text, name.position);
    introduce(scope, name.text, parts[index]);
  });
}

function partsOf(variable: Variable, scope: Scope): Entity[] {
  const object = throughReference(storageOf(variable, variable.position));
  const { type, position } = object;
  if (type.kind === "array")
    return elementsOf(object).map((_, index) => ({
      kind: "binding",
      variable,
      project: (array) => elementsOf(array)[index],
    }));
  if (type.kind !== "record") return fail(position, `cannot decompose non-class, non-array type '${spell(type)}'`);
  const size = tupleSize(object, scope);
  if (size === undefined)
    return fieldsOf(type.record).map((field) => ({
      kind: "binding",
      variable,
      project: (record) => fieldOf(record, field, position, scope),
    }));

  const isMoved = variable.type.kind !== "reference" || variable.type.isRvalue;
  return Array.from({ length: size }, (_, index) => {
    const value = callGet(isMoved ? viewAs(object, type, "xvalue") : object, index, scope);
    const part = createVariable("", referenceTo(value.type, value.category !== "lvalue"), position, scope.context);
    defineLocal(part, { isDirect: false, operands: [value], position }, scope);
    // To `decltype`, the name is a reference only if the element is one.
    return holdsReference(type, index, position, scope)
      ? part
      : { kind: "binding", variable: part, project: (element) => element };
  });
}

function fieldsOf(record: Record): Field[] {
  return withLayout(record).fields.length > 0
    ? record.fields
    : record.bases.flatMap((base) => fieldsOf(recordOf(base.type)!));
}

/** `std::tuple_size<T>::value`, if the class says that it is like a tuple. */
function tupleSize({ type, position }: Expression, scope: Scope): number | undefined {
  const trait = applyTemplate(
    standardTemplate(scope.sema, "tuple_size", position),
    [{ kind: "type", type: unqualified(type) }],
    position,
  );
  if (trait.kind !== "type" || !isComplete(trait.type)) return undefined;
  const value = memberOf(standIn(trait.type, "lvalue", position), plainName("value", position), scope);
  return Number(evaluateScalar(rvalue(asExpression(value, scope), scope)));
}

function holdsReference(tuple: Type, index: number, position: Position, scope: Scope): boolean {
  const list: TemplateArgument[] = [
    { kind: "value", value: constant(SIZE, index, position) },
    { kind: "type", type: unqualified(tuple) },
  ];
  const trait = applyTemplate(standardTemplate(scope.sema, "tuple_element", position), list, position) as TypeEntity;
  const [element] = lookUpMember(recordOf(trait.type)!, "type");
  return element?.kind === "type" && element.type.kind === "reference";
}

function callGet(object: Expression, index: number, scope: Scope): Expression {
  const { position, type } = object;
  const members = lookUpMember(recordOf(type)!, "get");
  const isMember = members.length > 0;
  const candidates = isMember ? members : lookUpByArguments(scope, "get", [type], () => true);
  const templateArguments = [{ kind: "operand", operand: constant(SIZE, index, position) } as const];
  return call(
    { kind: "overloads", position, name: "get", candidates, templateArguments, object: isMember ? object : undefined },
    isMember ? [] : [object],
    position,
    scope,
  );
}
