/** Structs, classes and unions. A definition is read only when something needs the class to be complete. */
import { attempt, SourceError } from "../../../support/diagnostics.ts";
import { sameType } from "../../ast/compare.ts";
import { createField, createRecord } from "../../ast/create.ts";
import { isComplete, requireComplete, sizeOf, withLayout, withMembers } from "../../ast/demand.ts";
import type { Entity, Field, Record } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import { bitsOf, innermostElement, isFloating, recordOf, type Type, unqualified } from "../../ast/types.ts";
import type { Later } from "../../syntax/cursor.ts";
import { outline } from "../../syntax/outline.ts";
import * as S from "../../syntax/syntax.ts";
import { checkInteger } from "../expressions/expressions.ts";
import { defining } from "../limits.ts";
import { surelyDepends } from "../names/dependence.ts";
import { declareRedeclarations, earlierDeclarations, introduce, lookUp, refuseRedefinition } from "../names/lookup.ts";
import { resolveTypeName } from "../names/resolve.ts";
import {
  addEntity,
  fail,
  followsNvcc,
  frozen,
  isInLibrary,
  namespaceScope,
  recordScope,
  Redefinition,
  type Scope,
  unevaluated,
} from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { expandAll } from "../templates/packs.ts";
import { parseAndDeclare } from "../top-level.ts";
import { findDefinitions, homeOf } from "./definitions.ts";
import { addFriend } from "./functions.ts";
import { layOut } from "./layout.ts";
import {
  findAttribute,
  ignoreSpaces,
  integerArguments,
  refuseAttributes,
  refuseKeywords,
  requestedAlignment,
} from "./modifiers.ts";
import { addSpecialMembers } from "./special-members.ts";
import { MAX_OBJECT_BYTES } from "./variables.ts";

export function declareRecord(syntax: S.RecordSpecifier, outer: Scope, standsAlone: boolean): Type {
  const { name, body, position } = syntax;
  const isMention = name && !body && !standsAlone;
  if (isMention && (name.qualifier || lookUp(outer, name.text, "types").length > 0))
    return resolveTypeName(name, outer, "types");
  // `struct S* p`, with no S in sight, declares one outside any class or function.
  const scope = isMention ? namespaceScope(outer.sema, outer.namespace, outer.horizon) : homeOf(name, outer);
  const tag = name && earlierDeclarations(scope, name.text).find((entity) => entity.kind === "type" && entity.isTag);
  let record =
    tag?.kind === "type"
      ? (recordOf(tag.type) ?? fail(position, `'${name!.text}' was declared as an enumeration`))
      : undefined;
  // `template <> struct A<int>::B {…}` takes the place of the member that `A` defines.
  const specializes = record?.state === "declared" && definitions.get(record)?.scope.isInTemplate && name?.qualifier;
  if (record && body && definitions.has(record) && !specializes) throw new Redefinition(position, record.name);
  if (!record) {
    const created = (record = createRecord(name?.text ?? "", position, scope.context));
    if (name) introduce(scope, name.text, { kind: "type", type: created.type, isTag: true });
    created.define = () => {
      findDefinitions(scope.sema, created);
      withMembers(created);
    };
  }
  if (!body && !definitions.has(record))
    record.align = Math.max(record.align, requestedAlignment(syntax.attributes, scope) ?? 1);
  if (body) {
    const defined = record;
    definitions.set(defined, { syntax, scope });
    const define = (): void => {
      if (scope.isInTemplate && defined.parent.kind === "record") declareRedeclarations(scope.sema, defined);
      const latest = definitions.get(defined)!;
      defined.define = undefined;
      defineRecord(defined, latest.syntax, frozen(latest.scope));
    };
    defined.define = () => defining(scope, position, define);
    if (scope.frame) (scope.isHost ? withMembers : withLayout)(defined);
  }
  return record.type;
}

const definitions = new WeakMap<Record, { syntax: S.RecordSpecifier; scope: Scope }>();

