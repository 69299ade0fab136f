/** `cvt`. */
import { constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Rounding, Value } from "../../../ir/ir.ts";
import { F16, I16, I32, I64, integerType, type ScalarType } from "../../../ir/types.ts";
import { type FloatFormat, FORMATS } from "../../../support/rounding.ts";
import { TO_BITS } from "../../executor/values.ts";
import { decodeByte, type NarrowFormat, narrowing } from "../narrow-floats.ts";
import type { Operation, Semantics } from "../operation.ts";
import { isFloat, laneTypeOf, type PtxType, storageOf } from "../types.ts";
import { flushFlag, limiter, ROUNDINGS } from "./floats.ts";
import { clamp } from "./integers.ts";

const WHOLE_ROUNDINGS: Record<string, Rounding> = { rni: "nearest", rzi: "zero", rmi: "down", rpi: "up" };
const TO_WHOLE: Record<Rounding, IntrinsicName> = { nearest: "rint", zero: "trunc", down: "floor", up: "ceil" };

const converter = (integer: PtxType): IntrinsicName =>
  integer.kind === "u" ? "rounded.convert.unsigned" : "rounded.convert";
const formatOf = ({ name }: PtxType): FloatFormat => name.replace("x2", "") as FloatFormat;

function betweenIntegers(op: Operation, to: PtxType, from: PtxType): Value {
  const value = op.bits(1, from);
  if (!op.take("sat")) return op.resize(value, storageOf(to), from.kind === "s");
  const wide = op.resize(value, I64, from.kind === "s");
  if (from.name !== "u64") return op.resize(clamp(op, wide, to), storageOf(to));
  return op.resize(op.call("umin", [wide, (1n << BigInt(to.bits - (to.kind === "s" ? 1 : 0))) - 1n]), storageOf(to));
}

function toInteger(op: Operation, to: PtxType, from: PtxType): Value {
  op.take("sat");
  const rounding = op.pick(WHOLE_ROUNDINGS) ?? op.refuse();
  const whole = op.builder.intrinsic(
    converter(to),
    to.bits === 64 ? I64 : I32,
    op.lanes(1, from),
    flushFlag(op),
    rounding,
  );
  return to.bits >= 32 ? whole : op.resize(clamp(op, op.resize(whole, I64, to.kind === "s"), to), storageOf(to));
}

/** Gives the function that converts one lane. */
function toFloat(op: Operation, to: PtxType, from: PtxType): (value: Value) => Value {
  const [whole, rounding = "nearest"] = [op.pick(WHOLE_ROUNDINGS), op.pick(ROUNDINGS)];
  const [flags, limit, staysFinite] = [flushFlag(op), limiter(op), op.take("satfinite")];
  const format = formatOf(to);
  return (source) => {
    let value = whole ? op.call(TO_WHOLE[whole], [source], flags) : source;
    if (staysFinite) {
      const { largest } = FORMATS[format];
      const isLarge = op.builder.fcmp("ogt", op.call("fabs", [value]), constant(value.type, largest));
      value = op.select(isLarge, op.call("copysign", [constant(value.type, largest), value]), value);
    }
    if (to.kind !== "f") {
      const native = narrowing(format as NarrowFormat, rounding, value.type as ScalarType, from.kind !== "u");
      return op.native(integerType(to.bits), [limit(value)], native);
    }
    const type = laneTypeOf(to);
    if (rounding !== "nearest" || flags)
      return limit(op.builder.intrinsic(converter(from), type, [value], flags, rounding));
    if (from.kind === "s" || from.kind === "u") return limit(op.builder.cast(`${from.kind}itofp`, value, type));
    const widens = (value.type as ScalarType).bits < type.bits;
    return limit(op.builder.cast(widens ? "fpext" : "fptrunc", value, type));
  };
}

/** A tf32 is a float whose last 13 bits are not read. */
function toTensorFloat(op: Operation, from: PtxType): Value {
  const bits = op.bits(1, from);
  const lastKept = op.binary("and", op.binary("lshr", bits, 13), 1);
  const bias = op.pick({ rna: constant(I32, 0x1000), rn: op.binary("add", lastKept, 0xfff), rz: constant(I32, 0) });
  const isNan = op.compare("ugt", op.binary("and", bits, 0x7fffffff), 0x7f800000);
  return op.binary("and", op.select(isNan, 0x7fffffff, op.binary("add", bits, bias ?? op.refuse())), ~0x1fff);
}

function pack(op: Operation, to: PtxType, from: PtxType): Value {
  op.take("sat");
  const parts = [2, 1].map((place) =>
    op.resize(clamp(op, op.resize(op.bits(place, from), I64, true), to), storageOf(to)),
  );
  return to.bits === 16 ? op.join(parts) : op.join([op.join(parts), op.resize(op.bits(3, from), I16)]);
}

function convert(op: Operation): Value {
  const [to, from = op.refuse()] = op.types;
  if (op.take("pack")) return pack(op, to, from);
  if (to.name === "tf32") return toTensorFloat(op, from);
  if (from.kind === "other") {
    op.take("rn");
    const compute = (bits: number): number => TO_BITS.f16(decodeByte(formatOf(from) as "e4m3", bits)) as number;
    return op.join(op.lanes(1, from).map((lane) => op.native(F16, [lane], { compute })));
  }
  if (!isFloat(to) && to.kind !== "other") return (isFloat(from) ? toInteger : betweenIntegers)(op, to, from);
  // Of two sources, the first goes into the upper half.
  const sources = to.lanes > from.lanes ? [...op.lanes(2, from), ...op.lanes(1, from)] : op.lanes(1, from);
  return op.join(sources.map(toFloat(op, to, from)));
}

export const CONVERSIONS: Semantics = { cvt: (op) => op.result(convert(op)) };
