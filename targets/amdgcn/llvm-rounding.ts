/**
 * Directed rounding. AMD's chips keep the direction in a mode register, which LLVM can set round an addition, a
 * multiplication or an fma. Everything else is rounded to nearest first, and the sign of its exact error then says
 * which side of that result the true value lies on. One more fma, in the wanted direction, adds an infinitesimal of
 * that sign, which moves the result by a step exactly when it should.
 */
import { FLOATS, forEach, type Table, WORDS } from "../../ir/text/dialect.ts";

type Float = (typeof FLOATS)[number];

/** Each direction's number for `llvm.set.rounding`. */
const DIRECTIONS = Object.entries({ zero: 0, up: 2, down: 3 });
const TO_WHOLE = { "": "rint", ".nearest": "rint", ".zero": "trunc", ".up": "ceil", ".down": "floor" };
const SIGNS = [
  ["", "s"],
  [".unsigned", "u"],
];

/** The least and the greatest positive number. */
const LIMITS = {
  f16: ["0xH0001", "0xH7BFF"],
  f32: ["0x36A0000000000000", "0x47EFFFFFE0000000"],
  f64: ["0x0000000000000001", "0x7FEFFFFFFFFFFFFF"],
};

const operandsOf = (T: string, count: number): string =>
  ["%a", "%b", "%c"]
    .slice(0, count)
    .map((name) => `${T} ${name}`)
    .join(", ");

export function roundingSupport(): Table {
  const inMode = ([F, T]: Float, name: string, count: number): Table => ({
    [`hiplet.directed.${name}.${F}`]: `define internal ${T} @hiplet.directed.${name}.${F}(i32 %mode, ${operandsOf(T, count)}) noinline strictfp #0 {
      call void @llvm.set.rounding(i32 %mode) strictfp
      %result = call ${T} @llvm.experimental.constrained.${name}.${F}(${operandsOf(T, count)}, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
      call void @llvm.set.rounding(i32 1) strictfp
      ret ${T} %result
    }`,
  });
  return forEach(FLOATS, (float) => ({
    ...inMode(float, "fadd", 2),
    ...inMode(float, "fmul", 2),
    ...inMode(float, "fma", 3),
    ...nudge(float),
  }));
}

/** An infinite error means that the result overflowed: the true value is then beyond the greatest number. */
function nudge([F, T]: Float): Table {
  const [least, greatest] = LIMITS[F];
  return {
    [`hiplet.nudge.${F}`]: `define internal ${T} @hiplet.nudge.${F}(i32 %mode, ${T} %nearest, double %error) alwaysinline #0 {
      %overflowed = call i1 @llvm.is.fpclass.f64(double %error, i32 516)
      %edge = call ${T} @llvm.copysign.${F}(${T} ${greatest}, ${T} %nearest)
      %start = select i1 %overflowed, ${T} %edge, ${T} %nearest
      %isAbove = fcmp ogt double %error, 0.0
      %rises = xor i1 %isAbove, %overflowed
      %fall = fneg ${T} ${least}
      %step = select i1 %rises, ${T} ${least}, ${T} %fall
      %moved = call ${T} @hiplet.directed.fma.${F}(i32 %mode, ${T} %step, ${T} ${least}, ${T} %start)
      %inexact = fcmp one double %error, 0.0
      %result = select i1 %inexact, ${T} %moved, ${T} %nearest
      ret ${T} %result
    }`,
  };
}

export function roundingBodies(): Table {
  return forEach(FLOATS, (float) => ({ ...arithmetic(float), ...toInteger(float), ...toFloat(float) }));
}

const asDouble = (T: string, value: string): string =>
  T === "double" ? `freeze double ${value}` : `fpext ${T} ${value} to double`;

