/** Rules for integer arithmetic. Each comment is one rule; `C` and `D` are constants. */
import { evaluateBinary, type IntegerKind, type IntegerOperator } from "../../../support/arithmetic.ts";
import { decomposeAddress, haveSameVariablePart, smallConstant } from "../../analysis/address.ts";
import { fitsIn, trailingZeros } from "../../analysis/facts.ts";
import { constant, zero } from "../../create.ts";
import { Flag, type Instruction, type Value } from "../../ir.ts";
import { complemented, exactLog2, hasConstant, isAllOnes, isNumber, widthOf } from "../../patterns.ts";
import { FLOAT_INVERSE, INVERSE } from "../../predicates.ts";
import { I1, I32, I64 } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

const { NoSignedWrap, NoUnsignedWrap, Exact } = Flag;

function negated(value: Value): Value | undefined {
  return value.op === "sub" && isNumber(value.operands[0], 0) ? value.operands[1] : undefined;
}

/** (x op C) op D = x op (C op D). If neither step overflowed and `C op D` does not, nor does the one step. */
function mergeConstants(simplifier: Simplifier, instruction: Instruction<IntegerOperator>): Value | undefined {
  const { op, type, flags } = instruction;
  const [left, right] = instruction.operands;
  if (right.op !== "constant" || !hasConstant(left, op)) return undefined;
  const [first, second] = [left.operands[1].value, right.value];
  const merged = evaluateBinary(op, type.name as IntegerKind, first, second);
  const exact = op === "add" ? Number(first) + Number(second) : Number(first) * Number(second);
  const keepable = first > 0 && second > 0 ? NoSignedWrap | NoUnsignedWrap : NoSignedWrap;
  const kept = fitsIn(type, { min: exact, max: exact }) ? flags & left.flags & keepable : 0;
  return simplifier.binary(op, left.operands[0], constant(type, merged), kept);
}

/** Records that the operands' ranges leave no room for overflow, which later lets an index be taken apart. */
function inferFlags({ facts }: Simplifier, instruction: Instruction): undefined {
  const { type, operands, flags } = instruction;
  if (flags & NoUnsignedWrap || type === I1) return;
  const range = facts.unwrappedRange(instruction);
  if (!(flags & NoSignedWrap) && !fitsIn(type, range)) return;
  const isPositive = range.min >= 0 && facts.isNonNegative(operands[0]) && facts.isNonNegative(operands[1]);
  instruction.flags |= isPositive ? NoSignedWrap | NoUnsignedWrap : NoSignedWrap;
}

export function simplifyAdd(simplifier: Simplifier, add: Instruction<"add">): Value | undefined {
  const [left, right] = add.operands;
  if (isNumber(right, 0)) return left;
  // (x - y) + y = x
  if (left.op === "sub" && left.operands[1] === right) return left.operands[0];
  if (right.op === "sub" && right.operands[1] === left) return right.operands[0];
  // x + (0 - y) = x - y
  const subtracted = negated(right);
  if (subtracted)
    return simplifier.binary("sub", left, subtracted, add.flags & (right as Instruction).flags & NoSignedWrap);
  inferFlags(simplifier, add);
  // An index that is known not to overflow can be taken apart, and one sum with a step that may wrap could not.
  const losesPromise = add.type === I32 && left.op === "add" && add.flags & ~left.flags & NoSignedWrap;
  return losesPromise ? undefined : mergeConstants(simplifier, add);
}

