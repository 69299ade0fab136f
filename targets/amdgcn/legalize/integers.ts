/** Integer operations that the hardware lacks: division, and most things on 64 bits. */
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Instruction, Value } from "../../../ir/ir.ts";
import { widthOf } from "../../../ir/patterns.ts";
import { F32, F64, I32, I64 } from "../../../ir/types.ts";
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import type { Expansion, Formula } from "./formula.ts";

export function divide(f: Formula, [left, right]: Value[], { op, type }: Instruction): Value {
  const isSigned = op === "sdiv" || op === "srem";
  const wantsQuotient = op === "sdiv" || op === "udiv";
  const word = type === I64 ? I64 : I32;
  const [top, bottom] = [left, right].map((value) => f.cast(isSigned ? "sext" : "zext", value, word));
  const [dividend, divisor] = isSigned ? [f.call("abs", top), f.call("abs", bottom)] : [top, bottom];

  // Each estimate falls short by at most the number of corrections.
  let quotient = word === I64 ? estimateLong(f, dividend, divisor) : estimateWord(f, dividend, divisor);
  let remainder = f.op("sub", dividend, f.op("mul", quotient, divisor));
  for (let corrections = word === I64 ? 1 : 2; corrections > 0; corrections--) {
    const isShort = f.icmp("uge", remainder, divisor);
    quotient = f.select(isShort, f.op("add", quotient, 1), quotient);
    remainder = f.select(isShort, f.op("sub", remainder, divisor), remainder);
  }
  const size = wantsQuotient ? quotient : remainder;
  if (!isSigned) return f.cast("trunc", size, type);
  const sign = f.op("ashr", wantsQuotient ? f.op("xor", top, bottom) : top, widthOf(word) - 1);
  return f.cast("trunc", f.op("sub", f.op("xor", size, sign), sign), type);
}

/** After Rodeheffer, "Software Integer Division": a float's reciprocal from below, and one step of Newton's method. */
function estimateWord(f: Formula, dividend: Value, divisor: Value): Value {
  const reciprocal = f.native("v_rcp_iflag_f32", F32, f.cast("uitofp", divisor, F32));
  const rough = f.cast("fptoui", f.op("fmul", reciprocal, 2 ** 32 - 512), I32);
  const error = f.op("mul", f.op("sub", 0, divisor), rough);
  return f.call("umulhi", dividend, f.op("add", rough, f.call("umulhi", rough, error)));
}

/**
 * A double's reciprocal, made a little too small, gives 47 bits of the quotient, and then the rest from what is left.
 */
function estimateLong(f: Formula, dividend: Value, divisor: Value): Value {
  const bottom = f.cast("uitofp", divisor, F64);
  let reciprocal = f.native("v_rcp_f64", F64, bottom);
  for (let step = 0; step < 2; step++)
    reciprocal = f.call("fma", f.call("fma", f.negate(bottom), reciprocal, 1), reciprocal, reciprocal);
  const small = f.op("fmul", reciprocal, 1 - 2 ** -48);
  const share = (top: Value): Value => f.cast("fptoui", f.op("fmul", f.cast("uitofp", top, F64), small), I64);
  const first = share(dividend);
  return f.op("add", first, share(f.op("sub", dividend, f.op("mul", first, divisor))));
}

const choose =
  (predicate: IntegerPredicate): Expansion =>
  (f, [left, right]) =>
    f.select(f.icmp(predicate, left, right), left, right);

function highProduct(f: Formula, [left, right]: Value[]): Value {
  const wide = (word: Value): Value => f.cast("zext", word, I64);
  const times = (a: Value, b: Value, plus: Value): Value => f.op("add", f.op("mul", wide(a), wide(b)), wide(plus));
  const first = times(f.high(left), f.low(right), f.call("umulhi", f.low(left), f.low(right)));
  const second = times(f.low(left), f.high(right), f.low(first));
  return f.op("add", times(f.high(left), f.high(right), f.high(first)), wide(f.high(second)));
}

export const LONG_INTRINSICS: Partial<Record<IntrinsicName, Expansion>> = {
  smin: choose("slt"),
  smax: choose("sgt"),
  umin: choose("ult"),
  umax: choose("ugt"),
  abs(f, [value]) {
    const sign = f.op("ashr", value, 63);
    return f.op("sub", f.op("xor", value, sign), sign);
  },
  umulhi: highProduct,
  smulhi(f, [left, right]) {
    const ifNegative = (tested: Value, other: Value): Value => f.op("and", f.op("ashr", tested, 63), other);
    return f.op("sub", highProduct(f, [left, right]), f.op("add", ifNegative(left, right), ifNegative(right, left)));
  },
  ctpop: (f, [value]) =>
    f.cast("zext", f.op("add", f.call("ctpop", f.low(value)), f.call("ctpop", f.high(value))), I64),
  ctlz(f, [value]) {
    const inLow = f.op("add", f.call("ctlz", f.low(value)), 32);
    return f.cast("zext", f.select(f.icmp("eq", f.high(value), 0), inLow, f.call("ctlz", f.high(value))), I64);
  },
  bitreverse: (f, [value]) => f.join(f.call("bitreverse", f.high(value)), f.call("bitreverse", f.low(value))),
};

export const WORD_INTRINSICS: Partial<Record<IntrinsicName, Expansion>> = {
  fshr: (f, [high, low, count]) => f.native("v_alignbit_b32", I32, high, low, count),
  fshl(f, [high, low, count]) {
    if (count.op !== "constant")
      return f.high(f.op("shl", f.join(low, high), f.cast("zext", f.op("and", count, 31), I64)));
    const bits = Number(count.value) & 31;
    return bits === 0 ? high : f.native("v_alignbit_b32", I32, high, low, 32 - bits);
  },
  // The hardware's selectors are bytes, where CUDA's are half that.
  "byte.permute"(f, [low, high, selectors]) {
    const spread = (value: Value, by: number, mask: number): Value =>
      f.op("and", f.op("or", value, f.op("shl", value, by)), mask);
    const bytes = spread(spread(f.op("and", selectors, 0xffff), 8, 0x00ff00ff), 4, 0x07070707);
    return f.native("v_perm_b32", I32, high, low, bytes);
  },
};
