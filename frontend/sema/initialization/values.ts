/** Moving between categories of expression: reading a value, making a temporary, finding a base, destroying. */
import type { Position } from "../../../support/source.ts";
import {
  address,
  comma,
  constant,
  convertScalar,
  decay,
  dereference,
  index,
  load,
  member,
  sequence,
  storageOf,
  temporary,
} from "../../ast/build.ts";
import { sameUnqualified } from "../../ast/compare.ts";
import { createVariable } from "../../ast/create.ts";
import { requireComplete, valueOf, withLayout, withMembers } from "../../ast/demand.ts";
import type { Field, Record, Routine } from "../../ast/entities.ts";
import { spell, spellSignature } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import {
  type ArrayType,
  DOUBLE,
  innermostElement,
  INT,
  isAggregate,
  isFloating,
  isNumeric,
  pointerTo,
  type PointerType,
  recordOf,
  representation,
  type Type,
  unqualified,
  UNSIGNED,
  VOID,
  VOLATILE,
} from "../../ast/types.ts";
import { read } from "../../constants/memory.ts";
import { DESTRUCTOR } from "../../syntax/syntax.ts";
import { spend } from "../limits.ts";
import { actingFor, requireAccess } from "../names/access.ts";
import { fail, recordUse, type Scope } from "../scope.ts";
import { withIdentity } from "./local-constants.ts";

const MAX_UNROLLED_ELEMENTS = 1024;

/** The value of a scalar; a pointer for an array or a function. An object of class type stays as it is. */
export function rvalue(expression: Expression, scope: Scope): Expression {
  const { type, position } = expression;
  if (type.kind === "array") return decay(addressable(expression, scope));
  if (expression.category === "prvalue" || type.kind === "record") return expression;
  if (type.kind === "function") return address(expression);
  if (type.kind === "void") fail(position, "an expression of type 'void' has no value");
  // Reading in each branch spares the two objects from having their addresses taken.
  if (expression.kind === "conditional") {
    const [ifTrue, ifFalse] = [rvalue(expression.ifTrue, scope), rvalue(expression.ifFalse, scope)];
    return { ...expression, type: unqualified(type), category: "prvalue", ifTrue, ifFalse };
  }
  if (expression.kind === "variable" && expression.variable.storage === "data" && !(type.qualifiers & VOLATILE)) {
    const object = valueOf(expression.variable, position);
    const value = object && read(object, 0, type);
    if (value !== undefined && typeof value !== "object") return constant(unqualified(type), value, position);
  }
  return load(expression);
}

export function promotedType(type: Type): Type {
  if (type.kind === "enum") return type.enumeration.isScoped ? type : type.enumeration.promoted;
  if (type.kind !== "arithmetic" || type.rank > INT.rank) return type;
  return type.rank < INT.rank || type.isSigned ? INT : UNSIGNED;
}

/** The width of the bit-field that an expression names or reads, if it does. */
export function bitFieldWidthOf(expression: Expression): number | undefined {
  switch (expression.kind) {
    case "member":
      return expression.field.bits?.width;
    case "load":
      return bitFieldWidthOf(expression.operand);
    case "comma":
      return bitFieldWidthOf(expression.right);
    case "assign":
    case "update":
      return bitFieldWidthOf(expression.target);
    default:
      return undefined;
  }
}

/** The integer promotions, of a value. A bit-field's go by its width. */
export function promote(value: Expression, width = bitFieldWidthOf(value) ?? Infinity): Expression {
  if (width > 32 || !isNumeric(value.type)) return convertTo(value, promotedType(value.type));
  return convertTo(value, width < 32 || representation(value.type).isSigned ? INT : UNSIGNED);
}

/** A value that has been through a cast or a `?:` is no longer promoted by a bit-field's width. */
export function withoutWidth(value: Expression, scope: Scope): Expression {
  return bitFieldWidthOf(value) ? convertScalar(rvalue(value, scope), value.type) : value;
}

/** What passing to `...` does. */
export function promoteVariadic(value: Expression): Expression {
  return isFloating(value.type) ? convertTo(value, DOUBLE) : promote(value);
}

export function convertTo(value: Expression, type: Type): Expression {
  return sameUnqualified(value.type, type) ? value : convertScalar(value, type);
}

/** Gives a prvalue a place to be. */
export function glvalue(value: Expression, scope: Scope): Expression {
  if (value.category !== "prvalue") return value;
  const { type, position } = value;
  requireComplete(type, position);
  const variable = createVariable("", type, position, scope.context);
  variable.cleanup = destroy(storageOf(variable, position), scope);
  return temporary(variable, value);
}

/** A glvalue whose address the program is to see. */
export function addressable(value: Expression, scope: Scope): Expression {
  return withIdentity(glvalue(value, scope), scope);
}