export function simplifySubtract(simplifier: Simplifier, subtract: Instruction<"sub">): Value | undefined {
  const { type, flags } = subtract;
  const [left, right] = subtract.operands;
  if (left === right) return zero(type);
  // x - C = x + -C, and only the least integer is its own negative
  if (right.op === "constant") {
    const negative = constant(type, -right.value);
    return simplifier.binary("add", left, negative, negative === right ? 0 : flags & NoSignedWrap);
  }
  // (x + y) - y = x
  if (left.op === "add" && left.operands[1] === right) return left.operands[0];
  if (left.op === "add" && left.operands[0] === right) return left.operands[1];
  // (x + y) - (x + z) = y - z
  if (left.op === "add" && right.op === "add" && left.operands[0] === right.operands[0]) {
    return simplifier.binary("sub", left.operands[1], right.operands[1]);
  }
  // x - (x - y) = y
  if (right.op === "sub" && right.operands[0] === left) return right.operands[1];
  // &p[C] - &p[D] = C - D
  if (left.op === "ptrtoint" && right.op === "ptrtoint" && left.operands[0].type === right.operands[0].type) {
    const [end, start] = [decomposeAddress(left.operands[0], true), decomposeAddress(right.operands[0], true)];
    if (haveSameVariablePart(end, start)) return constant(type, end.offset - start.offset);
  }
  return inferFlags(simplifier, subtract);
}

export function simplifyMultiply(simplifier: Simplifier, multiply: Instruction<"mul">): Value | undefined {
  const { type, flags } = multiply;
  const [left, right] = multiply.operands;
  if (isNumber(right, 0)) return right;
  if (isNumber(right, -1)) return simplifier.binary("sub", zero(type), left, flags & NoSignedWrap);
  // x * 2^n = x << n, but the sign bit as a factor is negative
  const exponent = exactLog2(right);
  if (exponent !== undefined) {
    return simplifier.binary("shl", left, constant(type, exponent), exponent < widthOf(left.type) - 1 ? flags : 0);
  }
  return inferFlags(simplifier, multiply) ?? mergeConstants(simplifier, multiply);
}

export function simplifyDivide(simplifier: Simplifier, divide: Instruction<IntegerOperator>): Value | undefined {
  const { facts } = simplifier;
  const { op, type, flags } = divide;
  const [left, right] = divide.operands;
  const isRemainder = op === "urem" || op === "srem";
  const [dividend, divisor] = [facts.of(left), facts.of(right)];
  const exponent = exactLog2(right);
  // No GPU divides 64-bit integers in hardware.
  const inWords = (extension: "sext" | "zext"): Value => {
    const narrow = simplifier.binary(
      op,
      simplifier.cast("trunc", left, I32),
      simplifier.cast("trunc", right, I32),
      flags,
    );
    return simplifier.cast(extension, narrow, I64);
  };
  if (isNumber(right, 1)) return isRemainder ? zero(type) : left;
  if (dividend.min >= 0 && dividend.max < divisor.min) return isRemainder ? left : zero(type);

  if (op === "sdiv" || op === "srem") {
    if (dividend.min >= 0 && divisor.min >= 0)
      return simplifier.binary(isRemainder ? "urem" : "udiv", left, right, flags);
    if (type === I64 && fitsIn(I32, dividend) && fitsIn(I32, divisor) && divisor.min > 0) return inWords("sext");
    if (exponent === undefined || exponent > 30 || divisor.min < 0) return undefined;
    if (!(flags & Exact) && dividend.bits & (2 ** exponent - 1)) return undefined;
    return isRemainder ? zero(type) : simplifier.binary("ashr", left, constant(type, exponent), Exact);
  }
  if (exponent !== undefined && !isRemainder) return simplifier.binary("lshr", left, constant(type, exponent), flags);
  // x % 2^n = x & (2^n - 1)
  if (isRemainder && (exponent !== undefined || (right.op === "shl" && isNumber(right.operands[0], 1)))) {
    return simplifier.binary("and", left, simplifier.binary("add", right, constant(type, -1)));
  }
  const areWords = Math.min(dividend.min, divisor.min) >= 0 && Math.max(dividend.max, divisor.max) < 2 ** 32;
  return type === I64 && areWords ? inWords("zext") : undefined;
}

