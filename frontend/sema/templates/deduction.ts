/**
 * Template argument deduction: matching a pattern, which mentions template parameters, against a real type. The match
 * passes over what it cannot see into, so a caller always checks the syntax again with the arguments found.
 */
import { ifValid } from "../../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../../support/source.ts";
import { constant, convertScalar } from "../../ast/build.ts";
import { argumentMentions, argumentsKey, mentions, objectKey, sameArgument, sameType } from "../../ast/compare.ts";
import { typeAsValue, withMembers } from "../../ast/demand.ts";
import type { Routine, Template, TemplateArgument, TemplateParameter } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Category } from "../../ast/tree.ts";
import {
  addQualifiers,
  arrayOf,
  BOOL,
  decayed,
  type FunctionType,
  instanceBehind,
  isAggregate,
  pointerTo,
  referenceTo,
  SIZE,
  type Type,
  unqualified,
  withoutReference,
  withQualifiers,
} from "../../ast/types.ts";
import { knownNumber } from "../../constants/evaluate.ts";
import { describe, isExpression, type Operand, type OverloadSet } from "../expressions/operand.ts";
import { fail } from "../scope.ts";
import { completeArguments, distribute, type Given, instanceOf, isAuto, type WrittenArgument } from "./arguments.ts";

function asArgument(type: Type): TemplateArgument {
  return type.kind === "expansion" ? { kind: "expansion", pattern: asArgument(type.pattern) } : { kind: "type", type };
}

export class Deduction {
  found: Given;
  /** Parameters before this one were given explicitly. */
  private readonly firstFree: number;

  constructor(explicit: Given = []) {
    this.found = [...explicit];
    this.firstFree = explicit.length;
  }

  /** Whether anything can be learnt from `pattern`. */
  isOpen(pattern: Type): boolean {
    return mentions(pattern, (parameter) => parameter !== undefined && parameter.index >= this.firstFree);
  }

  type(pattern: Type, actual: Type): boolean {
    if (pattern.kind === "opaque") return true;
    if (pattern.kind === "parameter") {
      if (pattern.qualifiers & ~actual.qualifiers) return false;
      return this.assign(pattern.parameter, {
        kind: "type",
        type: withQualifiers(actual, actual.qualifiers & ~pattern.qualifiers),
      });
    }
    if (pattern.kind === "array") {
      if (actual.kind !== "array" || !this.type(pattern.element, actual.element)) return false;
      const { length } = actual;
      if (typeof pattern.length !== "object" || length === undefined) return pattern.length === length;
      const { parameter } = pattern.length;
      return (
        !parameter ||
        this.assign(
          parameter,
          typeof length === "object" ? length : { kind: "value", value: constant(SIZE, length, NO_POSITION) },
        )
      );
    }
    if (pattern.qualifiers !== actual.qualifiers) return false;
    switch (pattern.kind) {
      case "pointer":
        return actual.kind === "pointer" && this.type(pattern.target, actual.target);
      case "reference":
        return (
          actual.kind === "reference" &&
          actual.isRvalue === pattern.isRvalue &&
          this.type(pattern.target, actual.target)
        );
      case "function":
        return (
          actual.kind === "function" &&
          objectKey(pattern.object) === objectKey(actual.object) &&
          this.type(pattern.result, actual.result) &&
          this.types(pattern.parameters, actual.parameters) &&
          this.noexcept(pattern, actual)
        );
      case "specialization": {
        const instance = instanceBehind(actual);
        return (
          instance !== undefined &&
          this.argument(pattern.template, instance.template) &&
          this.list(pattern.arguments, instance.arguments)
        );
      }
      default:
        return sameType(pattern, actual);
    }
  }

  /** A call may drop a promise not to throw, so a plain pattern fits a function that makes one. */
  private noexcept({ isNoexcept: pattern }: FunctionType, { isNoexcept: actual = false }: FunctionType): boolean {
    if (typeof pattern !== "object") return actual === true || actual === (pattern ?? false);
    return this.argument(
      pattern,
      typeof actual === "object" ? actual : { kind: "value", value: constant(BOOL, Number(actual), NO_POSITION) },
    );
  }

