/** How the IR's intrinsics are printed, where that is the same for every LLVM back end. */
import { FLOATS, forEach, type Table, WORDS } from "./dialect.ts";

const sameName = (names: string[], types: readonly string[]): Table =>
  forEach(names, (name) => forEach(types, (type) => ({ [`${name}.${type}`]: `llvm.${name}.${type}` })));

export function commonNative(): Table {
  const floats = FLOATS.map(([suffix]) => suffix);
  return {
    ...sameName(["smin", "smax", "umin", "umax", "ctpop", "bitreverse"], WORDS),
    ...sameName(["fabs", "copysign", "minnum", "maxnum", "floor", "ceil", "trunc", "rint", "fma", "sqrt"], floats),
    fshl: "llvm.fshl.i32",
    fshr: "llvm.fshr.i32",
    trap: "llvm.trap",
  };
}

export function commonBodies(): Table {
  return {
    ...forEach(WORDS, (T) => ({
      [`abs.${T}`]: `call ${T} @llvm.abs.${T}(${T} %a, i1 false)`,
      [`ctlz.${T}`]: `call ${T} @llvm.ctlz.${T}(${T} %a, i1 false)`,
    })),
    ...forEach(FLOATS, ([F, T]) =>
      forEach(["", ".nearest"], (mode) => ({
        [`rounded.add${mode}.${F}`]: `fadd ${T} %a, %b`,
        [`rounded.mul${mode}.${F}`]: `fmul ${T} %a, %b`,
        [`rounded.div${mode}.${F}`]: `fdiv ${T} %a, %b`,
        [`fma${mode}.${F}`]: `call ${T} @llvm.fma.${F}(${T} %a, ${T} %b, ${T} %c)`,
        [`sqrt${mode}.${F}`]: `call ${T} @llvm.sqrt.${F}(${T} %a)`,
      })),
    ),
  };
}
