/**
 * Directed rounding. An addition, a multiplication or an fma runs with the mode register set. Everything else is
 * rounded to nearest first, and the sign of its exact error then says which side of that result the true value lies
 * on. One more fma, in the wanted direction, adds an infinitesimal of that sign, which moves the result by a step
 * exactly when it should.
 */
import { constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import type { Instruction, Rounding, Value } from "../../../ir/ir.ts";
import { F64 } from "../../../ir/types.ts";
import type { FloatKind } from "../../../support/arithmetic.ts";
import type { Formula } from "./formula.ts";

const TO_WHOLE: Record<Rounding, IntrinsicName> = { nearest: "rint", zero: "trunc", up: "ceil", down: "floor" };

const LIMITS: Record<FloatKind, [least: number, greatest: number]> = {
  f16: [2 ** -24, 65504],
  f32: [2 ** -149, 2 ** 128 - 2 ** 104],
  f64: [Number.MIN_VALUE, Number.MAX_VALUE],
};

/** For `rounded.div`, `sqrt` and the two `rounded.convert`. */
export function roundAsAsked(f: Formula, operands: Value[], instruction: Instruction): Value {
  const { type, detail } = instruction as Instruction<"intrinsic">;
  const { name, rounding = "nearest" } = detail;
  const [value] = operands;
  const isSigned = name !== "rounded.convert.unsigned";
  if (type.kind === "integer") return f.cast(isSigned ? "fptosi" : "fptoui", f.call(TO_WHOLE[rounding], value), type);

  const conversion = value.type.kind === "float" ? "fptrunc" : isSigned ? "sitofp" : "uitofp";
  const nearest =
    name === "rounded.div"
      ? f.op("fdiv", value, operands[1])
      : name === "sqrt"
        ? f.call(name, value)
        : f.cast(conversion, value, type);
  if (rounding === "nearest") return nearest;
  const widen = (narrow: Value): Value => f.cast("fpext", narrow, F64);
  const result = widen(nearest);
  const error =
    name === "rounded.div"
      ? quotientError(f, result, widen(value), widen(operands[1]))
      : name === "sqrt"
        ? rootError(f, result, widen(value))
        : conversion === "fptrunc"
          ? f.op("fsub", widen(value), result)
          : integerError(f, result, value, conversion);
  return nudge(f, nearest, error, rounding);
}

/** Scaling the operands to near 1 keeps the error clear of underflow. */
function quotientError(f: Formula, quotient: Value, top: Value, bottom: Value): Value {
  const [above, below] = [f.split(top), f.split(bottom)];
  const scaled = f.scale(quotient, f.op("sub", below.exponent, above.exponent));
  return f.op("fmul", f.call("fma", f.negate(scaled), below.fraction, above.fraction), below.fraction);
}

function rootError(f: Formula, root: Value, square: Value): Value {
  const { fraction, exponent } = f.split(square);
  const scaled = f.scale(root, f.op("sub", 0, f.op("ashr", exponent, 1)));
  return f.call("fma", f.negate(scaled), scaled, f.scale(fraction, f.op("and", exponent, 1)));
}

/** The integer is the sum of two parts that a double holds exactly. */
function integerError(f: Formula, result: Value, integer: Value, conversion: "sitofp" | "uitofp"): Value {
  const low = f.op("and", integer, 0xffff);
  const high = f.cast(conversion, f.op("sub", integer, low), F64);
  return f.op("fadd", f.op("fsub", high, result), f.cast("uitofp", low, F64));
}

/** An infinite error means that the result overflowed: the true value is then beyond the greatest number. */
function nudge(f: Formula, nearest: Value, error: Value, rounding: Rounding): Value {
  const { type } = nearest;
  const [least, greatest] = LIMITS[type.name as FloatKind];
  const overflowed = f.fcmp("oeq", f.call("fabs", error), Infinity);
  const start = f.select(overflowed, f.call("copysign", greatest, nearest), nearest);
  const rises = f.op("xor", f.fcmp("ogt", error, 0), overflowed);
  const step = f.select(rises, constant(type, least), -least);
  const moved = f.builder.intrinsic("fma", type, [step, constant(type, least), start], 0, rounding);
  return f.select(f.fcmp("one", error, 0), moved, nearest);
}
