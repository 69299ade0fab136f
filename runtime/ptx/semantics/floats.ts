/** Float arithmetic. `ptxas` may fuse a `mul` and an `add` that name no rounding; here they never fuse. */
import { constant } from "../../../ir/create.ts";
import type { IntrinsicName } from "../../../ir/intrinsics.ts";
import { Flag, type Rounding, type Value } from "../../../ir/ir.ts";
import { F32, F64, I1 } from "../../../ir/types.ts";
import type { Scalar } from "../../../support/arithmetic.ts";
import { FORMATS } from "../../../support/rounding.ts";
import { FROM_BITS } from "../../executor/values.ts";
import { BFLOAT_FMA } from "../narrow-floats.ts";
import type { Operation, Semantics } from "../operation.ts";

export const ROUNDINGS: Record<string, Rounding> = { rn: "nearest", rz: "zero", rm: "down", rp: "up" };

/** Gives the function that applies `.sat` and `.relu`, if they are there. */
export function limiter(op: Operation): (value: Value) => Value {
  const [saturates, rectifies] = [op.take("sat"), op.take("relu")];
  return (value) => {
    if (saturates) return op.call("minnum", [op.call("maxnum", [value, 0]), 1]);
    return rectifies ? op.select(op.builder.fcmp("ole", value, constant(value.type, 0)), 0, value) : value;
  };
}

/** The IR flushes only single precision. */
export function flushFlag(op: Operation): number {
  return op.take("ftz") ? Flag.FlushDenormals : 0;
}

/** Applies an intrinsic, with the instruction's rounding and flushing. */
type Apply = (name: IntrinsicName, ...operands: [Value, ...Value[]]) => Value;

function arithmetic(compute: (op: Operation, apply: Apply) => (...sources: Value[]) => Value): (op: Operation) => void {
  return (op) => {
    const [rounding, flags, limit] = [op.pick(ROUNDINGS), flushFlag(op), limiter(op)];
    const lane = compute(op, (name, ...operands) => op.call(name, operands, flags, rounding));
    if (op.operands.length !== lane.length + 1) op.refuse();
    op.map((...sources) => limit(lane(...sources)));
  };
}

const negate = (op: Operation, value: Value): Value => op.builder.emit("fneg", value.type, [value], undefined);

const fused = arithmetic(
  (op, apply) => (a, b, c) => (op.type.kind === "bf" ? op.native(F32, [a, b, c], BFLOAT_FMA) : apply("fma", a, b, c)),
);

function approximate(name: IntrinsicName): (op: Operation) => void {
  return arithmetic((op, apply) => {
    op.take("approx");
    return (a) => op.builder.cast("fptrunc", apply(name, op.builder.cast("fpext", a, F32)), a.type);
  });
}

function extreme(name: "minnum" | "maxnum"): (op: Operation) => void {
  return arithmetic((op, apply) => {
    const keepsNan = op.take("NaN");
    return (a, b) =>
      keepsNan
        ? op.select(op.builder.fcmp("uno", a, b), apply("rounded.add", a, b), apply(name, a, b))
        : apply(name, a, b);
  });
}

const CLASSES: Record<string, (size: number, leastNormal: number) => boolean> = {
  finite: (size) => size < Infinity,
  infinite: (size) => size === Infinity,
  number: (size) => !Number.isNaN(size),
  notanumber: (size) => Number.isNaN(size),
  normal: (size, leastNormal) => size === 0 || (size >= leastNormal && size < Infinity),
  subnormal: (size, leastNormal) => size > 0 && size < leastNormal,
};

function testClass(op: Operation): void {
  const test = op.pick(CLASSES) ?? op.refuse();
  const kind = op.type.bits === 64 ? "f64" : "f32";
  const { leastNormal } = FORMATS[kind];
  op.map((a) =>
    op.native(I1, [a], { compute: (bits: Scalar) => Number(test(Math.abs(FROM_BITS[kind](bits)), leastNormal)) }),
  );
}

export const FLOATS: Semantics = {
  add: arithmetic((_, apply) => (a, b) => apply("rounded.add", a, b)),
  sub: arithmetic((op, apply) => (a, b) => apply("rounded.add", a, negate(op, b))),
  mul: arithmetic((_, apply) => (a, b) => apply("rounded.mul", a, b)),
  fma: fused,
  mad: fused,
  div: arithmetic((op, apply) => {
    const name = op.pick({ approx: "approx.div", full: "rounded.div" } as const) ?? "rounded.div";
    return (a, b) => apply(name, a, b);
  }),
  rcp: arithmetic((op, apply) =>
    op.take("approx") ? (a) => apply("approx.rcp", a) : (a) => apply("rounded.div", constant(a.type, 1), a),
  ),
  sqrt: arithmetic((op, apply) => (op.take("approx") ? (a) => apply("approx.sqrt", a) : (a) => apply("sqrt", a))),
  rsqrt: (op) => {
    // For a double, only the form with `.ftz` is a first guess. The other is refined to the full precision.
    const isGuess = op.type.bits === 32 || op.modifiers.has("ftz");
    op.take("approx");
    arithmetic(
      (_, apply) => (a) =>
        isGuess ? apply("approx.rsqrt", a) : apply("rounded.div", constant(F64, 1), apply("sqrt", a)),
    )(op);
  },
  neg: arithmetic((op) => (a) => negate(op, a)),
  abs: arithmetic((_, apply) => (a) => apply("fabs", a)),
  copysign: arithmetic((_, apply) => (sign, size) => apply("copysign", size, sign)),
  min: extreme("minnum"),
  max: extreme("maxnum"),
  ex2: approximate("approx.exp2"),
  lg2: approximate("approx.log2"),
  sin: approximate("approx.sin"),
  cos: approximate("approx.cos"),
  tanh: approximate("approx.tanh"),
  testp: testClass,
};
