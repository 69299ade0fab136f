/**
 * Division by a constant as a multiplication, after Granlund and Montgomery, "Division by Invariant Integers using
 * Multiplication". GPUs have no integer divider: `div` is some twenty instructions, and in 64 bits a hundred.
 *
 * Let `m` be `2^k / d` rounded up, so that `m * d = 2^k + e`. Then `n * m / 2^k` is `n / d` plus `n * e / (d * 2^k)`,
 * and if `n * e < 2^k` the excess is under `1 / d`, too little to change the whole part. We take the least such `k`
 * that is at least the width, so that the high half of the product holds the quotient.
 *
 *     udiv i32 %n, 10    =>    lshr (umulhi %n, 0xCCCCCCCD), 3
 *
 * A remainder becomes `n - n / d * d` if `d` is constant or the quotient is wanted too; value numbering then shares it.
 */
import { asSigned, asUnsigned } from "../../../support/arithmetic.ts";
import { Facts } from "../../analysis/facts.ts";
import type { Builder } from "../../builder.ts";
import { constant, zero } from "../../create.ts";
import type { Instruction, IrFunction, Value } from "../../ir.ts";
import { widthOf } from "../../patterns.ts";
import { I1, I32, type IntegerType } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const divideByConstants: Pass = { name: "divide-by-constants", scope: "function", run: expandDivisions };

export type Division = Instruction<"udiv" | "sdiv" | "urem" | "srem">;

export function isDivision(instruction: Instruction): instruction is Division {
  const { op } = instruction;
  return op === "udiv" || op === "sdiv" || op === "urem" || op === "srem";
}

export const isSigned = ({ op }: Division): boolean => op === "sdiv" || op === "srem";
export const isRemainder = ({ op }: Division): boolean => op === "urem" || op === "srem";

function expandDivisions(fn: IrFunction, { target }: PassContext): boolean {
  const divisions = fn.blocks.flatMap((block) => block.instructions.filter(isDivision));
  if (divisions.length === 0) return false;
  const keyOf = (each: Division): string => `${isSigned(each)} ${each.operands[0].id} ${each.operands[1].id}`;
  const quotients = new Set(divisions.filter((each) => !isRemainder(each)).map(keyOf));
  const isWorthExpanding = (each: Instruction): each is Division =>
    isDivision(each) && (hasConstantDivisor(each) || (isRemainder(each) && quotients.has(keyOf(each))));

  const facts = new Facts(fn, target);
  return expandEach(fn, isWorthExpanding, (builder, division) => {
    const [dividend, divisor] = division.operands;
    const quotient = hasConstantDivisor(division)
      ? divide(builder, division, facts)
      : builder.binary(isSigned(division) ? "sdiv" : "udiv", dividend, divisor);
    return isRemainder(division) ? builder.binary("sub", dividend, builder.binary("mul", quotient, divisor)) : quotient;
  });
}

function hasConstantDivisor({ type, operands: [, divisor] }: Division): boolean {
  return divisor.op === "constant" && divisor !== zero(type) && type !== I1;
}

function divide(builder: Builder, division: Division, facts: Facts): Value {
  const [dividend, divisor] = division.operands;
  const type = division.type as IntegerType;
  const signed = isSigned(division);
  const by = BigInt((signed ? asSigned : asUnsigned)(type.name, (divisor as Value & { op: "constant" }).value));
  const word = type.bits < 32 ? builder.cast(signed ? "sext" : "zext", dividend, I32) : dividend;
  const { min, max } = facts.of(dividend);
  const magnitude = by < 0n ? -by : by;

  let quotient: Value;
  if (signed && min < 0) quotient = divideSigned(builder, word, magnitude);
  else {
    const isBounded = min >= 0 && Number.isFinite(max);
    const largest = isBounded ? BigInt(max) : (1n << BigInt(min >= 0 ? type.bits - 1 : type.bits)) - 1n;
    quotient = divideUnsigned(builder, word, magnitude, largest);
  }
  return builder.cast("trunc", by < 0n ? builder.binary("sub", zero(word.type), quotient) : quotient, type);
}

const isPowerOfTwo = (number: bigint): boolean => (number & (number - 1n)) === 0n;
const floorLog2 = (number: bigint): number => number.toString(2).length - 1;

function shiftRight(builder: Builder, op: "lshr" | "ashr", value: Value, count: number): Value {
  return count === 0 ? value : builder.binary(op, value, constant(value.type, count));
}

function highProduct(builder: Builder, name: "umulhi" | "smulhi", value: Value, multiplier: bigint): Value {
  return builder.intrinsic(name, value.type, [value, constant(value.type, multiplier)]);
}

/** The `m`, and `k` less the width, that serve for every dividend up to `largest`. */
function reciprocalOf(divisor: bigint, largest: bigint, width: number): { multiplier: bigint; shift: number } {
  for (let shift = 0; ; shift++) {
    const power = 1n << BigInt(width + shift);
    const multiplier = power / divisor + 1n;
    if ((multiplier * divisor - power) * largest < power) return { multiplier, shift };
  }
}

function divideUnsigned(builder: Builder, dividend: Value, divisor: bigint, largest: bigint): Value {
  if (isPowerOfTwo(divisor)) return shiftRight(builder, "lshr", dividend, floorLog2(divisor));
  const width = widthOf(dividend.type);
  const { multiplier, shift } = reciprocalOf(divisor, largest, width);
  if (floorLog2(multiplier) < width) {
    return shiftRight(builder, "lshr", highProduct(builder, "umulhi", dividend, multiplier), shift);
  }
  // The multiplier is one bit too long. Halving both sides first, where that is exact, makes room for it.
  const twos = divisor & -divisor;
  if (twos > 1n) {
    return divideUnsigned(
      builder,
      shiftRight(builder, "lshr", dividend, floorLog2(twos)),
      divisor / twos,
      largest / twos,
    );
  }
  // Otherwise its top bit adds the dividend once more, in a way that cannot overflow.
  const high = highProduct(builder, "umulhi", dividend, multiplier);
  const halfRest = shiftRight(builder, "lshr", builder.binary("sub", dividend, high), 1);
  return shiftRight(builder, "lshr", builder.binary("add", halfRest, high), shift - 1);
}

/** Shifts round down, and C rounds towards zero, so a negative dividend needs a correction. */
function divideSigned(builder: Builder, dividend: Value, divisor: bigint): Value {
  if (divisor === 1n) return dividend;
  const width = widthOf(dividend.type);
  if (isPowerOfTwo(divisor)) {
    const exponent = floorLog2(divisor);
    const bias = shiftRight(builder, "lshr", shiftRight(builder, "ashr", dividend, width - 1), width - exponent);
    return shiftRight(builder, "ashr", builder.binary("add", dividend, bias), exponent);
  }
  const { multiplier, shift } = reciprocalOf(divisor, 1n << BigInt(width - 1), width);
  let high = highProduct(builder, "smulhi", dividend, multiplier);
  // A multiplier with its top bit set was taken as negative.
  if (floorLog2(multiplier) === width - 1) high = builder.binary("add", high, dividend);
  return builder.binary(
    "add",
    shiftRight(builder, "ashr", high, shift),
    shiftRight(builder, "lshr", dividend, width - 1),
  );
}
