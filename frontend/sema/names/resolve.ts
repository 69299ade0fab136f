/** What a name, with its qualifier and template arguments, refers to. */
import { ifValid, type Note, SourceError } from "../../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../../support/source.ts";
import { isDependent } from "../../ast/compare.ts";
import { typeAsValue } from "../../ast/demand.ts";
import type { Entity, Namespace, Template, TemplateArgument } from "../../ast/entities.ts";
import { qualifiedName, spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { opaqueType, referenceTo, type Type, withoutReference } from "../../ast/types.ts";
import { Later } from "../../syntax/cursor.ts";
import * as S from "../../syntax/syntax.ts";
import { isExpression, type Operand } from "../expressions/operand.ts";
import { ALREADY_REPORTED, DEPENDENT, fail, type Scope, unevaluated, unlessDependent } from "../scope.ts";
import {
  applyTemplate,
  checkTemplateArguments,
  DECLTYPE_AUTO,
  placeholderType,
  type WrittenArgument,
} from "../templates/arguments.ts";
import { deduceAuto, onlyRoutine } from "../templates/deduction.ts";
import { currentElement } from "../templates/packs.ts";
import { requireNamedAccess } from "./access.ts";
import { isCallable, lookUp, lookUpMember, lookUpQualified, namesType, type Wanted } from "./lookup.ts";
import { whyUndeclared } from "./why-undeclared.ts";

/** What stands before a `::`. */
export type Owner = Namespace | Type;

export function resolveQualifier(name: S.Name, scope: Scope): Owner {
  if (name.text === S.GLOBAL_SCOPE) return scope.sema.global;
  if (name.operand || name.templateArguments) return resolveTypeName(name, scope, "types");
  const owner = name.qualifier && resolveQualifier(name.qualifier, scope);
  if (isDependentOwner(owner)) return opaqueType(name.text, owner);
  const [entity] = find(owner, name, scope, "types");
  if (entity.kind === "namespace") return entity;
  return entity.kind === "type"
    ? entity.type
    : fail(name.position, `'${name.text}' is not a class, namespace, or enumeration`);
}

function isDependentOwner(owner: Owner | undefined): owner is Type {
  return owner !== undefined && owner.kind !== "namespace" && isDependent(owner);
}

export function lookUpInOwner(
  owner: Owner | undefined,
  { text, position }: Pick<S.Name, "text" | "position">,
  scope: Scope,
  wanted: Wanted,
): Entity[] {
  if (!owner) return lookUp(scope, text, wanted);
  if (owner.kind === "namespace") return lookUpQualified(owner, text, scope.horizon, wanted);
  if (owner.kind === "record") return lookUpMember(owner.record, text, wanted);
  if (owner.kind === "enum") return owner.enumeration.members.get(text) ?? [];
  if (isDependent(owner)) throw DEPENDENT;
  return fail(position, `type '${spell(owner)}' cannot be used prior to '::' because it has no members`);
}

/** The declarations of a name, of which there is at least one. Its template arguments are left to the caller. */
export function find(owner: Owner | undefined, name: S.Name, scope: Scope, wanted: Wanted = "anything"): Entity[] {
  const found = usable(lookUpInOwner(owner, name, scope, wanted), owner, name, scope);
  // Outside functions, a private type may be named on the way to defining or specialising something.
  if (owner?.kind === "record" && wanted === "anything" && (scope.frame || !namesType(found[0])))
    requireNamedAccess(found, owner.record, name, scope);
  return found;
}

export function usable(
  found: Entity[],
  owner: Owner | undefined,
  { text, position }: Pick<S.Name, "text" | "position">,
  scope: Scope,
): Entity[] {
  const [first] = found;
  if (!first) throw undeclared(owner, text, position, scope, "use of undeclared identifier");
  if (first.kind === "invalid") throw neededHere(first.error, text, position);
  return found.length === 1 ? [currentElement(first, text, scope, position)] : found;
}

export function neededHere(error: SourceError, name: string, position: Position): SourceError {
  if (error === ALREADY_REPORTED || error === DEPENDENT) return error;
  if (error.position === NO_POSITION && error.notes.length === 0) return new SourceError(position, error.message);
  return new SourceError(error.position, error.message, [
    ...error.notes,
    { position, message: `'${name}' is needed here` },
  ]);
}

export function findName(name: S.Name, scope: Scope, wanted: Wanted = "anything"): Entity[] {
  return find(name.qualifier && resolveQualifier(name.qualifier, scope), name, scope, wanted);
}

export function undeclared(
  owner: Owner | undefined,
  name: string,
  position: Position,
  scope: Scope,
  complaint: string,
): SourceError {
  const hint = !owner || owner.kind === "namespace" ? whyUndeclared(name, scope.sema.skippedHeaders) : undefined;
  const notes: Note[] = hint ? [{ position: NO_POSITION, message: hint }] : [];
  if (!owner || owner === scope.sema.global) return new SourceError(position, `${complaint} '${name}'`, notes);
  const place = owner.kind === "namespace" ? `namespace '${qualifiedName(owner)}'` : `'${spell(owner)}'`;
  return new SourceError(position, `no member named '${name}' in ${place}`, notes);
}

/** The template that a name followed by `<` refers to. Inside a class template, its own name is one too. */
export function templateOf(entity: Entity, name: string): Template | undefined {
  if (entity.kind === "template") return entity;
  const template =
    entity.kind === "type" && entity.type.kind === "record" ? entity.type.record.instance?.template : undefined;
  return template?.name === name ? template : undefined;
}

/** The entity, with the name's template arguments applied if it has any. Not for functions. */
export function withArguments(entity: Entity, name: S.Name, scope: Scope): Entity {
  if (!name.templateArguments) return entity;
  const template = templateOf(entity, name.text) ?? fail(name.position, `'${name.text}' is not a template`);
  return applyTemplate(template, checkTemplateArguments(name.templateArguments, scope), name.position);
}

export function resolveTypeName(name: S.Name, scope: Scope, wanted: Wanted = "anything"): Type {
  if (!scope.isHost) return resolveKnownTypeName(name, scope, wanted);
  return ifValid(() => resolveKnownTypeName(name, scope, wanted)) ?? opaqueType(name.text);
}

function resolveKnownTypeName(name: S.Name, scope: Scope, wanted: Wanted): Type {
  if (name.text === DECLTYPE_AUTO.name) return placeholderType(DECLTYPE_AUTO);
  if (name.operand) return applyTypeOperator(name, name.operand, scope);
  const owner = name.qualifier && resolveQualifier(name.qualifier, scope);
  if (isDependentOwner(owner)) {
    const written = name.templateArguments && checkTemplateArguments(name.templateArguments, scope);
    return opaqueType(
      name.text,
      owner,
      written?.filter((argument): argument is TemplateArgument => argument.kind !== "operand"),
    );
  }
  const entity = withArguments(find(owner, name, scope, wanted)[0], name, scope);
  if (entity.kind === "template" && entity.of === "record" && wanted === "anything") {
    return { kind: "specialization", qualifiers: 0, template: entity, arguments: [] };
  }
  return entity.kind === "type" ? entity.type : fail(name.position, `'${name.text}' does not name a type`);
}

function applyTypeOperator({ text, position }: S.Name, operand: NonNullable<S.Name["operand"]>, scope: Scope): Type {
  const syntax = operand instanceof Later ? scope.sema.parse(operand, scope) : operand;
  if (syntax.kind === "type") {
    const type = scope.sema.resolveType(syntax, scope);
    if (text !== "__underlying_type") return type;
    if (isDependent(type)) return opaqueType(text, type);
    return type.kind === "enum"
      ? type.enumeration.underlying
      : fail(position, `'${spell(type)}' is not an enumeration`);
  }
  const value = unlessDependent(() => unevaluated(scope, () => scope.sema.check(syntax, scope)));
  if (!value)
    return opaqueType("decltype", undefined, [
      { kind: "dependentValue", parameter: undefined, source: { syntax, scope } },
    ]);
  const routine = value.kind === "overloads" && onlyRoutine(value.candidates, value.templateArguments, position);
  if (routine) return typeAsValue(routine);
  if (!isExpression(value)) return fail(position, "this has no type");
  const type = declaredType(value, syntax, scope);
  return text === "decltype" ? type : withoutReference(type);
}

/** What `decltype` gives: a name's own type, or else the expression's, with its category as a reference. */
function declaredType(value: Expression, syntax: S.Expression | undefined, scope: Scope): Type {
  if (syntax?.kind !== "name" && syntax?.kind !== "member")
    return value.category === "prvalue" ? value.type : referenceTo(value.type, value.category === "xvalue");
  const [entity] = syntax.kind === "name" && !syntax.name.qualifier ? lookUp(scope, syntax.name.text) : [];
  // However a lambda has captured it.
  if (entity?.kind === "variable") return entity.type;
  const pointer = value.kind === "dereference" ? value.operand : undefined;
  const isPart = entity?.kind === "binding" && pointer?.kind === "load" && pointer.operand.kind !== "member";
  if (pointer?.type.kind === "reference" && !isPart) return pointer.type;
  // A structured binding has the type of the part that it names, with the whole's qualifiers.
  return value.kind === "member" && entity?.kind !== "binding" ? value.field.type : value.type;
}

/** What `auto` or `decltype(auto)` in `declared` comes to, for a variable or a result. */
export function deducedType(declared: Type, operand: Operand, syntax: S.Expression | undefined, scope: Scope): Type {
  const isDecltype = declared.kind === "parameter" && declared.parameter === DECLTYPE_AUTO;
  return isDecltype && isExpression(operand) ? declaredType(operand, syntax, scope) : deduceAuto(declared, operand);
}

export function checkTemplateArgument(syntax: S.TypeId | S.Expression, scope: Scope): WrittenArgument {
  if (syntax.kind === "type") return { kind: "type", type: scope.sema.resolveType(syntax, scope) };
  const argument = unlessDependent((): WrittenArgument => {
    const [entity] = syntax.kind === "name" && !syntax.name.templateArguments ? findName(syntax.name, scope) : [];
    if (entity?.kind === "dependentValue" || (entity?.kind === "template" && !isCallable(entity))) return entity;
    return { kind: "operand", operand: unevaluated(scope, () => scope.sema.check(syntax, scope)) };
  });
  return argument ?? { kind: "dependentValue", parameter: undefined, source: { syntax, scope } };
}
