/** Asking for the parts of entities that are worked out on demand, and the sizes that follow from them. */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import type { MemoryObject } from "../constants/memory.ts";
import type { Body, Record, Routine, Variable } from "./entities.ts";
import { spell } from "./spelling.ts";
import { bitsOf, type FunctionType, type Type } from "./types.ts";

/** Runs the entity's definition, at most once. */
function define(entity: Record | Routine | Variable): void {
  const definition = entity.define;
  entity.define = undefined;
  definition?.();
}

/** Declares the members of a record, if it has a definition. While that goes on, it has those seen so far. */
export function withMembers(record: Record): Record {
  if (record.define) define(record);
  return record;
}

/** A class whose definition failed has no layout, though host code may still use its members. */
export function withLayout(record: Record): Record {
  if (withMembers(record).error) throw record.error;
  return record;
}

export function isComplete(type: Type): boolean {
  if (type.kind === "array") return typeof type.length === "number" && isComplete(type.element);
  return type.kind === "record" ? withLayout(type.record).state === "complete" : type.kind !== "void";
}

export function requireComplete(type: Type, position: Position, role = "expression"): void {
  if (!isComplete(type)) throw new SourceError(position, `${role} has incomplete type '${spell(type)}'`);
}

export function sizeOf(type: Type): number {
  // Device code computes it as a double, but it takes the room that the host gives it.
  if (type.kind === "arithmetic" && type.name === "long double") return 16;
  if (type.kind === "array") return Number(type.length ?? 0) * sizeOf(type.element);
  return type.kind === "record" ? withLayout(type.record).size : Math.ceil(bitsOf(type) / 8);
}

export function alignOf(type: Type): number {
  if (type.align) return type.align;
  if (type.kind === "array") return alignOf(type.element);
  return type.kind === "record" ? withLayout(type.record).align : sizeOf(type);
}

/** The bytes that initialising or copying a value of `type` may write. */
export function dataSizeOf(type: Type): number {
  return type.kind === "record" ? withLayout(type.record).dataSize : sizeOf(type);
}

/** By the declarations that have been read so far. */
export function isDefined(routine: Routine): boolean {
  return routine.define !== undefined || routine.body !== undefined;
}

/** Here or further down the file. */
export function hasDefinition(routine: Routine): boolean {
  const find = routine.findDefinition;
  routine.findDefinition = undefined;
  find?.();
  return isDefined(routine);
}

export function bodyOf(routine: Routine): Body | undefined {
  if (!routine.body && hasDefinition(routine)) define(routine);
  return routine.body;
}

/** The body, for a caller that cannot go on without it. */
export function checkedBodyOf(routine: Routine, position: Position): Body {
  const body = bodyOf(routine);
  if (body?.errors.length) throw body.errors[0];
  if (!body?.isComplete)
    throw new SourceError(position, `function '${routine.name}' cannot be used before it is defined`);
  return body;
}

/** The type that a function's name has in an expression. */
export function typeAsValue({ type, object, isNoexcept }: Routine): FunctionType {
  return object || isNoexcept ? { ...type, object, isNoexcept: isNoexcept?.() } : type;
}

export function valueOf(variable: Variable, position = NO_POSITION): MemoryObject | undefined {
  if (variable.define) define(variable);
  if (variable.error)
    throw variable.error.position === NO_POSITION ? new SourceError(position, variable.error.message) : variable.error;
  return variable.value;
}
