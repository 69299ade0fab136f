/** Checking the body of a function, with a constructor's initialisers. */
import { blamingCrash } from "../../../support/diagnostics.ts";
import { aggregate, emplace, fieldPart, load, storageOf } from "../../ast/build.ts";
import { isDependent } from "../../ast/compare.ts";
import { createBody, createVariable } from "../../ast/create.ts";
import { requireComplete } from "../../ast/demand.ts";
import type { Field, Record, Routine, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { pointerTo, recordOf, type Type, unqualified, VOID, withQualifiers } from "../../ast/types.ts";
import * as S from "../../syntax/syntax.ts";
import { defaultedCopy } from "../declarations/special-members.ts";
import {
  applyInitializer,
  checkInitializer,
  defaultMemberValue,
  requireNoValue,
} from "../initialization/initialize.ts";
import { subobjectsOf } from "../initialization/values.ts";
import { lookUpMember } from "../names/lookup.ts";
import { resolveTypeName } from "../names/resolve.ts";
import { fail, innerScope, isOpenCl, recordingUses, type Scope, warn } from "../scope.ts";
import { isAuto } from "../templates/arguments.ts";
import { expandAll } from "../templates/packs.ts";
import { canFallThrough } from "./fall-through.ts";
import { Flow } from "./flow.ts";
import { checkStatements, recovering } from "./statements.ts";

export function checkBody(routine: Routine, read: () => S.FunctionBody): void {
  const { position, parent, object } = routine;
  const self =
    object &&
    createVariable("this", pointerTo(withQualifiers((parent as Record).type, object.qualifiers)), position, routine);
  const body = (routine.body = createBody(self));
  const flow = new Flow();
  const scope = innerScope(routine.scope);
  scope.frame = { routine, declaredResult: routine.type.result, body, flow };
  scope.context = routine;
  scope.sharesNames = true;
  scope.isHost = routine.side === "host";
  // In a lambda, `this` still means the enclosing function's.
  if (!scope.closure) scope.self = self;

  const check = (): void => {
    for (const parameter of routine.parameters) {
      parameter.parent = routine;
      if (!isDependent(parameter.type)) requireComplete(parameter.type, parameter.position, "parameter");
    }
    if (routine.type.result.kind === "record") requireComplete(routine.type.result, position, "the result");
    const { initializers, statements } = read();
    if (routine.special === "default" && routine.parameters.length > 0) flow.emit(defaultedCopy(routine, self!, scope));
    else if (routine.name === S.CONSTRUCTOR) initializeObject(parent as Record, self!, initializers, scope);
    else if (initializers.length > 0)
      fail(initializers[0].value.position, "only constructors take member initializers");
    body.statements.push(
      ...flow.statements,
      flow.block(position, () => checkStatements(statements, scope)),
    );
    flow.resolveGotos({ maySkip: isOpenCl(scope) });
    body.result = flow.elideResultCopy();
  };
  blamingCrash({ fn: routine.name }, () => recordingUses(scope.sema, body.uses, () => recovering(scope, check)));
  if (isAuto(routine.type.result) && body.errors.length === 0) routine.type = { ...routine.type, result: VOID };
  const isValued = routine.type.result.kind !== "void" && !routine.isLibrary && !scope.isHost;
  if (isValued && body.errors.length === 0 && canFallThrough(body.statements))
    warn(scope, position, `non-void function '${routine.name}' does not return a value on every path`);
  body.isComplete = true;
}

/** Bases and members are initialised in the order of their declarations, whatever order the list has. */
function initializeObject(record: Record, self: Variable, initializers: S.MemberInitializer[], scope: Scope): void {
  const { position } = self;
  const given = new Map<Field | Record, Expression>();
  expandAll(initializers, scope, ({ value: name, initializer }, inner) => {
    const target = findInitialized(record, name, inner);
    if (given.has(target)) fail(name.position, `multiple initializations given for '${name.text}'`);
    given.set(
      target,
      applyInitializer(unqualified(target.type), checkInitializer(initializer, name.position, inner), inner),
    );
  });
  const build = (value: Expression): void =>
    scope.frame!.flow.evaluate(emplace(load(storageOf(self, position)), value));
  if (given.has(record)) return build(given.get(record)!);

  const isGiven = (field: Field): boolean =>
    given.has(field) || (!field.name && (recordOf(field.type)?.fields.some(isGiven) ?? false));
  const initializeParts = (owner: Record, start: number): void => {
    const chosen = owner.isUnion ? owner.fields.filter(isGiven) : [];
    for (const field of chosen.length > 0 ? chosen : subobjectsOf(owner)) {
      if (field.name && !given.has(field) && !field.defaultValue && !owner.isUnion)
        requireNoValue(field.type, position, scope);
      const anonymous = recordOf(field.type)?.anonymousField === field && recordOf(field.type);
      const value = anonymous
        ? initializeParts(anonymous, start + field.offset)
        : (given.get(field) ?? defaultMemberValue(field, self, position, scope));
      if (value)
        build(aggregate(record.type, [{ ...fieldPart(field, value), offset: start + field.offset }], value.position));
    }
  };
  initializeParts(record, 0);
}

/** A field, a base, or the class itself for a constructor that delegates. */
function findInitialized(record: Record, name: S.Name, scope: Scope): Field | Record {
  const [entity] = name.qualifier || name.templateArguments ? [] : lookUpMember(record, name.text);
  if (entity?.kind === "field" && (entity.owner === record || entity.owner.anonymousField)) return entity;
  const namedType = (): Type => (entity?.kind === "type" ? entity.type : resolveTypeName(name, scope, "types"));
  const named = entity?.kind === "field" ? undefined : recordOf(namedType());
  if (named === record) return record;
  return (
    record.bases.find((base) => recordOf(base.type) === named) ??
    fail(name.position, `'${name.text}' is not a member or a direct base of '${spell(record.type)}'`)
  );
}