/** Scaling the operands to near 1 keeps the error clear of underflow. */
function arithmetic([F, T]: Float): Table {
  const split = (name: string): string => `%wide.${name} = ${asDouble(T, `%${name}`)}
    %parts.${name} = call { double, i32 } @llvm.frexp.f64.i32(double %wide.${name})
    %fraction.${name} = extractvalue { double, i32 } %parts.${name}, 0
    %exponent.${name} = extractvalue { double, i32 } %parts.${name}, 1`;
  const scaled = `%wide = ${asDouble(T, "%nearest")}
    %scaled = call double @llvm.ldexp.f64.i32(double %wide, i32 %scale)
    %negated = fneg double %scaled`;
  return forEach(DIRECTIONS, ([rounding, mode]) => {
    const directed = (name: string, count: number): string =>
      `call ${T} @hiplet.directed.${name}.${F}(i32 ${mode}, ${operandsOf(T, count)})`;
    const nudged = `call ${T} @hiplet.nudge.${F}(i32 ${mode}, ${T} %nearest, double %error)`;
    return {
      [`rounded.add.${rounding}.${F}`]: directed("fadd", 2),
      [`rounded.mul.${rounding}.${F}`]: directed("fmul", 2),
      [`fma.${rounding}.${F}`]: directed("fma", 3),
      [`rounded.div.${rounding}.${F}`]: `%nearest = fdiv ${T} %a, %b
        ${split("a")}
        ${split("b")}
        %scale = sub i32 %exponent.b, %exponent.a
        ${scaled}
        %remainder = call double @llvm.fma.f64(double %negated, double %fraction.b, double %fraction.a)
        %error = fmul double %remainder, %fraction.b
        ${nudged}`,
      [`sqrt.${rounding}.${F}`]: `%nearest = call ${T} @llvm.sqrt.${F}(${T} %a)
        ${split("a")}
        %half = ashr i32 %exponent.a, 1
        %scale = sub i32 0, %half
        ${scaled}
        %odd = and i32 %exponent.a, 1
        %square = call double @llvm.ldexp.f64.i32(double %fraction.a, i32 %odd)
        %error = call double @llvm.fma.f64(double %negated, double %scaled, double %square)
        ${nudged}`,
    };
  });
}

function toInteger([F, T]: Float): Table {
  return forEach(Object.entries(TO_WHOLE), ([rounding, whole]) =>
    forEach(SIGNS, ([sign, s]) =>
      forEach(WORDS, (I) => ({
        [`rounded.convert${sign}${rounding}.${I}.${F}`]: `%whole = call ${T} @llvm.${whole}.${F}(${T} %a)
          call ${I} @llvm.fpto${s}i.sat.${I}.${F}(${T} %whole)`,
      })),
    ),
  );
}

function toFloat([F, T]: Float): Table {
  /** `exactly` defines two doubles, `%high` and `%low`, whose sum is the operand. */
  const rows = (sign: string, from: string, nearest: string, exactly: string): Table => ({
    ...forEach(["", ".nearest"], (rounding) => ({ [`rounded.convert${sign}${rounding}.${F}.${from}`]: nearest })),
    ...forEach(DIRECTIONS, ([rounding, mode]) => ({
      [`rounded.convert${sign}.${rounding}.${F}.${from}`]: `%nearest = ${nearest}
        ${exactly}
        %wide = ${asDouble(T, "%nearest")}
        %gap = fsub double %high, %wide
        %error = fadd double %gap, %low
        call ${T} @hiplet.nudge.${F}(i32 ${mode}, ${T} %nearest, double %error)`,
    })),
  });
  const wider = FLOATS.filter(([other]) => other > F);
  return forEach(SIGNS, ([sign, s]) => ({
    ...forEach(wider, ([from, S]) =>
      rows(sign, from, `fptrunc ${S} %a to ${T}`, `%high = ${asDouble(S, "%a")}\n%low = freeze double 0.0`),
    ),
    ...forEach(WORDS, (I) =>
      rows(
        sign,
        I,
        `${s}itofp ${I} %a to ${T}`,
        `%lowBits = and ${I} %a, 65535
        %highBits = sub ${I} %a, %lowBits
        %high = ${s}itofp ${I} %highBits to double
        %low = uitofp ${I} %lowBits to double`,
      ),
    ),
  }));
}
