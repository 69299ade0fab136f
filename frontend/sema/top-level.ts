/** The declarations of a file, indexed by name. Each is parsed when a lookup first asks for one of its names. */
import { attempt, ifValid, SourceError } from "../../support/diagnostics.ts";
import { valueOf, withMembers } from "../ast/demand.ts";
import type { Namespace, Pending } from "../ast/entities.ts";
import type { Later } from "../syntax/cursor.ts";
import { type Outline, outline } from "../syntax/outline.ts";
import type * as S from "../syntax/syntax.ts";
import { defining } from "./limits.ts";
import { declareAll, introduce, slotFor } from "./names/lookup.ts";
import { isInLibrary, namespaceScope, Redefinition, type Scope, type Sema, unevaluated } from "./scope.ts";

export interface TopLevel extends Pending {
  readonly syntax: Later<S.Declaration>;
  readonly outline: Outline;
  readonly scope: Scope;
  /** It says outright that it is for the device. */
  readonly isDevice: boolean;
  error: SourceError | undefined;
}

export const DEVICE_KEYWORDS = new Set([
  "__global__",
  "__device__",
  "__constant__",
  "__managed__",
  "__shared__",
  "__kernel",
]);

/** Opens the namespace `name` inside another, making it if need be. */
export type OpenNamespace = (parent: Namespace, name: string) => Namespace;

export function createNamespace(name: string, parent: Namespace | undefined, library: Namespace["library"]): Namespace {
  return { kind: "namespace", name, parent, children: new Map(), slots: new Map(), usingDirectives: [], library };
}

function isForDevice({ keywords }: Outline, scope: Scope): boolean {
  return isInLibrary(scope) || scope.sema.language === "cl" || keywords.some((keyword) => DEVICE_KEYWORDS.has(keyword));
}

/** Whether the declaration that ends with `part` is a host function's, whose signature may name unknown types. */
export function isHostFunction(part: Later<unknown>, scope: Scope): boolean {
  const shape = !isInLibrary(scope) && outline(part.stream, part.start);
  return shape && shape.isFunction && !isForDevice(shape, scope) && !shape.keywords.includes("constexpr");
}

export function parseAndDeclare(syntax: Later<S.Declaration>, scope: Scope): S.Declaration {
  const declaration = syntax.parsed ?? scope.sema.parse(syntax, { ...scope, isHost: isHostFunction(syntax, scope) });
  scope.sema.declare(declaration, scope);
  return declaration;
}

export function deferDeclaration(
  syntax: Later<S.Declaration>,
  scope: Scope,
  shape = outline(syntax.stream, syntax.start),
): TopLevel {
  const isDevice = isForDevice(shape, scope);
  const declare = (): void => {
    const result = attempt(() => {
      defining(scope, syntax.position, () => unevaluated(scope, () => parseAndDeclare(syntax, scope)));
      const isTerminated = syntax.stream.textAt(syntax.end) === ";" || shape.isFunction;
      if (!isTerminated)
        throw new SourceError(syntax.stream.tokens[syntax.end - 1].position, "expected ';' after the declaration");
    });
    if (!(result instanceof SourceError)) return;
    declaration.error = result;
    const isHost = !isDevice && !(result instanceof Redefinition);
    if (!shape.isQualified)
      for (const name of shape.names) introduce(scope, name, { kind: "invalid", error: result, isHost });
  };
  const declaration: TopLevel = {
    order: scope.horizon,
    declare,
    syntax,
    outline: shape,
    scope,
    isDevice,
    error: undefined,
  };
  return declaration;
}

/** Declares it, and works out the classes and variables that it defines, as far as that can be done. */
export function define(declaration: TopLevel): void {
  const { outline: shape, scope, order } = declaration;
  declareAll([declaration]);
  for (const entry of shape.names.flatMap((name) => scope.namespace.slots.get(name)?.entries ?? [])) {
    const { entity } = entry;
    if (entry.order !== order) continue;
    if (entity.kind === "variable") ifValid(() => valueOf(entity));
    if (entity.kind === "type" && entity.type.kind === "record") withMembers(entity.type.record);
  }
}

/** Namespaces and using-directives are read at once, since they say where names are. Gives all the rest, in order. */
export function indexDeclarations(
  members: Later<S.Declaration>[],
  sema: Sema,
  open: OpenNamespace,
  namespace = sema.global,
  isExternC = false,
): TopLevel[] {
  return members.flatMap((member) => {
    const scope = namespaceScope(sema, namespace, member.start, isExternC);
    const shape = outline(member.stream, member.start);
    const isBlock =
      member.stream.tokens[member.start + 1].kind === "string" && member.stream.textAt(member.start + 2) === "{";
    const syntax =
      shape.keywords.includes("namespace") || isBlock ? ifValid(() => sema.parse(member, scope)) : undefined;
    if (syntax?.kind === "linkageBlock") return indexDeclarations(syntax.members, sema, open, namespace, syntax.isC);
    if (syntax?.kind === "namespace")
      return indexDeclarations(syntax.members, sema, open, enterNamespace(syntax, scope, open), isExternC);

    if (syntax?.kind === "usingDirective") {
      // The namespace may be a skipped header's, which is no error.
      ifValid(() => sema.declare(syntax, scope));
      return [];
    }
    const declaration = deferDeclaration(member, scope, shape);
    for (const name of new Set(shape.names)) {
      if (!shape.isQualified) slotFor(namespace, name).pending.push(declaration);
      else if (sema.qualifiedDeclarations.has(name)) sema.qualifiedDeclarations.get(name)!.push(declaration);
      else sema.qualifiedDeclarations.set(name, [declaration]);
    }
    return declaration;
  });
}

function enterNamespace(
  { path, isInline }: S.DeclarationOf<"namespace">,
  { sema, namespace: outermost, horizon }: Scope,
  open: OpenNamespace,
): Namespace {
  return path.reduce((parent, name) => {
    const namespace = open(parent, name);
    if (name) introduce(namespaceScope(sema, parent, horizon), name, namespace);
    if (isInline || !name) parent.usingDirectives.push({ namespace, order: horizon, isInline });
    return namespace;
  }, outermost);
}
