/** A lambda is an unnamed class, which gains a field as its body meets each variable from outside. */
import { alignUp } from "../../../support/arithmetic.ts";
import type { Position } from "../../../support/source.ts";
import {
  address,
  aggregate,
  comma,
  dereference,
  fieldPart,
  load,
  member,
  storageOf,
  throughReference,
} from "../../ast/build.ts";
import { isDependent } from "../../ast/compare.ts";
import { createField, createRecord, createRoutine, createVariable } from "../../ast/create.ts";
import { alignOf, bodyOf, sizeOf, typeAsValue } from "../../ast/demand.ts";
import type { Entity, Field, Record, Routine, TemplateHead, TemplateParameter, Variable } from "../../ast/entities.ts";
import type { Expression, Part } from "../../ast/tree.ts";
import { CONST, isAggregate, pointerTo, referenceTo, type Type, withQualifiers } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { thisPointer, variableReference } from "../expressions/references.ts";
import { applyInitializer, checkInitializer, copyOf } from "../initialization/initialize.ts";
import { isLocalConstant, ownObjectOf } from "../initialization/local-constants.ts";
import { routineReference } from "../initialization/standard.ts";
import { lookUp } from "../names/lookup.ts";
import { addEntity, bind, type Closure, fail, frozen, innerScope, recordUse, type Scope } from "../scope.ts";
import { AUTO, bindParameters, placeholderType } from "../templates/arguments.ts";
import { createTemplate, withPlaceholders } from "../templates/create.ts";
import { deduceAuto } from "../templates/deduction.ts";
import { inventedName, isAutoParameter, parametersOf } from "./declarators.ts";
import { makeRoutine, setDefinition } from "./functions.ts";
import { addSpecialMembers } from "./special-members.ts";

class Captures implements Closure {
  readonly record: Record;
  readonly parts: Part[] = [];
  /** `&` or `=`, for as long as more may be captured. */
  byDefault: string | undefined;
  private readonly outer: Scope;
  private readonly fields = new Map<Variable | "this", Field>();

  constructor(position: Position, outer: Scope) {
    this.record = createRecord("", position, outer.context);
    this.outer = outer;
  }

  qualifiersOf(variable: Variable, { frame }: Scope): number {
    const { outer } = this;
    if (!frame || variable.parent === frame.routine) return 0;
    const field = this.fields.get(variable);
    const isCopy =
      frame.routine.parent === this.record && (field ? field.type.kind !== "reference" : this.byDefault === "=");
    return (isCopy ? (frame.routine.object?.qualifiers ?? 0) : 0) | (outer.closure?.qualifiersOf(variable, outer) ?? 0);
  }

  canCapture(variable: Variable): boolean {
    if (this.fields.has(variable)) return true;
    const { frame, closure } = this.outer;
    return this.byDefault !== undefined && (variable.parent === frame?.routine || !!closure?.canCapture(variable));
  }

  capture(variable: Variable | "this", scope: Scope, position: Position): Expression {
    const name = variable === "this" ? variable : variable.name;
    if (!this.byDefault && !this.fields.has(variable))
      fail(position, `'${name}' cannot be implicitly captured in a lambda with no capture-default specified`);
    const field = this.add(variable, this.byDefault, position);
    const place = member(dereference(load(storageOf(scope.frame!.body.self!, position))), field, position);
    if (variable !== "this") return throughReference(place);
    return field.type.kind === "record" ? address(place) : load(place);
  }

  /** `sigil` is `&` for a reference, and `*` for a copy of `*this`. */
  add(variable: Variable | "this", sigil: string | undefined, position: Position): Field {
    const { outer } = this;
    if (this.fields.has(variable)) return this.fields.get(variable)!;
    if (variable === "this") {
      const self = thisPointer(position, outer);
      return this.hold(variable, sigil === "*" ? copyOf(dereference(self), outer) : self);
    }
    const source = variableReference(variable, position, outer);
    if (sigil === "&") return this.hold(variable, address(source, referenceTo(source.type)));
    return this.hold(variable, copyOf(source, outer), source.type.qualifiers & CONST);
  }

  hold(variable: Variable | "this", value: Expression, qualifiers = 0): Field {
    const { record } = this;
    const field = createField(
      variable === "this" ? "" : variable.name,
      withQualifiers(value.type, qualifiers),
      value.position,
      record,
    );
    field.offset = alignUp(record.dataSize, alignOf(field.type));
    record.align = Math.max(record.align, alignOf(field.type));
    record.dataSize = field.offset + sizeOf(field.type);
    record.fields.push(field);
    this.fields.set(variable, field);
    this.parts.push(fieldPart(field, value));
    return field;
  }
}

