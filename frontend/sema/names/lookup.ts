/** Finding the declarations of a name. In a namespace, this is what makes them be parsed at all. */
import { SourceError } from "../../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../../support/source.ts";
import { withMembers } from "../../ast/demand.ts";
import {
  type Context,
  type Entity,
  LIBRARY_ORDER,
  type Namespace,
  type Pending,
  type Record,
  type Routine,
  type Slot,
  type Template,
  type TemplateArgument,
  type Variable,
} from "../../ast/entities.ts";
import type { Type } from "../../ast/types.ts";
import { addEntity, bind, declarativeScope, fail, isInLibrary, Redefinition, type Scope, type Sema } from "../scope.ts";

/** Before `::` and after `struct`, variables and functions are passed over. */
export type Wanted = "anything" | "types";

const NOTHING: Entity[] = [];

export function isCallable(entity: Entity): boolean {
  return entity.kind === "routine" || (entity.kind === "template" && entity.of === "function");
}

export function isMemberFunction(entity: Entity): boolean {
  return isCallable(entity) && (entity as Routine | Template).parent.kind === "record";
}

/** A function itself, or a function template's signature. */
export function signatureOf(callable: Entity): Routine {
  return callable.kind === "template" ? callable.signature! : (callable as Routine);
}

export function namesType(entity: Entity): boolean {
  if (entity.kind === "template") return entity.of === "record" || entity.of === "alias";
  return entity.kind === "type" || entity.kind === "namespace" || entity.kind === "pack" || entity.kind === "expansion";
}

/** What the declarations in one scope come to: every function among them, or else one entity. */
function select(entities: Entity[] | undefined, wanted: Wanted): Entity[] {
  if (!entities) return NOTHING;
  if (entities.length === 1 && wanted === "anything") return entities;
  if (wanted === "anything" && entities.every(isCallable)) return entities.slice();
  const invalid = entities.filter((entity) => entity.kind === "invalid");
  const ofDevice = invalid.find((entity) => !entity.isHost);
  if (ofDevice && wanted === "anything") return [ofDevice];
  const valid = entities.filter((entity) => (wanted === "types" ? namesType(entity) : entity.kind !== "invalid"));
  const callable = valid.filter(isCallable);
  if (callable.length > 0) return callable;
  const chosen = valid.findLast((entity) => entity.kind !== "type" || !entity.isTag) ?? valid[0] ?? invalid[0];
  return chosen ? [chosen] : NOTHING;
}

/** The error is placed where the name is used. */
function ambiguity(message: string): Entity[] {
  return [{ kind: "invalid", error: new SourceError(NO_POSITION, message), isHost: false }];
}

export function lookUp(scope: Scope, name: string, wanted: Wanted = "anything"): Entity[] {
  let nominated: Namespace[] = [];
  for (let current: Scope | undefined = scope; current; current = current.parent) {
    const found =
      current.kind === "record"
        ? lookUpInClassScope(current.context as Record, name, wanted)
        : select(current.names.get(name), wanted);
    if (found.length > 0) return found;
    if (current.usingDirectives) nominated.push(...current.usingDirectives);
  }

  // A using-directive puts its names into the nearest namespace that holds both it and what it names.
  for (let namespace: Namespace | undefined = scope.namespace; namespace; namespace = namespace.parent) {
    const [searched, further]: Namespace[][] = [[], []];
    for (const each of withNominated([namespace, ...nominated], scope.horizon))
      (encloses(namespace, each) ? searched : further).push(each);
    const found = lookUpIn(searched, name, scope.horizon, wanted);
    if (found.length > 0) return found;
    nominated = further;
  }
  return NOTHING;
}

export function lookUpQualified(
  namespace: Namespace,
  name: string,
  horizon: number,
  wanted: Wanted = "anything",
): Entity[] {
  const own = lookUpIn(withInline(namespace), name, horizon, wanted);
  return own.length > 0 ? own : lookUpIn(withNominated([namespace], horizon), name, horizon, wanted);
}

/** A template of the standard library that the language itself relies on. */
export function standardTemplate({ global }: Sema, name: string, position: Position): Template {
  const [std] = lookUpQualified(global, "std", Infinity, "types");
  const [found] = std?.kind === "namespace" ? lookUpQualified(std, name, Infinity) : [];
  if (found?.kind === "invalid") throw found.error;
  return found?.kind === "template" ? found : fail(position, `'std::${name}' is not a template`);
}

