/** Where checking stands: the state of the whole compile, and the chain of scopes around one piece of syntax. */
import { attempt, type Diagnostics, SourceError } from "../../support/diagnostics.ts";
import type { Language } from "../../support/options.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import {
  type Body,
  type Context,
  type Entity,
  LIBRARY_ORDER,
  type Namespace,
  type Pending,
  type Record,
  type Routine,
  type Template,
  type TemplateHead,
  type Use,
  type Variable,
} from "../ast/entities.ts";
import type { Expression } from "../ast/tree.ts";
import type { Type } from "../ast/types.ts";
import type { Later } from "../syntax/cursor.ts";
import type * as S from "../syntax/syntax.ts";
import type { Operand } from "./expressions/operand.ts";
import type { Flow } from "./statements/flow.ts";
import type { WrittenArgument } from "./templates/arguments.ts";

/**
 * In C++ everything can hold everything else, but sema's modules are layered: names, then types and templates, then
 * initialisation, expressions, declarations and statements. These are all the calls that go back up.
 */
export interface Recursion {
  parse<T>(later: Later<T>, scope: Scope): T;
  check(syntax: S.Expression, scope: Scope): Operand;
  resolveType(syntax: S.TypeId, scope: Scope): Type;
  checkTemplateArgument(syntax: S.TypeId | S.Expression, scope: Scope): WrittenArgument;
  initialize(type: Type, from: Operand, scope: Scope): Expression;
  declareTag(syntax: S.RecordSpecifier | S.EnumSpecifier, scope: Scope, standsAlone: boolean): Type;
  declare(syntax: S.Declaration, scope: Scope): void;
  impliedGuides(template: Template): Entity[];
  checkLambda(syntax: S.Lambda, scope: Scope): Expression;
  checkStatementExpression(syntax: S.ExpressionOf<"statements">, scope: Scope): Expression;
  checkBody(routine: Routine, syntax: () => S.FunctionBody): void;
}

export interface Sema extends Recursion {
  readonly language: Language;
  readonly target: Target;
  readonly diagnostics: Diagnostics;
  readonly global: Namespace;
  readonly skippedHeaders: string[];
  /** The alignment that `#pragma pack` allows at a token of the user's. */
  readonly packingAt: (token: number) => number | undefined;
  /** Declarations such as `void A::f() {}`, by their last name. */
  readonly qualifiedDeclarations: Map<string, Pending[]>;
  /** What is checked, and for the most part emitted, whether or not anything uses it. */
  readonly roots: (Routine | Variable)[];
  readonly kernelTemplates: Template[];
  /** Host functions that need no caller to be instantiated: where the search for launches starts. */
  readonly hostRoutines: { routine: Routine; body: Later<unknown> | undefined }[];
  /** What the initialisers of the host's variables use: a table may be all that names a kernel. */
  readonly hostUses: Use[];
  readonly missedLaunches: S.ExpressionOf<"call" | "launch">[];
  /** Where the body being checked records what it needs. Absent in an operand that is not evaluated. */
  uses: Use[] | undefined;
  /** How many definitions are waiting for the one being worked out. */
  depth: number;
  /** The work that may still be done: see limits.ts. */
  budget: number;
  /** The last place in the user's code that work was done for. */
  position: Position;
  /** Works out, in order, the types and constants that are declared before a token. */
  catchUp(horizon: number): void;
  /** To be reported, in the order of the source. */
  readonly errors: SourceError[];
}

/** The state of `pattern...` while one of its elements is being checked. */
export interface Expansion {
  index: number;
  /** Learnt from the first pack that the pattern names. */
  length: number | undefined;
}

/** The lambda that a body belongs to. */
export interface Closure {
  canCapture(variable: Variable): boolean;
  /** What a copy of the variable would gain in this body, for an operand that captures nothing. */
  qualifiersOf(variable: Variable, scope: Scope): number;
  /** The captured variable, or `this`, as the body sees it. */
  capture(variable: Variable | "this", scope: Scope, position: Position): Expression;
}

export interface Frame {
  readonly routine: Routine;
  /** As written, before any `auto` in it was deduced. */
  readonly declaredResult: Type;
  readonly body: Body;
  readonly flow: Flow;
}

export interface Scope {
  readonly sema: Sema;
  readonly kind: "namespace" | "record" | "template" | "block";
  readonly parent: Scope | undefined;
  /** Not used by a namespace, which keeps its own. */
  names: Map<string, Entity[]>;
  usingDirectives: Namespace[] | undefined;
  /** The functions that a block declares itself. A call of one looks no further. */
  localFunctions: string[] | undefined;
  expansion: Expansion | undefined;
  /** Of a scope that binds a template's parameters. */
  head: TemplateHead | undefined;
  /** The outermost block of a function or a loop may not declare again what the parameters or the head did. */
  sharesNames: boolean;
  /** The class or the friend whose access to members the code has, besides that of where it stands. */
  subject: Record | { name: string } | undefined;

  // The rest is inherited from the parent.
  namespace: Namespace;
  /** Of the declarations in namespaces, only those up to this token are visible. */
  horizon: number;
  context: Context;
  frame: Frame | undefined;
  closure: Closure | undefined;
  /** What `this` is, where there is one. */
  self: Variable | undefined;
  isExternC: boolean;
  isInTemplate: boolean;
  /** Host code is checked only to find the kernels that it launches, so it may use names that nothing declares. */
  isHost: boolean;
}

