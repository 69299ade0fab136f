/** Variables: where each lives, and how it gets its first value. */
import { SourceError } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { storageOf } from "../../ast/build.ts";
import { isDependent } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import { isComplete, sizeOf, valueOf } from "../../ast/demand.ts";
import type { TemplateArgument, TypeEntity, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression, ExpressionOf } from "../../ast/tree.ts";
import {
  addQualifiers,
  arrayOf,
  type ArrayType,
  CONST,
  innermostElement,
  recordOf,
  spaceOf,
  type Type,
  unqualified,
  VOLATILE,
} from "../../ast/types.ts";
import { evaluateObject, ifConstant, NotConstant } from "../../constants/evaluate.ts";
import type * as S from "../../syntax/syntax.ts";
import { mentionFunctions } from "../expressions/references.ts";
import {
  applyInitializer,
  checkInitializer,
  defaultInitialize,
  type Initializer,
} from "../initialization/initialize.ts";
import { deduceClass, deducedTemplate } from "../initialization/deduce-class.ts";
import { destroy } from "../initialization/values.ts";
import { earlierDeclarations, introduce, lookUp, refuseRedefinition, standardTemplate } from "../names/lookup.ts";
import { deducedType } from "../names/resolve.ts";
import { attempt, defining, fail, namespaceScope, recordingUses, type Scope } from "../scope.ts";
import { applyTemplate, placeholderType } from "../templates/arguments.ts";
import { AUTO, deduceAuto, isAuto } from "../templates/deduction.ts";
import { findDefinitions } from "./definitions.ts";
import { findAttribute, requestedAlignment, stringArguments } from "./modifiers.ts";

export const MAX_OBJECT_BYTES = 2 ** 31 - 1;

export function makeVariable(
  name: string,
  declared: Type,
  { keywords, attributes }: S.Modifiers,
  position: Position,
  scope: Scope,
): Variable {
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
  variable.storage = storageFor(variable, keywords, scope);
  if (attributes.length > 0) {
    variable.align = requestedAlignment(attributes, scope);
    const intrinsic = findAttribute(attributes, "intrinsic");
    variable.intrinsic = intrinsic && stringArguments(intrinsic, scope)[0];
  }
  return variable;
}

function storageFor({ type, isConstexpr, isExtern }: Variable, keywords: string[], scope: Scope): Variable["storage"] {
  if (keywords.includes("__shared__") || spaceOf(type) === "shared") return "shared";
  if (keywords.includes("__constant__") || spaceOf(type) === "constant") return "constant";
  if (keywords.includes("__managed__")) return "managed";
  if (keywords.includes("__device__") || spaceOf(type) === "global") return "global";
  const isInFunction = scope.context.kind === "routine";
  if (isInFunction && !isConstexpr && !isExtern && !keywords.includes("static")) return "local";
  if (isConstexpr || (type.qualifiers & (CONST | VOLATILE)) === CONST) return "data";
  return isInFunction && !scope.isHost && !isExtern ? "global" : "host";
}

/** Adds the variable to its scope, or gives the one that it declares again. */
export function introduceVariable(variable: Variable, isQualified: boolean, scope: Scope): Variable {
  const { name, position } = variable;
  const isLocalExtern = variable.isExtern && scope.context.kind === "routine" && variable.storage !== "shared";
  const candidates = isLocalExtern
    ? lookUp(namespaceScope(scope.sema, scope.namespace, Infinity), name)
    : earlierDeclarations(scope, name);
  const earlier = candidates.find((entity) => entity.kind === "variable");
  if (!earlier || !(isQualified || earlier.isExtern || variable.isExtern)) {
    if (isQualified) fail(position, `no member named '${name}' to define`);
    refuseRedefinition(scope, name, position);
    introduce(scope, name, variable);
    if (
      variable.storage !== "local" &&
      variable.storage !== "data" &&
      variable.storage !== "host" &&
      scope.context.kind === "namespace" &&
      scope.horizon >= 0
    ) {
      scope.sema.roots.push(variable);
    }
    return variable;
  }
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
  const [first] = written?.kind === "list" ? written.elements : [written];
  if (!first) fail(position, `declaration of variable '${name}' with 'auto' requires an initializer`);
  if (written.kind === "list" && !initializer!.isDirect) {
    const element: TemplateArgument = { kind: "type", type: deduceAuto(placeholderType(AUTO), first) };
    const list = applyTemplate(standardTemplate(scope.sema, "initializer_list"), [element], position) as TypeEntity;
    return deduceAuto(type, { kind: "operand", type: list.type, category: "prvalue", position });
  }
  return deducedType(type, first, syntax?.style === "copy" ? syntax.value : undefined);
}