/** What an inline namespace declares, its parent declares too. */
function withInline(outer: Namespace): Namespace[] {
  return [
    outer,
    ...outer.usingDirectives.flatMap(({ namespace, isInline }) => (isInline ? withInline(namespace) : [])),
  ];
}

function withNominated(namespaces: Namespace[], horizon: number): Namespace[] {
  for (let index = 0; index < namespaces.length; index++) {
    for (const { namespace, order } of namespaces[index].usingDirectives) {
      if (order <= horizon && !namespaces.includes(namespace)) namespaces.push(namespace);
    }
  }
  return namespaces;
}

function encloses(outer: Namespace, inner: Namespace | undefined): boolean {
  return inner !== undefined && (inner === outer || encloses(outer, inner.parent));
}

/** The user's declarations hide the library's, except that functions of both overload each other. */
function lookUpIn(namespaces: Namespace[], name: string, horizon: number, wanted: Wanted): Entity[] {
  const declared = declarationsIn(namespaces, name, 0, horizon);
  const own = select(declared, wanted);
  const [first] = own;
  const isRival = (other: Entity): boolean => other.kind === "variable" && other.parent !== (first as Variable).parent;
  if (first?.kind === "variable" && declared!.some(isRival)) return ambiguity(`reference to '${name}' is ambiguous`);
  const isHidden = own.length > 0 && !isCallable(own[0]) && !(own[0].kind === "invalid" && own[0].isHost);
  if (isHidden) return own;
  const library = select(declarationsIn(namespaces, name, LIBRARY_ORDER, LIBRARY_ORDER), wanted);
  if (library.length === 0) return own;
  if (own.length === 0 || first.kind === "invalid") return library;
  return isCallable(library[0]) ? [...own, ...library] : own;
}

/** Declares and gives the entities called `name` whose order lies in a range. */
function declarationsIn(namespaces: Namespace[], name: string, first: number, last: number): Entity[] | undefined {
  let found: Entity[] | undefined;
  for (const namespace of namespaces) {
    const pending = first === LIBRARY_ORDER ? namespace.library(name) : namespace.slots.get(name)?.pending;
    if (pending) declareAll(pending, last);
    for (const { entity, order } of namespace.slots.get(name)?.entries ?? []) {
      if (order >= first && order <= last) (found ??= []).push(entity);
    }
  }
  return found;
}

export function declareAll(list: Pending[], horizon = Infinity): void {
  for (const pending of list) {
    const { declare } = pending;
    if (!declare || pending.order > horizon) continue;
    pending.declare = undefined;
    declare();
  }
}

/** Declares every later declaration that may define, or specialise, the entity. */
export function declareRedeclarations(sema: Sema, { name, parent }: { name: string; parent: Context }): void {
  if (parent.kind === "namespace") declareAll(parent.slots.get(name)?.pending ?? []);
  declareAll(sema.qualifiedDeclarations.get(name) ?? []);
}

export function lookUpMember(record: Record, name: string, wanted: Wanted = "anything"): Entity[] {
  const found = lookUpInClassScope(record, name, wanted, []);
  // The name may have been in the part of the definition that failed.
  if (found.length === 0 && record.error) throw record.error;
  return found;
}

/** A template's own code does not see into the bases that depend on its parameters, unless through `this`. */
export function lookUpInClassScope(
  record: Record,
  name: string,
  wanted: Wanted,
  unseen = record.dependentBases,
): Entity[] {
  let found = select(withMembers(record).members.get(name), wanted);
  if (found.length > 0) return found;
  for (const base of record.bases) {
    if (base.type.kind !== "record" || unseen.includes(base)) continue;
    const inherited = lookUpMember(base.type.record, name, wanted);
    const clashes = found.length > 0 && inherited.length > 0 && found[0] !== inherited[0] && found[0].kind !== "type";
    if (clashes) return ambiguity(`member '${name}' found in multiple base classes of '${record.name}'`);
    if (inherited.length > 0) found = inherited;
  }

  return found;
}

