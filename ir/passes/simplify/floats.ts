/** Rules for floats. Each gives the same number for every input, infinities and both zeros included. */
import { ROUND } from "../../../support/arithmetic.ts";
import { constant } from "../../create.ts";
import { Flag, type Instruction, isInstruction, type Value } from "../../ir.ts";
import { isNumber } from "../../patterns.ts";
import { F32, F64, type FloatType, I1, I32 } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

type Arithmetic = Instruction<"fadd" | "fsub" | "fmul" | "fdiv">;

export function simplifyFloat(simplifier: Simplifier, { op, type, operands, flags }: Arithmetic): Value | undefined {
  const [left, right] = operands;
  if (op === "fadd" || op === "fsub") {
    // x + 0 is not x where x is -0.
    if (right.op === "constant" && Object.is(right.value, op === "fadd" ? -0 : 0)) return left;
    if (right.op === "fneg") return simplifier.binary(op === "fadd" ? "fsub" : "fadd", left, right.operands[0], flags);
    return undefined;
  }
  if (isNumber(right, 1)) return left;
  if (left.op === "fneg" && right.op === "fneg")
    return simplifier.binary(op, left.operands[0], right.operands[0], flags);
  if (op !== "fdiv" || right.op !== "constant") return undefined;

  // x / C = x * (1 / C), if that is exact or need not be
  const reciprocal = 1 / Number(right.value);
  const exponent = Math.log2(Math.abs(reciprocal));
  const isNormal = Math.abs(exponent) < (type === F64 ? 1022 : type === F32 ? 126 : 14);
  if (!isNormal || !(flags & Flag.Approximate || 2 ** -Math.round(exponent) === Math.abs(Number(right.value))))
    return undefined;
  return simplifier.binary("fmul", left, constant(type, reciprocal), flags & ~Flag.Approximate);
}

/** The float of `type` that was widened to give this value. */
function narrowed(value: Value, type: FloatType): Value | undefined {
  if (value.op === "fpext") return value.operands[0].type === type ? value.operands[0] : undefined;
  const isExact = value.op === "constant" && ROUND[type.name](value.value as number) === value.value;
  return isExact ? constant(type, value.value) : undefined;
}

/**
 * `float y = 0.5 * x` needs no double arithmetic: a double has more than twice a float's digits, so rounding the result
 * of one operation twice is the same as rounding it once.
 */
export function simplifyFloatTruncation(simplifier: Simplifier, { type, operands }: Instruction): Value | undefined {
  const [wide] = operands;
  if (wide.op === "fpext") return narrowed(wide, type as FloatType);
  if (type !== F32 || !isInstruction(wide)) return undefined;
  // A double holds every 32-bit integer.
  if ((wide.op === "sitofp" || wide.op === "uitofp") && wide.operands[0].type === I32) {
    return simplifier.cast(wide.op, wide.operands[0], type);
  }
  const isRoot = wide.op === "intrinsic" && wide.detail.name === "sqrt" && !wide.detail.rounding;
  if (wide.row.group !== "float" && !isRoot) return undefined;
  const narrow = wide.operands.map((operand) => narrowed(operand, F32));
  if (!narrow.every((operand) => operand !== undefined)) return undefined;
  return simplifier.emit(wide.op, type, narrow, wide.detail);
}

export function simplifyFloatComparison(simplifier: Simplifier, compare: Instruction<"fcmp">): Value | undefined {
  const [left, right] = compare.operands;
  if (left.op !== "fpext" || left.operands[0].type !== F32) return undefined;
  const other = narrowed(right, F32);
  return other && simplifier.emit("fcmp", I1, [left.operands[0], other], compare.detail);
}

/** Conversions are slow, most of all from 64 bits, and an extension does not change the number. */
export function simplifyFloatConversion(
  simplifier: Simplifier,
  { op, type, operands }: Instruction,
): Value | undefined {
  const [source] = operands;
  if (source.op === "zext" && source.operands[0].type === I1)
    return simplifier.select(source.operands[0], constant(type, 1), constant(type, 0));
  if (source.op === "zext" && source.operands[0].type === I32)
    return simplifier.cast("uitofp", source.operands[0], type);
  const isSigned = op === "sitofp" && source.op === "sext" && source.operands[0].type === I32;
  return isSigned ? simplifier.cast("sitofp", source.operands[0], type) : undefined;
}
