/** The forms of initialisation. Each gives a prvalue of the type asked for; for a reference, the pointer. */
import { ifValid } from "../../../support/diagnostics.ts";
import type { Position } from "../../../support/source.ts";
import { aggregate, builtBy, constant, decay, emplace, fieldPart, load, storageOf } from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import { requireComplete, sizeOf, withMembers } from "../../ast/demand.ts";
import type { Entity, Field, Record, Routine, Variable } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression, Part, Statement } from "../../ast/tree.ts";
import {
  addQualifiers,
  arrayOf,
  type ArrayType,
  CONST,
  innermostElement,
  isAggregate,
  isBool,
  isIntegral,
  isNumeric,
  pointerTo,
  recordOf,
  SIZE,
  type Type,
  unqualified,
  withoutReference,
} from "../../ast/types.ts";
import type * as S from "../../syntax/syntax.ts";
import { DESTRUCTOR } from "../../syntax/syntax.ts";
import type { Token } from "../../token.ts";
import { bracedList, type BracedList, describe, isExpression, type Operand } from "../expressions/operand.ts";
import { spend } from "../limits.ts";
import { actingFor } from "../names/access.ts";
import { signatureOf } from "../names/lookup.ts";
import { fail, innerScope, type Scope } from "../scope.ts";
import { expandAll } from "../templates/packs.ts";
import {
  constructorsOf,
  implicitConversion,
  initializerListElement,
  type Style,
  takesInitializerList,
  userConversion,
  warnOfNarrowing,
} from "./conversions.ts";
import { invoke } from "./invoke.ts";
import {
  bestOf,
  type Call,
  type Match,
  objectConversion,
  refuseCall,
  resolveOverloads,
  viableMatches,
} from "./overloads.ts";
import { basePath, convertTo, elementsOf, glvalue, once, pathBetween, rvalue, subobjectsOf } from "./values.ts";

/** An initialiser whose expressions have been checked. Braces are one operand, a list. */
export interface Initializer {
  readonly isDirect: boolean;
  /** `T({…})` passes the list to a constructor, where `T{…}` passes its elements. */
  readonly hasParentheses?: boolean;
  readonly operands: Operand[];
  readonly position: Position;
}

export function checkArguments(list: S.Argument[], scope: Scope): Operand[] {
  return expandAll(list, scope, ({ value }, inner) => scope.sema.check(value, inner));
}

export function checkInitializer(syntax: S.Initializer, position: Position, scope: Scope): Initializer {
  const operands =
    syntax.style === "parentheses" ? checkArguments(syntax.values, scope) : [scope.sema.check(syntax.value, scope)];
  return { isDirect: syntax.style !== "copy", hasParentheses: syntax.style === "parentheses", operands, position };
}

export function applyInitializer(type: Type, initializer: Initializer, scope: Scope): Expression {
  const { isDirect, hasParentheses, operands, position } = initializer;
  const [first] = operands;
  if (!isDirect) return initialize(type, first, scope, position);
  if (!first) return valueInitialize(type, position, scope);
  const vector = scope.sema.target.family === "amdgcn" && constructVector(type, operands, position, scope);
  if (vector) return vector;
  // Only direct initialisation takes `nullptr` to `bool`.
  const [only, ...others] = first.kind === "list" ? first.elements : operands;
  if (isBool(type) && only && others.length === 0 && isExpression(only) && only.type.kind === "nullptr")
    return convertTo(rvalue(only, scope), type);
  if (operands.length === 1 && first.kind === "list") {
    const takesList = hasParentheses && type.kind === "record" && !withMembers(type.record).traits.isAggregate;
    // The library's classes lack some constructors of their originals, so the elements get a second try.
    const built = takesList && ifValid(() => construct(type.record, operands, "direct", position, scope));
    return built || listInitialize(type, { ...first, position }, "direct", scope);
  }
  if (type.kind === "record") return construct(type.record, operands, "direct", position, scope);
  if (operands.length > 1) fail(position, `excess elements in initializer of '${spell(type)}'`);
  const explicit =
    isExpression(first) &&
    first.type.kind === "record" &&
    type.kind !== "reference" &&
    userConversion(first, type, scope, "direct");
  return explicit ? explicit.apply() : initialize(type, first, scope, position);
}

