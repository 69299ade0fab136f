/** An instance has no dependent types left, so what depended on a template's parameters is read from the syntax. */
import type { Entity } from "../../ast/entities.ts";
import type { Type } from "../../ast/types.ts";
import { Later } from "../../syntax/cursor.ts";
import type * as S from "../../syntax/syntax.ts";
import { namespaceScope, type Scope } from "../scope.ts";
import { lookUp } from "./lookup.ts";

export function namesTemplateParameter(name: S.Name, scope: Scope | undefined): boolean {
  const words = new Set(wordsIn(name));
  for (let each = scope; each; each = each.parent)
    if (each.kind === "template" && [...each.names.keys()].some((parameter) => words.has(parameter))) return true;
  return false;
}

/** Errs towards yes: whatever the template declares may depend, except an object of a type from outside it. */
export function mayDepend(syntax: unknown, scope: Scope): boolean {
  const outside = namespaceScope(scope.sema, scope.namespace, scope.horizon);
  const isOwn = (word: string): boolean => word === "this" || lookUp(scope, word)[0] !== lookUp(outside, word)[0];
  const hasFixedType = (entity: Entity | undefined): boolean =>
    entity?.kind === "variable" && entity.typeName !== undefined && !wordsIn(entity.typeName).some(isOwn);
  return wordsIn(syntax).some((word) => isOwn(word) && !hasFixedType(lookUp(scope, word)[0]));
}

/** The name that gives the whole of a declared type, but for pointers and references. */
export function typeNameOf({ type }: S.Specifiers, declared: Type): S.Name | undefined {
  const { kind } = "target" in declared ? declared.target : declared;
  return type?.kind === "named" && (kind === "record" || kind === "enum") ? type.name : undefined;
}

function wordsIn(syntax: unknown): string[] {
  if (typeof syntax !== "object" || syntax === null) return [];
  if (syntax instanceof Later) return wordsIn(syntax.parsed);
  return Object.entries(syntax).flatMap(([key, part]) =>
    key === "text" && typeof part === "string" ? part : wordsIn(part),
  );
}