/** The local variables behind a name: one, a pack's, or none. */
function localsOf(entity: Entity | undefined): Variable[] {
  const isLocal = ({ storage }: Variable): boolean => storage === "local";
  if (entity?.kind === "variables") return entity.elements.filter(isLocal);
  const variable = entity?.kind === "binding" ? entity.variable : entity;
  return variable?.kind === "variable" && isLocal(variable) ? [variable] : [];
}

export function checkLambda(syntax: S.Lambda, outer: Scope): Expression {
  const { position } = syntax;
  const captures = new Captures(position, outer);
  const { record } = captures;
  const scope = innerScope(outer);
  scope.closure = captures;
  scope.context = record;
  syntax.captures.forEach((capture, index) => {
    if (syntax.captures.findIndex(({ name }) => name === capture.name) < index)
      fail(capture.position, `'${capture.name ?? capture.sigil}' can appear only once in a capture list`);
    addCapture(capture, captures, scope, outer);
  });

  const head = headOf(syntax, scope);
  if (head) {
    addEntity(record.members, "operator()", genericOperator(syntax, head));
    if (captures.byDefault) captureAllMentioned(syntax, captures, outer);
  } else {
    const routine = callOperator(syntax, scope);
    addEntity(record.members, "operator()", routine);
    recordUse(outer, routine, position);
    bodyOf(routine);
    if (syntax.captures.length === 0 && !isDependent(routine.type))
      addEntity(record.members, S.CONVERSION, conversionToPointer(syntax, routine, scope));
  }

  captures.byDefault = undefined;
  addSpecialMembers(record, new Set(), scope);
  if (syntax.captures.length > 0)
    for (const routine of record.members.get("operator=") as Routine[]) routine.special = "delete";
  record.traits.isAggregate = false;
  record.size = alignUp(record.dataSize || 1, record.align);
  record.state = "complete";
  return aggregate(record.type, captures.parts, position);
}

function addCapture(
  { name, sigil, initializer: syntax, position }: S.Capture,
  captures: Captures,
  scope: Scope,
  outer: Scope,
): void {
  if (name === undefined) return void (captures.byDefault = sigil);
  if (name === "this") return void captures.add(name, sigil, position);
  if (!syntax) {
    const [entity] = lookUp(outer, name);
    if (!entity) fail(position, `use of undeclared identifier '${name}'`);
    if (entity.kind === "variable" && entity.storage !== "local" && entity.storage !== "data" && !outer.isHost)
      fail(position, `'${name}' cannot be captured, and need not be, because it is not a local variable`);
    captureConstant(entity, sigil, position, captures, outer);
    return localsOf(entity).forEach((variable) => captures.add(variable, sigil, position));
  }
  const initializer = checkInitializer(syntax, position, outer);
  const [written] = initializer.operands;
  const first =
    (written?.kind === "list" ? written.elements[0] : written) ?? fail(position, `the capture '${name}' needs a value`);
  const pattern: Type = sigil ? referenceTo(placeholderType(AUTO)) : placeholderType(AUTO);
  const variable = createVariable(name, deduceAuto(pattern, first), position, captures.record);
  captures.hold(variable, applyInitializer(variable.type, initializer, outer));
  bind(scope, name, variable);
}

function captureConstant(
  entity: Entity,
  sigil: string | undefined,
  position: Position,
  captures: Captures,
  outer: Scope,
): void {
  if (entity.kind !== "variable" || !isLocalConstant(entity, outer)) return;
  const local = ownObjectOf(entity);
  if (local.parent === outer.frame!.routine || outer.closure?.canCapture(local)) captures.add(local, sigil, position);
}

/** A scalar constant is only read, unless it is a whole operand that a pointer or a reference could be made from. */
function mayBeAddressed({ type }: Variable, before = "", after = ""): boolean {
  return isAggregate(type)
    ? after !== "[" || before === "&"
    : before === "&" || (/^([(,{=?:]|return)$/.test(before) && /^[,);}:]$/.test(after));
}

