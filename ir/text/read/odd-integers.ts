/**
 * LLVM's optimiser makes integers of any width: `i24` for three bytes, `i33` for the sum of a series, `i128` for the
 * high half of a product. Each is held in the next wider type, or past 64 bits in a vector of two halves. The spare
 * bits hold anything, so only the operations that would see them have work to do: they extend the value first.
 */
import { alignmentAt, type BinaryOperator, type IntegerPredicate } from "../../../support/arithmetic.ts";
import { constant, zero } from "../../create.ts";
import type { Value } from "../../ir.ts";
import { coverWithIntegers, type Leaf } from "../../leaves.ts";
import { I64, integerType, type ScalarType, type Type, vectorType } from "../../types.ts";
import type { FunctionReader } from "./function-reader.ts";
import { laneOf, vectorOf } from "./lanes.ts";
import { type Token, unsupported } from "./tokens.ts";

export const WIDE = vectorType(I64, 2);

/** The width that this token names, if it is an integer type that the IR lacks and the reader can hold. */
export function oddWidth({ kind, text }: Token): number | undefined {
  const bits = kind === "word" && /^i[1-9]\d*$/.test(text) ? Number(text.slice(1)) : 1;
  return bits > 128 || [1, 8, 16, 32, 64].includes(bits) ? undefined : bits;
}

export function holderOf(bits: number): Type {
  return bits > 64 ? WIDE : integerType(bits === 1 ? 1 : Math.max(8, 2 ** Math.ceil(Math.log2(bits))));
}

const halvesOf = (body: FunctionReader, value: Value): Value[] => [laneOf(body, value, 0), laneOf(body, value, 1)];

/** Fills the spare bits with zeros or with the sign. */
export function extend(body: FunctionReader, value: Value, bits: number, signed: boolean): Value {
  if (value.type === WIDE) {
    const [low, high] = halvesOf(body, value);
    return vectorOf(body, [low, extend(body, high, bits - 64, signed)]);
  }
  const { type } = value;
  const spare = constant(type, (type as ScalarType).bits - bits);
  if (spare === zero(type)) return value;
  if (value.op === "constant") return constant(type, BigInt[signed ? "asIntN" : "asUintN"](bits, BigInt(value.value)));
  return body.builder.binary(signed ? "ashr" : "lshr", body.builder.binary("shl", value, spare), spare);
}

/** To another holder, from a value whose spare bits are filled. */
export function resize(body: FunctionReader, value: Value, type: Type, signed: boolean): Value {
  if (value.type === type) return value;
  if (value.type === WIDE) return resize(body, laneOf(body, value, 0), type, signed);
  if (type === WIDE) {
    const low = resize(body, value, I64, signed);
    return vectorOf(body, [low, signed ? body.builder.binary("ashr", low, constant(I64, 63)) : zero(I64)]);
  }
  return body.builder.resize(value, type, signed);
}

export function oddBinary(body: FunctionReader, at: Token, operands: Value[], bits: number): Value {
  const op = at.text as BinaryOperator;
  const isShift = op === "shl" || op === "lshr" || op === "ashr";
  const divides = /div|rem/.test(op);
  const signed = op === "sdiv" || op === "srem" || op === "ashr";
  const left = divides || (isShift && op !== "shl") ? extend(body, operands[0], bits, signed) : operands[0];
  const right = divides || isShift ? extend(body, operands[1], bits, signed && divides) : operands[1];
  if (left.type !== WIDE) return body.builder.binary(op, left, right);
  const count = laneOf(body, right, 0);
  if (isShift && count.op === "constant") return shiftWide(body, op, left, Number(count.value) & 127);
  return combineWide(body, op, left, right) ?? unsupported(at, `this '${op}' of ${bits} bits`);
}