  types(patterns: Type[], actuals: Type[]): boolean {
    return this.list(patterns.map(asArgument), actuals.map(asArgument));
  }

  list(patternList: TemplateArgument[], actualList: TemplateArgument[]): boolean {
    const [patterns, actuals] = [flatten(patternList), flatten(actualList)];
    const last = patterns.at(-1);
    const fixed = last?.kind === "expansion" ? patterns.slice(0, -1) : patterns;
    if (last?.kind === "expansion" ? actuals.length < fixed.length : actuals.length !== fixed.length) return false;
    if (!fixed.every((pattern, index) => actuals[index].kind !== "expansion" && this.argument(pattern, actuals[index])))
      return false;
    if (last?.kind !== "expansion") return true;
    return this.each(last.pattern, actuals.slice(fixed.length), (actual) =>
      this.argument(last.pattern, actual.kind === "expansion" ? actual.pattern : actual),
    );
  }

  /** Matches the pattern of an expansion against each item, and gathers what its packs stand for. */
  each<Item>(pattern: TemplateArgument, items: Item[], match: (item: Item) => boolean): boolean {
    const packs = new Map<number, WrittenArgument[]>();
    argumentMentions(pattern, (parameter) => {
      if (parameter?.isPack && parameter.index >= this.firstFree) packs.set(parameter.index, []);
      return false;
    });
    const earlier = [...this.found];
    for (const item of items) {
      for (const index of packs.keys()) this.found[index] = undefined;
      if (!match(item)) return false;
      for (const [index, elements] of packs) if (this.found[index]) elements.push(this.found[index] as WrittenArgument);
    }
    for (const [index, elements] of packs) this.found[index] = elements;
    const key = (list: Given[number]): string => argumentsKey(list as TemplateArgument[]);
    return [...packs].every(([index, elements]) => !earlier[index] || key(earlier[index]) === key(elements));
  }

  /** A function's parameter against the argument of a call. */
  call(parameter: Type, operand: Operand): boolean {
    if (!this.isOpen(parameter)) return true;
    if (operand.kind === "list") {
      const pattern = withoutReference(parameter);
      if (pattern.kind === "array" && typeof pattern.length === "object")
        this.type(arrayOf(SIZE, pattern.length), arrayOf(SIZE, operand.elements.length));
      const element = elementPattern(pattern);
      return element?.kind !== "type" || operand.elements.every((each) => this.call(element.type, each));
    }
    if (operand.kind === "overloads") return this.overloads(parameter, operand);
    return !isExpression(operand) || this.value(parameter, operand.type, operand.category);
  }

  /** A pack before the last parameter has only the elements that are known already. */
  lengthOf(pattern: Type): number {
    let length = 0;
    mentions(pattern, (parameter) => {
      const elements = parameter?.isPack && this.found[parameter.index];
      if (Array.isArray(elements)) ({ length } = elements);
      return false;
    });
    return length;
  }

  /** A parameter pack against the rest of the arguments, which may be more than were given explicitly. */
  callPack(pattern: Type, operands: Operand[]): boolean {
    const last = this.firstFree - 1;
    const given = this.found[last];
    if (!Array.isArray(given) || operands.length <= given.length || !mentions(pattern, (each) => each?.index === last))
      return this.each(asArgument(pattern), operands, (operand) => this.call(pattern, operand));
    const rest = new Deduction(this.found.slice(0, last));
    if (!rest.callPack(pattern, operands.slice(given.length))) return false;
    this.found[last] = [...given, ...(rest.found[last] as WrittenArgument[])];
    return true;
  }

