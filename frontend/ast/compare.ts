/** Identity of types and template arguments, and what template parameters they mention. */
import { Later } from "../syntax/cursor.ts";
import type { Token } from "../token.ts";
import type { DependentValue, TemplateArgument, TemplateParameter } from "./entities.ts";
import type { Expression } from "./tree.ts";
import type { ObjectQualifiers, Type } from "./types.ts";

export function sameType(a: Type, b: Type): boolean {
  return a.qualifiers === b.qualifiers && sameUnqualified(a, b);
}

export function sameUnqualified(a: Type, b: Type): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case "arithmetic":
      return b.kind === "arithmetic" && a.name === b.name;
    case "record":
      return b.kind === "record" && a.record === b.record;
    case "pointer":
      return b.kind === "pointer" && sameType(a.target, b.target);
    case "array":
      return (
        b.kind === "array" && settingKey(a.length) === settingKey(b.length) && sameUnqualified(a.element, b.element)
      );
    default:
      return a.kind === b.kind && shapeKey(a) === shapeKey(b);
  }
}

/** Whether the two are one function type, but that only `from` is `noexcept`. */
export function dropsNoexcept(from: Type, to: Type): boolean {
  return from.kind === "function" && from.isNoexcept === true && sameType({ ...from, isNoexcept: false }, to);
}

export function sameTypes(a: Type[], b: Type[]): boolean {
  return a.length === b.length && a.every((type, index) => sameType(type, b[index]));
}

/** Equal for equal arguments. Template parameters count by their place, so that redeclarations match. */
export function argumentsKey(list: readonly TemplateArgument[]): string {
  return list.map(argumentKey).join();
}

export function argumentKey(argument: TemplateArgument): string {
  switch (argument.kind) {
    case "type":
      return typeKey(argument.type);
    case "value":
      return valueKey(argument.value);
    case "dependentValue":
      return argument.parameter ? `$${argument.parameter.index}` : expressionKey(argument);
    case "template":
      return argument.placeholder ? `$${argument.placeholder.index}` : identity(argument);
    case "pack":
      return `{${argumentsKey(argument.elements)}}`;
    case "expansion":
      return `${argumentKey(argument.pattern)}...`;
  }
}

/** Deduction may meet one value as two types: as an array's length, and as an `int`. */
export function sameArgument(a: TemplateArgument, b: TemplateArgument): boolean {
  const [x, y] = [a, b].map((each) =>
    each.kind === "value" && each.value.kind === "constant" ? String(each.value.value) : argumentKey(each),
  );
  return x === y;
}

function typeKey(type: Type): string {
  return `${type.qualifiers}${shapeKey(type)}`;
}

function shapeKey(type: Type): string {
  switch (type.kind) {
    case "void":
    case "nullptr":
      return type.kind;
    case "arithmetic":
      return type.name;
    case "record":
      return identity(type.record);
    case "enum":
      return identity(type.enumeration);
    case "pointer":
      return `*${typeKey(type.target)}`;
    case "reference":
      return `${type.isRvalue ? "&&" : "&"}${typeKey(type.target)}`;
    case "array":
      return `[${settingKey(type.length)}]${typeKey(type.element)}`;
    case "function": {
      const suffix = objectKey(type.object) + settingKey(type.isNoexcept || undefined);
      return `(${type.parameters.map(typeKey).join()}${type.isVariadic ? "+" : ""})${suffix}>${typeKey(type.result)}`;
    }
    case "parameter":
      return `$${type.parameter.index}`;
    case "specialization":
      return `${argumentKey(type.template)}<${argumentsKey(type.arguments)}>`;
    case "opaque":
      return `${type.owner ? typeKey(type.owner) : ""}::${type.name}<${argumentsKey(type.arguments ?? [])}>`;
    case "expansion":
      return `${typeKey(type.pattern)}...`;
  }
}

export function objectKey(object: ObjectQualifiers | undefined): string {
  return `${object?.qualifiers ?? 0}${object?.reference ?? ""}`;
}

/** Of an array's length, or a function's `noexcept`. */
function settingKey(setting: number | boolean | DependentValue | undefined): string {
  return typeof setting === "object" ? argumentKey(setting) : String(setting ?? "");
}

function valueKey(value: Expression): string {
  if (value.kind === "constant") return `${typeKey(value.type)}=${value.value}`;
  if (value.kind === "routine") return identity(value.routine);
  if (value.kind === "aggregate") return typeKey(value.type) + valueKey(value.parts[0].value);
  if (value.kind === "variable") return identity(value.variable);
  return "operand" in value ? valueKey(value.operand) : "";
}

/** The syntax itself, with the names of template parameters replaced by what they stand for. */
function expressionKey({ source }: DependentValue): string {
  const rename = (name: string): string => {
    for (let scope = source?.scope; scope; scope = scope.parent) {
      const bound = scope.kind === "template" ? scope.names.get(name)?.[0] : undefined;
      if (bound) return argumentKey(bound as TemplateArgument);
    }
    return name;
  };
  const keyOf = (part: unknown): string => {
    if (part instanceof Later) return part.tokens.map((token) => rename(token.text)).join(" ");
    if (typeof part === "string") return rename(part);
    if (typeof part !== "object" || part === null) return String(part);
    if ("spaceBefore" in part) return (part as Token).text;
    // The only numbers in syntax are positions.
    return `(${Object.values(part)
      .filter((each) => typeof each !== "number")
      .map(keyOf)
      .join()})`;
  };
  return keyOf(source?.syntax);
}

const identities = new WeakMap<object, string>();
let identityCount = 0;

function identity(entity: object): string {
  let key = identities.get(entity);
  if (!key) identities.set(entity, (key = `#${identityCount++}`));
  return key;
}

type Test = (parameter: TemplateParameter | undefined) => boolean;

/** Whether `test` holds of some template parameter in `type`. A part that nothing is deduced from counts as undefined. */
export function mentions(type: Type, test: Test): boolean {
  switch (type.kind) {
    case "pointer":
    case "reference":
      return mentions(type.target, test);
    case "array":
      return (typeof type.length === "object" && test(type.length.parameter)) || mentions(type.element, test);
    case "function":
      if (typeof type.isNoexcept === "object" && test(type.isNoexcept.parameter)) return true;
      return mentions(type.result, test) || type.parameters.some((parameter) => mentions(parameter, test));
    case "parameter":
      return test(type.parameter);
    case "specialization":
      return argumentMentions(type.template, test) || type.arguments.some((each) => argumentMentions(each, test));
    case "opaque":
      return test(undefined);
    case "expansion":
      return mentions(type.pattern, test);
    default:
      return false;
  }
}

export function argumentMentions(argument: TemplateArgument, test: Test): boolean {
  switch (argument.kind) {
    case "type":
      return mentions(argument.type, test);
    case "value":
      return false;
    case "dependentValue":
      return test(argument.parameter);
    case "template":
      return argument.placeholder !== undefined && test(argument.placeholder);
    case "pack":
      return argument.elements.some((element) => argumentMentions(element, test));
    case "expansion":
      return argumentMentions(argument.pattern, test);
  }
}

const always = (): boolean => true;

export function isDependent(type: Type): boolean {
  return mentions(type, always);
}

export function isDependentArgument(argument: TemplateArgument): boolean {
  return argumentMentions(argument, always);
}
