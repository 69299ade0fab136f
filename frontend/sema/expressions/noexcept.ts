/** The `noexcept` operator. Device code never throws, but templates still choose by what functions promise. */
import type { Position } from "../../../support/source.ts";
import type { Routine } from "../../ast/entities.ts";
import { qualifiedName } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { type FunctionType, type PointerType, withoutReference } from "../../ast/types.ts";
import { DESTRUCTOR } from "../../syntax/syntax.ts";
import { fail } from "../scope.ts";

export function cannotThrow(expression: Expression): boolean {
  const parts = [expression];
  for (const part of parts) {
    if (part.kind === "construct" && !isNoexcept(part.routine, part.position)) return false;
    if (part.kind === "call" && !isNoexcept(part.callee, part.position)) return false;
    if (part.kind === "aggregate") parts.push(...part.parts.map(({ value }) => value));
    else parts.push(...Object.values(part).flat().filter(isOperand));
  }
  return true;
}

function isOperand(value: unknown): value is Expression {
  return typeof value === "object" && value !== null && "category" in value;
}

const CASTS = new Set(["declval", "move", "forward"]);

/** The library does not say what it promises. Its own code keeps every promise, but a template may run the user's. */
function isNoexcept(routine: Routine | Expression, position: Position): boolean {
  if ("category" in routine) return ((routine.type as PointerType).target as FunctionType).isNoexcept === true;
  if (!routine.isLibrary) return routine.isNoexcept?.() ?? routine.name === DESTRUCTOR;
  const takesClass = routine.type.parameters.some((type) => withoutReference(type).kind === "record");
  if (routine.scope.isInTemplate && takesClass && !CASTS.has(routine.name))
    fail(position, `'noexcept' of a call to '${qualifiedName(routine)}' is not supported`);
  return true;
}