function shiftWide(body: FunctionReader, op: "shl" | "lshr" | "ashr", value: Value, count: number): Value {
  const { builder } = body;
  const [low, high] = halvesOf(body, value);
  const shift = (how: BinaryOperator, half: Value, by: number): Value => builder.binary(how, half, constant(I64, by));
  if (count === 0) return value;
  if (count >= 64 && op === "shl") return vectorOf(body, [zero(I64), shift(op, low, count - 64)]);
  if (count >= 64)
    return vectorOf(body, [shift(op, high, count - 64), op === "ashr" ? shift(op, high, 63) : zero(I64)]);
  const across = (by: number): Value => builder.binary("or", shift("lshr", low, by), shift("shl", high, 64 - by));
  return vectorOf(
    body,
    op === "shl" ? [shift(op, low, count), across(64 - count)] : [across(count), shift(op, high, count)],
  );
}

function combineWide(body: FunctionReader, op: BinaryOperator, left: Value, right: Value): Value | undefined {
  const { builder } = body;
  const [[a, aHigh], [b, bHigh]] = [halvesOf(body, left), halvesOf(body, right)];
  const low = builder.binary(op, a, b);
  switch (op) {
    case "and":
    case "or":
    case "xor":
      return vectorOf(body, [low, builder.binary(op, aHigh, bHigh)]);
    case "add":
    case "sub": {
      const carry = builder.cast("zext", op === "add" ? builder.icmp("ult", low, a) : builder.icmp("ult", a, b), I64);
      return vectorOf(body, [low, builder.binary(op, builder.binary(op, aHigh, bHigh), carry)]);
    }
    case "mul": {
      const crossed = builder.binary("add", builder.binary(op, a, bHigh), builder.binary(op, aHigh, b));
      return vectorOf(body, [low, builder.binary("add", builder.intrinsic("umulhi", I64, [a, b]), crossed)]);
    }
    default:
      return undefined;
  }
}

export function oddCompare(body: FunctionReader, predicate: IntegerPredicate, operands: Value[], bits: number): Value {
  const { builder } = body;
  const [left, right] = operands.map((operand) => extend(body, operand, bits, predicate.startsWith("s")));
  if (left.type !== WIDE) return builder.icmp(predicate, left, right);
  const [[a, aHigh], [b, bHigh]] = [halvesOf(body, left), halvesOf(body, right)];
  const byLow = builder.icmp(predicate.replace("s", "u") as IntegerPredicate, a, b);
  return builder.select(builder.icmp("eq", aHigh, bHigh), byLow, builder.icmp(predicate, aHigh, bHigh));
}

/** Only the integer's own bytes may be touched. */
function piecesOf(bits: number): Leaf[] {
  return coverWithIntegers(Math.ceil(bits / 8));
}

function shiftBytes(body: FunctionReader, op: "shl" | "lshr", value: Value, bytes: number): Value {
  if (value.type === WIDE) return shiftWide(body, op, value, 8 * bytes);
  return bytes === 0 ? value : body.builder.binary(op, value, constant(value.type, 8 * bytes));
}

export function oddLoad(body: FunctionReader, pointer: Value, bits: number, align: number, flags: number): Value {
  const { builder } = body;
  const parts = piecesOf(bits).map(({ offset, type }) => {
    const piece = builder.load(type, builder.offset(pointer, offset), alignmentAt(align, offset), flags);
    return shiftBytes(body, "shl", resize(body, piece, holderOf(bits), false), offset);
  });
  return parts.reduce((whole, part) =>
    whole.type === WIDE ? combineWide(body, "or", whole, part)! : builder.binary("or", whole, part),
  );
}

export function oddStore(
  body: FunctionReader,
  pointer: Value,
  value: Value,
  bits: number,
  align: number,
  flags: number,
): void {
  const { builder } = body;
  const whole = extend(body, value, bits, false);
  for (const { offset, type } of piecesOf(bits)) {
    const piece = resize(body, shiftBytes(body, "lshr", whole, offset), type, false);
    builder.store(builder.offset(pointer, offset), piece, alignmentAt(align, offset), flags);
  }
}
