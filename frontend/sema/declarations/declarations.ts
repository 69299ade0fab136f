/** Declarations, in any scope. */
import { ifValid, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { sameType } from "../../ast/compare.ts";
import { withMembers } from "../../ast/demand.ts";
import type { Entity, Namespace, Record } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import { recordOf, type Type } from "../../ast/types.ts";
import { readText } from "../../literals.ts";
import * as S from "../../syntax/syntax.ts";
import { startOf } from "../../syntax/syntax.ts";
import { checkConstantCondition } from "../expressions/expressions.ts";
import { fieldOf } from "../expressions/references.ts";
import { checkInitializer } from "../initialization/initialize.ts";
import { noteOrigin } from "../names/dependence.ts";
import { earlierDeclarations, introduce, refuseRedefinition } from "../names/lookup.ts";
import { findName, resolveQualifier } from "../names/resolve.ts";
import { declarativeScope, fail, followsNvcc, Redefinition, type Scope, warn } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { expandAll } from "../templates/packs.ts";
import { declareBindings } from "./bindings.ts";
import { aliasedType, applyDeclarator, isRestrict, nameOf, specifiedType } from "./declarators.ts";
import { homeOf } from "./definitions.ts";
import { addFriend, declareFunction, declaresFunction } from "./functions.ts";
import { findAttribute, modifiersOf, refuseKeywords, withAttributes } from "./modifiers.ts";
import { anonymousMembers, declareField } from "./records.ts";
import { declareInstantiation, declareTemplate } from "./templates.ts";
import { defineVariable, introduceVariable, makeVariable } from "./variables.ts";

export class FailedAssertion extends SourceError {}

export function declare(syntax: S.Declaration, scope: Scope): void {
  const { position } = syntax;
  switch (syntax.kind) {
    case "simple":
      return declareSimple(syntax, scope);
    case "template":
      return declareTemplate(syntax, scope);
    case "instantiation":
      return declareInstantiation(syntax, scope);
    case "linkage":
      return declare(syntax.declaration, { ...scope, isExternC: syntax.isC });
    case "alias":
      return noteOrigin(declareAlias(syntax.name, aliasedType(syntax, scope), position, scope), syntax.type, scope);
    case "using":
      return void expandAll(syntax.names, scope, ({ value }, inner) => declareUsing(value, inner));
    case "usingDirective": {
      const namespace = resolveNamespace(syntax.name, scope);
      if (scope.kind === "namespace") scope.namespace.usingDirectives.push({ namespace, order: scope.horizon });
      else (scope.usingDirectives ??= []).push(namespace);
      return;
    }
    case "namespaceAlias":
      return introduce(scope, syntax.name, resolveNamespace(syntax.target, scope));
    case "staticAssert":
      if (checkConstantCondition(syntax.condition, scope)) return;
      throw new FailedAssertion(
        startOf(syntax.condition),
        `static assertion failed${syntax.message ? `: ${readText(syntax.message)}` : ""}`,
      );
    case "access":
      return scope.kind === "record" ? undefined : fail(position, "an access specifier is allowed only in a class");
    default:
      fail(position, "a namespace or linkage block is not allowed here");
  }
}

function resolveNamespace(name: S.Name, scope: Scope): Namespace {
  const owner = resolveQualifier(name, scope);
  return owner.kind === "namespace" ? owner : fail(name.position, `'${name.text}' is not a namespace`);
}

function declareUsing(name: S.Name, scope: Scope): void {
  const owner = name.qualifier && resolveQualifier(name.qualifier, scope);
  if (owner?.kind === "record" && scope.context.kind !== "record")
    fail(name.position, "a using-declaration outside a class cannot name a member");
  const isConstructors =
    scope.context.kind === "record" &&
    owner?.kind === "record" &&
    (name.text === name.qualifier!.text || name.text === owner.record.name);
  if (!isConstructors) return findName(name, scope).forEach((entity) => introduce(scope, name.text, entity));
  for (const entity of withMembers(owner.record).members.get(S.CONSTRUCTOR) ?? []) {
    const [first] = entity.kind === "routine" ? entity.type.parameters : [owner];
    const isSpecial =
      !first || (first.kind === "reference" && first.target.kind === "record" && first.target.record === owner.record);
    if (!isSpecial) introduce(scope, S.CONSTRUCTOR, entity);
  }
}

function declareAlias(name: string, type: Type, position: Position, scope: Scope): Entity {
  const earlier = earlierDeclarations(scope, name).find((entity) => entity.kind === "type");
  if (earlier && !sameType(earlier.type, type))
    throw new Redefinition(position, name, ` with a different type ('${spell(type)}' vs '${spell(earlier.type)}')`);
  if (!earlier) refuseRedefinition(scope, name, position);
  // An unnamed class or enumeration takes the first name that it is given.
  const tag = type.kind === "enum" ? type.enumeration : recordOf(type);
  if (tag && !tag.name) tag.name = name;
  const alias: Entity = { kind: "type", type };
  introduce(scope, name, alias);
  return alias;
}

function declareSimple({ specifiers: written, declarators: first }: S.SimpleDeclaration, scope: Scope): void {
  if (!first && written.keywords.includes("friend")) {
    // `friend T;` may name its class through a typedef or a template parameter.
    const friend = written.type?.kind === "named" && ifValid(() => recordOf(specifiedType(written, scope)));
    return friend && scope.context.kind === "record" ? addFriend(scope.context, friend.name) : undefined;
  }
  const specifiers = withTrailingAttributes(written);
  const isTypedef = specifiers.keywords.includes("typedef");
  // A function's result is resolved with the rest of its signature, where host code is treated kindly.
  const isFunctionFirst =
    first &&
    !isTypedef &&
    declaresFunction(first.declarator) &&
    specifiers.type?.kind !== "record" &&
    specifiers.type?.kind !== "enum";
  let base = isFunctionFirst ? undefined : specifiedType(specifiers, scope, !first);
  if (!first && base?.kind === "record" && !base.record.name) declareAnonymous(base.record, specifiers, scope);

  for (let next = first; next; next = next.tail && scope.sema.parse(next.tail, scope).next) {
    const isFunction =
      declaresFunction(next.declarator) ||
      ((base ??= specifiedType(specifiers, scope)).kind === "function" && next.declarator.derivations.length === 0);
    if (isFunction && !isTypedef) declareFunction(specifiers, next, scope, base);
    else declareObject(base!, specifiers, next, scope);
    if (next !== first && scope.frame && base && isAuto(base)) requireOneDeduction(first!, next, specifiers, scope);
  }
}

/** In `auto a = 1, b = 2.0`, the one `auto` would have to be two types. */
function requireOneDeduction(
  first: S.Declarators,
  next: S.Declarators,
  { position }: S.Specifiers,
  scope: Scope,
): void {
  const [a, b] = [first, next].map(({ declarator: { name, derivations } }) =>
    name && derivations.length === 0 ? earlierDeclarations(scope, name.text)[0] : undefined,
  );
  if (a?.kind === "variable" && b?.kind === "variable" && !scope.isHost && !sameType(a.type, b.type))
    fail(position, `'auto' is deduced as '${spell(a.type)}' for '${a.name}' but as '${spell(b.type)}' for '${b.name}'`);
}

/** In `struct {…} __attribute__((packed)) x`, the attribute is the struct's. */
function withTrailingAttributes(specifiers: S.Specifiers): S.Specifiers {
  const { type, attributes } = specifiers;
  if ((type?.kind !== "record" && type?.kind !== "enum") || !type.body || attributes.length === 0) return specifiers;
  const trailing = attributes.filter(({ position }) => position >= type.position);
  return {
    ...specifiers,
    attributes: attributes.filter((each) => !trailing.includes(each)),
    type: { ...type, attributes: [...type.attributes, ...trailing] },
  };
}

function declareObject(
  base: Type,
  specifiers: S.Specifiers,
  { declarator, tail: later }: S.Declarators,
  outer: Scope,
): void {
  const scope = homeOf(declarator.name, outer);
  if (scope.context !== outer.context && declarativeScope(outer).kind !== "namespace")
    fail(declarator.position, "a declaration in a class or a function cannot have a qualified name");
  const { type } = applyDeclarator(base, specifiers, declarator, scope);
  const modifiers = modifiersOf(specifiers, declarator);
  const { position, bindings } = declarator;
  const tail = (): S.DeclaratorTail | undefined => later && scope.sema.parse(later, scope);
  if (bindings) {
    refuseKeywords(modifiers, ["static", "extern", "constexpr", "__shared__"], "a structured binding", position);
    const initializer = tail()?.initializer ?? fail(position, "a structured binding requires an initializer");
    return declareBindings(bindings, type, checkInitializer(initializer, position, scope), scope);
  }
  if (modifiers.keywords.includes("typedef")) {
    // Parameters of an unknown type are read as an initialiser, so that is the error to show.
    const initializer = tail()?.initializer;
    if (initializer && checkInitializer(initializer, position, scope))
      fail(position, "a typedef cannot have an initializer");
    if (findAttribute(declarator.attributes, "packed")) warn(scope, position, "'packed' on a typedef is ignored");
    const alias = declareAlias(
      nameOf(declarator).text,
      withAttributes(type, modifiers.attributes, scope),
      position,
      scope,
    );
    return noteOrigin(alias, { specifiers, declarator }, scope);
  }

  if (declarativeScope(outer).kind === "record" && !modifiers.keywords.includes("static"))
    return noteOrigin(declareField(declarator, type, modifiers, tail(), scope), { specifiers, declarator }, scope);
  const name = nameOf(declarator);

  const variable = introduceVariable(makeVariable(name.text, type, modifiers, position, scope), scope, name.qualifier);
  variable.isRestrict = isRestrict(specifiers, declarator);
  const { initializer, bitWidth, special } = tail() ?? {};
  noteOrigin(variable, { specifiers, declarator, initializer }, scope);
  refuseKeywords(modifiers, ["mutable", "friend", "explicit", "__global__"], "a variable", position);
  if (bitWidth || special) fail(position, "expected ';' after the declaration");
  // Outside its class, a member may have its value already: from the class, or from an explicit specialisation.
  if (!name.qualifier || !variable.hasInitializer) defineVariable(variable, initializer, scope);
}

/** `union { int a; float b; };` lends its members to the scope around it. */
function declareAnonymous(record: Record, specifiers: S.Specifiers, scope: Scope): void {
  const { position } = record;
  const members = anonymousMembers(record);
  if (scope.kind === "record") {
    const declarator = S.plainDeclarator(position, []);
    // nvcc gives the attributes before `union` to the member, and clang gives them to nothing.
    const modifiers = followsNvcc(scope) ? specifiers : { ...specifiers, attributes: [] };
    record.anonymousField = declareField(declarator, record.type, modifiers, undefined, scope);
    return members.forEach((field) => introduce(scope, field.name, field));
  }
  const variable = makeVariable("", record.type, specifiers, position, scope);
  defineVariable(variable, undefined, scope);
  for (const field of members)
    introduce(scope, field.name, {
      kind: "binding",
      variable,
      project: (whole) => fieldOf(whole, field, whole.position, scope),
    });
}