/** On AMD, HIP's vectors have constructors: from every element, and from one number for them all. */
function constructVector(type: Type, written: Operand[], position: Position, scope: Scope): Expression | undefined {
  const record = recordOf(type);
  const elements = written[0].kind === "list" ? written[0].elements : written;
  if (
    !record ||
    !withMembers(record).traits.isVector ||
    !elements.every((each) => isExpression(each) && isNumeric(each.type))
  )
    return undefined;
  const element = (value: Operand): Expression => initialize(record.fields[0].type, value, scope);
  const build = (values: Operand[]): Expression => initialize(type, bracedList(values.map(element), position), scope);
  if (elements.length !== 1) return build(elements);
  return once(glvalue(element(elements[0]), scope), scope, (value) => build(record.fields.map(() => value)));
}

/** Copy-initialisation: `T x = from`, an argument, a result. `position` is what a failure is blamed on. */
export function initialize(type: Type, from: Operand, scope: Scope, position = from.position): Expression {
  if (from.kind === "list" && type.kind !== "reference")
    return listInitialize(type, { ...from, position }, "copy", scope);
  if (type.kind === "array" && isStringFor(type, from)) return stringInitialize(type, from);
  if (type.kind === "record" && isExpression(from) && pathBetween(from.type, type))
    return construct(type.record, [from], "copy", position, scope);
  const conversion = implicitConversion(from, type, scope);
  if (conversion) return conversion.apply();
  if (type.kind === "array")
    fail(position, `an array of type '${spell(type)}' must be initialized from a list in braces`);
  if (type.kind === "reference")
    return fail(position, `reference of type '${spell(type)}' cannot bind to ${describeValue(from)}`);
  return fail(position, `cannot convert ${describe(from)} to '${spell(type)}'`);
}

function describeValue(from: Operand): string {
  if (from.kind === "member" && from.field.bits) return `the bit-field '${from.field.name}'`;
  return isExpression(from)
    ? `${from.category === "lvalue" ? "an lvalue" : "a temporary"} of type ${describe(from)}`
    : describe(from);
}

/** A copy of a glvalue, as a class copies its members: arrays too. */
export function copyOf(source: Expression, scope: Scope): Expression {
  const { type, position } = source;
  if (type.kind === "record") return construct(type.record, [source], "direct", position, scope);
  const element = recordOf(innermostElement(type));
  // A constructor template may suit an element that is not const better than the copy constructor does.
  const mayPreferTemplate =
    element &&
    !(type.qualifiers & CONST) &&
    constructorsOf(element, "direct").some((each) => each.kind === "template" && !signatureOf(each).isLibrary);
  if (type.kind !== "array" || !element || (element.traits.trivialCopy && !mayPreferTemplate)) return load(source);
  return once(source, scope, (array) =>
    aggregate(
      type,
      elementsOf(array).map((element, index) => elementPart(type, index, copyOf(element, scope))),
      position,
    ),
  );
}

function elementPart({ element }: ArrayType, index: number, value: Expression, count = 1): Part {
  return { offset: index * sizeOf(element), bits: undefined, count, value };
}

function construct(record: Record, operands: Operand[], style: Style, position: Position, scope: Scope): Expression {
  requireComplete(record.type, position);
  const [first] = operands;
  const candidates = constructorsOf(record, style);
  if (operands.length === 1 && isExpression(first) && sameUnqualified(first.type, record.type)) {
    if (first.category === "prvalue") return first;
    const isPlain = (each: Entity): boolean => each.kind === "routine" && each.special !== "delete";
    if (record.traits.trivialCopy && candidates.every(isPlain)) return load(first);
  }
  const call: Call = { position, scope, operands, convert: implicitConversion };
  const matches = viableMatches(candidates, call);
  const best = bestOf(matches, scope);
  if (best) return convertedInPlace(record, best, operands, scope) ?? constructWith(record, best, position, scope);
  const converted = operands.length === 1 && isExpression(first) && userConversion(first, record.type, scope, style);
  return converted
    ? converted.apply()
    : refuseCall(candidates, matches, call, () => `initialization of '${spell(record.type)}'`);
}