export function simplifyShift(simplifier: Simplifier, shift: Instruction<"shl" | "lshr" | "ashr">): Value | undefined {
  const { facts } = simplifier;
  const { op, type, flags } = shift;
  const [left, right] = shift.operands;
  if (isNumber(left, 0) || isNumber(right, 0)) return left;
  if (op === "ashr" && facts.isNonNegative(left)) return simplifier.binary("lshr", left, right, flags);
  if (op === "shl") inferFlags(simplifier, shift);
  const count = shiftCount(shift);
  if (count === undefined) return undefined;

  const earlier = shiftCount(left) ?? Infinity;
  const [shifted] = earlier === Infinity ? [] : (left as Instruction).operands;
  // (x << C) << D = x << (C + D)
  if (left.op === op && earlier + count < widthOf(left.type)) {
    return simplifier.binary(op, shifted, constant(type, earlier + count), flags & left.flags);
  }
  // A shift and its opposite clear some bits.
  if (earlier === count && op === "shl" && left.op !== "shl")
    return simplifier.binary("and", shifted, constant(type, -(2 ** count)));
  if (earlier === count && op !== "shl" && left.op === "shl") {
    if (left.flags & (op === "ashr" ? NoSignedWrap : NoUnsignedWrap)) return shifted;
    if (op === "lshr")
      return simplifier.binary("and", shifted, constant(type, (1n << BigInt(widthOf(left.type) - count)) - 1n));
  }
  // (x | y) >> C = y >> C, if x is shifted out
  if (op === "lshr" && left.op === "or") {
    const index = left.operands.findIndex((part) => facts.isNonNegative(part) && facts.of(part).max < 2 ** count);
    if (index >= 0) return simplifier.binary("lshr", left.operands[1 - index], right);
  }
  return op === "shl" ? undefined : shiftTerms(simplifier, shift, count);
}

/** (x + C) >> D = (x >> D) + (C >> D), if nothing carries into the bits that stay. Padded indices are made so. */
function shiftTerms(
  simplifier: Simplifier,
  shift: Instruction<"shl" | "lshr" | "ashr">,
  count: number,
): Value | undefined {
  const [sum, distance] = shift.operands;
  const promise = shift.op === "ashr" ? NoSignedWrap : NoUnsignedWrap;
  if (!hasConstant(sum, "add") || !(sum.flags & promise) || count > 30) return undefined;
  const [term] = sum.operands;
  const addend = smallConstant(sum.operands[1]);
  if (addend === undefined || (addend < 0 && shift.op === "lshr")) return undefined;
  const kept = Math.floor(addend / 2 ** count);
  if (addend - kept * 2 ** count >= 2 ** trailingZeros(simplifier.facts.of(term).bits)) return undefined;
  return simplifier.binary("add", simplifier.binary(shift.op, term, distance), constant(sum.type, kept), NoSignedWrap);
}

/** Of a shift by a constant that is less than the width. */
function shiftCount(value: Value): number | undefined {
  if (!hasConstant(value, "shl") && !hasConstant(value, "lshr") && !hasConstant(value, "ashr")) return undefined;
  const count = Number(value.operands[1].value);
  return count >= 0 && count < widthOf(value.type) ? count : undefined;
}

export function simplifyAnd(simplifier: Simplifier, and: Instruction<"and">): Value | undefined {
  const [left, right] = and.operands;
  if (left === right || isAllOnes(right)) return left;
  if (isNumber(right, 0)) return right;
  if (right.op !== "constant") return undefined;
  // x & C = x, if x has no other bits
  const { min, max, bits } = simplifier.facts.of(left);
  const mask = simplifier.facts.of(right);
  const hasHighBits = and.type === I64 && (min < 0 || max >= 2 ** 32);
  if ((bits & ~mask.bits) === 0 && (!hasHighBits || (mask.max < 0 && mask.min >= -(2 ** 32)))) return left;
  // (x | y) & C = x & C, if y has none of these bits
  if (left.op === "or" && (and.type !== I64 || (mask.min >= 0 && mask.max < 2 ** 32))) {
    const index = left.operands.findIndex((part) => (simplifier.facts.of(part).bits & mask.bits) === 0);
    if (index >= 0) return simplifier.binary("and", left.operands[1 - index], right);
  }
  const known = mask.min >= 0 && mask.max < MAX_LOW_MASK ? lowBitsOf(simplifier, left, mask.bits) : undefined;
  return known === undefined ? mergeConstants(simplifier, and) : constant(and.type, known & mask.bits);
}

