/** Conversions, square roots and approximations, over the few that the hardware has. */
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import { Flag, type Instruction, type Value } from "../../../ir/ir.ts";
import { widthOf } from "../../../ir/patterns.ts";
import { F16, F32, F64, I1, I32, I64, type Type } from "../../../ir/types.ts";
import type { Expansion, Formula } from "./formula.ts";

/** The hardware converts between 32-bit integers, floats and doubles, and between halves and floats. */
export function isNativeConversion(from: Type, to: Type): boolean {
  const isPlain = (type: Type): boolean => type === I32 || type === F32 || type === F64;
  return (isPlain(from) && isPlain(to)) || (from === F16 && to === F32) || (from === F32 && to === F16);
}

export function convert(f: Formula, [value]: Value[], { op, type }: Instruction): Value {
  switch (op) {
    case "fpext":
      return f.cast(op, f.cast(op, value, F32), type);
    case "fptrunc":
      return f.cast(op, roundToOdd(f, value), type);
    case "fptosi":
    case "fptoui":
      if (type === I64) return toLong(f, f.cast("fpext", value, F64), op === "fptosi");
      return f.cast("trunc", f.cast(op, value.type === F16 ? f.cast("fpext", value, F32) : value, I32), type);
    case "sitofp":
    case "uitofp":
      // An integer that a float cannot hold is too large for a half anyway.
      if (type === F16) return f.cast("fptrunc", f.cast(op, value, F32), F16);
      if (widthOf(value.type) < 32) return f.cast(op, f.cast(op === "sitofp" ? "sext" : "zext", value, I32), type);
      if (type === F32) return longToFloat(f, value, op === "sitofp");
      return f.call("fma", f.cast(op, f.high(value), F64), 2 ** 32, f.cast("uitofp", f.low(value), F64));
    default:
      return value;
  }
}

/** A double as a float whose last bit records any that were lost, so that rounding it again does no harm. */
function roundToOdd(f: Formula, value: Value): Value {
  const nearest = f.cast("fptrunc", value, F32);
  const back = f.cast("fpext", nearest, F64);
  const isTooLarge = f.fcmp("ogt", f.call("fabs", back), f.call("fabs", value));
  const truncated = f.op("add", f.cast("bitcast", nearest, I32), f.cast("sext", isTooLarge, I32));
  return f.cast("bitcast", f.op("or", truncated, f.cast("zext", f.fcmp("one", back, value), I32)), F32);
}

/** Each half saturates, and so does the whole. */
function toLong(f: Formula, value: Value, isSigned: boolean): Value {
  const whole = f.call("trunc", value);
  const high = f.cast(isSigned ? "fptosi" : "fptoui", f.call("floor", f.scale(whole, -32)), I32);
  const rest = f.call("fma", f.cast(isSigned ? "sitofp" : "uitofp", high, F64), -(2 ** 32), whole);
  return f.join(f.cast("fptoui", rest, I32), high);
}

function longToFloat(f: Formula, value: Value, isSigned: boolean): Value {
  const size = isSigned ? f.call("abs", value) : value;
  const shift = f.call("ctlz", f.high(size));
  const normal = f.op("shl", size, f.cast("zext", shift, I64));
  const sticky = f.op("or", f.high(normal), f.call("umin", f.low(normal), 1));
  const result = f.scale(f.cast("uitofp", sticky, F32), f.op("sub", 32, shift));
  return isSigned ? f.call("copysign", result, f.cast("bitcast", f.high(value), F32)) : result;
}

/** A float has more than twice a half's digits, so rounding twice gives the half's own result. */
export function throughFloat(f: Formula, operands: Value[], { op, detail, flags }: Instruction): Value {
  const wide = operands.map((operand) => f.cast("fpext", operand, F32));
  return f.cast("fptrunc", f.builder.emit(op, F32, wide, detail, flags & ~Flag.Approximate) as Value, F16);
}

const ZEROS_AND_INFINITY = 0x260;

/** Small operands are scaled up first, so that the errors which correct the estimate do not underflow. */
export function squareRoot(f: Formula, [value]: Value[]): Value {
  const kind = value.type === F32 ? "f32" : "f64";
  const [least, shift] = kind === "f32" ? [2 ** -96, 16] : [2 ** -767, 128];
  const isSmall = f.fcmp("olt", value, least);
  const scaled = f.scale(value, f.select(isSmall, 2 * shift, 0));
  const root = kind === "f32" ? floatRoot(f, scaled) : doubleRoot(f, scaled);
  const result = f.scale(root, f.select(isSmall, -shift, 0));
  return f.select(f.native(`v_cmp_class_${kind}`, I1, scaled, ZEROS_AND_INFINITY), scaled, result);
}