/** A failure is kept on the record, and raised by whatever needs it. */
export function defineRecord(record: Record, syntax: S.RecordSpecifier, outer: Scope): void {
  const scope = recordScope(outer, record);
  record.state = "defining";
  record.isUnion = syntax.keyword === "union";
  record.isFinal = syntax.body!.isFinal;
  const result = attempt(() => unevaluated(scope, () => readDefinition(record, syntax, scope)));
  if (result instanceof SourceError) record.error ??= result;
  if (!record.error) record.state = "complete";
  // Nothing asks for an enumeration's definition, so one that stands outside the class is read now.
  for (const [name, [entity]] of record.members) {
    if (
      entity.kind === "type" &&
      entity.isTag &&
      entity.type.kind === "enum" &&
      entity.type.enumeration.members.size === 0
    )
      findDefinitions(scope.sema, { name, parent: record });
  }
}

function readDefinition(
  record: Record,
  { keyword, attributes, body, position }: S.RecordSpecifier,
  scope: Scope,
): void {
  refuseAttributes(attributes);
  const { bases, members } = body!;
  if (record.name) addEntity(record.members, record.name, { kind: "type", type: record.type, isTag: true });
  let access = keyword === "class" ? "private" : "public";
  const outcome = bases && attempt(() => addBases(record, bases, access, scope));
  if (outcome instanceof SourceError) record.error = outcome;

  const fieldAccess = new Set<string>();
  const classified = new Set<Entity>([...record.members.values()].flat());
  const endSection = (): void => {
    for (const entities of record.members.values()) {
      for (const entity of entities) if (!classified.has(entity)) restrict(record, entity, access, scope);
      for (const entity of entities) classified.add(entity);
    }
  };
  for (const member of members) {
    const fieldCount = record.fields.length;
    const declaration = declareMember(record, member, scope);
    if (declaration?.kind === "access") {
      endSection();
      ({ access } = declaration);
    }
    if (record.fields.length > fieldCount) fieldAccess.add(access);
  }

  if (access !== "public") endSection();
  if (record.error) return;
  const flexible = record.fields.slice(0, -1).find(({ type }) => type.kind === "array" && type.length === undefined);
  if (flexible && !record.isUnion)
    fail(flexible.position, `flexible array member '${flexible.name}' is not at the end of its class`);
  addSpecialMembers(record, fieldAccess, scope);
  const firstPart = members.at(0) ?? bases;
  // A `#pragma pack` inside the braces comes too late for this class.
  const maxAlign = !isInLibrary(scope) && firstPart ? scope.sema.packingAt(firstPart.start - 1) : undefined;
  layOut(record, {
    align: requestedAlignment(attributes, scope),
    isPacked: findAttribute(attributes, "packed") !== undefined,
    maxAlign,
    packsAllArrays: !followsNvcc(scope),
  });
  if (record.size > MAX_OBJECT_BYTES)
    fail(position, `'${spell(record.type)}' is larger than the limit of ${MAX_OBJECT_BYTES} bytes`);
  // An unnamed bit-field is only padding.
  record.fields.splice(0, Infinity, ...record.fields.filter((field) => field.name || !field.bits));
  record.traits.isVector = isInLibrary(scope) && findAttribute(attributes, "vector_type") !== undefined;
  // The library's classes say so themselves, whatever their bases.
  const parts = isInLibrary(scope) ? record.fields : [...record.bases, ...record.fields];
  const nominal = isInLibrary(scope) ? findAttribute(attributes, "nominal_copy") : undefined;
  record.traits.hasNominalCopy =
    (nominal !== undefined && integerArguments(nominal, scope).every(Boolean)) ||
    parts.some(({ type }) => recordOf(innermostElement(type))?.traits.hasNominalCopy);
}

/** The library keeps nothing from the user. */
function restrict(record: Record, member: Entity, access: string, scope: Scope): void {
  if (access !== "public" && !isInLibrary(scope)) (record.restricted ??= new Map()).set(member, access);
}

