/** Declaring functions, and joining a function's declarations with its definition. */
import { intrinsicCall, load, storageOf } from "../../ast/build.ts";
import { objectKey, sameType, sameTypes } from "../../ast/compare.ts";
import { createBody, createRoutine, createVariable } from "../../ast/create.ts";
import { isDefined } from "../../ast/demand.ts";
import type { Body, Entity, Record, Routine, Template } from "../../ast/entities.ts";
import { spellSignature } from "../../ast/spelling.ts";
import type { Statement } from "../../ast/tree.ts";
import type { Type } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { defining } from "../limits.ts";
import { actingFor } from "../names/access.ts";
import { noteOrigin } from "../names/dependence.ts";
import { earlierDeclarations, introduce } from "../names/lookup.ts";
import { addEntity, declarativeScope, fail, isInLibrary, type Scope } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { applyDeclarator, checkNoexcept, nameOf, resolveType, specifiedType } from "./declarators.ts";
import { findDefinitions, homeOf } from "./definitions.ts";
import { findAttribute, integerArguments, modifiersOf, stringArguments } from "./modifiers.ts";
import { checkDefaults, checkSignature } from "./signatures.ts";

export function declaresFunction({ derivations }: S.Declarator): boolean {
  return derivations.at(-1)?.kind === "function";
}

/** These members are static without saying so. */
const ALLOCATOR = /^operator(new|delete)\b/;

function sideOf(keywords: string[], scope: Scope): Routine["side"] {
  if (keywords.includes("__global__") || keywords.includes("__kernel")) return "kernel";
  if (keywords.includes("__device__")) return keywords.includes("__host__") ? "both" : "device";
  if (keywords.includes("__host__")) return "host";
  if (isInLibrary(scope) || keywords.includes("constexpr")) return "both";
  return scope.sema.language === "cl" ? "device" : "host";
}

/** The function that a declarator spells, not yet added to any scope. `base` is the specifiers' type, if known. */
export function makeRoutine(
  specifiers: S.Specifiers,
  { declarator, tail, body }: S.Declarators,
  outer: Scope,
  base?: Type,
): Routine {
  const { keywords, attributes } = modifiersOf(specifiers, declarator);
  const name = nameOf(declarator);
  const side = sideOf(keywords, outer);
  if (keywords.includes("virtual") && (side !== "host" || outer.context.kind !== "record"))
    fail(
      name.position,
      outer.context.kind === "record" ? "virtual functions are not supported" : "expected a function body",
    );
  const written = actingFor(outer, { name: name.text });
  written.isHost = side === "host";
  const scope = homeOf(name, written);
  const isFriend = keywords.includes("friend");
  const parent = isFriend || scope.context.kind === "routine" ? scope.namespace : scope.context;

  const isConstructor = !specifiers.type && name.text === parent.name && parent.kind === "record";
  // There is none if a typedef gave the function's type.
  const suffix = declarator.derivations.at(-1) as S.FunctionSuffix | undefined;
  if (
    !specifiers.type &&
    !isConstructor &&
    !suffix?.trailingResult &&
    name.text !== S.CONVERSION &&
    name.text !== S.DESTRUCTOR
  )
    fail(name.position, "a type specifier is required for all declarations");
  const result =
    name.text === S.CONVERSION
      ? resolveType(name.operand as S.TypeId, scope)
      : (base ?? specifiedType(specifiers, written));
  // A function's own `noexcept` may name what its class declares later, and never discards it from overloading.
  const noexcept = suffix?.noexcept;
  const derivations = noexcept
    ? declarator.derivations.with(-1, { ...suffix, noexcept: undefined })
    : declarator.derivations;
  const { type, signature } = applyDeclarator(result, specifiers, { ...declarator, derivations }, scope);
  if (type.kind !== "function") return fail(name.position, "expected a list of parameters");
  if (side === "kernel" && type.result.kind !== "void" && type.result.kind !== "opaque")
    fail(name.position, "a __global__ function must have a void return type");

  const routine = Object.assign(
    createRoutine(
      isConstructor ? S.CONSTRUCTOR : name.text,
      type.object ? { ...type, object: undefined } : type,
      name.position,
      parent,
      scope,
    ),
    signature ?? { parameters: type.parameters.map((each) => createVariable("", each, name.position, parent)) },
  );
  if (parent.kind === "record" && !keywords.includes("static") && !ALLOCATOR.test(name.text)) {
    if (side === "kernel") fail(specifiers.position, "a __global__ function cannot be a non-static member");
    routine.object = type.object ?? { qualifiers: 0, reference: undefined };
  }
  if (!routine.isLibrary) checkSignature(routine, specifiers, declarator);
  routine.special = tail && outer.sema.parse(tail, scope).special;
  routine.side = routine.special ? "both" : side;
  routine.isConstexpr = keywords.includes("constexpr");
  routine.isInternal = keywords.includes("static") && parent.kind === "namespace";
  routine.isExplicit = keywords.includes("explicit");
  routine.isExternC = outer.isExternC && parent.kind === "namespace";
  routine.inline = inliningOf(keywords, routine);
  if (noexcept || type.isNoexcept)
    routine.isNoexcept = () => !noexcept || checkNoexcept(noexcept, signature!.scope) === true;
  if (attributes.length > 0) applyAttributes(routine, attributes);
  if (routine.special === "default" && name.qualifier)
    setDefinition(routine, routine, () => ({ initializers: [], statements: [] }));
  if (body) setDefinition(routine, routine, () => outer.sema.parse(body, routine.scope));
  return routine;
}

