/**
 * Integer arithmetic on words and pairs of words. The scalar unit does it when no operand is in a VGPR, so what is
 * uniform stays scalar without being asked. Constants fold, which makes the halves of a 64-bit value free to take
 * apart.
 */
import { INT32_OPERATIONS } from "../../../support/arithmetic.ts";
import { constant } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { wordsOf } from "../virtual-code.ts";
import { isConstant, type Word, type Writer, ZERO } from "./writer.ts";

export type Shift = "shl" | "lshr" | "ashr";
export type WordOperator = keyof typeof OPERATORS;

const OPERATORS = {
  add: ["s_add_i32", "v_add_nc_u32"],
  sub: ["s_sub_i32", "v_sub_nc_u32"],
  mul: ["s_mul_i32", "v_mul_lo_u32"],
  and: ["s_and_b32", "v_and_b32"],
  or: ["s_or_b32", "v_or_b32"],
  xor: ["s_xor_b32", "v_xor_b32"],
  shl: ["s_lshl_b32", "v_lshlrev_b32"],
  lshr: ["s_lshr_b32", "v_lshrrev_b32"],
  ashr: ["s_ashr_i32", "v_ashrrev_i32"],
  smin: ["s_min_i32", "v_min_i32"],
  smax: ["s_max_i32", "v_max_i32"],
  umin: ["s_min_u32", "v_min_u32"],
  umax: ["s_max_u32", "v_max_u32"],
  smulhi: ["s_mul_hi_i32", "v_mul_hi_i32"],
  umulhi: ["s_mul_hi_u32", "v_mul_hi_u32"],
} satisfies Record<string, [scalar: Mnemonic, vector: Mnemonic]>;

const LONG_SHIFTS: Record<Shift, [scalar: Mnemonic, vector: Mnemonic]> = {
  shl: ["s_lshl_b64", "v_lshlrev_b64"],
  lshr: ["s_lshr_b64", "v_lshrrev_b64"],
  ashr: ["s_ashr_i64", "v_ashrrev_i64"],
};

export function isShift(operator: string): operator is Shift {
  return operator === "shl" || operator === "lshr" || operator === "ashr";
}

export function log2Of(word: Word): number | undefined {
  return word.kind === "constant" && word.low > 0 && (word.low & (word.low - 1)) === 0
    ? 31 - Math.clz32(word.low)
    : undefined;
}

export function compute(out: Writer, operator: WordOperator, left: Word, operand: Word | number): Word {
  let right = typeof operand === "number" ? constant(operand) : operand;
  const shifts = isShift(operator);
  if (left.kind === "constant" && right.kind === "constant" && operator in INT32_OPERATIONS)
    return constant(INT32_OPERATIONS[operator as "add"](left.low | 0, right.low | 0));
  if (left.kind === "constant" && !shifts && operator !== "sub") [left, right] = [right, left];
  if (isConstant(right, 0)) {
    if (operator === "mul" || operator === "and" || operator === "umulhi") return ZERO;
    if (shifts || operator === "add" || operator === "sub" || operator === "or" || operator === "xor") return left;
  }
  if (operator === "and" && isConstant(right, -1)) return left;
  if (operator === "mul" && log2Of(right) !== undefined) return compute(out, "shl", left, log2Of(right)!);
  if (operator === "sub" && right.kind === "constant") return compute(out, "add", left, -right.low | 0);

  // A whole multiplication takes as long as four other instructions.
  const shift = operator === "mul" && right.kind === "constant" ? log2Of(constant(right.low - 1)) : undefined;
  if (shift && out.isVector(left)) return out.op("v_lshl_add_u32", left, constant(shift), left);

  const [scalar, vector] = OPERATORS[operator];
  if (!out.isVector(left) && !out.isVector(right)) return out.op(scalar, left, right);
  // The short encodings take anything first, and only a VGPR second.
  if (shifts) return out.op(vector, right, left);
  if (out.isVector(right)) return out.op(vector, left, right);
  return out.op(operator === "sub" ? "v_subrev_nc_u32" : vector, right, left);
}

