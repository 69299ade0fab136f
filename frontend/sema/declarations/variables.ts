/** Variables: where each lives, and how it gets its first value. */
import { attempt, ifValid, SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { address, load, standIn, storageOf } from "../../ast/build.ts";
import { isDependent, sameUnqualified } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import { isComplete, sizeOf, valueOf } from "../../ast/demand.ts";
import type { TemplateArgument, TypeEntity, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import { enclosingObject, type Expression } from "../../ast/tree.ts";
import {
  addQualifiers,
  arrayOf,
  type ArrayType,
  CONST,
  hasMutableField,
  innermostElement,
  recordOf,
  spaceOf,
  type Type,
  unqualified,
  VOLATILE,
} from "../../ast/types.ts";
import { evaluateObject, NotConstant, type Rules } from "../../constants/evaluate.ts";
import type * as S from "../../syntax/syntax.ts";
import { mentionFunctions } from "../expressions/references.ts";
import { deduceClass, deducedTemplate } from "../initialization/deduce-class.ts";
import {
  applyInitializer,
  checkInitializer,
  defaultInitialize,
  type Initializer,
  isZero,
  requireNoValue,
} from "../initialization/initialize.ts";
import { destroy } from "../initialization/values.ts";
import { defining } from "../limits.ts";
import { earlierDeclarations, introduce, lookUp, refuseRedefinition, standardTemplate } from "../names/lookup.ts";
import { deducedType } from "../names/resolve.ts";
import { fail, isInLibrary, namespaceScope, recordingUses, Redefinition, type Scope, warn } from "../scope.ts";
import { applyTemplate, AUTO, isAuto, placeholderType } from "../templates/arguments.ts";
import { deduceAuto } from "../templates/deduction.ts";
import { findDefinitions } from "./definitions.ts";
import { findAttribute, refuseKeywords, requestedAlignment, stringArguments } from "./modifiers.ts";

export const MAX_OBJECT_BYTES = 2 ** 31 - 1;

export function makeVariable(
  name: string,
  declared: Type,
  modifiers: S.Specifiers,
  position: Position,
  scope: Scope,
): Variable {
  const { keywords, attributes } = modifiers;
  const isConstexpr = keywords.includes("constexpr");
  const variable = createVariable(
    name,
    isConstexpr ? addQualifiers(declared, CONST) : declared,
    position,
    scope.context,
  );
  if (keywords.includes("thread_local") && !scope.isHost)
    fail(position, "'thread_local' is not supported in device code");

  variable.isConstexpr = isConstexpr;
  variable.isExtern = keywords.includes("extern");
  variable.isAutomatic = scope.context.kind === "routine" && !variable.isExtern && !keywords.includes("static");
  variable.storage = storageFor(variable, keywords, scope);
  if (variable.isAutomatic && variable.storage !== "shared")
    refuseKeywords(
      modifiers,
      ["__device__", "__constant__", "__managed__"],
      "a local variable that is not static",
      modifiers.position,
    );
  if (attributes.length > 0) {
    variable.align = requestedAlignment(attributes, scope);
    const intrinsic = findAttribute(attributes, "intrinsic");
    if (intrinsic && isInLibrary(scope)) [variable.intrinsic] = stringArguments(intrinsic, scope);
  }
  return variable;
}

function storageFor(
  { type, isConstexpr, isExtern, isAutomatic }: Variable,
  keywords: string[],
  scope: Scope,
): Variable["storage"] {
  if (keywords.includes("__shared__") || spaceOf(type) === "shared") return "shared";
  if (keywords.includes("__constant__") || spaceOf(type) === "constant") return "constant";
  if (keywords.includes("__managed__")) return "managed";
  if (keywords.includes("__device__") || spaceOf(type) === "global") return "global";
  if (isAutomatic && !isConstexpr) return "local";
  if (isConstexpr || (type.qualifiers & (CONST | VOLATILE)) === CONST) return "data";
  return scope.context.kind === "routine" && !scope.isHost && !isExtern ? "global" : "host";
}

/** Adds the variable to its scope, or gives the one that it declares again. */
export function introduceVariable(variable: Variable, scope: Scope, qualifier?: S.Name): Variable {
  const { name, position } = variable;
  const isLocalExtern = variable.isExtern && scope.context.kind === "routine" && variable.storage !== "shared";
  const candidates = isLocalExtern
    ? lookUp(namespaceScope(scope.sema, scope.namespace, Infinity), name)
    : earlierDeclarations(scope, name);
  const earlier = candidates.find((entity) => entity.kind === "variable");
  if (!earlier || !(qualifier || earlier.isExtern || variable.isExtern)) {
    if (qualifier) fail(position, `no member named '${name}' to define`);
    refuseRedefinition(scope, name, position);
    introduce(scope, name, variable);
    const isOnDevice = !["local", "data", "host"].includes(variable.storage);
    if (isOnDevice && scope.context.kind === "namespace" && !isInLibrary(scope)) scope.sema.roots.push(variable);
    return variable;
  }
  const [now, before] = [variable.type, earlier.type];
  if (!isDependent(now) && !isDependent(before) && !sameUnqualified(innermostElement(now), innermostElement(before)))
    throw new Redefinition(position, name, ` with a different type ('${spell(now)}' vs '${spell(before)}')`);
  if (isLocalExtern) introduce(scope, name, earlier);
  if (!variable.isExtern)
    Object.assign(earlier, { type: variable.type, isExtern: false, align: variable.align ?? earlier.align });
  return earlier;
}

/** Settles what `auto` or `[]` left open, and gives what initialises the variable, if anything does. */
function initialValue(
  variable: Variable,
  initializer: Initializer | undefined,
  scope: Scope,
  syntax?: S.Initializer,
): Expression | undefined {
  const { name, position } = variable;
  if (isAuto(variable.type)) variable.type = deduceVariable(variable, initializer, scope, syntax);
  if (deducedTemplate(variable.type))
    variable.type = deduceClass(variable.type, initializer ?? { isDirect: true, operands: [], position }, scope);
  const { type } = variable;
  if (isDependent(type)) {
    mentionFunctions(initializer?.operands ?? [], scope);
    return undefined;
  }
  const isUnsized = type.kind === "array" && type.length === undefined && initializer;
  if (!isComplete(isUnsized ? type.element : type)) fail(position, `variable has incomplete type '${spell(type)}'`);
  if (sizeOf(type) > MAX_OBJECT_BYTES)
    fail(position, `'${name}' is larger than the limit of ${MAX_OBJECT_BYTES} bytes`);
  if (!initializer && variable.storage === "local") requireNoValue(type, position, scope);
  const value = initializer
    ? applyInitializer(unqualified(type), initializer, scope)
    : defaultInitialize(type, position, scope);
  if (isUnsized) variable.type = arrayOf(type.element, (value!.type as ArrayType).length);
  return value;
}

function deduceVariable(
  { name, type, position }: Variable,
  initializer: Initializer | undefined,
  scope: Scope,
  syntax?: S.Initializer,
): Type {
  const [written] = initializer?.operands ?? [];
  const [first, second] = written?.kind === "list" ? written.elements : (initializer?.operands ?? []);
  if (!first) fail(position, `declaration of variable '${name}' with 'auto' requires an initializer`);
  if (written.kind === "list" && !initializer!.isDirect) {
    const element: TemplateArgument = { kind: "type", type: deduceAuto(placeholderType(AUTO), first) };
    const list = applyTemplate(
      standardTemplate(scope.sema, "initializer_list", position),
      [element],
      position,
    ) as TypeEntity;
    return deduceAuto(type, standIn(list.type, "prvalue", position));
  }
  if (second) fail(second.position, `the initializer of '${name}', declared with 'auto', has several expressions`);
  return deducedType(type, { ...first, position }, syntax && firstExpressionOf(syntax), scope);
}

function firstExpressionOf(syntax: S.Initializer): S.Expression {
  if (syntax.style === "copy") return syntax.value;
  return (syntax.style === "braces" ? syntax.value.elements : syntax.values)[0].value;
}

export function defineVariable(variable: Variable, syntax: S.Initializer | undefined, scope: Scope): void {
  const check = (): Initializer | undefined => syntax && checkInitializer(syntax, variable.position, scope);
  if (variable.storage === "local") return defineLocal(variable, check(), scope, syntax);
  if (variable.storage === "shared") {
    if (syntax) fail(variable.position, "initialization is not supported for __shared__ variables");
    const type = variable.isExtern && variable.type.kind === "array" ? variable.type.element : variable.type;
    if (!isComplete(type)) fail(variable.position, `variable has incomplete type '${spell(variable.type)}'`);
    if (recordOf(innermostElement(type))?.fields.some((field) => field.defaultValue))
      warn(
        scope,
        variable.position,
        `the default member initializers of '${spell(innermostElement(type))}' are not run for a __shared__ variable`,
      );
    return;
  }
  if (syntax && variable.hasInitializer) fail(variable.position, `redefinition of '${variable.name}'`);
  if (!syntax && variable.isConstexpr) requireNoValue(variable.type, variable.position, scope);
  variable.hasInitializer ||= syntax !== undefined;
  if (syntax || !(variable.isExtern || scope.kind === "record")) {
    variable.define = () => defining(scope, variable.position, () => evaluateStatic(variable, check, scope, syntax));
  } else if (!variable.define && !variable.value) {
    variable.isExtern = true;
    variable.define = () => {
      findDefinitions(scope.sema, variable);
      valueOf(variable);
    };
  }
  // The names that a local static's initialiser uses may be hidden later in the block.
  if (scope.frame) valueOf(variable, variable.position);
  if (variable.isAutomatic && variable.value && hasMutableField(variable.type)) {
    emitLocal(variable, load(storageOf({ ...variable }, variable.position)), scope);
    variable.storage = "local";
  }
}

function evaluateStatic(
  variable: Variable,
  check: () => Initializer | undefined,
  scope: Scope,
  syntax: S.Initializer | undefined,
): void {
  const isHosts = !isInLibrary(scope) && (variable.storage === "host" || variable.storage === "data");
  const result = attempt(() => {
    const value = recordingUses(scope.sema, isHosts ? scope.sema.hostUses : [], () =>
      initialValue(variable, check(), scope, syntax),
    );
    // Memory starts as zeros, and only a constant is read here.
    const needsBytes = value && variable.storage !== "host" && (variable.type.qualifiers & CONST || !isZero(value));
    return needsBytes ? evaluateObject(value, rulesFor(variable)) : undefined;
  });
  if (result instanceof NotConstant) {
    const demand = `variable '${variable.name}' must be initialized by a constant expression`;
    const message = variable.isConstexpr ? `constexpr ${demand}` : `${demand} to be used in device code`;
    variable.error = new SourceError(variable.position, message, [result]);
  } else if (result instanceof SourceError) variable.error = result;
  else variable.value = result;
  // `this` was the object while it had no name.
  for (const [at, { target, offset }] of variable.value?.pointers ?? [])
    if (target === result) variable.value!.pointers.set(at, { target: variable, offset });
}

function rulesFor({ isConstexpr, storage }: Variable): Rules {
  if (storage !== "data") return "device";
  return isConstexpr ? "constexpr" : "folding";
}

export function defineLocal(
  variable: Variable,
  initializer: Initializer | undefined,
  scope: Scope,
  syntax?: S.Initializer,
): void {
  const value = initialValue(variable, initializer, scope, syntax);
  const { type } = variable;
  if ((type.kind === "arithmetic" || type.kind === "enum") && (type.qualifiers & (CONST | VOLATILE)) === CONST) {
    variable.value = value && ifValid(() => evaluateObject(value));
    if (variable.value) return void (variable.storage = "data");
  }
  emitLocal(variable, value, scope);
}

export function emitLocal(variable: Variable, value: Expression | undefined, scope: Scope): void {
  const { flow } = scope.frame!;
  flow.emit({ kind: "declare", position: variable.position, variable, value });
  if (value && variable.name) flow.initialized = { variable, next: flow.initialized };
  for (const temporary of value ? boundTemporaries(value) : []) {
    if (temporary.cleanup) flow.addCleanup(temporary, temporary.cleanup);
    temporary.cleanup = undefined;
  }
  const cleanup = destroy(storageOf(variable, variable.position), scope);
  if (cleanup) flow.addCleanup(variable, cleanup);
}

/** The temporaries that the references in `value` are bound to. They live as long as those references. */
function boundTemporaries(value: Expression): Variable[] {
  if (value.kind === "aggregate") return value.parts.flatMap((part) => boundTemporaries(part.value));
  if (value.kind !== "address" && value.kind !== "decay") return [];
  const whole = enclosingObject(value.operand);
  const bindsCleanup = (branch: Expression): boolean =>
    boundTemporaries(address(branch)).some(({ cleanup }) => cleanup);
  if (whole.kind === "conditional" && [whole.ifTrue, whole.ifFalse].some(bindsCleanup))
    fail(whole.position, "extending the life of a temporary in one branch of '?:' is not supported");
  return whole.kind === "temporary" ? [...boundTemporaries(whole.value), whole.variable] : [];
}
