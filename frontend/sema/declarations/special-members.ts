/** The constructors and assignments that a class gets without asking, and the traits that say which are trivial. */
import type { Position } from "../../../support/source.ts";
import { address, comma, dereference, emplace, load, member, sequence, storageOf } from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { createRoutine } from "../../ast/create.ts";
import type { Entity, Record, RecordTraits, Routine, Variable } from "../../ast/entities.ts";
import type { Expression, Statement } from "../../ast/tree.ts";
import {
  addQualifiers,
  CONST,
  innermostElement,
  type PointerType,
  recordOf,
  referenceTo,
  type ReferenceType,
  type Type,
  VOID,
  withoutReference,
} from "../../ast/types.ts";
import { CONSTRUCTOR, DESTRUCTOR } from "../../syntax/syntax.ts";
import { assignment } from "../expressions/builtin-operators.ts";
import { binaryOperator } from "../expressions/operators.ts";
import { copyOf, initializeMembers } from "../initialization/initialize.ts";
import { elementsOf, once, subobjectsOf } from "../initialization/values.ts";
import { spend } from "../limits.ts";
import { actingFor } from "../names/access.ts";
import { addEntity, type Scope } from "../scope.ts";

const ASSIGNMENT = "operator=";

type Role = "default" | "copy" | "move";
type Expand = NonNullable<Routine["expand"]>;

/** What a class declares itself, of the members that it may get without asking. */
interface Declared {
  constructors: Entity[];
  assignments: Entity[];
  destructors: Entity[];
}

/** `fieldAccess` has each access that some field has. */
export function addSpecialMembers(record: Record, fieldAccess: Set<string>, scope: Scope): void {
  const own = (name: string): Entity[] =>
    (record.members.get(name) ?? []).filter((entity) => !("parent" in entity) || entity.parent === record);
  const declared = { constructors: own(CONSTRUCTOR), assignments: own(ASSIGNMENT), destructors: own(DESTRUCTOR) };
  decideTraits(record, declared, fieldAccess);
  supplyMissing(record, declared, scope);
}

/** From the class's own declarations, and from the traits of its parts. */
function decideTraits(
  record: Record,
  { constructors, assignments, destructors }: Declared,
  fieldAccess: Set<string>,
): void {
  const hasPrivateFields = fieldAccess.has("private") || fieldAccess.has("protected");
  const parts = partsOf(record);
  const allParts = (trait: keyof RecordTraits): boolean => parts.every((part) => part.traits[trait]);
  const hasDefaultValues = record.fields.some(
    (field) =>
      field.defaultValue || (field.name === "" && recordOf(field.type)?.fields.some((inner) => inner.defaultValue)),
  );
  const inherits = (record.members.get(CONSTRUCTOR)?.length ?? 0) > constructors.length;
  const hasPlainDefault =
    constructors.length === 0 ||
    (inRole(record, constructors, "default").length > 0 && areDefaulted(inRole(record, constructors, "default")));

  const { traits } = record;
  traits.isAggregate =
    !hasPrivateFields &&
    !inherits &&
    !record.bases.some((base) => record.restricted?.has(base)) &&
    constructors.every((each) => each.kind === "routine" && each.special && !each.isExplicit);
  traits.isEmpty =
    record.fields.every(({ bits }) => bits?.width === 0) &&
    record.bases.every(({ type }) => recordOf(type)!.traits.isEmpty);
  traits.trivialDefault = hasPlainDefault && !hasDefaultValues && (record.isUnion || allParts("trivialDefault"));
  traits.trivialCopy = areDefaulted(inRole(record, constructors, "copy", "move")) && allParts("trivialCopy");
  traits.trivialAssignment = areDefaulted(inRole(record, assignments, "copy", "move")) && allParts("trivialAssignment");
  traits.trivialDestructor = areDefaulted(destructors) && allParts("trivialDestructor");
  traits.isTriviallyCopyable =
    traits.trivialDestructor &&
    allParts("isTriviallyCopyable") &&
    inRole(record, [...constructors, ...assignments], "copy", "move").every(({ special }) => special);
  const filledBases = record.bases.filter((base) => !recordOf(base.type)!.traits.isEmpty).length;
  traits.isStandardLayout =
    fieldAccess.size <= 1 &&
    filledBases + Math.sign(record.fields.length) <= 1 &&
    allParts("isStandardLayout") &&
    !repeatsAtStart(record) &&
    record.fields.every((field) => field.type.kind !== "reference");
  const isPlainData =
    traits.trivialAssignment &&
    traits.trivialDestructor &&
    !hasPrivateFields &&
    !hasDefaultValues &&
    record.bases.length === 0;
  traits.isPod =
    isPlainData &&
    traits.isAggregate &&
    allParts("isPod") &&
    record.fields.every((field) => field.type.kind !== "reference");

  traits.allowsNoValue =
    record.isUnion ||
    (allParts("allowsNoValue") &&
      record.fields.every(({ type }) => !isFixed(type) || recordOf(innermostElement(type))?.traits.isEmpty));
}

