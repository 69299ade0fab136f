/**
 * Pack expansion. A pattern is checked once for each element, in a scope that says which. Nothing searches the
 * pattern for its packs: the first one that a lookup meets tells the expansion its length.
 */
import { attempt, SourceError } from "../../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../../support/source.ts";
import type { Entity } from "../../ast/entities.ts";
import { spend } from "../limits.ts";
import { DEPENDENT, type Expansion, fail, innerScope, type Scope } from "../scope.ts";

const EMPTY_PACK = new SourceError(NO_POSITION, "");

/** `isPattern` says that the packs' elements are not known yet, and that the one result stands for them all. */
export function expand<T>(scope: Scope, check: (element: Scope) => T): { elements: T[]; isPattern: boolean } {
  const expansion: Expansion = { index: 0, length: undefined };
  const elements: T[] = [];
  const { uses } = scope.sema;
  const useCount = uses?.length;
  do {
    spend(scope.sema, NO_POSITION);
    const inner = innerScope(scope, "template");
    inner.expansion = { ...expansion };
    const element = attempt(() => check(inner));
    expansion.length = inner.expansion.length;
    if (expansion.length === 0) {
      // What was checked before the pack was met is no part of the program.
      uses?.splice(useCount!);
      break;
    }
    if (element instanceof SourceError) throw element;
    elements.push(element);
  } while (++expansion.index < (expansion.length ?? 0));
  return { elements, isPattern: expansion.length === undefined };
}

/** Checks each item of a list once, or, if `...` follows it, once for each element of its packs. */
export function expandAll<Item extends { expands: boolean }, T>(
  items: Item[],
  scope: Scope,
  check: (item: Item, scope: Scope) => T,
): T[] {
  const results: T[] = [];
  for (const item of items) {
    if (!item.expands) {
      results.push(check(item, scope));
      continue;
    }
    const { elements, isPattern } = expand(scope, (inner) => check(item, inner));
    if (isPattern) throw unexpanded(scope);
    for (const element of elements) results.push(element);
  }
  return results;
}

/** For `...` after something whose packs are not known: outside a template, there are none. */
export function unexpanded({ isInTemplate, isHost, sema }: Scope): SourceError {
  return isInTemplate || isHost ? DEPENDENT : new SourceError(sema.position, "'...' has no parameter pack to expand");
}

/** What a name means in the element being checked. */
export function currentElement(entity: Entity, name: string, scope: Scope, position: Position): Entity {
  if (entity.kind === "expansion") return entity.pattern;
  if (entity.kind !== "pack" && entity.kind !== "variables") return entity;
  if (entity.kind === "variables" && entity.isPattern) return entity.elements[0];
  if (entity.kind === "pack" && entity.pattern) return entity.pattern;

  let holder: Scope | undefined = scope;
  while (holder && !holder.expansion) holder = holder.parent;
  const expansion = holder?.expansion ?? fail(position, `unexpanded parameter pack '${name}'`);
  const { length } = entity.elements;
  if ((expansion.length ??= length) !== length) fail(position, "pack expansion contains packs of different lengths");
  if (length === 0) throw EMPTY_PACK;
  return entity.elements[expansion.index];
}
