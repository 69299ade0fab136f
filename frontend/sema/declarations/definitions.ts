/** Finding the definition of something that so far has only been declared. It may stand anywhere below. */
import { argumentsKey } from "../../ast/compare.ts";
import { withMembers } from "../../ast/demand.ts";
import type { Context, Record } from "../../ast/entities.ts";
import type * as S from "../../syntax/syntax.ts";
import { declareRedeclarations } from "../names/lookup.ts";
import { resolveQualifier } from "../names/resolve.ts";
import { fail, innerScope, type Scope, scopeInside, type Sema } from "../scope.ts";
import { bindParameters } from "../templates/arguments.ts";
import { matchPattern } from "../templates/ordering.ts";

/** For each instance, the names whose definitions outside the class have been instantiated. */
const defined = new WeakMap<Record, Set<string>>();

export function findDefinitions(sema: Sema, entity: { name: string; parent: Context }): void {
  declareRedeclarations(sema, entity);
  // Outermost first: what is defined for the outer class may be a pattern for the inner.
  const owners: Record[] = [];
  for (let owner = entity.parent; owner.kind === "record"; owner = owner.parent) owners.unshift(owner);
  for (const owner of owners) {
    const { instance } = owner;
    const patterns = instance?.template.outOfLine.get(entity.name);
    const done = defined.get(owner) ?? new Set<string>();
    if (!instance || !patterns || done.has(entity.name)) continue;
    defined.set(owner, done.add(entity.name));
    for (const pattern of patterns) {
      // A member of a partial specialisation is defined for that, and a member of the primary template for no other.
      const isPrimary = !instance.template.specializations.some(
        (each) => argumentsKey(each.arguments) === argumentsKey(pattern.arguments),
      );
      if (instance.pattern ? argumentsKey(instance.pattern) !== argumentsKey(pattern.arguments) : !isPrimary) continue;
      const own = matchPattern(instance.template, pattern, instance.arguments, instance.position);
      if (own) sema.declare(pattern.declaration, bindParameters(pattern.head, own));
    }
  }
}

/** The scope that a declarator's name belongs to: the one that its qualifier names, if it has one. */
export function homeOf(name: S.Name | undefined, scope: Scope): Scope {
  if (!name?.qualifier) return scope;
  const owner = resolveQualifier(name.qualifier, scope);
  if (owner.kind !== "namespace" && owner.kind !== "record")
    fail(name.qualifier.position, `'${name.qualifier.text}' is not a class or namespace`);
  const home = scopeInside(scope, owner.kind === "record" ? withMembers(owner.record) : owner);
  // A member template's own parameters hide the names of its class, though they are written outside it.
  let own: Scope | undefined = scope;
  while (own?.kind === "template" && !own.head) own = own.parent;
  if (!own?.head || own.head.isOfClass) return home;
  return Object.assign(innerScope(home, "template"), { names: own.names, head: own.head });
}
