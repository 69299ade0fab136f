/** What a piece of expression syntax is before its context has had a say. */
import type { Position } from "../../../support/source.ts";
import type { Entity, Routine } from "../../ast/entities.ts";
import { spell } from "../../ast/spelling.ts";
import type { Expression } from "../../ast/tree.ts";
import { SPACE_BITS, type Type, withQualifiers } from "../../ast/types.ts";
import type { Token } from "../../token.ts";
import type { WrittenArgument } from "../templates/arguments.ts";

export interface OverloadSet {
  readonly kind: "overloads";
  readonly position: Position;
  readonly name: string;
  readonly candidates: Entity[];
  readonly templateArguments: WrittenArgument[] | undefined;
  /** The `x` of `x.f`. */
  readonly object: Expression | undefined;
  /** Of `&S::f`: what it comes to once a function is chosen. */
  readonly memberPointer?: (routine: Routine) => Expression;
}

export interface BracedList {
  readonly kind: "list";
  readonly position: Position;
  readonly elements: Operand[];
  readonly designators: (Token | undefined)[];
}

/** An argument in host code that could not be checked. It fits any parameter, and says nothing about it. */
export interface UnknownOperand {
  readonly kind: "unknown";
  readonly position: Position;
}

export type Operand = Expression | OverloadSet | BracedList | UnknownOperand;

export function bracedList(elements: Operand[], position: Position): BracedList {
  return { kind: "list", position, elements, designators: [] };
}

export function isExpression(operand: Operand): operand is Expression {
  return operand.kind !== "overloads" && operand.kind !== "list" && operand.kind !== "unknown";
}

/** The types that argument-dependent lookup starts from. */
export function typesOf(operands: Operand[]): Type[] {
  return operands.flatMap((operand) => {
    if (operand.kind === "overloads")
      return operand.candidates.flatMap((each) => (each.kind === "routine" ? [each.type] : []));
    return isExpression(operand) ? [operand.type] : [];
  });
}

export function describe(operand: Operand): string {
  if (isExpression(operand)) return `'${spell(withQualifiers(operand.type, operand.type.qualifiers & ~SPACE_BITS))}'`;
  if (operand.kind !== "overloads") return "an initializer list";
  const [first, ...others] = operand.candidates;
  return first?.kind === "routine" && others.length === 0
    ? `'${spell(first.type)}'`
    : `the overloaded function '${operand.name}'`;
}
