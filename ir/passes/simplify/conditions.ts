/** Rules for comparisons, selects, minima and maxima. */
import { compareIntegers, convert, type IntegerKind, type IntegerPredicate } from "../../../support/arithmetic.ts";
import { type Address, decomposeAddress, haveSameVariablePart } from "../../analysis/address.ts";
import type { Interval } from "../../analysis/facts.ts";
import { constant, FALSE, TRUE, zero } from "../../create.ts";
import { Flag, type Instruction, type Value } from "../../ir.ts";
import { complemented, exactLog2, hasConstant, isNumber } from "../../patterns.ts";
import { AS_SIGNED, INVERSE, isEquality, isLess, isUnsigned, SWAPPED } from "../../predicates.ts";
import { I1, I32, I64 } from "../../types.ts";
import { isObject } from "./addresses.ts";
import { isExtension } from "./casts.ts";
import type { Simplifier } from "./simplifier.ts";

const truth = (holds: boolean): Value => (holds ? TRUE : FALSE);

export function simplifyComparison(simplifier: Simplifier, compare: Instruction<"icmp">): Value | undefined {
  const predicate = compare.detail;
  const [left, right] = compare.operands;
  if (left === right) return truth(compareIntegers(predicate, "i32", 0, 0));
  if (left.op === "constant" && right.op !== "constant") return simplifier.icmp(SWAPPED[predicate], right, left);
  if (left.type.kind === "pointer") return comparePointers(predicate, left, right);
  if (left.type === I1) {
    if (right.op !== "constant" || !isEquality(predicate)) return undefined;
    return (predicate === "eq") === (right === TRUE) ? left : simplifier.not(left);
  }
  if (isNumber(right, 0) && isUnsigned(predicate)) {
    if (predicate === "ult" || predicate === "uge") return truth(predicate === "uge");
    return simplifier.icmp(predicate === "ugt" ? "ne" : "eq", left, right);
  }

  const [first, second] = [simplifier.facts.of(left), simplifier.facts.of(right)];
  if (!isUnsigned(predicate) || (first.min >= 0 && second.min >= 0)) {
    if (alwaysHolds(AS_SIGNED[predicate], first, second)) return TRUE;
    if (alwaysHolds(INVERSE[AS_SIGNED[predicate]], first, second)) return FALSE;
  }
  const tested = isEquality(predicate) && isNumber(right, 0) && zeroTogetherWith(simplifier, left);
  if (tested) return simplifier.icmp(predicate, tested, right);
  // x - y == 0 is x == y
  if (isEquality(predicate) && isNumber(right, 0) && (left.op === "sub" || left.op === "xor")) {
    return simplifier.icmp(predicate, left.operands[0], left.operands[1]);
  }
  // x + C < D is x < D - C. A counter keeps its test on its next value, so that the old one can die.
  if (right.op === "constant" && left.type === I32 && hasConstant(left, "add") && left.operands[0].op !== "phi") {
    const moved = Number(right.value) - Number(left.operands[1].value);
    const isOrdered = !isUnsigned(predicate) && left.flags & Flag.NoSignedWrap && (moved | 0) === moved;
    if (isOrdered) return simplifier.icmp(predicate, left.operands[0], constant(I32, moved));
  }
  // (c ? C : D) < E is c ? C < E : D < E
  if (right.op === "constant" && hasConstant(left, "select") && left.operands[2].op === "constant") {
    const [condition, ifTrue, ifFalse] = left.operands as Value[];
    return simplifier.select(
      condition,
      simplifier.icmp(predicate, ifTrue, right),
      simplifier.icmp(predicate, ifFalse, right),
    );
  }
  return compareOffsets(simplifier, predicate, left, right) ?? compareNarrowed(simplifier, predicate, left, right);
}

/** A cheaper value that is zero exactly when this one is. */
function zeroTogetherWith(simplifier: Simplifier, value: Value): Value | undefined {
  // x % 2^n, whatever the signs
  if (value.op === "srem" && exactLog2(value.operands[1]) !== undefined) {
    return simplifier.binary("urem", value.operands[0], value.operands[1]);
  }
  // (x >> C) & D, and x & (D << C)
  if (!hasConstant(value, "and")) return undefined;
  const [shift, mask] = value.operands;
  if (!hasConstant(shift, "lshr") && !hasConstant(shift, "ashr")) return undefined;
  const moved = simplifier.binary("shl", mask, shift.operands[1]);
  const isWhole = simplifier.binary("lshr", moved, shift.operands[1]) === mask;
  return isWhole ? simplifier.binary("and", shift.operands[0], moved) : undefined;
}

/** `predicate` is signed or an equality. */
function alwaysHolds(predicate: IntegerPredicate, left: Interval, right: Interval): boolean {
  switch (predicate) {
    case "slt":
      return left.max < right.min;
    case "sle":
      return left.max <= right.min;
    case "sgt":
      return left.min > right.max;
    case "sge":
      return left.min >= right.max;
    default:
      return predicate === "ne" && (left.max < right.min || left.min > right.max);
  }
}

