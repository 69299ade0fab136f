/**
 * Whether a piece of syntax depends on a template's parameters. An instance has no dependent types left, so the answer
 * is read from the syntax, following each name back to how it was declared. It is seldom asked for: of a base class,
 * and of a call for which argument-dependent lookup could find a function that is declared after the template.
 */
import type { Context, Entity, Record } from "../../ast/entities.ts";
import { type PointerType, recordOf } from "../../ast/types.ts";
import { Later } from "../../syntax/cursor.ts";
import type * as S from "../../syntax/syntax.ts";
import { followsNvcc, isInLibrary, type Scope } from "../scope.ts";
import { lookUp, lookUpInClassScope } from "./lookup.ts";

/** How an entity in a template was declared. */
interface Origin {
  readonly specifiers: S.Specifiers;
  readonly declarator: S.Declarator;
  readonly initializer?: unknown;
}

const origins = new WeakMap<Entity, Origin & { readonly scope: Scope }>();

export function noteOrigin(entity: Entity, origin: Origin, scope: Scope): void {
  if (scope.isInTemplate && !isInLibrary(scope)) origins.set(entity, { ...origin, scope });
}

/** Whether the type of any of the expressions may depend. */
export function mayDepend(expressions: unknown, scope: Scope): boolean {
  return scope.isInTemplate && (isInLibrary(scope) || new Search(expressions, scope).answer !== "no");
}

/** nvcc takes every operator in a template to depend. */
export function operatorMayDepend(operands: unknown, scope: Scope): boolean {
  return followsNvcc(scope) ? scope.isInTemplate : mayDepend(operands, scope);
}

export function surelyDepends(type: S.Name, scope: Scope): boolean {
  return scope.isInTemplate && new Search(type, scope).answer === "yes";
}

/** The type of `sizeof(T)` does not depend on `T`, but its value does, and so does any type that is made with it. */
type Aspect = "type" | "value";

const HAVE_FIXED_TYPES = new Set(["measure", "noexcept", "packSize", "trait", "offsetof", "delete"]);

class Search {
  answer: "no" | "maybe" | "yes" = "no";
  private readonly parts: { syntax: object; scope: Scope; aspect: Aspect }[] = [];
  private readonly seen = { type: new Set<unknown>(), value: new Set<unknown>() };

  constructor(root: unknown, rootScope: Scope) {
    this.add(root, rootScope, "type");
    for (const { syntax, scope, aspect } of this.parts) {
      if (syntax instanceof Later) this.add(syntax.parsed, scope, aspect);
      else if ("templateArguments" in syntax) this.name(syntax as S.Name, scope, aspect);
      else this.node(syntax as S.Expression | S.TypeId, scope, aspect);
      if (this.answer === "yes") break;
    }
  }

  private add(syntax: unknown, scope: Scope, aspect: Aspect): void {
    if (typeof syntax !== "object" || syntax === null || this.seen[aspect].has(syntax)) return;
    this.seen[aspect].add(syntax);
    this.parts.push({ syntax, scope, aspect });
  }

  private doubt(): void {
    if (this.answer === "no") this.answer = "maybe";
  }

  private node(syntax: S.Expression | S.TypeId, scope: Scope, aspect: Aspect): void {
    if (aspect === "type" && HAVE_FIXED_TYPES.has(syntax.kind)) return;
    if (syntax.kind === "lambda" || syntax.kind === "statements" || ("body" in syntax && syntax.body))
      return this.doubt();
    if (syntax.kind === "packSize" || passesParameter(syntax, scope)) this.answer = "yes";
    else if (isThis(syntax)) {
      if (scope.self && isTemplated(recordOf((scope.self.type as PointerType).target)!)) this.answer = "yes";
    } else if (syntax.kind === "member") {
      const { object, name } = syntax;
      // A member that the template itself declares has a type of its own, whatever that of `this` is.
      const holder = isThis(object) && !name.qualifier && holderOf(name.text, scope);
      this.add(holder && holder.kind === "record" ? name : object, scope, aspect);
      this.add(name.templateArguments, scope, "value");
    } else if (aspect === "type" && "type" in syntax) this.add(syntax.type, scope, "value");
    else for (const part of Object.values(syntax)) this.add(part, scope, aspect);
  }

  private name({ text, qualifier, templateArguments, operand }: S.Name, scope: Scope, aspect: Aspect): void {
    this.add(qualifier, scope, "value");
    this.add(templateArguments, scope, "value");
    this.add(operand, scope, "type");
    if (qualifier || operand) return;
    const holder = holderOf(text, scope);
    if (!holder?.isInTemplate) {
      const [first] = templateArguments ? [] : lookUp(scope, text, "types");
      // A class template's bare name takes its arguments from an initialiser.
      if (first?.kind === "template") this.doubt();
    } else if (holder.kind === "template") {
      const declared = holder.head?.parameters.find((parameter) => parameter.name === text)?.syntax?.valueType;
      if (aspect === "type" && declared && !isAutoType(declared.specifiers))
        this.add([declared.specifiers, declared.declarator.derivations], holder, "value");
      else this.answer = "yes";
    } else if (holder.kind !== "record" || isTemplated(holder.context)) {
      // What a base that does not depend declares, does not either.
      for (const entity of holder.names.get(text) ?? []) this.entity(entity, aspect);
    }
  }

  private entity(entity: Entity, aspect: Aspect): void {
    const origin = origins.get(entity);
    if (!origin) return this.doubt();
    const { specifiers, declarator, initializer, scope } = origin;
    this.add(specifiers.type, scope, "value");
    this.add(declarator.derivations, scope, "value");
    if (aspect === "value") this.add(initializer, scope, "value");
    if (!isAutoType(specifiers)) return;
    if (initializer) this.add(initializer, scope, "type");
    else this.doubt();
  }
}

function isThis(syntax: S.Expression | S.TypeId): boolean {
  return syntax.kind === "token" && syntax.token.text === "this";
}

/** For nvcc, a call also depends on a value parameter that it passes. */
function passesParameter(syntax: object, scope: Scope): boolean {
  if (!("designator" in syntax) || !followsNvcc(scope)) return false;
  const { value } = syntax as S.Argument;
  return value.kind === "name" && holderOf(value.name.text, scope)?.kind === "template";
}

function isAutoType({ type }: S.Specifiers): boolean {
  return type?.kind === "builtin"
    ? type.words[0] === "auto"
    : type?.kind === "named" && type.name.text === "decltype(auto)";
}

function isTemplated(context: Context): boolean {
  if (context.kind === "routine") return context.scope.isInTemplate;
  return context.kind === "record" && (context.instance !== undefined || isTemplated(context.parent));
}

/** The scope in which lookup finds a name, unless that is a namespace. */
function holderOf(name: string, innermost: Scope): Scope | undefined {
  const holds = ({ kind, context, names }: Scope): boolean =>
    kind === "record" ? lookUpInClassScope(context as Record, name, "anything").length > 0 : names.has(name);
  let scope: Scope | undefined = innermost;
  while (scope && !holds(scope)) scope = scope.parent;
  return scope;
}