/** What a conversion function gives is the object itself, and no source for its copy constructor. */
function convertedInPlace(record: Record, match: Match, operands: Operand[], scope: Scope): Expression | undefined {
  const routine = operands.length === 1 && match.arguments[0].after && (match.arguments[0].through as Routine);
  if (!routine || !sameUnqualified(routine.type.result, record.type)) return undefined;
  if (recordOf(withoutReference(match.routine.type.parameters[0])) !== record) return undefined;
  const [source] = operands as Expression[];
  return invoke({ routine, object: objectConversion(source, routine, scope), arguments: [] }, source.position, scope);
}

function constructWith(record: Record, match: Match, position: Position, scope: Scope): Expression {
  const [base] = basePath(record, match.routine.parent as Record)!;
  if (!base) return invoke(match, position, scope);
  // An inherited constructor builds its own base, and the rest is default-initialised.
  return initializeMembers(record, position, actingFor(scope, record), (field) =>
    field === base ? constructWith(recordOf(base.type)!, match, position, scope) : undefined,
  );
}

/** Initialises each base and member as `given` says, or else by default. */
export function initializeMembers(
  record: Record,
  position: Position,
  scope: Scope,
  given: (field: Field) => Expression | undefined,
): Expression {
  spend(scope.sema, position, record.fields.length + 1);
  const self = createVariable("this", pointerTo(record.type), position, scope.context);
  const { uses = [] } = scope.sema;
  const useCount = uses.length;
  const parts = subobjectsOf(record).flatMap((field) => {
    const value = given(field) ?? defaultMemberValue(field, self, position, scope);
    return value ? [fieldPart(field, value)] : [];
  });
  // Each initialiser destroys its temporaries before the next one runs.
  if (uses.slice(useCount).some(({ entity }) => entity.name === DESTRUCTOR)) {
    const statements = parts.map((part): Statement => ({
      kind: "expression",
      position,
      value: emplace(load(storageOf(self, position)), aggregate(record.type, [part], position)),
    }));
    return builtBy({ kind: "block", position, statements }, self);
  }
  return aggregate(record.type, parts, position, {
    self: record.fields.some((field) => field.defaultValue) ? self : undefined,
  });
}

export function defaultMemberValue(
  field: Field,
  self: Variable,
  position: Position,
  scope: Scope,
): Expression | undefined {
  if (!field.defaultValue) return field.owner.isUnion ? undefined : defaultInitialize(field.type, position, scope);
  const inner = innerScope(field.defaultValue.scope);
  inner.self = self;
  return applyInitializer(field.type, checkInitializer(field.defaultValue.syntax, field.position, inner), inner);
}

/** `T x;`. Undefined if that does nothing. */
export function defaultInitialize(type: Type, position: Position, scope: Scope): Expression | undefined {
  if (type.kind === "reference") fail(position, `a reference of type '${spell(type)}' must be initialized`);
  if (type.kind === "record")
    return type.record.traits.trivialDefault ? undefined : construct(type.record, [], "direct", position, scope);
  const element = type.kind === "array" && defaultInitialize(type.element, position, scope);
  return element ? aggregate(type, [elementPart(type, 0, element, Number(type.length))], position) : undefined;
}

/** Refuses to leave without a value what could never be given one later. */
export function requireNoValue(type: Type, position: Position, scope: Scope): void {
  const { traits, isUnion } = recordOf(innermostElement(type)) ?? {};
  if (scope.isHost || isUnion || (traits && (!traits.trivialDefault || traits.isEmpty))) return;
  if (type.qualifiers & CONST) fail(position, `default initialization of an object of const type '${spell(type)}'`);
  if (traits && !traits.allowsNoValue)
    fail(position, `default initialization of '${spell(type)}' leaves a const or reference member unset`);
}

/** `T()`. */
function valueInitialize(type: Type, position: Position, scope: Scope): Expression {
  if (!isAggregate(type) && type.kind !== "reference") return constant(unqualified(type), 0, position);
  requireComplete(type, position);
  const traits = recordOf(type)?.traits;
  // Elsewhere this is let pass, but a template may be asking whether it is valid.
  if (!scope.sema.uses && traits?.trivialDefault && !traits.allowsNoValue) requireNoValue(type, position, scope);
  if (type.kind === "array") return padArray(type, [], position, scope);
  const value = defaultInitialize(type, position, scope) ?? aggregate(type, [], position, { isZeroed: true });
  return value.kind === "aggregate" ? { ...value, isZeroed: true } : value;
}