/** x + C < x + D is C < D, if neither sum wraps. */
function compareOffsets(
  simplifier: Simplifier,
  predicate: IntegerPredicate,
  left: Value,
  right: Value,
): Value | undefined {
  const split = (value: Value): Value[] => {
    const isOrdered = (sum: Instruction): boolean =>
      (sum.flags & Flag.NoSignedWrap) !== 0 && (!isUnsigned(predicate) || simplifier.facts.isNonNegative(sum));
    return hasConstant(value, "add") && (isEquality(predicate) || isOrdered(value))
      ? value.operands
      : [value, zero(value.type)];
  };
  if (left.op !== "add" && right.op !== "add") return undefined;
  const [[leftBase, leftOffset], [rightBase, rightOffset]] = [split(left), split(right)];
  if (leftBase !== rightBase || (isUnsigned(predicate) && !simplifier.facts.isNonNegative(leftBase))) return undefined;
  return simplifier.icmp(AS_SIGNED[predicate], leftOffset, rightOffset);
}

/** Extended values compare as the originals do. Bytes and shorts stay extended, as they are in registers. */
function compareNarrowed(
  simplifier: Simplifier,
  predicate: IntegerPredicate,
  left: Value,
  right: Value,
): Value | undefined {
  if (!isExtension(left)) return undefined;
  const [narrow] = left.operands;
  if (narrow.type !== I32 && !(narrow.type === I1 && isEquality(predicate))) return undefined;
  const [from, to] = [narrow.type.name, left.type.name] as IntegerKind[];
  let other = right.op === left.op ? right.operands[0] : undefined;
  if (right.op === "constant") {
    const cut = constant(narrow.type, right.value);
    if (convert(left.op, from, to, cut.value) === right.value) other = cut;
  }
  if (other?.type !== narrow.type) return undefined;
  const needsUnsigned = left.op === "zext" && predicate.startsWith("s");
  return simplifier.icmp(needsUnsigned ? (`u${predicate.slice(1)}` as IntegerPredicate) : predicate, narrow, other);
}

function comparePointers(predicate: IntegerPredicate, left: Value, right: Value): Value | undefined {
  const [first, second] = [decomposeAddress(left, true), decomposeAddress(right, true)];
  if (haveSameVariablePart(first, second)) {
    return truth(compareIntegers(AS_SIGNED[predicate], "i64", first.offset, second.offset));
  }
  if (!isEquality(predicate) || !isObject(first.base)) return undefined;
  const areApart = right.op === "constant" || (first.base !== second.base && isInside(first) && isInside(second));
  return areApart ? truth(predicate === "ne") : undefined;
}

/** The end of one object may be the start of another, but an address inside one is its alone. */
function isInside({ base, offset, indices }: Address): boolean {
  const size = base.op === "alloca" ? base.detail.size : base.op === "function" ? 1 : 0;
  return indices.length === 0 && offset >= 0 && offset < size;
}

export function simplifySelect(simplifier: Simplifier, { type, operands }: Instruction): Value | undefined {
  const [condition, ifTrue, ifFalse] = operands;
  if (condition === TRUE || ifTrue === ifFalse || ifFalse.op === "undef") return ifTrue;
  if (condition === FALSE || condition.op === "undef" || ifTrue.op === "undef") return ifFalse;
  const opposite = complemented(condition);
  if (opposite) return simplifier.select(opposite, ifFalse, ifTrue);
  // c ? (c ? x : y) : z is c ? x : z
  if (ifTrue.op === "select" && ifTrue.operands[0] === condition)
    return simplifier.select(condition, ifTrue.operands[1], ifFalse);
  if (ifFalse.op === "select" && ifFalse.operands[0] === condition)
    return simplifier.select(condition, ifTrue, ifFalse.operands[2]);
  if (type.kind !== "integer") return undefined;

  if (isNumber(ifTrue, 1) && isNumber(ifFalse, 0)) return simplifier.cast("zext", condition, type);
  if (isNumber(ifTrue, 0) && isNumber(ifFalse, 1)) return simplifier.cast("zext", simplifier.not(condition), type);
  if (ifTrue === condition) return simplifier.select(condition, TRUE, ifFalse);
  if (ifFalse === condition) return simplifier.select(condition, ifTrue, FALSE);
  if (condition.op !== "icmp" || isEquality(condition.detail) || (type !== I32 && type !== I64)) return undefined;

  const [left, right] = condition.operands;
  if ((left === ifTrue && right === ifFalse) || (left === ifFalse && right === ifTrue)) {
    const isMinimum = isLess(condition.detail) === (left === ifTrue);
    const name = isUnsigned(condition.detail) ? (isMinimum ? "umin" : "umax") : isMinimum ? "smin" : "smax";
    return simplifier.intrinsic(name, type, [left, right]);
  }
  // x < 0 ? -x : x
  const [ifNegative, ifPositive] = isLess(condition.detail) ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const negates = ifNegative.op === "sub" && isNumber(ifNegative.operands[0], 0) && ifNegative.operands[1] === left;
  if (!negates || ifPositive !== left || !isNumber(right, 0) || isUnsigned(condition.detail)) return undefined;
  return simplifier.intrinsic("abs", type, [left]);
}

export function simplifyIntrinsic(
  simplifier: Simplifier,
  { detail, operands }: Instruction<"intrinsic">,
): Value | undefined {
  const { name } = detail;
  const [left, right] = operands;
  if (name === "abs") return simplifier.facts.isNonNegative(left) ? left : undefined;
  if (name !== "smin" && name !== "smax" && name !== "umin" && name !== "umax") return undefined;
  const [first, second] = [simplifier.facts.of(left), simplifier.facts.of(right)];
  if (name.startsWith("u") && (first.min < 0 || second.min < 0)) return undefined;
  if (left === right || first.max <= second.min) return name.endsWith("min") ? left : right;
  if (second.max <= first.min) return name.endsWith("min") ? right : left;
  return undefined;
}