function inliningOf(keywords: string[], { isLibrary }: Routine): Routine["inline"] {
  if (keywords.includes("__noinline__")) return "never";
  return isLibrary || keywords.includes("__forceinline__") ? "always" : "default";
}

function applyAttributes(routine: Routine, attributes: S.Attribute[]): void {
  const { scope } = routine;
  const [intrinsic, unavailable, bounds] = ["intrinsic", "unavailable", "launch_bounds"].map((name) =>
    findAttribute(attributes, name),
  );
  if (intrinsic && routine.isLibrary) {
    routine.intrinsic = stringArguments(intrinsic, scope);
    routine.define = () => (routine.body = intrinsicBody(routine));
  }
  routine.unavailable = unavailable && (stringArguments(unavailable, scope)[0] ?? "it is marked unavailable");
  routine.launchBounds = bounds && ((): number[] => integerArguments(bounds, scope));
  const size = findAttribute(attributes, "reqd_work_group_size");
  if (size) routine.launchBounds = () => [integerArguments(size, scope).reduce((a, b) => a * b, 1)];
}

/** A call of an intrinsic needs no body, but a pointer to one does. */
function intrinsicBody({ intrinsic, parameters, type: { result }, position }: Routine): Body {
  const list = parameters.map((parameter) => load(storageOf(parameter, position)));
  const value = intrinsicCall(intrinsic!, list, result, position);
  const statement: Statement =
    result.kind === "void"
      ? { kind: "expression", position, value }
      : { kind: "return", position, value, cleanups: [] };
  return { ...createBody(undefined), statements: [statement], isComplete: true };
}

const bodies = new WeakMap<Routine, () => S.FunctionBody>();

/** Makes `routine` be defined by the body that was written with the declaration `source`. */
export function setDefinition(routine: Routine, source: Routine, body = bodies.get(source)): void {
  if (!body) return;
  if (routine === source) bodies.set(source, body);
  routine.parameters = source.parameters;
  routine.scope = source.scope;
  routine.define = () => defining(source.scope, source.position, () => source.scope.sema.checkBody(routine, body));
}

/** Adds to `routine` what another declaration of it says. */
export function mergeDeclaration(routine: Routine, other: Routine): void {
  routine.defaults = other.defaults.map((value, index) => routine.defaults[index] ?? value);
  routine.launchBounds = other.launchBounds ?? routine.launchBounds;
  routine.special ??= other.special;
  if (other.inline !== "default") routine.inline = other.inline;
  routine.side = mergedSide(routine.side, other.side);
  setDefinition(routine, other);
}

function mergedSide(first: Routine["side"], later: Routine["side"]): Routine["side"] {
  if (later === "host" || later === first) return first;
  return first === "host" || later === "kernel" ? later : "both";
}

export function sameSignature(a: Routine, b: Routine): boolean {
  const sameObject = !a.object || !b.object || objectKey(a.object) === objectKey(b.object);
  return (
    sameObject &&
    sameTypes(a.type.parameters, b.type.parameters) &&
    (a.name !== S.CONVERSION || sameType(a.type.result, b.type.result))
  );
}

/** A friend is known only to argument-dependent lookup, unless it is declared outside its class too. */
export function addFriend(record: Record, name: string, definition?: Entity): void {
  if (definition) addEntity(record.friends, name, definition);
  else if (!record.friends.has(name)) record.friends.set(name, []);
}

/** `Pair(int, int) -> Pair<long>` looks like a function that has no type before its name. */
export function isGuide({ type }: S.Specifiers, { parent }: Routine): boolean {
  return !type && parent.kind === "namespace";
}