export function isZero(value: Expression): boolean {
  return value.kind === "aggregate"
    ? value.isZeroed && value.parts.every((part) => isZero(part.value))
    : value.kind === "constant" && Object.is(Number(value.value), 0);
}

/** An array whose elements after `parts` are initialised from empty braces. */
function padArray(declared: ArrayType, parts: Part[], position: Position, scope: Scope): Expression {
  const type = declared.length === undefined ? arrayOf(declared.element, parts.length) : declared;
  const missing = Number(type.length) - parts.length;
  const filler = missing > 0 && listInitialize(type.element, bracedList([], position), "copy", scope);
  if (!filler || isZero(filler)) return aggregate(type, parts, position, { isZeroed: missing > 0 });
  return aggregate(type, [...parts, elementPart(type, parts.length, filler, missing)], position);
}

function isStringFor({ element }: ArrayType, from: Operand): from is Expression & { kind: "string" } {
  return from.kind === "string" && element.kind === "arithmetic" && element.scalar === "i8";
}

function stringInitialize(declared: ArrayType, string: Expression & { kind: "string" }): Expression {
  const { bytes, position } = string;
  const length = Number(declared.length ?? bytes.length);
  if (length < bytes.length) fail(position, "initializer-string for char array is too long");
  return aggregate(arrayOf(declared.element, length), [elementPart(declared, 0, load(string))], position, {
    isZeroed: length > bytes.length,
  });
}

function listInitialize(type: Type, list: BracedList, style: Style, scope: Scope): Expression {
  const { elements, position } = list;
  const [first] = elements;
  spend(scope.sema, position);
  const isWhole =
    elements.length === 1 &&
    isExpression(first) &&
    !list.designators[0] &&
    (type.kind === "array" ? isStringFor(type, first) : pathBetween(first.type, type));
  if (type.kind === "record") requireComplete(type, position);
  if (
    type.kind === "array" ||
    (type.kind === "record" && type.record.traits.isAggregate && !initializerListElement(type))
  ) {
    if (isWhole) return initialize(type, first, scope);
    const reader = new AggregateReader(list, scope);
    const value = reader.readMembers(type);
    const { designator } = reader;
    if (designator)
      fail(designator.position, `'${spell(type)}' has no field '${designator.text}' at this point of the list`);
    if (reader.next) fail(reader.next.position, `excess elements in initializer of '${spell(type)}'`);
    return value;
  }
  if (type.kind === "record") {
    const value = constructFromList(type.record, list, style, scope);
    const parameters = value.kind === "construct" ? value.routine.type.parameters : [];
    parameters.forEach((parameter, index) => elements[index] && warnOfNarrowing(elements[index], parameter, scope));
    return value;
  }
  if (elements.length > 1) fail(position, `excess elements in initializer of '${spell(type)}'`);
  if (type.kind === "reference") return initialize(type, list, scope);
  if (
    type.kind === "enum" &&
    type.enumeration.isFixed &&
    style === "direct" &&
    first &&
    isExpression(first) &&
    first.type.kind === "arithmetic"
  ) {
    return convertTo(initialize(type.enumeration.underlying, first, scope), unqualified(type));
  }
  if (!first) return valueInitialize(type, position, scope);
  warnOfNarrowing(first, type, scope);
  return applyInitializer(type, { isDirect: style === "direct", operands: elements, position }, scope);
}