/** An expression that is evaluated only for its effects. */
export function discarded(value: Expression, scope: Scope): Expression {
  if (value.category === "prvalue") return isAggregate(value.type) ? glvalue(value, scope) : value;
  const readsVolatile =
    value.type.qualifiers & VOLATILE && !isAggregate(value.type) && value.kind !== "assign" && value.kind !== "update";
  return readsVolatile ? load(value) : value;
}

/** Evaluates the address of `place` once, and hands `use` a glvalue that it may repeat. */
export function once(place: Expression, scope: Scope, use: (place: Expression) => Expression): Expression {
  if (place.kind === "variable") return use(place);
  const [setup, held] = heldPlace(place, scope);
  return comma(setup, use(held));
}

/** What stores the address of `place`, and the glvalue that stands for it afterwards. */
export function heldPlace(place: Expression, scope: Scope): [Expression, Expression] {
  const pointer = address(place);
  const variable = createVariable("", pointer.type, place.position, scope.context);
  return [temporary(variable, pointer), dereference(load(storageOf(variable, place.position)), place.category)];
}

/** The elements of an array, for what must be done to each in its own way. */
export function elementsOf(array: Expression): Expression[] {
  const length = Number((array.type as ArrayType).length);
  if (length > MAX_UNROLLED_ELEMENTS)
    fail(
      array.position,
      `an array of more than ${MAX_UNROLLED_ELEMENTS} objects with their own copy or destructor is not supported`,
    );
  return Array.from({ length }, (_, at) =>
    dereference(index(decay(array), constant(INT, at, array.position)), array.category),
  );
}

export function subobjectsOf(record: Record): Field[] {
  return [...record.bases, ...record.fields];
}

/** What ends the life of `object`, a glvalue with no effects, if anything does. */
export function destroy(object: Expression, scope: Scope): Expression | undefined {
  const record = recordOf(innermostElement(object.type));
  if (!record || withLayout(record).traits.trivialDestructor) return undefined;
  const { position } = object;
  spend(scope.sema, position);
  const isArray = object.type.kind === "array";
  const fields = record.isUnion ? [] : subobjectsOf(record);
  const parts = isArray ? elementsOf(object) : fields.map((field) => member(object, field));
  const steps = parts.toReversed().flatMap((part) => destroy(part, isArray ? scope : actingFor(scope, record)) ?? []);
  const destructor = record.members.get(DESTRUCTOR)?.[0];
  if (destructor?.kind === "invalid") throw destructor.error;
  if (destructor?.kind === "routine") requireAccess(destructor, undefined, position, scope);
  if (destructor?.kind === "routine" && destructor.special === "delete")
    fail(position, `call to deleted function '${spellSignature(destructor)}'`);
  if (!isArray && destructor?.kind === "routine" && !destructor.special)
    steps.unshift(callDestructor(destructor, object, scope, position));
  return sequence(steps, position);
}

function callDestructor(callee: Routine, object: Expression, scope: Scope, position: Position): Expression {
  recordUse(scope, callee, position);
  return { kind: "call", type: VOID, category: "prvalue", position, callee, arguments: [address(object)] };
}

/** The bases that lead from `derived` to `base`: none if they are the same class. */
export function basePath(derived: Record, base: Record, position = derived.position): Field[] | undefined {
  if (derived === base) return [];
  let found: Field[] | undefined;
  for (const field of withMembers(derived).bases) {
    const rest = basePath(recordOf(field.type)!, base, position);
    if (rest && found) fail(position, `'${spell(base.type)}' is an ambiguous base of '${spell(derived.type)}'`);
    if (rest) found = [field, ...rest];
  }
  if (found) withLayout(derived);
  return found;
}

export function pathBetween(derived: Type, base: Type, position?: Position): Field[] | undefined {
  return derived.kind === "record" && base.kind === "record"
    ? basePath(derived.record, base.record, position)
    : undefined;
}

/** Like `pathBetween`, but a type that is no class also leads to itself. */
export function pathToSameOrBase(derived: Type, base: Type, position?: Position): Field[] | undefined {
  return sameUnqualified(derived, base) ? [] : pathBetween(derived, base, position);
}

export function toBase(object: Expression, path: Field[]): Expression {
  return path.reduce((inner, field) => member(inner, field), object);
}

/** Moves a pointer along a path of bases, either way. */
export function rebase(
  operand: Expression,
  path: Field[],
  towards: "base" | "derived",
  target: Type,
  { mayBeNull = true } = {},
): Expression {
  const bytes = (towards === "base" ? 1 : -1) * path.reduce((sum, field) => sum + field.offset, 0);
  const type: PointerType = pointerTo(target);
  return bytes === 0
    ? convertScalar(operand, type)
    : { kind: "rebase", type, category: "prvalue", position: operand.position, operand, bytes, mayBeNull };
}
