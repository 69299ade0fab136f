import type { FloatPredicate, IntegerPredicate } from "../support/arithmetic.ts";

/** The predicate that holds exactly when this one does not. */
export const INVERSE: Record<IntegerPredicate, IntegerPredicate> = {
  eq: "ne",
  ne: "eq",
  ult: "uge",
  ule: "ugt",
  ugt: "ule",
  uge: "ult",
  slt: "sge",
  sle: "sgt",
  sgt: "sle",
  sge: "slt",
};

export const FLOAT_INVERSE: Record<FloatPredicate, FloatPredicate> = {
  oeq: "une",
  one: "ueq",
  olt: "uge",
  ole: "ugt",
  ogt: "ule",
  oge: "ult",
  ord: "uno",
  ueq: "one",
  une: "oeq",
  ult: "oge",
  ule: "ogt",
  ugt: "ole",
  uge: "olt",
  uno: "ord",
};

/** The predicate that says the same of the operands in the other order. */
export const SWAPPED: Record<IntegerPredicate, IntegerPredicate> = {
  eq: "eq",
  ne: "ne",
  ult: "ugt",
  ule: "uge",
  ugt: "ult",
  uge: "ule",
  slt: "sgt",
  sle: "sge",
  sgt: "slt",
  sge: "sle",
};

export const AS_SIGNED: Record<IntegerPredicate, IntegerPredicate> = {
  eq: "eq",
  ne: "ne",
  ult: "slt",
  ule: "sle",
  ugt: "sgt",
  uge: "sge",
  slt: "slt",
  sle: "sle",
  sgt: "sgt",
  sge: "sge",
};

export function isEquality(predicate: IntegerPredicate): boolean {
  return predicate === "eq" || predicate === "ne";
}

export function isUnsigned(predicate: IntegerPredicate): boolean {
  return AS_SIGNED[predicate] !== predicate;
}

export function isLess(predicate: IntegerPredicate): boolean {
  return AS_SIGNED[predicate] === "slt" || AS_SIGNED[predicate] === "sle";
}
