/** The type that specifiers and a declarator spell. */
import { attempt, ifValid, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { isDependent } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import type { DependentValue, Routine, TypeEntity, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import {
  addQualifiers,
  ARITHMETIC_TYPES,
  arrayOf,
  type ArrayType,
  CONST,
  decayed,
  type FunctionType,
  type ObjectQualifiers,
  opaqueType,
  pointerTo,
  referenceTo,
  spaceOf,
  spaceQualifier,
  type Type,
  unqualified,
  VOID,
  VOLATILE,
} from "../../ast/types.ts";
import { exactValue } from "../../ast/undefined-results.ts";
import { NotConstant } from "../../constants/evaluate.ts";
import { formatLimit } from "../../preprocess/limits.ts";
import { Later } from "../../syntax/cursor.ts";
import type * as S from "../../syntax/syntax.ts";
import { startOf } from "../../syntax/syntax.ts";
import { checkConstantCondition, checkInteger } from "../expressions/expressions.ts";
import { noteOrigin } from "../names/dependence.ts";
import { int128Type, memberPointerType } from "../names/internal.ts";
import { lookUp } from "../names/lookup.ts";
import { checkTemplateArgument, resolveTypeName } from "../names/resolve.ts";
import { bind, DEPENDENT, fail, innerScope, isInSignature, isOpenCl, type Scope, unlessDependent } from "../scope.ts";
import { AUTO, placeholderType } from "../templates/arguments.ts";
import { currentElement, expand } from "../templates/packs.ts";
import { ignoreSpaces, modifiersOf, withAttributes } from "./modifiers.ts";

const QUALIFIERS: Record<string, number | undefined> = {
  const: CONST,
  volatile: VOLATILE,
  __global: spaceQualifier("global"),
  __local: spaceQualifier("shared"),
  __constant: spaceQualifier("constant"),
  __private: spaceQualifier("private"),
};

export function qualifiersIn(keywords: string[]): number {
  return keywords.reduce((qualifiers, keyword) => qualifiers | (QUALIFIERS[keyword] ?? 0), 0);
}

/** With `standsAlone`, no declarator follows, so `struct S` declares `S` afresh. */
export function specifiedType({ type, keywords, position }: S.Specifiers, scope: Scope, standsAlone = false): Type {
  if (!type) return VOID;
  const qualified = (named: Type): Type => addQualifiers(named, qualifiersIn(keywords));
  if (type.kind === "builtin") return qualified(builtinType(type, position, scope));
  if (type.kind === "named") return qualified(resolveTypeName(type.name, scope));
  return qualified(scope.sema.declareTag(type, scope, standsAlone));
}

function builtinType(
  { words, lastWord }: S.TypeSpecifier & { kind: "builtin" },
  position: Position,
  scope: Scope,
): Type {
  const simple = words.length === 1 && ARITHMETIC_TYPES.get(words[0]);
  if (simple) return simple;
  if (words.includes("__int128")) return int128Type(!words.includes("unsigned"), position, scope);
  const spelling = words.join(" ");
  let type = SPELLINGS.get(spelling);
  if (!type) SPELLINGS.set(spelling, (type = typeSpelt(words, position, lastWord)));
  return type;
}

/** Those met so far. Only a few dozen lists of words are types. */
const SPELLINGS = new Map<string, Type>();

function typeSpelt(words: string[], position: Position, lastWord = position): Type {
  const signs: string[] = words.filter((word) => word === "signed" || word === "unsigned");
  const sizes: string[] = words.filter((word) => word === "short" || word === "long");
  const [base = "int", ...excess] = words.filter((word) => !signs.includes(word) && !sizes.includes(word));
  // Only `char` has `signed` in its name.
  const sign = signs[0] === "signed" && base !== "char" ? signs.slice(1).map(() => "signed") : signs;
  const name = [...sign, ...sizes, ...(base === "int" && sizes.length > 0 ? [] : [base]), ...excess].join(" ");
  if (name === "void") return VOID;
  if (name === "auto") return placeholderType(AUTO);
  // A sign or a size that does not suit its type is at fault itself.
  const blamed = base === "int" || excess.length > 0 ? lastWord : position;
  return ARITHMETIC_TYPES.get(name) ?? fail(blamed, `'${words.join(" ")}' is not a type`);
}

export type Signature = Pick<Routine, "parameters" | "scope" | "defaults">;

/** `signature` is present if the declarator declares a function. */
export function applyDeclarator(
  base: Type,
  specifiers: S.Specifiers,
  { derivations }: S.Declarator,
  scope: Scope,
): { type: Type; signature: Signature | undefined } {
  let type = base;
  let signature: Signature | undefined;
  let { keywords } = specifiers;
  for (const derivation of derivations) {
    const { kind, position } = derivation;
    signature = undefined;
    if (kind === "array") {
      if (type.kind === "void" || type.kind === "reference" || type.kind === "function")
        fail(position, `an array cannot have elements of type '${spell(type)}'`);
      if (type.kind === "array" && type.length === undefined)
        fail(position, `array has incomplete element type '${spell(type)}'; only its first size may be left out`);
      type = arrayOf(type, derivation.length && arrayLength(derivation.length, scope));
    } else if (kind === "function") {
      ({ type, signature } = applyParameters(type, derivation, scope));
    } else if (kind === "::*") {
      const owner = unqualified(resolveTypeName(derivation.owner, scope, "types"));
      if (owner.kind !== "record" && !isDependent(owner)) fail(position, `'${spell(owner)}' is not a class`);
      type = addQualifiers(memberPointerType(type, owner, position, scope), qualifiersIn(derivation.keywords));
    } else if (kind === "*") {
      if (type.kind === "reference") fail(position, "a pointer to a reference is not allowed");
      type = addQualifiers(pointerTo(inDefaultSpace(type, keywords, scope)), qualifiersIn(derivation.keywords));
      ({ keywords } = derivation);
    } else {
      if (type.kind === "void") fail(position, "cannot form a reference to 'void'");
      type = referenceTo(type, kind === "&&");
    }
    if (partsIn(type) > MAX_TYPE_PARTS)
      fail(
        position,
        `this type is made of more than ${formatLimit(MAX_TYPE_PARTS)} pointers, arrays and function types`,
      );
    if (elementsIn(type) > MAX_ELEMENTS) fail(position, "array is too large");
  }
  return { type, signature };
}

const MAX_TYPE_PARTS = 1024;
/** Sizes are held as numbers, and must stay exact. */
const MAX_ELEMENTS = 2 ** 48;

/** A parameter's first pointer is free, so that a function may have any number. */
function partsIn(type: Type): number {
  if (type.kind === "function")
    return type.parameters.reduce(
      (sum, each) => sum + partsIn("target" in each ? each.target : each),
      1 + partsIn(type.result),
    );
  if (type.kind === "array") return 1 + partsIn(type.element);
  return "target" in type ? 1 + partsIn(type.target) : 0;
}

function elementsIn(type: Type): number {
  return type.kind === "array" && typeof type.length === "number" ? type.length * elementsIn(type.element) : 1;
}

/** In OpenCL, a pointer that names no address space points to private memory. */
function inDefaultSpace(target: Type, keywords: string[], scope: Scope): Type {
  const isDefault = isOpenCl(scope) && spaceOf(target) === "generic" && !keywords.includes("__generic");
  return isDefault ? addQualifiers(target, spaceQualifier("private")) : target;
}

function arrayLength(syntax: S.Expression, scope: Scope): ArrayType["length"] {
  const length = attempt(() => {
    const { type, value } = checkInteger(syntax, scope);
    return Number(exactValue(type, value));
  });
  if (length instanceof NotConstant)
    throw new SourceError(startOf(syntax), "the size of an array must be a constant in device code", [length]);
  if (length instanceof SourceError) {
    if (length !== DEPENDENT) throw length;
    return dependentValue(syntax, scope);
  }
  // GNU C++ allows no elements, but not to `char (*)[condition]`, which is how old code enables a template.
  if (length === 0 && isInSignature(scope)) fail(syntax.position, "array size is zero");
  return length < 0 ? fail(syntax.position, "array size is negative") : length;
}

function dependentValue(syntax: S.Expression, scope: Scope): DependentValue {
  const argument = checkTemplateArgument(syntax, scope);
  return argument.kind === "dependentValue"
    ? argument
    : { kind: "dependentValue", parameter: undefined, source: { syntax, scope } };
}

export function checkNoexcept({ condition }: S.Noexcept, scope: Scope): boolean | DependentValue {
  if (!condition) return true;
  const syntax = scope.sema.parse(condition, scope);
  return unlessDependent(() => checkConstantCondition(syntax, scope)) ?? dependentValue(syntax, scope);
}

export function resolveType({ specifiers, declarator }: S.TypeId, scope: Scope): Type {
  return applyDeclarator(specifiedType(specifiers, scope), specifiers, declarator, scope).type;
}

export function aliasedType({ type, attributes }: S.DeclarationOf<"alias">, scope: Scope): Type {
  const inner = modifiersOf(type.specifiers, type.declarator).attributes;
  return withAttributes(resolveType(type, scope), [...attributes, ...inner], scope);
}

/** A bit-field may have no name, and a structured binding has several. Nothing else can be declared so. */
export function nameOf({ name, position }: S.Declarator): S.Name {
  return name ?? fail(position, "expected a name");
}

export function isRestrict(specifiers: S.Specifiers, { derivations }: S.Declarator): boolean {
  const last = derivations.at(-1) ?? specifiers;
  return "keywords" in last && last.keywords.includes("__restrict__");
}

export function parametersOf({ list }: S.FunctionSuffix, scope: Scope): S.ParameterList {
  return (list instanceof Later ? scope.sema.parse(list, scope) : list) ?? { parameters: [], isVariadic: false };
}

export function isAutoParameter({ specifiers: { type } }: S.Parameter): boolean {
  return type?.kind === "builtin" && type.words[0] === "auto";
}

/** The name that a generic lambda gives to the type of its `auto` parameter at `index`. */
export function inventedName(index: number): string {
  return `auto:${index}`;
}

function applyParameters(
  declaredResult: Type,
  syntax: S.FunctionSuffix,
  outer: Scope,
): { type: FunctionType; signature: Signature } {
  const list = parametersOf(syntax, outer);
  const scope = innerScope(outer);
  const signature: Signature = { parameters: [], scope, defaults: [] };
  const types: Type[] = [];
  let { isVariadic } = list;
  list.parameters.forEach((parameter, index) => {
    const { declarator, defaultValue } = parameter;
    const declare = (inner: Scope): Variable => declareParameter(parameter, index, inner);
    const { elements, isPattern } = declarator.isPack
      ? expand(scope, declare)
      : { elements: [declare(scope)], isPattern: false };
    if (elements[0]?.type.kind === "void") {
      if (list.parameters.length > 1 || declarator.name)
        fail(declarator.position, "a parameter cannot have type 'void'");
      return;
    }
    // In `f(int...)`, with no pack in sight, the dots are C's.
    const isPack = declarator.isPack && !(isPattern && !isDependent(elements[0].type));
    isVariadic ||= declarator.isPack && !isPack;
    if (declarator.name && scope.names.has(declarator.name.text))
      fail(declarator.position, `redefinition of parameter '${declarator.name.text}'`);
    if (declarator.name)
      bind(scope, declarator.name.text, isPack ? { kind: "variables", elements, isPattern } : elements[0]);
    for (const variable of elements) {
      signature.parameters.push(variable);
      signature.defaults.push(defaultValue && { syntax: defaultValue, scope: outer });
      types.push(
        isPack && isPattern
          ? { kind: "expansion", qualifiers: 0, pattern: decayed(variable.type) }
          : decayed(variable.type),
      );
    }
  });
  const result = syntax.trailingResult ? resolveType(syntax.trailingResult, scope) : declaredResult;
  if (result.kind === "array" || result.kind === "function")
    fail(syntax.position, `a function cannot return '${spell(result)}'`);
  const isNoexcept = syntax.noexcept && checkNoexcept(syntax.noexcept, scope);
  return {
    type: {
      kind: "function",
      qualifiers: 0,
      result,
      parameters: types,
      isVariadic,
      isNoexcept,
      object: objectQualifiersOf(syntax),
    },
    signature,
  };
}

function objectQualifiersOf({ keywords }: S.FunctionSuffix): ObjectQualifiers | undefined {
  const qualifiers = qualifiersIn(keywords);
  const reference = keywords.find((keyword) => keyword === "&" || keyword === "&&");
  return qualifiers || reference ? { qualifiers, reference } : undefined;
}

function declareParameter(parameter: S.Parameter, index: number, scope: Scope): Variable {
  const { specifiers, declarator } = parameter;
  const resolve = (): Type => {
    const base = isAutoParameter(parameter) ? inventedType(specifiers, index, scope) : specifiedType(specifiers, scope);
    return applyDeclarator(base, specifiers, declarator, scope).type;
  };
  const written = scope.isHost ? (ifValid(resolve) ?? opaqueType("unknown")) : resolve();
  const type = adjustedForParameter(written, specifiers, scope);
  ignoreSpaces(specifiers, "a parameter", declarator.position, scope);
  const variable = createVariable(declarator.name?.text ?? "", type, declarator.position, scope.context);
  noteOrigin(variable, parameter, scope);
  variable.isRestrict = isRestrict(specifiers, declarator);
  variable.isGridConstant = specifiers.keywords.includes("__grid_constant__");
  if (variable.isGridConstant && !(type.qualifiers & CONST) && !isDependent(type))
    fail(specifiers.position, "a __grid_constant__ parameter must be const");
  return variable;
}

function adjustedForParameter(type: Type, { keywords }: S.Specifiers, scope: Scope): Type {
  if (type.kind === "array") return pointerTo(inDefaultSpace(type.element, keywords, scope));
  return type.kind === "function" ? pointerTo(type) : type;
}

function inventedType({ position, keywords }: S.Specifiers, index: number, scope: Scope): Type {
  const name = inventedName(index);
  const entity = lookUp(scope, name)[0] ?? fail(position, "'auto' is not allowed in a function's parameters");
  return addQualifiers((currentElement(entity, name, scope, position) as TypeEntity).type, qualifiersIn(keywords));
}
