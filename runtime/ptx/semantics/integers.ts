/** Integer arithmetic. Shifts in the executor's IR clamp their counts, as PTX's do. */
import { constant, TRUE } from "../../../ir/create.ts";
import type { Value } from "../../../ir/ir.ts";
import { I32, I64, integerType, type IntegerType } from "../../../ir/types.ts";
import type { Operation, Semantics } from "../operation.ts";
import { PTX_TYPES, type PtxType, U32 } from "../types.ts";

const isSigned = (op: Operation): boolean => op.type.kind === "s";

/** A signed 64-bit value, brought into the range of `type`. */
export function clamp(op: Operation, wide: Value, { kind, bits }: Pick<PtxType, "kind" | "bits">): Value {
  const magnitude = 1n << BigInt(kind === "s" ? bits - 1 : bits);
  const low = op.call("smax", [wide, kind === "s" ? -magnitude : 0]);
  return bits === 64 ? low : op.call("smin", [low, magnitude - 1n]);
}

/** `a + b` or `a - b`, with the carry flag taken and set as the instruction asks. */
function sum(op: Operation, operator: "add" | "sub", a: Value, b: Value): Value {
  if (op.take("sat")) {
    const exact = op.binary(operator, op.resize(a, I64, true), op.resize(b, I64, true));
    return op.resize(clamp(op, exact, op.type), I32);
  }
  const { reader } = op;
  // The hardware's flag is set by a subtraction that does not borrow. nvcc's own code hands that on to an `addc`.
  const flipForSub = (flag: Value): Value => (operator === "sub" ? op.binary("xor", flag, TRUE) : flag);
  const plain = op.binary(operator, a, b);
  const result = op.opcode.endsWith("c")
    ? op.binary(operator, plain, op.resize(flipForSub(reader.read(reader.carry)), a.type))
    : plain;
  if (op.take("cc")) {
    const wrapped = operator === "add" ? "ult" : "ugt";
    const wraps = op.binary("or", op.compare(wrapped, plain, a), op.compare(wrapped, result, plain));
    reader.write(reader.carry, flipForSub(wraps));
  }
  return result;
}

function product(op: Operation): Value {
  const [a, b] = [op.bits(1), op.bits(2)];
  const { bits } = op.type;
  if (op.take("lo")) return op.binary("mul", a, b);
  if (bits === 64 && op.take("hi")) return op.call(isSigned(op) ? "smulhi" : "umulhi", [a, b]);
  const double = integerType(2 * bits) ?? op.refuse();
  const whole = op.binary("mul", op.resize(a, double, isSigned(op)), op.resize(b, double, isSigned(op)));
  if (op.take("hi")) return op.split(whole, 2)[1];
  return op.take("wide") ? whole : op.refuse();
}

function product24(op: Operation): Value {
  const [a, b] = [1, 2].map((place) =>
    op.resize(op.binary(isSigned(op) ? "ashr" : "lshr", op.binary("shl", op.bits(place), 8), 8), I64, true),
  );
  return op.resize(op.binary("lshr", op.binary("mul", a, b), op.pick({ lo: 0, hi: 16 }) ?? op.refuse()), I32);
}

function multiplyAdd(op: Operation, multiplied: Value): void {
  op.result(sum(op, "add", multiplied, op.bits(3, PTX_TYPES.get(`b${(multiplied.type as IntegerType).bits}`))));
}

function extreme(op: Operation, relation: "lt" | "gt"): void {
  const relu = op.take("relu");
  op.map((a, b) => {
    const chosen = op.select(op.compare(`${isSigned(op) ? "s" : "u"}${relation}`, a, b), a, b);
    return relu ? op.select(op.compare("slt", chosen, 0), 0, chosen) : chosen;
  });
}

const negate = (op: Operation, value: Value): Value => op.binary("sub", constant(value.type, 0), value);
const absolute = (op: Operation, value: Value): Value =>
  op.select(op.compare("slt", value, 0), negate(op, value), value);

function sumOfDifference(op: Operation): void {
  op.map((a, b, c) => {
    const difference = op.binary("sub", a, b);
    const isLess = op.compare(isSigned(op) ? "slt" : "ult", a, b);
    return op.binary("add", c, op.select(isLess, negate(op, difference), difference));
  });
}

/** An operand's parts, each widened to 32 bits. */
function widenedParts(op: Operation, place: number, count: number, type: PtxType): Value[] {
  return op.split(op.bits(place, U32), count).map((part) => op.resize(part, I32, type.kind === "s"));
}

function dotProduct(op: Operation, count: number): void {
  const [left, right] = op.types;
  const bytes = widenedParts(op, 2, 4, right ?? op.refuse()).slice(op.pick({ lo: 0, hi: 2 }));
  const products = widenedParts(op, 1, count, left).map((part, index) => op.binary("mul", part, bytes[index]));
  op.result(products.reduce((total, term) => op.binary("add", total, term), op.bits(3)));
}

/** The SIMD video instructions, without operand selectors. */
function video(count: number, combine: (op: Operation, a: Value, b: Value) => Value): (op: Operation) => void {
  return (op) => {
    const [result, left, right] = op.types;
    const others = widenedParts(op, 2, count, right ?? op.refuse());
    const parts = widenedParts(op, 1, count, left).map((part, index) => combine(op, part, others[index]));
    if (op.take("add")) return op.result(parts.reduce((total, part) => op.binary("add", total, part), op.bits(3)));
    const lane = { kind: result.kind, bits: 32 / count };
    const kept = op.take("sat") ? parts.map((part) => clamp(op, op.resize(part, I64, true), lane)) : parts;
    op.result(op.join(kept.map((part) => op.resize(part, integerType(lane.bits)))));
  };
}

const VIDEO: Record<string, (op: Operation, a: Value, b: Value) => Value> = {
  vadd: (op, a, b) => op.binary("add", a, b),
  vsub: (op, a, b) => op.binary("sub", a, b),
  vabsdiff: (op, a, b) => absolute(op, op.binary("sub", a, b)),
  vmin: (op, a, b) => op.call("smin", [a, b]),
  vmax: (op, a, b) => op.call("smax", [a, b]),
};

const adding =
  (operator: "add" | "sub") =>
  (op: Operation): void =>
    op.map((a, b) => sum(op, operator, a, b));

export const INTEGERS: Semantics = {
  add: adding("add"),
  addc: adding("add"),
  sub: adding("sub"),
  subc: adding("sub"),
  mul: (op) => op.result(product(op)),
  mad: (op) => multiplyAdd(op, product(op)),
  madc: (op) => multiplyAdd(op, product(op)),
  mul24: (op) => op.result(product24(op)),
  mad24: (op) => multiplyAdd(op, product24(op)),
  div: (op) => op.map((a, b) => op.binary(isSigned(op) ? "sdiv" : "udiv", a, b)),
  rem: (op) => op.map((a, b) => op.binary(isSigned(op) ? "srem" : "urem", a, b)),
  neg: (op) => op.map((a) => negate(op, a)),
  abs: (op) => op.map((a) => absolute(op, a)),
  min: (op) => extreme(op, "lt"),
  max: (op) => extreme(op, "gt"),
  sad: sumOfDifference,
  dp4a: (op) => dotProduct(op, 4),
  dp2a: (op) => dotProduct(op, 2),
  ...Object.fromEntries(
    Object.entries(VIDEO).flatMap(([name, combine]) => [2, 4].map((count) => [name + count, video(count, combine)])),
  ),
};