/** Whether the nearest declaration of `name` is that of a function in a block, and no using-declaration. */
export function isLocalFunction(scope: Scope | undefined, name: string): boolean {
  while (scope?.frame && !scope.names.has(name)) scope = scope.parent;
  return scope?.localFunctions?.includes(name) ?? false;
}

/**
 * Argument-dependent lookup: the functions called `name` that belong with these types. Only a call that depends on a
 * template's parameters sees what is declared after it.
 */
export function lookUpByArguments(
  scope: Scope,
  name: string,
  types: Type[],
  isDependent = (): boolean => scope.isInTemplate,
): Entity[] {
  const contexts = new Set<Context>();
  const records = new Set<Record>();
  const addArgument = (argument: TemplateArgument): void => {
    if (argument.kind === "type") addType(argument.type);
    if (argument.kind === "template") addEnclosing(argument.parent);
    if (argument.kind === "pack") argument.elements.forEach(addArgument);
  };
  const addEnclosing = (context: Context): void => {
    if (context.kind !== "routine") contexts.add(context);
    if (context.kind !== "namespace") addEnclosing(context.parent);
    else if (context.parent && withInline(context.parent).includes(context)) addEnclosing(context.parent);
  };
  const addType = (type: Type): void => {
    if (type.kind === "pointer" || type.kind === "reference") addType(type.target);
    if (type.kind === "array") addType(type.element);
    if (type.kind === "function") [type.result, ...type.parameters].forEach(addType);
    if (type.kind === "enum") addEnclosing(type.enumeration.parent);
    if (type.kind !== "record" || records.has(type.record)) return;
    records.add(type.record);
    addEnclosing(type.record);
    for (const base of withMembers(type.record).bases) addType(base.type);
    type.record.instance?.arguments.forEach(addArgument);
  };
  types.forEach(addType);
  if (contexts.size === 0) return NOTHING;

  const friends = [...contexts].flatMap((context) =>
    context.kind === "record" && context.friends.has(name) ? [context.friends.get(name)!] : [],
  );
  const groups = [...contexts].filter((context) => context.kind === "namespace").map(withInline);
  const hasLater = ({ slots }: Namespace): boolean =>
    (slots.get(name)?.pending.at(-1)?.order ?? LIBRARY_ORDER) > scope.horizon;
  // A class's friends may be defined anywhere.
  const seesLater =
    groups.some((group) => group.some(hasLater)) && ((friends.length > 0 && !isInLibrary(scope)) || isDependent());
  const horizon = seesLater ? Infinity : scope.horizon;
  return [...friends, ...groups.map((group) => lookUpIn(group, name, horizon, "anything"))]
    .flat()
    .filter((entity) => isCallable(entity) || (entity.kind === "invalid" && !entity.isHost));
}

export function slotFor(namespace: Namespace, name: string): Slot {
  let slot = namespace.slots.get(name);
  if (!slot) namespace.slots.set(name, (slot = { entries: [], pending: [] }));
  return slot;
}

/** Adds a declaration to the scope that it stands in. */
export function introduce(scope: Scope, name: string, entity: Entity): void {
  const home = declarativeScope(scope);
  if (home.kind === "namespace") slotFor(home.namespace, name).entries.push({ entity, order: home.horizon });
  else if (home.kind === "record") addEntity((home.context as Record).members, name, entity);
  else bind(home, name, entity);
}

/** What a new declaration of `name` in `scope` might redeclare. The user's never redeclare the library's. */
export function earlierDeclarations(scope: Scope, name: string): Entity[] {
  const home = declarativeScope(scope);
  if (home.kind !== "namespace") return home.names.get(name) ?? NOTHING;
  if (!isInLibrary(home)) return declarationsIn([home.namespace], name, 0, home.horizon) ?? NOTHING;
  const entries = home.namespace.slots.get(name)?.entries;
  return entries?.filter(({ order }) => order === LIBRARY_ORDER).map(({ entity }) => entity) ?? NOTHING;
}

export function refuseRedefinition(scope: Scope, name: string, position: Position): void {
  const clashes = earlierDeclarations(scope, name).some(
    (entity) => entity.kind !== "invalid" && !(entity.kind === "type" && entity.isTag),
  );
  if (clashes || (scope.sharesNames && scope.parent!.names.has(name))) throw new Redefinition(position, name);
}