const MAX_LOW_MASK = 2 ** 8;

/** A number that agrees with the value up to the mask's highest bit: that of `~(4 * i + 1)` under 3 is -2. */
function lowBitsOf(simplifier: Simplifier, value: Value, mask: number): number | undefined {
  const inverted = complemented(value);
  const sum = inverted ?? value;
  const [base, added] = hasConstant(sum, "add") ? sum.operands : [sum, zero(sum.type)];
  if (trailingZeros(simplifier.facts.of(base).bits) < 32 - Math.clz32(mask)) return undefined;
  const { bits } = simplifier.facts.of(added);
  return inverted ? ~bits : bits;
}

export function simplifyOr(simplifier: Simplifier, or: Instruction<"or">): Value | undefined {
  const [left, right] = or.operands;
  if (left === right || isNumber(right, 0)) return left;
  if (isAllOnes(right)) return right;
  return funnelShift(simplifier, left, right) ?? funnelShift(simplifier, right, left) ?? mergeConstants(simplifier, or);
}

/** x << C | y >> (32 - C) is one instruction, and a rotation where x is y. In 64 bits a rotation is two. */
function funnelShift(simplifier: Simplifier, high: Value, low: Value): Value | undefined {
  if (high.op !== "shl" || low.op !== "lshr") return undefined;
  const [[upper, left], [lower, right]] = [high.operands, low.operands];
  const isWhole = (shiftCount(high) ?? 0) + (shiftCount(low) ?? 0) === widthOf(high.type);
  if (high.type === I64 && isWhole && upper === lower) return rotateHalves(simplifier, upper, shiftCount(high)!);
  const rotates = upper === lower && (isRestOfWord(left, right) || isRestOfWord(right, left));
  return high.type === I32 && (isWhole || rotates)
    ? simplifier.intrinsic("fshl", I32, [upper, lower, left])
    : undefined;
}

/** Whether `rest` is `32 - count`, modulo 32. */
function isRestOfWord(rest: Value, count: Value): boolean {
  const unmasked = (value: Value): Value =>
    hasConstant(value, "and") && isNumber(value.operands[1], 31) ? value.operands[0] : value;
  const difference = unmasked(rest);
  if (difference.op !== "sub" || unmasked(difference.operands[1]) !== unmasked(count)) return false;
  return isNumber(difference.operands[0], 32) || (difference !== rest && isNumber(difference.operands[0], 0));
}

function rotateHalves(simplifier: Simplifier, value: Value, count: number): Value {
  const half = constant(I64, 32);
  const halves = [value, simplifier.binary("lshr", value, half)].map((part) => simplifier.cast("trunc", part, I32));
  const [low, high] = count < 32 ? halves : halves.toReversed();
  const shift = (upper: Value, lower: Value): Value =>
    simplifier.cast("zext", simplifier.intrinsic("fshl", I32, [upper, lower, constant(I32, count % 32)]), I64);
  return simplifier.binary("or", shift(low, high), simplifier.binary("shl", shift(high, low), half));
}

export function simplifyXor(simplifier: Simplifier, xor: Instruction<"xor">): Value | undefined {
  const [left, right] = xor.operands;
  if (left === right) return zero(xor.type);
  if (isNumber(right, 0)) return left;
  // (x ^ y) ^ y = x
  if (left.op === "xor" && left.operands[1] === right) return left.operands[0];
  if (left.op === "xor" && left.operands[0] === right) return left.operands[1];
  // !(x < y) = x >= y
  const test = complemented(xor);
  if (test?.op === "icmp") return simplifier.icmp(INVERSE[test.detail], test.operands[0], test.operands[1]);
  if (test?.op === "fcmp")
    return simplifier.emit("fcmp", I1, [...test.operands], FLOAT_INVERSE[test.detail], test.flags);
  return mergeConstants(simplifier, xor);
}