  /** Of several functions, the one that fits decides. If none or many do, nothing is learnt. */
  private overloads(parameter: Type, { candidates, templateArguments, position, memberPointer }: OverloadSet): boolean {
    const only = onlyRoutine(candidates, templateArguments, position);
    if (only) return this.value(parameter, typeAsValue(only), "lvalue");
    if (templateArguments || memberPointer || !candidates.every((each) => each.kind === "routine")) return true;
    const before = this.found;
    const fitting = candidates.flatMap((routine) => {
      this.found = [...before];
      return this.value(parameter, typeAsValue(routine), "lvalue") ? [this.found] : [];
    });
    this.found = fitting.length === 1 ? fitting[0] : before;
    return true;
  }

  private value(parameter: Type, type: Type, category: Category): boolean {
    const pattern = parameter.kind === "reference" ? parameter.target : unqualified(parameter);
    let actual = parameter.kind === "reference" ? addQualifiers(type, pattern.qualifiers) : decayed(type);
    const isForwarding =
      parameter.kind === "reference" &&
      parameter.isRvalue &&
      pattern.kind === "parameter" &&
      pattern.qualifiers === 0 &&
      !pattern.parameter.isOfClass;
    if (isForwarding && category === "lvalue") actual = referenceTo(actual);
    if (pattern.kind !== "pointer" || actual.kind !== "pointer") return this.typeOrBase(pattern, actual);
    return this.typeOrBase(pattern.target, withQualifiersOf(pattern.target, actual.target));
  }

  private typeOrBase(pattern: Type, actual: Type): boolean {
    // A function has no qualifiers, yet binds to `const T&`.
    if (actual.kind === "function") return this.type(unqualified(pattern), actual);
    const before = [...this.found];
    if (this.type(pattern, actual)) return true;
    this.found = before;
    if (pattern.kind !== "specialization" || actual.kind !== "record") return false;
    // Two bases that fit in different ways leave it ambiguous.
    const fitting = withMembers(actual.record).bases.flatMap((base) => {
      this.found = [...before];
      return this.typeOrBase(pattern, withQualifiers(base.type, actual.qualifiers)) ? [this.found] : [];
    });
    this.found = fitting[0] ?? before;
    return fitting.length === 1;
  }

  /** What was given explicitly must match too: it picks the base in `get<1>(tuple)`. */
  private contradicts(pattern: TemplateArgument, actual: TemplateArgument): boolean {
    const isBare = pattern.kind === "type" && pattern.type.qualifiers === 0;
    const { parameter } = (isBare ? pattern.type : pattern) as { parameter?: TemplateParameter };
    const given =
      parameter &&
      !parameter.isPack &&
      parameter.index < this.firstFree &&
      (this.found[parameter.index] as WrittenArgument);
    if (!given || given.kind !== "operand") return Boolean(given) && !sameArgument(given as TemplateArgument, actual);
    const { operand } = given;
    if (
      !isExpression(operand) ||
      isAggregate(operand.type) ||
      actual.kind !== "value" ||
      actual.value.kind !== "constant"
    )
      return false;
    const value = knownNumber(operand);
    if (value === undefined) return false;
    return !sameArgument(
      { kind: "value", value: convertScalar(constant(operand.type, value, NO_POSITION), actual.value.type) },
      actual,
    );
  }

  private argument(pattern: TemplateArgument, actual: TemplateArgument): boolean {
    if (this.contradicts(pattern, actual)) return false;
    switch (pattern.kind) {
      case "type":
        return actual.kind === "type" && this.type(pattern.type, actual.type);
      case "dependentValue":
        return (
          !pattern.parameter ||
          this.assign(pattern.parameter, actual.kind === "value" ? { ...actual, keepsType: true } : actual)
        );
      case "template":
        return pattern.placeholder ? this.assign(pattern.placeholder, actual) : sameArgument(pattern, actual);
      default:
        return sameArgument(pattern, actual);
    }
  }

  private assign({ index }: TemplateParameter, argument: TemplateArgument): boolean {
    if (index < this.firstFree) return true;
    const earlier = this.found[index] as TemplateArgument | undefined;
    this.found[index] = argument;
    return !earlier || sameArgument(earlier, argument);
  }
}