export function addGuide(guide: Routine | Template, scope: Scope): void {
  const template = earlierDeclarations(scope, guide.name).find(
    (entity) => entity.kind === "template" && entity.of === "record",
  );
  if (template?.kind !== "template") fail(guide.position, `'${guide.name}' is not a class template`);
  template.guides.push(guide);
}

export function declareFunction(specifiers: S.Specifiers, declarators: S.Declarators, scope: Scope, base?: Type): void {
  const { declarator, body } = declarators;
  const { sema } = scope;
  const befriending = specifiers.keywords.includes("friend") && scope.context.kind === "record" && scope.context;
  if (befriending && !body) return addFriend(befriending, nameOf(declarator).text);

  const declared = makeRoutine(specifiers, declarators, scope, base);
  if (isGuide(specifiers, declared)) return addGuide(declared, scope);
  if (!declared.object) noteOrigin(declared, { specifiers, declarator }, scope);
  const { name, position, parent } = declared;
  const home = homeOf(declarator.name, scope);
  const others =
    parent.kind === "namespace" && declarativeScope(home).kind !== "namespace"
      ? (parent.slots.get(name)?.entries.map(({ entity }) => entity) ?? [])
      : earlierDeclarations(home, name);
  if (
    others.some((entity) => entity.kind === "variable" || entity.kind === "field") &&
    declarativeScope(home).kind !== "block"
  ) {
    fail(position, `redefinition of '${name}' as a different kind of symbol`);
  }
  const earlier = findEarlier(declared, others);

  if (earlier) {
    // An explicit specialisation of the member has taken the place of the template's own definition.
    if (isDefined(earlier) && declarator.name!.qualifier && scope.isInTemplate) return;
    checkRedeclaration(earlier, declared, scope);
    mergeDeclaration(earlier, declared);
  } else if (declarator.name!.qualifier) {
    fail(position, `out-of-line definition of '${spellSignature(declared)}' does not match any declaration`);
  } else {
    refuseOverloadedExternC(declared, others);
    // In a class template, a member that has its own definition may still be specialised.
    if (!body || scope.isInTemplate) declared.findDefinition = () => findDefinitions(sema, declared);
    if (befriending) addFriend(befriending, name, declared);
  }
  const routine = earlier ?? declared;
  if (declared.side !== "host" && !scope.isInTemplate) checkDefaults(routine);
  if (!befriending && (!earlier || declarativeScope(home).kind === "block")) introduce(home, name, routine);
  if (home.kind === "block") (home.localFunctions ??= []).push(name);

  if (scope.isInTemplate && specifiers.keywords.includes("virtual"))
    sema.hostRoutines.push({ routine, body: undefined });
  if (!body || scope.isInTemplate || routine.isLibrary || scope.frame) return;
  if (routine.side === "host") sema.hostRoutines.push({ routine, body });
  else if (routine.side !== "both") sema.roots.push(routine);
}

/** The function that `declared` declares again. A host and a device function may have the same parameters. */
function findEarlier(declared: Routine, others: Entity[]): Routine | undefined {
  const isOtherSide = (other: Routine): boolean =>
    isDefined(other) && isDefined(declared) && (other.side === "host") !== (declared.side === "host");
  return others.find(
    (other): other is Routine =>
      other.kind === "routine" &&
      other.parent === declared.parent &&
      other.isLibrary === declared.isLibrary &&
      sameSignature(other, declared) &&
      !isOtherSide(other),
  );
}

function checkRedeclaration(earlier: Routine, declared: Routine, scope: Scope): void {
  const { name, position } = declared;
  if (isDefined(earlier) && isDefined(declared)) fail(position, `redefinition of '${name}'`);
  const repeated = declared.parameters.find((_, index) => declared.defaults[index] && earlier.defaults[index]);
  if (repeated && declared.side !== "host" && !scope.frame && !earlier.isLibrary)
    fail(repeated.position, "redefinition of a default argument");
  if (!sameType(earlier.type.result, declared.type.result) && !isAuto(declared.type.result))
    fail(position, "functions that differ only in their return type cannot be overloaded");
}

function refuseOverloadedExternC({ name, position, side, isExternC, isLibrary }: Routine, others: Entity[]): void {
  const isClashing = (other: Entity): boolean =>
    other.kind === "routine" &&
    other.isExternC &&
    other.side !== "host" &&
    other.isLibrary === isLibrary &&
    isDefined(other);
  if (isExternC && side === "kernel" && others.some(isClashing))
    fail(position, `conflicting types for '${name}': an extern "C" kernel cannot be overloaded`);
}
