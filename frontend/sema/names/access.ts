/**
 * `private` and `protected`. A member is reached from the class that it is named in, down through bases, and every step
 * must be open to the code at hand. Friends are known by name alone, so all the overloads of a friend are friends.
 */
import type { Position } from "../../../support/source.ts";
import type { Access, Context, Entity, Field, Record, Routine } from "../../ast/entities.ts";
import { spell, spellSignature } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { recordOf } from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { fail, innerScope, isInLibrary, type Scope } from "../scope.ts";

/** A scope for what the compiler does on a class's behalf, such as building its bases, or that declares a friend. */
export function actingFor(scope: Scope, subject: Scope["subject"]): Scope {
  const inner = innerScope(scope, scope.kind === "template" ? "template" : "block");
  inner.subject = subject;
  return inner;
}

/** For `Class::name`, before any overload is chosen. */
export function requireNamedAccess(found: Entity[], record: Record, name: S.Name, scope: Scope): void {
  if (!record.restricted || isTrusted(scope)) return;
  const denials = found.map((member) => denial([record], name.text, member, scope));
  if (!denials.includes(undefined)) refuse(denials[0]!, `'${name.text}'`, "member", name.position);
}

/** For a field or a function. `object` may have been converted to the base that declares it. */
export function requireAccess(
  member: Field | Routine,
  object: Expression | undefined,
  position: Position,
  scope: Scope,
): void {
  const owner = member.kind === "field" ? member.owner : (member.parent as Record);
  let named = (object && recordOf(object.type)) ?? owner;
  for (let part = object; part?.kind === "member" && !part.field.name; part = part.object) named = part.field.owner;
  if (!named.restricted || isTrusted(scope)) return;
  const declared = (member.kind === "routine" && member.instance?.template) || member;
  const denied = denial([named], member.name, declared, scope, object);
  if (denied) refuse(denied, `'${member.kind === "field" ? member.name : spellSignature(member)}'`, "member", position);
}

/** For an implicit conversion to a base. */
export function requireBaseAccess(path: Field[], position: Position, scope: Scope): void {
  if (!path[0]?.owner.restricted || isTrusted(scope)) return;
  path.forEach((base, index) => {
    const derived = path.slice(0, index + 1).map(({ owner }) => owner);
    const denied = stepDenial(derived, base, scope);
    if (denied) refuse(denied, `'${spell(base.type)}'`, "base", position);
  });
}

interface Denial {
  access: Access;
  record: Record;
}

function refuse({ access, record }: Denial, what: string, role: string, position: Position): never {
  return fail(position, `${what} is a ${access} ${role} of '${spell(record.type)}'`);
}

/** Host code is taken to be valid. The library's code acts for its caller, but its traits ask as an outsider. */
function isTrusted(scope: Scope): boolean {
  return scope.isHost || (isInLibrary(scope) && scope.sema.uses !== undefined);
}

/** `path` leads from the class that the member was named in to the one being searched. */
function denial(path: Record[], name: string, member: Entity, scope: Scope, object?: Expression): Denial | undefined {
  const declares = (record: Record): boolean => record.members.get(name)?.includes(member) ?? false;

  const record = path.at(-1)!;
  if (declares(record)) return stepDenial(path, member, scope, object);
  const base = record.bases.find(({ type }) => someBase(recordOf(type)!, declares));
  return (
    base && (denial([...path, recordOf(base.type)!], name, member, scope, object) ?? stepDenial(path, base, scope))
  );
}

function stepDenial(path: Record[], member: Entity, scope: Scope, object?: Expression): Denial | undefined {
  const record = path.at(-1)!;
  const access = record.restricted?.get(member);
  if (!access) return undefined;
  const trusting = access === "private" ? [record] : path;
  for (const insider of insidersAt(scope)) {
    if (trusting.some((each) => each === insider || each.friends.has(insider.name))) return undefined;
    // A derived class may use what is protected, though of objects only its own.
    const mayInherit = access === "protected" && !object && "bases" in insider;
    if (mayInherit && someBase(insider, (each) => each === record)) return undefined;
  }
  return { access, record };
}

/** Whether `test` holds of the class or of any that it derives from. */
function someBase(record: Record, test: (record: Record) => boolean): boolean {
  return test(record) || record.bases.some(({ type }) => someBase(recordOf(type)!, test));
}

/** The functions and classes that the code stands in, or acts for. */
function insidersAt(scope: Scope): Set<NonNullable<Scope["subject"]>> {
  const insiders = new Set<NonNullable<Scope["subject"]>>();
  for (let each: Scope | undefined = scope; each; each = each.parent) {
    if (each.subject) insiders.add(each.subject);
    for (let context: Context = each.context; context.kind !== "namespace"; context = context.parent)
      insiders.add(context);
  }
  return insiders;
}