function supplyMissing(record: Record, { constructors, assignments, destructors }: Declared, scope: Scope): void {
  const hasFixedField = record.fields.some(({ type }) => isFixed(type));
  const declaresMove = inRole(record, [...constructors, ...assignments], "move").length > 0;
  const declaresAny = inRole(record, [...constructors, ...assignments], "copy", "move").length + destructors.length > 0;
  const isDeletedInPart = (name: string, role: Role): boolean =>
    partsOf(record).some((part) => {
      const routines = inRole(part, part.members.get(name) ?? [], role);
      return routines.length > 0 && routines.every(({ special }) => special === "delete");
    });
  const supply = (name: string, list: Entity[], role: Role, isImplied: boolean, work: Expand): void => {
    const expand: Expand = (values, position, user) => work(values, position, actingFor(user, record));
    const declared = inRole(record, list, role);
    for (const routine of declared) if (routine.special === "default") routine.expand = expand;
    // A move that cannot be made yields to the copy.
    if (declared.length > 0 || !isImplied || (role === "move" && isDeletedInPart(name, role))) return;
    const source =
      role === "move"
        ? referenceTo(record.type, true)
        : referenceTo(addQualifiers(record.type, copiesConstants(record, name) ? CONST : 0));
    const parameters = role === "default" ? [] : [source];
    const result = name === ASSIGNMENT ? referenceTo(record.type) : VOID;
    const routine = createRoutine(
      name,
      { kind: "function", qualifiers: 0, result, parameters, isVariadic: false },
      record.position,
      record,
      scope,
    );
    routine.object = { qualifiers: 0, reference: undefined };
    const forbidsCopy = role === "copy" && (declaresMove || isDeletedInPart(name, role));
    routine.special = forbidsCopy || (name === ASSIGNMENT && hasFixedField) ? "delete" : "default";
    routine.expand = expand;
    addEntity(record.members, name, routine);
  };
  supply(CONSTRUCTOR, constructors, "default", constructors.length === 0, (_, position, user) =>
    initializeMembers(record, position, user, () => undefined),
  );
  for (const role of ["copy", "move"] as const) {
    const source = (pointer: Expression): Expression => dereference(pointer, role === "move" ? "xvalue" : "lvalue");
    const isImplied = role === "copy" || !declaresAny;
    supply(CONSTRUCTOR, constructors, role, isImplied, ([from], position, user) =>
      copyMembers(record, source(from), position, user),
    );
    supply(ASSIGNMENT, assignments, role, isImplied, ([to, from], position, user) =>
      assignMembers(record, dereference(to), source(from), position, user),
    );
  }
}

