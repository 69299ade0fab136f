/** Matching template arguments to parameters, and the scopes in which a template's syntax is checked again. */
import { attempt, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { address, aggregate, constant, dereference, fieldPart, storageOf } from "../../ast/build.ts";
import { argumentsKey, isDependent, isDependentArgument, mentions, sameUnqualified } from "../../ast/compare.ts";
import { typeAsValue } from "../../ast/demand.ts";
import type { Entity, Template, TemplateArgument, TemplateHead, TemplateParameter } from "../../ast/entities.ts";
import { qualifiedName, spell, spellArguments } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { addQualifiers, decayed, internalArguments, isBool, referenceTo, type Type } from "../../ast/types.ts";
import { evaluateObject, evaluateScalar } from "../../constants/evaluate.ts";
import { read, type Value } from "../../constants/memory.ts";
import { narrowing } from "../../constants/narrowing.ts";
import type * as S from "../../syntax/syntax.ts";
import { isExpression, type Operand } from "../expressions/operand.ts";
import { defining, INSTANTIATION_WORK, spend } from "../limits.ts";
import {
  ALREADY_REPORTED,
  bind,
  DEPENDENT,
  fail,
  followsNvcc,
  innerScope,
  isInLibrary,
  type Scope,
  unevaluated,
} from "../scope.ts";
import { expand } from "./packs.ts";

/** An argument as it was written. A value cannot be finished until its parameter's type is known. */
export type WrittenArgument = TemplateArgument | { readonly kind: "operand"; readonly operand: Operand };

/** For each parameter, its argument if it has one yet; for a pack, the list of them. */
export type Given = (WrittenArgument | WrittenArgument[] | undefined)[];

export function checkTemplateArguments(list: S.TemplateArgument[], scope: Scope): WrittenArgument[] {
  return list.flatMap(({ value, expands }): WrittenArgument[] => {
    if (!expands) return [scope.sema.checkTemplateArgument(value, scope)];
    const { elements, isPattern } = expand(scope, (inner) => scope.sema.checkTemplateArgument(value, inner));
    if (!isPattern) return elements;
    const [pattern] = elements;
    if (pattern.kind === "operand" || !isDependentArgument(pattern))
      fail(value.position, "pack expansion does not contain any unexpanded parameter packs");
    return [{ kind: "expansion", pattern }];
  });
}

export function placeholderType(parameter: TemplateParameter): Type {
  return { kind: "parameter", qualifiers: 0, parameter };
}

/** Every `auto` that is not a lambda's parameter is this one parameter. */
export const AUTO: TemplateParameter = { name: "auto", index: 0, isPack: false, syntax: undefined, head: undefined };
export const DECLTYPE_AUTO: TemplateParameter = { ...AUTO, name: "decltype(auto)" };

export function isAuto(type: Type): boolean {
  return mentions(type, (parameter) => parameter === AUTO || parameter === DECLTYPE_AUTO);
}

/** A scope in which the first parameters of `head` stand for `list`. */
export function bindParameters(head: TemplateHead, list: TemplateArgument[]): Scope {
  const scope = innerScope(head.outer, "template");
  scope.head = head;
  list.forEach((argument, index) => {
    const { name, syntax } = head.parameters[index];
    if (argument.kind !== "pack") return bind(scope, name, argument);
    const pattern = argument.elements.find((element) => element.kind === "expansion")?.pattern;
    bind(scope, name, { ...argument, of: syntax?.kind ?? "type", pattern });
  });
  return scope;
}

export function distribute(template: Template, written: WrittenArgument[], position: Position): Given {
  const { parameters } = template;
  const pack = parameters.findIndex((parameter) => parameter.isPack);
  if (pack >= 0) return written.length > pack ? [...written.slice(0, pack), written.slice(pack)] : written;
  if (written.length > parameters.length) fail(position, `too many template arguments for '${template.name}'`);
  return written;
}

/** Converts what was given, and fills in the rest from defaults. */
export function completeArguments(
  parameters: TemplateParameter[],
  given: Given,
  name: string,
  position: Position,
): TemplateArgument[] {
  const list: TemplateArgument[] = [];
  for (const parameter of parameters) {
    let argument = given[parameter.index];
    const { syntax, head } = parameter;
    if (!argument && syntax?.defaultValue)
      argument = head!.outer.sema.checkTemplateArgument(syntax.defaultValue, bindParameters(head!, list));
    if (!argument && !parameter.isPack)
      fail(position, `couldn't infer template argument '${parameter.name}' of '${name}'`);
    const convert = (each: WrittenArgument): TemplateArgument => convertArgument(parameter, each, list, position);
    list.push(
      parameter.isPack
        ? { kind: "pack", elements: ((argument ?? []) as WrittenArgument[]).map(convert) }
        : convert(argument as WrittenArgument),
    );
  }
  return list;
}

function convertArgument(
  { syntax, head, name }: TemplateParameter,
  argument: WrittenArgument,
  earlier: TemplateArgument[],
  position: Position,
): TemplateArgument {
  const wanted = syntax?.kind ?? "type";
  if (argument.kind === "expansion" || argument.kind === "dependentValue") return argument;
  if (wanted === "template" && argument.kind === "type" && argument.type.kind === "record") {
    // Inside a class template, its own name is both the class and the template.
    return (
      argument.type.record.instance?.template ?? fail(position, `template argument for '${name}' must be a template`)
    );
  }
  const kind = argument.kind === "operand" ? "value" : argument.kind;
  if (kind !== wanted)
    fail(
      argument.kind === "operand" ? argument.operand.position : position,
      `template argument for '${name}' must be a ${wanted}`,
    );
  if (argument.kind === "type") {
    // nvcc keeps the alignment of a typedef, and clang drops it.
    const { type } = argument;
    return { kind: "type", type: type.align && !followsNvcc(head!.outer) ? { ...type, align: undefined } : type };
  }
  if (argument.kind !== "operand" && argument.kind !== "value") return argument;

  const operand = argument.kind === "operand" ? argument.operand : valueAsOperand(argument.value);
  const scope = bindParameters(head!, earlier);
  let type = decayed(scope.sema.resolveType(syntax!.valueType!, scope));
  if (isDependent(type)) {
    const given = typeOfArgument(operand) ?? fail(position, `cannot deduce the type of '${name}'`);
    type = type.kind === "reference" ? referenceTo(addQualifiers(given, type.target.qualifiers)) : decayed(given);
  }
  if (
    argument.kind === "value" &&
    argument.keepsType &&
    !isInLibrary(scope) &&
    !sameUnqualified(argument.value.type, type)
  )
    fail(
      position,
      `'${name}' has type '${spell(type)}', but is deduced from a value of type '${spell(argument.value.type)}'`,
    );
  const value = finishValue(unevaluated(scope, () => scope.sema.initialize(type, operand, scope)));
  const loss = argument.kind === "operand" && isExpression(operand) && !isBool(type) && narrowing(operand, type);
  return loss ? fail(operand.position, `${loss} in a template argument`) : { kind: "value", value };
}

function typeOfArgument(operand: Operand): Type | undefined {
  if (isExpression(operand)) return operand.type;
  const [only, ...others] = operand.kind === "overloads" ? operand.candidates : [];
  return only?.kind === "routine" && others.length === 0 ? typeAsValue(only) : undefined;
}

/** What the name of a value parameter stands for. */
export function valueAsOperand(value: Expression): Expression {
  return value.type.kind === "reference" ? dereference(value) : value;
}

function finishValue(value: Expression): Expression {
  const { type, position } = value;
  if (type.kind !== "record") return valueArgument(evaluateScalar(value), type, position);
  if (!internalArguments(type, "MemberPointer"))
    fail(position, `a template argument of type '${spell(type)}' is not supported`);
  const [field] = type.record.fields;
  const place = valueArgument(read(evaluateObject(value), 0, field.type), field.type, position);
  return aggregate(type, [fieldPart(field, place)], position, { isZeroed: true });
}

function valueArgument(result: Value, type: Type, position: Position): Expression {
  if (typeof result !== "object") return constant(type, result, position);
  const { target, offset } = result;
  if (!("kind" in target) || offset !== 0) fail(position, "this address cannot be a template argument");
  return address(
    target.kind === "variable"
      ? storageOf(target, position)
      : { kind: "routine", type: target.type, category: "lvalue", position, routine: target },
    type,
  );
}

/** `template<written>`, for a class, alias or variable template. */
export function applyTemplate(template: Template, written: WrittenArgument[], position: Position): Entity {
  const { parameters } = template;
  // The shape of `T<Pack...>` is not known until the pack, or `T`, is.
  const isOpen =
    template.placeholder ||
    written.some(
      ({ kind }, index) => kind === "expansion" && !parameters[Math.min(index, parameters.length - 1)].isPack,
    );
  const list = isOpen
    ? written.map((argument): TemplateArgument =>
        argument.kind === "operand" ? { kind: "value", value: finishValue(argument.operand as Expression) } : argument,
      )
    : completeArguments(parameters, distribute(template, written, position), template.name, position);
  if (!isOpen && !list.some(isDependentArgument)) return instanceOf(template, list, position);
  if (template.of === "variable") throw DEPENDENT;
  if (template.of === "alias" && !isOpen) return template.instantiate(list, position);
  return { kind: "type", type: { kind: "specialization", qualifiers: 0, template, arguments: list } };
}

export function instanceOf(template: Template, list: TemplateArgument[], position: Position): Entity {
  const key = argumentsKey(list);
  let entity = template.instances.get(key);
  if (!entity) {
    entity = instantiating(template, list, position, () => template.instantiate(list, position));
    template.instances.set(key, entity);
  }
  return entity;
}

/** Runs one step of instantiation. An error inside it says where it was asked for. */
export function instantiating<T>(template: Template, list: TemplateArgument[], position: Position, action: () => T): T {
  spend(template.head.outer.sema, position, INSTANTIATION_WORK);
  const result = attempt(() => defining(template.head.outer, position, action));
  if (!(result instanceof SourceError)) return result;
  if (result === DEPENDENT || result === ALREADY_REPORTED) throw result;
  const message = `in instantiation of '${qualifiedName(template)}${spellArguments(list)}' requested here`;
  throw new SourceError(result.position, result.message, [...result.notes, { position, message }]);
}