/** The hardware's root is within one step of the right one. */
function floatRoot(f: Formula, square: Value): Value {
  const root = f.native("v_sqrt_f32", F32, square);
  const [below, above] = [-1, 1].map((step) => f.cast("bitcast", f.op("add", f.cast("bitcast", root, I32), step), F32));
  const error = (neighbour: Value): Value => f.call("fma", f.negate(neighbour), root, square);
  const [isHigh, isLow] = [f.fcmp("ole", error(below), 0), f.fcmp("ogt", error(above), 0)];
  return f.select(isLow, above, f.select(isHigh, below, root));
}

/** One step of Goldschmidt's method, and two of Newton's. */
function doubleRoot(f: Formula, square: Value): Value {
  const inverse = f.native("v_rsq_f64", F64, square);
  const [rough, roughHalf] = [f.op("fmul", square, inverse), f.op("fmul", inverse, 0.5)];
  const error = f.call("fma", f.negate(roughHalf), rough, 0.5);
  const half = f.call("fma", roughHalf, error, roughHalf);
  const refine = (root: Value): Value => f.call("fma", f.call("fma", f.negate(root), root, square), half, root);
  return refine(refine(f.call("fma", rough, error, rough)));
}

const flushes = ({ flags }: Instruction): boolean => (flags & Flag.FlushDenormals) !== 0;

/** The hardware's approximations flush denormals. Where that is not allowed, such an operand is scaled by 2^32. */
const keepingDenormals =
  (
    name: "v_sqrt_f32" | "v_rsq_f32" | "v_log_f32",
    undo: (f: Formula, result: Value, isSmall: Value) => Value,
  ): Expansion =>
  (f, [value], instruction) => {
    if (flushes(instruction)) return f.native(name, F32, value);
    const isSmall = f.fcmp("olt", value, 2 ** -126);
    return undo(f, f.native(name, F32, f.scale(value, f.select(isSmall, 32, 0))), isSmall);
  };

const floatInverseRoot = keepingDenormals("v_rsq_f32", (f, root, isSmall) => f.scale(root, f.select(isSmall, 16, 0)));

export function divideRoughly(f: Formula, [top, bottom]: Value[], instruction: Instruction): Value {
  if (flushes(instruction)) return f.op("fmul", top, f.native("v_rcp_f32", F32, bottom));
  const [above, below] = [f.split(top), f.split(bottom)];
  const fraction = f.op("fmul", above.fraction, f.native("v_rcp_f32", F32, below.fraction));
  return f.scale(fraction, f.op("sub", above.exponent, below.exponent));
}

const inTurns = (f: Formula, angle: Value): Value => f.op("fmul", angle, 1 / (2 * Math.PI));

export const APPROXIMATIONS: Partial<Record<IntrinsicName, Expansion>> = {
  "approx.sin": (f, [angle]) => f.native("v_sin_f32", F32, inTurns(f, angle)),
  "approx.cos": (f, [angle]) => f.native("v_cos_f32", F32, inTurns(f, angle)),
  "approx.div": divideRoughly,
  "approx.sqrt": keepingDenormals("v_sqrt_f32", (f, root, isSmall) => f.scale(root, f.select(isSmall, -16, 0))),
  "approx.log2": keepingDenormals("v_log_f32", (f, log, isSmall) =>
    f.op("fsub", log, f.cast("bitcast", f.select(isSmall, 0x42000000, 0), F32)),
  ),
  "approx.rsqrt": (f, operands, instruction) =>
    instruction.type === F64 ? f.native("v_rsq_f64", F64, operands[0]) : floatInverseRoot(f, operands, instruction),
  "approx.rcp"(f, [value], instruction) {
    if (value.type === F64) return f.native("v_rcp_f64", F64, value);
    if (flushes(instruction)) return f.native("v_rcp_f32", F32, value);
    const { fraction, exponent } = f.split(value);
    return f.scale(f.native("v_rcp_f32", F32, fraction), f.op("sub", 0, exponent));
  },
  "approx.exp2"(f, [value], instruction) {
    if (flushes(instruction)) return f.native("v_exp_f32", F32, value);
    const isSmall = f.fcmp("olt", value, -126);
    const power = f.native("v_exp_f32", F32, f.select(isSmall, f.op("fadd", value, 64), value));
    return f.scale(power, f.select(isSmall, -64, 0));
  },
  "approx.tanh"(f, [value]) {
    const power = f.native("v_exp_f32", F32, f.op("fmul", value, 2 * Math.LOG2E));
    const far = f.call("fma", f.native("v_rcp_f32", F32, f.op("fadd", power, 1)), -2, 1);
    return f.select(f.fcmp("olt", f.call("fabs", value), 2 ** -6), value, far);
  },
};
