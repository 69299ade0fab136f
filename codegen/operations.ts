/** Operations on values that have been emitted already: arithmetic, comparisons and conversions. */
import { alignOf, isComplete, sizeOf } from "../frontend/ast/demand.ts";
import type { ExpressionOf } from "../frontend/ast/tree.ts";
import { isFloating, type PointerType, representation, type Type } from "../frontend/ast/types.ts";
import { constant } from "../ir/create.ts";
import { Flag, type Value } from "../ir/ir.ts";
import * as ir from "../ir/types.ts";
import type { BinaryOperator, FloatPredicate, IntegerPredicate } from "../support/arithmetic.ts";
import type { FunctionEmitter } from "./emitter.ts";
import { valueType } from "./types.ts";

/** What `--fast-math` allows an operation on this type. */
export function flushFlag({ options }: FunctionEmitter, type: ir.Type): number {
  return options.fastMath && type === ir.F32 ? Flag.FlushDenormals : 0;
}

export function emitBinary(
  emitter: FunctionEmitter,
  operator: BinaryOperator,
  type: Type,
  left: Value,
  right: Value,
): Value {
  const { builder, options } = emitter;
  if (!isFloating(type)) {
    const mayOverflow = operator === "add" || operator === "sub" || operator === "mul";
    return builder.binary(operator, left, right, mayOverflow && representation(type).isSigned ? Flag.NoSignedWrap : 0);
  }
  const flush = flushFlag(emitter, left.type);
  if (operator === "fdiv") return builder.binary(operator, left, right, flush ? flush | Flag.Approximate : 0);
  return builder.binary(operator, left, right, options.contract ? flush | Flag.Contract : flush);
}

export function emitCompare(
  { builder }: FunctionEmitter,
  predicate: IntegerPredicate | FloatPredicate,
  left: Value,
  right: Value,
): Value {
  return left.type.kind === "float"
    ? builder.fcmp(predicate as FloatPredicate, left, right)
    : builder.icmp(predicate as IntegerPredicate, left, right);
}

export function emitConversion(
  { builder }: FunctionEmitter,
  { conversion, type, operand }: ExpressionOf<"convert">,
  value: Value,
): Value {
  const wanted = valueType(type);
  switch (conversion) {
    case "retype":
      return builder.cast("addrspacecast", value, wanted);
    case "ptrtoint":
      return builder.resize(builder.cast("ptrtoint", value, ir.I64), wanted);
    case "inttoptr":
      return builder.cast("inttoptr", builder.resize(value, ir.I64, representation(operand.type).isSigned), wanted);
    default:
      return builder.cast(conversion, value, wanted);
  }
}

export function strideOf(pointer: Type): number {
  return sizeOf((pointer as PointerType).target);
}

export function emitDifference({ builder }: FunctionEmitter, pointer: Type, left: Value, right: Value): Value {
  const bytes = builder.binary("sub", builder.cast("ptrtoint", left, ir.I64), builder.cast("ptrtoint", right, ir.I64));
  return builder.binary("sdiv", bytes, constant(ir.I64, strideOf(pointer) || 1), Flag.Exact);
}

/** What can be assumed of the address in a pointer of this type. */
export function pointeeAlignment(pointer: Type): number {
  const { target } = pointer as PointerType;
  return target.kind !== "function" && isComplete(target.kind === "array" ? target.element : target)
    ? alignOf(target)
    : 1;
}
