/** The IR moves vectors but does not compute with them, so the reader does that a lane at a time. */
import { constant, undef } from "../../create.ts";
import type { Value } from "../../ir.ts";
import { I32, integerType, type ScalarType, type Type, vectorType } from "../../types.ts";
import type { FunctionReader } from "./function-reader.ts";
import { type Token, unsupported } from "./tokens.ts";

/** A scalar counts as one lane. */
export function laneCount(type: Type): number {
  return type.kind === "vector" ? type.length : 1;
}

export function laneType(type: Type): Type {
  return type.kind === "vector" ? type.element : type;
}

/** A scalar is the same in every lane. */
export function laneOf(body: FunctionReader, value: Value, index: number): Value {
  const { type } = value;
  if (type.kind !== "vector") return value;
  const wanted = constant(I32, index);
  let part = value;
  for (; part.op === "insertelement" && body.optional.has(part); part = part.operands[0]) {
    if (part.operands[2] === wanted) return part.operands[1];
  }
  if (part.op === "undef") return undef(type.element);
  return body.perhaps(body.builder.emit("extractelement", type.element, [part, wanted], undefined));
}

export function vectorOf(body: FunctionReader, lanes: Value[]): Value {
  if (lanes.length === 1) return lanes[0];
  const type = vectorType(lanes[0].type, lanes.length);
  return lanes.reduce(
    (vector, lane, index) =>
      body.perhaps(body.builder.emit("insertelement", type, [vector, lane, constant(I32, index)], undefined)),
    undef(type),
  );
}

export function perLane(body: FunctionReader, operands: Value[], operate: (...lanes: Value[]) => Value): Value {
  const type = operands.find((operand) => operand.type.kind === "vector")?.type;
  if (!type) return operate(...operands);
  const lanes = Array.from({ length: laneCount(type) }, (_, index) =>
    operate(...operands.map((operand) => laneOf(body, operand, index))),
  );
  return vectorOf(body, lanes);
}

/** `bitcast` where either side is a vector: each new lane gathers its bits from the old lanes that it overlaps. */
export function regroup(body: FunctionReader, at: Token, value: Value, to: Type): Value {
  const { builder } = body;
  const [source, result] = [laneType(value.type), laneType(to)] as ScalarType[];
  if (source.bits * laneCount(value.type) !== result.bits * laneCount(to)) unsupported(at, "this 'bitcast'");
  const [from, into] = [integerType(source.bits), integerType(result.bits)];
  const old = (index: number): Value => builder.cast("bitcast", laneOf(body, value, index), from);
  const shift = (op: "shl" | "lshr", bits: Value, count: number): Value =>
    count === 0 ? bits : builder.binary(op, bits, constant(bits.type, count));
  const lanes = Array.from({ length: laneCount(to) }, (_, index) => {
    const start = index * result.bits;
    const first = Math.floor(start / source.bits);
    if (result.bits <= source.bits) return builder.cast("trunc", shift("lshr", old(first), start % source.bits), into);
    const parts = Array.from({ length: result.bits / source.bits }, (__, part) =>
      shift("shl", builder.cast("zext", old(first + part), into), part * source.bits),
    );
    return parts.reduce((gathered, part) => builder.binary("or", gathered, part));
  }).map((bits) => builder.cast("bitcast", bits, result));
  return vectorOf(body, lanes);
}