const NO_NAMES = new Map<string, Entity[]>();

export function namespaceScope(sema: Sema, namespace: Namespace, horizon: number, isExternC = false): Scope {
  return {
    sema,
    kind: "namespace",
    parent: undefined,
    names: NO_NAMES,
    usingDirectives: undefined,
    localFunctions: undefined,
    expansion: undefined,
    head: undefined,
    sharesNames: false,
    subject: undefined,
    namespace,
    horizon,
    context: namespace,
    frame: undefined,
    closure: undefined,
    self: undefined,
    isExternC,
    isInTemplate: false,
    isHost: false,
  };
}

export function innerScope(parent: Scope, kind: Scope["kind"] = "block"): Scope {
  return {
    sema: parent.sema,
    kind,
    parent,
    names: NO_NAMES,
    usingDirectives: undefined,
    localFunctions: undefined,
    expansion: undefined,
    head: undefined,
    sharesNames: false,
    subject: undefined,
    namespace: parent.namespace,
    horizon: parent.horizon,
    context: parent.context,
    frame: parent.frame,
    closure: parent.closure,
    self: parent.self,
    isExternC: parent.isExternC,
    isInTemplate: parent.isInTemplate || kind === "template",
    isHost: parent.isHost,
  };
}

export function recordScope(parent: Scope, record: Record): Scope {
  const scope = innerScope(parent, "record");
  scope.names = record.members;
  scope.context = record;
  scope.isExternC = false;
  scope.frame = scope.closure = scope.self = undefined;
  return scope;
}

/** The scope that the rest of `void A::B::f(…) {…}` is in. */
export function scopeInside(outer: Scope, context: Context): Scope {
  if (context.kind === "record") return recordScope(scopeInside(outer, context.parent), context);
  if (context.kind === "routine") return outer;
  const scope = innerScope(outer, "namespace");
  scope.namespace = scope.context = context;
  return scope;
}

/** The scope as it is now, for code that is checked later and must not see what its block goes on to declare. */
export function frozen(scope: Scope): Scope {
  return scope.frame ? { ...scope, names: new Map(scope.names), parent: frozen(scope.parent!) } : scope;
}

/** The scope that a declaration in `scope` adds its name to. */
export function declarativeScope(scope: Scope): Scope {
  return scope.kind === "template" ? declarativeScope(scope.parent!) : scope;
}

export function addEntity(names: Map<string, Entity[]>, name: string, entity: Entity): void {
  const entities = names.get(name);
  if (entities) entities.push(entity);
  else names.set(name, [entity]);
}

/** Binds a name in exactly this scope. */
export function bind(scope: Scope, name: string, entity: Entity): void {
  if (scope.names === NO_NAMES) scope.names = new Map();
  addEntity(scope.names, name, entity);
}

export function isInLibrary({ horizon }: Scope): boolean {
  return horizon === LIBRARY_ORDER;
}

/** The library is C++ whatever the user's file is. */
export function isOpenCl(scope: Scope): boolean {
  return scope.sema.language === "cl" && !isInLibrary(scope);
}

/** Where nvcc and clang differ, each target follows its own compiler. */
export function followsNvcc({ sema }: Scope): boolean {
  return sema.target.family === "nvptx";
}

export function recordUse(scope: Scope, entity: Routine | Variable, position: Position): void {
  scope.sema.uses?.push({ entity, position });
}

/** Runs `action` with its uses going to `uses`, or nowhere. */
export function recordingUses<T>(sema: Sema, uses: Use[] | undefined, action: () => T): T {
  const outer = sema.uses;
  sema.uses = uses;
  try {
    return action();
  } finally {
    sema.uses = outer;
  }
}

export function unevaluated<T>(scope: Scope, action: () => T): T {
  return recordingUses(scope.sema, undefined, action);
}

/** In a template, but in no body and among no class's members: where an error only discards a candidate. */
export function isInSignature({ isInTemplate, frame, kind, isHost }: Scope): boolean {
  return isInTemplate && !frame && kind !== "record" && !isHost;
}

export function fail(position: Position, message: string): never {
  throw new SourceError(position, message);
}

/** Valid code that hiplet refuses. To discard a template for it would choose another than C++ does. */
export function isUnsupported({ message }: SourceError): boolean {
  return /\b(is|are) not supported/.test(message);
}

/** A second definition of a name. Unlike other errors in what may be host code, it spoils the first. */
export class Redefinition extends SourceError {
  constructor(position: Position, name: string, detail = "") {
    super(position, `redefinition of '${name}'${detail}`);
  }
}

/** Only the user's device code draws warnings. They are for what C++ forbids but nvcc compiles, and for likely slips. */
export function warn({ sema, isHost }: Scope, position: Position, message: string): void {
  if (!isHost && position !== NO_POSITION) sema.diagnostics.report("warning", position, message);
}

/** Thrown by an expression that needs a template parameter's value while a signature is still dependent. */
export const DEPENDENT = new SourceError(NO_POSITION, "this depends on a type or value that is not known here");

/** Thrown by the use of a name whose declaration's error has been recorded already. */
export const ALREADY_REPORTED = new SourceError(NO_POSITION, "");

/** The result of `action`, or undefined if it depends on a template parameter. */
export function unlessDependent<T>(action: () => T): T | undefined {
  const result = attempt(action);
  if (result instanceof SourceError && result !== DEPENDENT) throw result;
  return result instanceof SourceError ? undefined : result;
}