export function defineVariable(variable: Variable, syntax: S.Initializer | undefined, scope: Scope): void {
  const check = (): Initializer | undefined => syntax && checkInitializer(syntax, variable.position, scope);
  if (variable.storage === "local") return defineLocal(variable, check(), scope, syntax);
  if (variable.storage === "shared") {
    if (syntax) fail(variable.position, "initialization is not supported for __shared__ variables");
    const type = variable.isExtern && variable.type.kind === "array" ? variable.type.element : variable.type;
    if (!isComplete(type)) fail(variable.position, `variable has incomplete type '${spell(variable.type)}'`);
    if (
      recordOf(innermostElement(type))?.fields.some((field) => field.defaultValue) &&
      scope.horizon >= 0 &&
      !scope.isHost
    )
      scope.sema.diagnostics.report(
        "warning",
        variable.position,
        `the default member initializers of '${spell(innermostElement(type))}' are not run for a __shared__ variable`,
      );
    return;
  }
  if (syntax && variable.hasInitializer) fail(variable.position, `redefinition of '${variable.name}'`);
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
}

function evaluateStatic(
  variable: Variable,
  check: () => Initializer | undefined,
  scope: Scope,
  syntax: S.Initializer | undefined,
): void {
  const isHosts = scope.horizon >= 0 && (variable.storage === "host" || variable.storage === "data");
  const result = attempt(() => {
    const value = recordingUses(scope.sema, isHosts ? scope.sema.hostUses : [], () =>
      initialValue(variable, check(), scope, syntax),
    );
    return value && variable.storage !== "host" ? evaluateObject(value, variable.storage !== "data") : undefined;
  });
  if (result instanceof NotConstant) {
    const message = `${variable.isConstexpr ? "constexpr variable" : "variable"} '${variable.name}' must be initialized by a constant expression${variable.isConstexpr ? "" : " to be used in device code"}`;
    variable.error = new SourceError(variable.position, message, [result]);
  } else if (result instanceof SourceError) variable.error = result;
  else variable.value = result;
}

export function defineLocal(
  variable: Variable,
  initializer: Initializer | undefined,
  scope: Scope,
  syntax?: S.Initializer,
): void {
  const value = initialValue(variable, initializer, scope, syntax);
  const { type, position } = variable;
  if ((type.kind === "arithmetic" || type.kind === "enum") && (type.qualifiers & (CONST | VOLATILE)) === CONST) {
    if (!value) fail(position, `default initialization of an object of const type '${spell(type)}'`);
    variable.value = ifConstant(() => evaluateObject(value));
    if (variable.value) return void (variable.storage = "data");
  }
  emitLocal(variable, value, scope);
}

export function emitLocal(variable: Variable, value: Expression | undefined, scope: Scope): void {
  const { flow } = scope.frame!;
  flow.emit({ kind: "declare", position: variable.position, variable, value });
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
  const whole = enclosingTemporary(value.operand);
  return whole ? [...boundTemporaries(whole.value), whole.variable] : [];
}

function enclosingTemporary(place: Expression): ExpressionOf<"temporary"> | undefined {
  switch (place.kind) {
    case "temporary":
      return place;
    case "member":
      return enclosingTemporary(place.object);
    case "comma":
      return enclosingTemporary(place.right);
    case "dereference": {
      // An element of an array, or a cast to a reference.
      const pointer = place.operand.kind === "index" ? place.operand.left : place.operand;
      return pointer.kind === "address" || pointer.kind === "decay" ? enclosingTemporary(pointer.operand) : undefined;
    }
    default:
      return undefined;
  }
}