/** A generic lambda's body is checked only when it is called, so what it captures is judged from its tokens. */
function captureAllMentioned({ body }: S.Lambda, captures: Captures, outer: Scope): void {
  body?.tokens.forEach(({ kind, text, position }, index, tokens) => {
    if (kind !== "identifier" || /^(\.|->|::)$/.test(tokens[index - 1]?.text)) return;
    const [entity] = lookUp(outer, text);
    const isMember =
      entity?.kind === "field" ||
      (entity?.kind === "routine" && entity.object) ||
      (entity?.kind === "template" && entity.signature?.object);
    if ((text === "this" || isMember) && outer.self) captures.add("this", undefined, position);
    if (entity?.kind === "variable" && mayBeAddressed(entity, tokens[index - 1]?.text, tokens[index + 1]?.text))
      captureConstant(entity, captures.byDefault, position, captures, outer);
    for (const variable of localsOf(entity))
      if (!isDependent(variable.type)) captures.add(variable, captures.byDefault, position);
  });
}

function callOperator({ position, signature, body }: S.Lambda, scope: Scope, storage: string[] = []): Routine {
  const written = signature?.keywords ?? [];
  const keywords = written.includes("mutable") || storage.includes("static") ? written : [...written, "const"];
  const suffix: S.FunctionSuffix = {
    kind: "function",
    position,
    list: signature?.list,
    noexcept: signature?.noexcept,
    keywords,
    attributes: signature?.attributes ?? [],
    trailingResult: signature?.trailingResult,
  };
  const specifiers: S.Specifiers = {
    position,
    type: { kind: "builtin", words: ["auto"] },
    keywords: [scope.isHost ? "__host__" : "constexpr", ...storage],
    attributes: [],
  };
  const declarator = S.plainDeclarator(position, [suffix], S.plainName("operator()", position));
  const routine = makeRoutine(specifiers, { declarator, tail: undefined, body: undefined }, scope);
  if (scope.isHost) routine.side = "host";
  setDefinition(routine, routine, () => ({ initializers: [], statements: body ? scope.sema.parse(body, scope) : [] }));
  return routine;
}

/** Whether a second copy of the body would have variables of its own, which should be shared. */
function hasStaticState({ body }: S.Lambda): boolean {
  return (body?.tokens ?? []).some(
    ({ text }, index, tokens) =>
      text === "__shared__" || (text === "static" && !/^const(expr)?$/.test(tokens[index + 1]?.text)),
  );
}

/** A lambda that captures nothing converts to a pointer to a function with the same body. */
function conversionToPointer(syntax: S.Lambda, operator: Routine, scope: Scope): Routine {
  const { type, parent } = operator;
  const conversion = createRoutine(
    S.CONVERSION,
    { ...type, result: pointerTo({ ...typeAsValue(operator), object: undefined }), parameters: [] },
    syntax.position,
    parent,
    scope,
  );
  let target: Routine | undefined;
  conversion.object = { qualifiers: CONST, reference: undefined };
  conversion.expand = ([object], position, user) => {
    if (hasStaticState(syntax))
      fail(position, "a function pointer to a lambda with a static or __shared__ variable is not supported");
    target ??= Object.assign(callOperator(syntax, scope, ["static"]), { type });
    return comma(object, address(routineReference(target, position, user)));
  };
  return conversion;
}

/** The template parameters that are written, then one for each `auto` parameter. Undefined if there is none. */
function headOf({ templateParameters, signature }: S.Lambda, scope: Scope): TemplateHead | undefined {
  const head = { parameters: [] as TemplateParameter[], outer: scope };
  const add = (name: string, isPack: boolean, syntax?: S.TemplateParameter): void =>
    void head.parameters.push({ name, index: head.parameters.length, isPack, syntax, head });
  templateParameters.forEach((syntax, index) => add(syntax.name ?? `#${index}`, syntax.isPack, syntax));
  const parameters = signature ? parametersOf(signature, withPlaceholders(head)).parameters : [];
  parameters.forEach((each, index) => isAutoParameter(each) && add(inventedName(index), each.declarator.isPack));
  return head.parameters.length > 0 ? Object.assign(head, { outer: frozen(scope) }) : undefined;
}

function genericOperator(syntax: S.Lambda, head: TemplateHead): Entity {
  const { outer } = head;
  const template = createTemplate("function", "operator()", syntax.position, head, outer, (instance) =>
    Object.assign(callOperator(syntax, bindParameters(head, instance.arguments)), { instance }),
  );
  template.signature = callOperator(syntax, withPlaceholders(head));
  return template;
}