/** `actual` with the qualifiers that `pattern` has at each level of pointers, which a conversion may add. */
function withQualifiersOf(pattern: Type, actual: Type): Type {
  const inner =
    pattern.kind === "pointer" && actual.kind === "pointer"
      ? { ...actual, target: withQualifiersOf(pattern.target, actual.target) }
      : actual;
  return addQualifiers(inner, pattern.qualifiers);
}

/** What each element of a braced list is matched against. */
function elementPattern(pattern: Type): TemplateArgument | undefined {
  if (pattern.kind === "array") return asArgument(pattern.element);
  const isList = pattern.kind === "specialization" && pattern.template.name === "initializer_list";
  return isList ? pattern.arguments[0] : undefined;
}

function flatten(list: TemplateArgument[]): TemplateArgument[] {
  return list.flatMap((argument) => (argument.kind === "pack" ? argument.elements : [argument]));
}

function specialize(template: Template, { found }: Deduction, position: Position): Routine {
  return instanceOf(
    template,
    completeArguments(template.parameters, found, template.name, position),
    position,
  ) as Routine;
}

/** The specialisation of a function template that takes these arguments. Throws if there is none. */
export function specializeForCall(
  template: Template,
  explicit: WrittenArgument[],
  operands: Operand[],
  position: Position,
): Routine {
  const deduction = new Deduction(distribute(template, explicit, position));
  const { parameters } = template.signature!.type;
  let next = 0;
  for (const parameter of parameters) {
    const operand = operands[next];
    let matches = true;
    if (parameter.kind !== "expansion") matches = next++ >= operands.length || deduction.call(parameter, operand);
    else if (parameter === parameters.at(-1)) matches = deduction.callPack(parameter.pattern, operands.slice(next));
    else next += deduction.lengthOf(parameter.pattern);
    if (!matches) fail(position, `could not match '${spell(parameter)}' against ${describe(operand)}`);
  }
  return specialize(template, deduction, position);
}

/** The specialisation with the given parameter types, or with the given result for a conversion function. */
export function specializeForType(
  template: Template,
  explicit: WrittenArgument[],
  parameters: Type[] | undefined,
  result: Type | undefined,
  position: Position,
): Routine | undefined {
  return ifValid(() => {
    const deduction = new Deduction(distribute(template, explicit, position));
    const { type } = template.signature!;
    if (parameters && !deduction.types(type.parameters, parameters)) return undefined;
    if (result && deduction.isOpen(type.result) && !isAuto(type.result) && !deduction.type(type.result, result))
      return undefined;
    return specialize(template, deduction, position);
  });
}

/** The one function that a name stands for without the help of a call or a target type. */
export function onlyRoutine(
  candidates: readonly { kind: string }[],
  explicit: WrittenArgument[] | undefined,
  position: Position,
): Routine | undefined {
  const routines = (candidates as (Routine | Template)[]).flatMap((candidate) => {
    if (candidate.kind === "routine") return explicit ? [] : [candidate];
    return (explicit && specializeForType(candidate, explicit, undefined, undefined, position)) ?? [];
  });
  return new Set(routines).size === 1 && (explicit || candidates.every(({ kind }) => kind === "routine"))
    ? routines[0]
    : undefined;
}

/** `pattern`, such as `const auto&`, with `auto` deduced from an initialiser. */
export function deduceAuto(pattern: Type, operand: Operand): Type {
  const deduction = new Deduction();
  const deduced = deduction.call(pattern, operand) && (deduction.found[0] as TemplateArgument | undefined);
  if (!deduced || deduced.kind !== "type")
    return fail(operand.position, `cannot deduce '${spell(pattern)}' from ${describe(operand)}`);
  const substitute = (type: Type): Type => {
    if (type.kind === "reference") return referenceTo(substitute(type.target), type.isRvalue);
    if (type.kind === "array") return arrayOf(substitute(type.element), type.length);
    if (type.kind === "function") return { ...type, result: substitute(type.result) };
    return addQualifiers(type.kind === "pointer" ? pointerTo(substitute(type.target)) : deduced.type, type.qualifiers);
  };
  return substitute(pattern);
}
