/** The keywords and attributes of a declaration, wherever in it they stand. */
import type { Position } from "../../../support/source.ts";
import { alignOf } from "../../ast/demand.ts";
import type { Type } from "../../ast/types.ts";
import { readText } from "../../literals.ts";
import type * as S from "../../syntax/syntax.ts";
import { positionOf } from "../../syntax/syntax.ts";
import { checkInteger } from "../expressions/expressions.ts";
import { fail, type Scope, warn } from "../scope.ts";
import { expandAll } from "../templates/packs.ts";

/** Attributes that are other spellings of keywords. */
const KEYWORDS = new Map([
  ...["global", "device", "host", "shared", "constant", "managed", "noinline"].map(
    (name) => [name, `__${name}__`] as const,
  ),
  ["always_inline", "__forceinline__"],
]);

/** Attributes that would change what the code means if they were ignored, as all other unknown ones are. */
const REFUSED = new Set([
  "vector_size",
  "ext_vector_type",
  "address_space",
  "mode",
  "cleanup",
  "no_unique_address",
  "ms_struct",
  "cluster_dims",
]);

export function modifiersOf(specifiers: S.Specifiers, declarator?: S.Declarator): S.Specifiers {
  if (isBare(specifiers) && !declarator?.attributes.length && !declarator?.derivations.length) return specifiers;
  const keywords = [...specifiers.keywords];
  const attributes = [...specifiers.attributes, ...(declarator?.attributes ?? [])];
  for (const derivation of declarator?.derivations ?? []) {
    if (derivation.kind === "array") continue;
    keywords.push(...derivation.keywords.filter((keyword) => keyword.endsWith("__") && keyword !== "__restrict__"));
    attributes.push(...derivation.attributes);
  }
  refuseAttributes(attributes);
  for (const { name } of attributes) if (KEYWORDS.has(name)) keywords.push(KEYWORDS.get(name)!);
  if (keywords.length > 1) refuseConflicts(keywords, specifiers);
  return { ...specifiers, keywords, attributes };
}

/** With nothing to gather, and nothing that could clash. */
function isBare({ keywords, attributes }: S.Specifiers): boolean {
  return keywords.length < 2 && attributes.length === 0;
}

export function refuseAttributes(attributes: S.Attribute[]): void {
  for (const { name, position } of attributes)
    if (REFUSED.has(name)) fail(position, `the attribute '${name}' is not supported`);
}

/** The type that a typedef or an alias with these attributes names. */
export function withAttributes(type: Type, attributes: S.Attribute[], scope: Scope): Type {
  refuseAttributes(attributes);
  const align = requestedAlignment(attributes, scope);
  return align ? { ...type, align } : type;
}

/** Of each of these groups, a declaration may have only one. */
const EXCLUSIVE = [
  ["static", "extern", "typedef", "mutable"],
  ["__global__", "__device__"],
  ["__global__", "__host__"],
  ["__shared__", "__constant__", "__managed__"],
];

function refuseConflicts(keywords: string[], specifiers: S.Specifiers): void {
  for (const group of EXCLUSIVE) {
    const [first, second] = group.filter((keyword) => keywords.includes(keyword));
    if (!second) continue;
    const positions = [first, second].map((keyword) => positionOf(keyword, specifiers) ?? specifiers.position);
    fail(Math.max(...positions), `'${first}' and '${second}' cannot be combined`);
  }
}

export function refuseKeywords({ keywords }: S.Modifiers, refused: string[], what: string, position: Position): void {
  const keyword = keywords.find((each) => refused.includes(each));
  if (keyword) fail(position, `'${keyword}' is not allowed on ${what}`);
}

/** As in nvcc, these mean nothing on a member or a parameter, whatever their author hoped. */
export function ignoreSpaces({ keywords }: S.Modifiers, what: string, position: Position, scope: Scope): void {
  const keyword = keywords.find((each) => each === "__shared__" || each === "__constant__");
  if (keyword) warn(scope, position, `'${keyword}' is ignored on ${what}`);
}

export function findAttribute(attributes: S.Attribute[], name: string): S.Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

function mapArguments<T>(
  attribute: S.Attribute,
  scope: Scope,
  check: (argument: S.TypeId | S.Expression, scope: Scope) => T,
): T[] {
  const list = attribute.arguments ? scope.sema.parse(attribute.arguments, scope) : [];
  return expandAll(list, scope, ({ value }, inner) => check(value, inner));
}

export function integerArguments(attribute: S.Attribute, outer: Scope): number[] {
  return mapArguments(attribute, outer, (argument, scope) =>
    argument.kind === "type"
      ? alignOf(scope.sema.resolveType(argument, scope))
      : Number(checkInteger(argument, scope).value),
  );
}

export function stringArguments(attribute: S.Attribute, scope: Scope): string[] {
  return mapArguments(attribute, scope, (argument) =>
    argument.kind === "strings" ? readText(argument.tokens) : fail(argument.position, "expected a string"),
  );
}

/** What `aligned` with no argument means. */
const WIDEST_SCALAR = 16;
const MAX_ALIGNMENT = 2 ** 28;

export function isAlignment({ name }: S.Attribute): boolean {
  return name === "aligned" || name === "align" || name === "alignas";
}

export function requestedAlignment(attributes: S.Attribute[], scope: Scope): number | undefined {
  let largest: number | undefined;
  for (const attribute of attributes) {
    if (!isAlignment(attribute)) continue;
    for (const alignment of attribute.arguments ? integerArguments(attribute, scope) : [WIDEST_SCALAR]) {
      if (alignment > MAX_ALIGNMENT)
        fail(attribute.position, `requested alignment is larger than the limit of ${MAX_ALIGNMENT} bytes`);
      if (alignment < 0 || alignment & (alignment - 1))
        fail(attribute.position, "requested alignment is not a power of 2");
      if (alignment > (largest ?? 0)) largest = alignment;
    }
  }
  return largest;
}