/** A part that can be copied only from what is not const makes the whole so. */
function copiesConstants(record: Record, name: string): boolean {
  return partsOf(record).every((part) => {
    const sources = inRole(part, part.members.get(name) ?? [], "copy").map(({ type }) => type.parameters[0]);
    return (
      sources.length === 0 || sources.some((source) => source.kind !== "reference" || source.target.qualifiers & CONST)
    );
  });
}

/** Whether the class begins with two objects of one type, which cannot both have its address. */
function repeatsAtStart(record: Record): boolean {
  const leading = ({ bases, fields, isUnion }: Record): Record[] =>
    [...bases, ...(isUnion ? [] : fields.slice(0, 1))].flatMap(({ type }) => {
      const part = recordOf(innermostElement(type));
      return part ? [part, ...leading(part)] : [];
    });
  const parts = record.bases.length > 0 ? leading(record) : [];
  return new Set(parts).size < parts.length;
}

/** The classes of the bases and members. */
function partsOf(record: Record): Record[] {
  return subobjectsOf(record).flatMap((field) => recordOf(innermostElement(field.type)) ?? []);
}

/** A member of such a type cannot be assigned. */
function isFixed(type: Type): boolean {
  return type.kind === "reference" || (type.qualifiers & CONST) !== 0;
}

function areDefaulted(list: Entity[]): boolean {
  return list.every((each) => each.kind === "routine" && each.special === "default");
}

function inRole(record: Record, list: Entity[], ...roles: Role[]): Routine[] {
  return list.filter((each): each is Routine => each.kind === "routine" && roles.includes(roleOf(each, record)!));
}

function roleOf({ type: { parameters }, defaults }: Routine, record: Record): Role | undefined {
  const required = parameters.filter((_, index) => !defaults[index]).length;
  const [first]: (Type | undefined)[] = parameters;
  if (required <= 1 && first && sameUnqualified(withoutReference(first), record.type))
    return first.kind === "reference" && first.isRvalue ? "move" : "copy";
  return required === 0 ? "default" : undefined;
}

/** The work of a copy or a move that is declared in its class, and `= default` outside it. */
export function defaultedCopy({ name, parameters, position }: Routine, self: Variable, scope: Scope): Statement {
  const record = recordOf((self.type as PointerType).target)!;
  const target = load(storageOf(self, position));
  const isMove = (parameters[0].type as ReferenceType).isRvalue;
  const source = dereference(load(storageOf(parameters[0], position)), isMove ? "xvalue" : "lvalue");
  if (name === ASSIGNMENT)
    return {
      kind: "return",
      position,
      value: address(assignMembers(record, dereference(target), source, position, scope)),
      cleanups: [],
    };
  return { kind: "expression", position, value: emplace(target, copyMembers(record, source, position, scope)) };
}

function copyMembers(record: Record, source: Expression, position: Position, scope: Scope): Expression {
  if (record.traits.trivialCopy) return load(source);
  return once(source, scope, (from) =>
    initializeMembers(record, position, scope, (field) => copyOf(member(from, field), scope)),
  );
}

function assignMembers(
  record: Record,
  target: Expression,
  source: Expression,
  position: Position,
  scope: Scope,
): Expression {
  if (record.traits.trivialAssignment) return assignment(target, load(source), position);
  const assign = (to: Expression, from: Expression): Expression => {
    spend(scope.sema, position);
    const isPlain = recordOf(innermostElement(to.type))?.traits.trivialAssignment ?? true;
    if (isPlain) return assignment(to, load(from), position);
    if (to.type.kind !== "array") return binaryOperator("=", to, from, position, scope);
    const elements = elementsOf(from);
    return sequence(
      elementsOf(to).map((element, index) => assign(element, elements[index])),
      position,
    );
  };
  const assignAll = (to: Expression, from: Expression): Expression => {
    const steps = subobjectsOf(record).map((field) => assign(member(to, field), member(from, field)));
    return comma(sequence(steps, position), to);
  };
  return once(source, scope, (from) => once(target, scope, (to) => assignAll(to, from)));
}
