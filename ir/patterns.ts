/** Questions about the shape of a value. They expect constants on the right, where `simplify` puts them. */
import { asUnsigned, type IntegerKind } from "../support/arithmetic.ts";
import { FALSE, TRUE } from "./create.ts";
import type { Constant, Instruction, Opcode, Value } from "./ir.ts";
import { I1, type IntegerType, type Type } from "./types.ts";

/** Of an integer type, in bits. */
export function widthOf(type: Type): number {
  return (type as IntegerType).bits;
}

/** `number` is small. Both zeros of a float are 0 here. */
export function isNumber(value: Value, number: number): boolean {
  return value.op === "constant" && Number(value.value) === number;
}

export function isAllOnes(value: Value): boolean {
  return isNumber(value, value.type === I1 ? 1 : -1);
}

/** Whether the value is `op x, constant`. */
export function hasConstant<Op extends Opcode>(
  value: Value,
  op: Op,
): value is Value & Instruction<Op> & { operands: [Value, Constant] } {
  return value.op === op && (value as Instruction).operands[1].op === "constant";
}

/** The `n` of an integer constant that, as unsigned, is 2 to the `n`. */
export function exactLog2(value: Value): number | undefined {
  if (value.op !== "constant") return undefined;
  const unsigned = asUnsigned(value.type.name as IntegerKind, value.value);
  const exponent = Math.round(Math.log2(Number(unsigned)));
  // These compare a bigint with a number exactly.
  return unsigned > 0 && unsigned >= 2 ** exponent && unsigned <= 2 ** exponent ? exponent : undefined;
}

/** The `x` of `not x`. */
export function complemented(value: Value): Value | undefined {
  return value.op === "xor" && isAllOnes(value.operands[1]) ? value.operands[0] : undefined;
}

/** The two conditions that both have the truth value `outcome` whenever this one has. */
export function conjunctsOf(condition: Value, outcome: boolean): Value[] | undefined {
  if (condition.op === (outcome ? "and" : "or")) return (condition as Instruction).operands;
  if (condition.op !== "select") return undefined;
  const [first, ifTrue, ifFalse] = condition.operands;
  if (outcome) return ifFalse === FALSE ? [first, ifTrue] : undefined;
  return ifTrue === TRUE ? [first, ifFalse] : undefined;
}