function addBases(record: Record, syntax: Later<S.Base[]>, defaultAccess: string, scope: Scope): void {
  const { parent: outer } = scope;

  expandAll(scope.sema.parse(syntax, outer!), outer!, ({ value: name, keywords }, inner) => {
    if (keywords.includes("virtual")) fail(name.position, "virtual base classes are not supported");
    const type = unqualified(resolveTypeName(name, inner, "types"));
    if (type.kind !== "record") fail(name.position, "base specifier must name a class");
    requireComplete(type, name.position, "base class");
    if (type.record.isFinal) fail(name.position, `base '${spell(type)}' is marked 'final'`);
    if (record.bases.some((base) => sameType(base.type, type)))
      fail(name.position, `base class '${spell(type)}' is specified more than once`);
    const base = createField("", type, name.position, record);
    record.bases.push(base);
    if (type.record.restricted) record.restricted ??= new Map();
    restrict(record, base, keywords[0] ?? defaultAccess, scope);
    if (surelyDepends(name, outer!)) record.dependentBases.push(base);
  });
}

/** A member that takes no room may fail without spoiling the class: host code often has such members. */
function declareMember(record: Record, syntax: Later<S.Declaration>, scope: Scope): S.Declaration | undefined {
  const { names, keywords, isFunction } = outline(syntax.stream, syntax.start);
  // Such a class has no layout, but a host function that is virtual may still launch kernels.
  if (keywords.includes("virtual"))
    record.error ??= new SourceError(syntax.position, "virtual functions are not supported");
  if (keywords.includes("friend")) for (const name of names) addFriend(record, name);
  const result = attempt(() => parseAndDeclare(syntax, scope));
  if (!(result instanceof SourceError)) return result;
  if (keywords[0] === "static_assert") {
    // Nothing of the class may be used now.
    record.members.clear();
    throw result;
  }
  const takesRoom = !(isFunction || keywords.some((keyword) => TAKES_NO_ROOM.has(keyword)));
  if (takesRoom) record.error ??= result;
  const isHost = !keywords.includes("__device__") && !isInLibrary(scope);
  const isChecked = keywords.includes("__global__") || (!isHost && !keywords.includes("__host__"));
  const isTemplate = scope.isInTemplate || keywords[0] === "template";
  // What spoils the whole class is reported where device code needs the class.
  if (isChecked && !isTemplate && !isInLibrary(scope) && !record.error) scope.sema.errors.push(result);
  for (const name of names)
    addEntity(record.members, name === record.name ? S.CONSTRUCTOR : name, { kind: "invalid", error: result, isHost });
  return undefined;
}

const TAKES_NO_ROOM = new Set(["static", "typedef", "using", "template", "friend"]);

export function declareField(
  declarator: S.Declarator,
  type: Type,
  modifiers: S.Specifiers,
  tail: S.DeclaratorTail | undefined,
  scope: Scope,
): Field {
  const record = scope.context as Record;
  const { position } = declarator;
  const name = declarator.name?.text ?? "";
  if (isAuto(type)) fail(modifiers.position, "'auto' is not allowed in a non-static member");
  refuseKeywords(modifiers, ["constexpr", "extern", "inline"], "a non-static data member", position);
  ignoreSpaces(modifiers, "a member", position, scope);
  if (!isComplete(type.kind === "array" ? type.element : type))
    fail(position, `field has incomplete type '${spell(type)}'`);
  const field = createField(name, type, position, record, modifiers.keywords.includes("mutable"));
  const attributes = [...modifiers.attributes, ...(tail?.bitWidth?.attributes ?? [])];
  refuseAttributes(attributes);
  field.placement = {
    align: requestedAlignment(attributes, scope),
    isPacked: findAttribute(attributes, "packed") !== undefined,
  };
  field.defaultValue = tail?.initializer && { syntax: tail.initializer, scope };
  if (tail?.bitWidth) {
    const width = Number(checkInteger(tail.bitWidth.value, scope).value);
    if ((type.kind !== "arithmetic" && type.kind !== "enum") || isFloating(type))
      fail(position, `bit-field has non-integral type '${spell(type)}'`);
    if (width < 0 || (width === 0 && name) || width > Math.max(bitsOf(type), 8 * sizeOf(type)))
      fail(position, `bit-field cannot have a width of ${width} bits`);
    field.bits = { offset: 0, width };
  }
  if (name) {
    refuseRedefinition(scope, name, position);
    introduce(scope, name, field);
  }
  record.fields.push(field);
  return field;
}

/** The named members of an anonymous struct or union, at any depth. */
export function anonymousMembers(record: Record): Field[] {
  return withLayout(record).fields.flatMap((field) => (field.name ? field : anonymousMembers(recordOf(field.type)!)));
}