function constructFromList(record: Record, list: BracedList, style: Style, scope: Scope): Expression {
  const { elements, position } = list;
  const element = initializerListElement(record.type);
  if (element) {
    const array = glvalue(
      listInitialize(arrayOf(addQualifiers(element, CONST), elements.length), list, "copy", scope),
      scope,
    );
    const [start, length] = record.fields;
    if (start?.type.kind !== "pointer" || !length || !isIntegral(length.type))
      fail(position, `'${spell(record.type)}' must hold a pointer and a length`);
    return aggregate(
      record.type,
      [fieldPart(start, decay(array)), fieldPart(length, constant(SIZE, elements.length, position))],
      position,
    );
  }
  const hasDefault = (): boolean =>
    viableMatches(constructorsOf(record, "direct"), { position, scope, operands: [], convert: implicitConversion })
      .length > 0;
  if (elements.length === 0 && (!constructorsOf(record, "direct").some(takesInitializerList) || hasDefault()))
    return valueInitialize(record.type, position, scope);

  const firstParameter = (entity: Entity): Type | undefined => signatureOf(entity).type?.parameters[0];
  const all = constructorsOf(record, style);
  const takingList = all.filter(takesInitializerList);
  const whole = bestOf(
    viableMatches(takingList, { position, scope, operands: [list], convert: implicitConversion }),
    scope,
  );
  if (whole) return constructWith(record, whole, position, scope);
  if (elements.length !== 1 || elements[0].kind !== "list") return construct(record, elements, style, position, scope);
  // In `T{{…}}` the inner braces are not a T to be copied.
  const isCopy = (type: Type | undefined): boolean =>
    type?.kind === "reference" && sameUnqualified(type.target, record.type);
  const call: Call = { position, scope, operands: elements, convert: implicitConversion };
  const match = resolveOverloads(
    all.filter((each) => !isCopy(firstParameter(each))),
    call,
    () => `initialization of '${spell(record.type)}'`,
  );
  return constructWith(record, match, position, scope);
}

/** Deals out the elements of one pair of braces. Inner braces may be left out, so a member can take several. */
class AggregateReader {
  private readonly list: BracedList;
  private readonly scope: Scope;
  private index = 0;

  constructor(list: BracedList, scope: Scope) {
    this.list = list;
    this.scope = scope;
  }

  get next(): Operand | undefined {
    return this.list.elements[this.index];
  }

  get designator(): Token | undefined {
    return this.list.designators[this.index];
  }

  readMembers(type: Type): Expression {
    const { position } = this.list;
    if (type.kind === "record") return this.readFields(type.record, position);
    const array = type as ArrayType;
    requireComplete(array.element, position, "array element");
    const parts: Part[] = [];
    while (this.next && parts.length < Number(array.length ?? Infinity)) {
      const { index } = this;
      parts.push(elementPart(array, parts.length, this.read(array.element)));
      // An element with no members takes nothing from the list, however many there are.
      if (this.index === index) break;
    }
    return padArray(array, parts, position, this.scope);
  }

  private readFields(record: Record, position: Position): Expression {
    const self = createVariable("this", pointerTo(record.type), position, this.scope.context);
    const fields = subobjectsOf(record);
    const parts: Part[] = [];
    let usesSelf = false;
    for (const field of fields) {
      if (record.isUnion && parts.length > 0) break;
      const { designator } = this;
      if (this.next && (!designator || designator.text === field.name)) {
        parts.push(fieldPart(field, this.read(field.type)));
      } else if (
        designator &&
        !field.name &&
        recordOf(field.type)?.anonymousField &&
        recordOf(field.type)!.members.has(designator.text)
      ) {
        parts.push(fieldPart(field, this.readMembers(field.type)));
      } else if (field.defaultValue) {
        usesSelf = true;
        parts.push(fieldPart(field, defaultMemberValue(field, self, position, this.scope)!));
      } else if (!record.isUnion) {
        const value = listInitialize(field.type, bracedList([], position), "copy", this.scope);
        if (!isZero(value)) parts.push(fieldPart(field, value));
      }
    }
    return aggregate(record.type, parts, position, {
      isZeroed: parts.length < fields.length,
      self: usesSelf ? self : undefined,
    });
  }

  private read(type: Type): Expression {
    const next = this.next!;
    const hasMembers =
      type.kind === "array" ||
      (type.kind === "record" && type.record.traits.isAggregate && subobjectsOf(type.record).length > 0);
    const isWhole =
      !hasMembers ||
      next.kind === "list" ||
      (type.kind === "array" ? isStringFor(type, next) : implicitConversion(next, type, this.scope));
    if (!isWhole) return this.readMembers(type);
    this.index++;
    warnOfNarrowing(next, type, this.scope);
    return initialize(type, next, this.scope);
  }
}
