/**
 * The typed tree. Every conversion, call, copy and destructor is spelled out, and references are gone: a reference is
 * a pointer that `address` makes and `dereference` follows. So codegen and the evaluator make no language decisions.
 */
import type { BinaryOperator, Conversion, FloatPredicate, IntegerPredicate, Scalar } from "../../support/arithmetic.ts";
import type { Position } from "../../support/source.ts";
import type { Field, Routine, Variable } from "./entities.ts";
import type { Type } from "./types.ts";

/** A prvalue of a class or array type is a recipe that initialises whatever place it is given. */
export type Category = "prvalue" | "lvalue" | "xvalue";

/** One initialised piece of an aggregate; or `count` of them in a row, each evaluated afresh. */
export interface Part {
  readonly offset: number;
  readonly bits: Field["bits"];
  readonly count: number;
  readonly value: Expression;
}

type Node =
  /** A number, or a null pointer. Of the integers, only a zero that is written as such converts to a pointer. */
  | { kind: "constant"; value: Scalar; isLiteralZero?: true }
  | { kind: "string"; bytes: Uint8Array }
  | { kind: "variable"; variable: Variable }
  | { kind: "routine"; routine: Routine }
  /** A field or a base. */
  | { kind: "member"; object: Expression; field: Field }
  /** `load` of an aggregate is a copy of its bytes. `negate` is for floats. */
  | { kind: "dereference" | "address" | "decay" | "load" | "negate"; operand: Expression }
  /** `retype` keeps the bits: it changes signedness, or what a pointer points to. */
  | { kind: "convert"; conversion: Conversion | "retype" | "ptrtoint" | "inttoptr"; operand: Expression }
  | { kind: "binary"; operator: BinaryOperator; left: Expression; right: Expression }
  | { kind: "compare"; predicate: IntegerPredicate | FloatPredicate; left: Expression; right: Expression }
  /** `index` is a pointer plus a signed count of elements, and `difference` the count between two pointers. */
  | { kind: "and" | "or" | "comma" | "index" | "difference"; left: Expression; right: Expression }
  /** Moves a pointer between a class and its base. Null stays null. */
  | { kind: "rebase"; operand: Expression; bytes: number; mayBeNull: boolean }
  | { kind: "conditional"; condition: Expression; ifTrue: Expression; ifFalse: Expression }
  | { kind: "assign"; target: Expression; value: Expression }
  /** `target op= operand`. `compute` gives the new value, from the leaves `previous` and `operand`. */
  | { kind: "update"; target: Expression; operand: Expression; compute: Expression; givesPrevious: boolean }
  | { kind: "previous" | "operand" }
  /** A member function's object comes first, as a pointer. An argument of class type is a `temporary`. */
  | { kind: "call"; callee: Routine | Expression; arguments: Expression[]; isRightFirst?: boolean }
  | { kind: "intrinsic"; name: string; modifiers: string[]; arguments: Expression[] }
  | { kind: "construct"; routine: Routine; arguments: Expression[]; isZeroed: boolean }
  /** With no parts and not zeroed, it leaves its place as it was. `self`, if present, points at that place. */
  | { kind: "aggregate"; parts: Part[]; isZeroed: boolean; self: Variable | undefined }
  /** Initialises an unnamed variable, and gives it as a glvalue. */
  | { kind: "temporary"; variable: Variable; value: Expression }
  /** Runs a statement, and gives nothing. */
  | { kind: "statement"; statement: Statement }
  /** Initialises the object that `target` points to, and gives `target`. */
  | { kind: "emplace"; target: Expression; value: Expression };

export type ExpressionOf<Kind extends Node["kind"]> = {
  [Each in Kind]: Readonly<{ kind: Each; type: Type; category: Category; position: Position } & Node>;
}[Kind];
export type Expression = ExpressionOf<Node["kind"]>;

export interface Label {
  readonly name: string;
}

export interface AsmOperand {
  readonly constraint: string;
  /** An lvalue for an output, a scalar for an input. */
  readonly value: Expression;
}

export type Statement = Readonly<
  { position: Position } & (
    | { kind: "block"; statements: Statement[] }
    | { kind: "declare"; variable: Variable; value: Expression | undefined }
    | { kind: "expression"; value: Expression }
    | { kind: "if"; arms: { condition: Expression; body: Statement }[]; otherwise: Statement | undefined }
    | {
        kind: "loop";
        condition: Expression | undefined;
        testsFirst: boolean;
        step: Expression | undefined;
        body: Statement;
        unroll: number | "full" | undefined;
      }
    | { kind: "switch"; value: Expression; cases: Map<Scalar, Label>; otherwise: Label | undefined; body: Statement }
    | { kind: "label"; label: Label }
    /** A jump first runs `cleanups`: the destructors of the variables that it leaves. */
    | { kind: "goto"; label: Label; cleanups: Expression[] }
    | { kind: "break" | "continue"; cleanups: Expression[] }
    | { kind: "return"; value: Expression | undefined; cleanups: Expression[] }
    /** Operands are numbered `$0`, `$1` in the text, outputs first. */
    | { kind: "asm"; text: string; hasEffects: boolean; outputs: AsmOperand[]; inputs: AsmOperand[] }
  )
>;
export type StatementOf<Kind extends Statement["kind"]> = Statement & { kind: Kind };

export function isBitField(expression: Expression): boolean {
  return expression.kind === "member" && expression.field.bits !== undefined;
}

/** An operation that a long run of operators nests to the left. */
export type Link = ExpressionOf<"convert" | "binary" | "compare" | "and" | "or" | "index">;

function isLink(expression: Expression): expression is Link {
  const { kind } = expression;
  return (
    kind === "binary" || kind === "convert" || kind === "compare" || kind === "index" || kind === "and" || kind === "or"
  );
}

/** `a + b + c + …` as `a` and the operations to apply to it in turn, so that length never becomes depth. */
export function unchain(expression: Link): { first: Expression; links: Link[] } {
  const links: Link[] = [];
  let first: Expression = expression;
  for (; isLink(first); first = first.kind === "convert" ? first.operand : first.left) links.push(first);
  return { first, links: links.toReversed() };
}

/** The operands of `a, b, c, …` before the last. */
export function discardedOperands(comma: ExpressionOf<"comma">): Expression[] {
  const operands: Expression[] = [];
  let rest = comma.left;
  for (; rest.kind === "comma"; rest = rest.left) operands.push(rest.right);
  return [rest, ...operands.toReversed()];
}

/** The whole object that a glvalue is a part of, as far as the expression shows it. */
export function enclosingObject(place: Expression): Expression {
  if (place.kind === "member") return enclosingObject(place.object);
  if (place.kind === "comma") return enclosingObject(place.right);
  if (place.kind !== "dereference") return place;
  // An element of an array, or a cast to a reference.
  const pointer =
    place.operand.kind === "index" || place.operand.kind === "convert" ? unchain(place.operand).first : place.operand;
  return pointer.kind === "address" || pointer.kind === "decay" ? enclosingObject(pointer.operand) : place;
}