/** `width` bits from bit `start`, extended to a word. */
export function bitField(out: Writer, word: Word, start: number, width: number, isSigned: boolean): Word {
  const down = isSigned ? "ashr" : "lshr";
  if (start + width === 32) return compute(out, down, word, start);
  if (word.kind === "constant") return compute(out, down, compute(out, "shl", word, 32 - start - width), 32 - width);
  if (start === 0 && !isSigned) return compute(out, "and", word, 2 ** width - 1);
  if (out.isVector(word)) return out.op(isSigned ? "v_bfe_i32" : "v_bfe_u32", word, constant(start), constant(width));
  return out.op(isSigned ? "s_bfe_i32" : "s_bfe_u32", word, constant(start | (width << 16)));
}

export function longConstant(value: number | bigint): Word[] {
  const bits = BigInt(value);
  return [constant(Number(BigInt.asIntN(32, bits))), constant(Number(BigInt.asIntN(32, bits >> 32n)))];
}

export function addLong(out: Writer, operator: "add" | "sub", left: readonly Word[], right: readonly Word[]): Word[] {
  if (isConstant(right[0], 0)) return [left[0], compute(out, operator, left[1], right[1])];
  if (operator === "add" && isConstant(left[0], 0)) return [right[0], compute(out, operator, left[1], right[1])];
  const isScalar = out.isScalar(left, right);
  if (!isScalar && operator === "add" && out.has("v_lshl_add_u64"))
    return wordsOf(out.op("v_lshl_add_u64", left, ZERO, right));
  const [low, high] = wordsOf(out.code.create(isScalar ? "sgpr" : "vgpr", 2));
  if (isScalar) {
    out.emit(`s_${operator}_u32`, [left[0], right[0]], undefined, [low]);
    out.emit(operator === "add" ? "s_addc_u32" : "s_subb_u32", [left[1], right[1]], undefined, [high]);
  } else {
    const carry = out.newMask();
    out.emit(`v_${operator}_co_u32`, [left[0], right[0]], undefined, [low, carry]);
    out.emit(`v_${operator}_co_ci_u32`, [left[1], right[1], carry], undefined, [high, out.newMask()]);
  }
  return [low, high];
}

export function shiftLong(out: Writer, shift: Shift, [low, high]: readonly Word[], count: Word): Word[] {
  if (isConstant(count, 0)) return [low, high];
  if (count.kind === "constant" && count.low >= 32) {
    const rest = (count.low - 32) & 31;
    if (shift === "shl") return [ZERO, compute(out, shift, low, rest)];
    return [compute(out, shift, high, rest), shift === "ashr" ? compute(out, shift, high, 31) : ZERO];
  }
  const [scalar, vector] = LONG_SHIFTS[shift];
  return wordsOf(
    out.isScalar([low, high, count]) ? out.op(scalar, [low, high], count) : out.op(vector, count, [low, high]),
  );
}

/** The whole product of two words, plus a pair. */
export function multiplyWide(out: Writer, isSigned: boolean, left: Word, right: Word, plus: readonly Word[]): Word[] {
  if (!out.isScalar([left, right]))
    return wordsOf(out.op(isSigned ? "v_mad_i64_i32" : "v_mad_u64_u32", left, right, plus));
  const product = [compute(out, "mul", left, right), compute(out, isSigned ? "smulhi" : "umulhi", left, right)];
  return addLong(out, "add", product, plus);
}

export function multiplyLong(
  out: Writer,
  left: readonly Word[],
  right: readonly Word[],
  plus: readonly Word[],
): Word[] {
  const shift = isConstant(right[1], 0) && !isConstant(left[1], 0) ? log2Of(right[0]) : undefined;
  if (shift !== undefined && shift <= 4 && out.has("v_lshl_add_u64") && !out.isScalar(left))
    return wordsOf(out.op("v_lshl_add_u64", left, constant(shift), plus));
  if (shift !== undefined) return addLong(out, "add", shiftLong(out, "shl", left, constant(shift)), plus);
  const [low, high] = multiplyWide(out, false, left[0], right[0], plus);
  const crossed = [compute(out, "mul", left[0], right[1]), compute(out, "mul", left[1], right[0])];
  if (out.isVector(high) && !crossed.some((word) => isConstant(word, 0)))
    return [low, out.op("v_add3_u32", high, ...crossed)];
  return [low, compute(out, "add", compute(out, "add", high, crossed[0]), crossed[1])];
}
