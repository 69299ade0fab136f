import { constant } from "../../../ir/create.ts";
import type { Value } from "../../../ir/ir.ts";
import { I1, integerType } from "../../../ir/types.ts";
import type { FloatPredicate, IntegerPredicate } from "../../../support/arithmetic.ts";
import type { Operation, Semantics } from "../operation.ts";
import { isFloat, laneTypeOf, PRED, type PtxType } from "../types.ts";
import { flushFlag } from "./floats.ts";

const UNSIGNED: Record<string, IntegerPredicate> = {
  eq: "eq",
  ne: "ne",
  lt: "ult",
  le: "ule",
  gt: "ugt",
  ge: "uge",
  lo: "ult",
  ls: "ule",
  hi: "ugt",
  hs: "uge",
};
const SIGNED: Record<string, IntegerPredicate> = { ...UNSIGNED, lt: "slt", le: "sle", gt: "sgt", ge: "sge" };
const FLOAT: Record<string, FloatPredicate> = {
  eq: "oeq",
  ne: "one",
  lt: "olt",
  le: "ole",
  gt: "ogt",
  ge: "oge",
  num: "ord",
  equ: "ueq",
  neu: "une",
  ltu: "ult",
  leu: "ule",
  gtu: "ugt",
  geu: "uge",
  nan: "uno",
};

/** One for each lane. */
function compareSources(op: Operation, type: PtxType): Value[] {
  const [left, right] = [op.lanes(1, type), op.lanes(2, type)];
  if (!isFloat(type)) {
    const predicate = op.pick(type.kind === "s" ? SIGNED : UNSIGNED) ?? op.refuse();
    return [op.compare(predicate, left[0], right[0])];
  }
  const [predicate, flags] = [op.pick(FLOAT) ?? op.refuse(), flushFlag(op)];
  return left.map((lane, index) => op.builder.emit("fcmp", I1, [lane, right[index]], predicate, flags));
}

function combineWithPredicate(op: Operation, outcomes: Value[]): Value[] {
  const operator = op.pick({ and: "and", or: "or", xor: "xor" } as const);
  return operator ? outcomes.map((outcome) => op.binary(operator, outcome, op.bits(3, PRED))) : outcomes;
}

/** What `set` gives for true: 1.0, or all ones. */
const TRUTHS: Record<string, number | undefined> = { f16: 0x3c00, bf16: 0x3f80, f32: 0x3f800000 };

export const COMPARISONS: Semantics = {
  setp: (op) => {
    const outcomes = compareSources(op, op.type);
    const destinations = op.parts(0);
    // A second destination takes the upper lane, or else the opposite.
    if (destinations.length > outcomes.length) outcomes.push(op.binary("xor", outcomes[0], 1));
    const combined = combineWithPredicate(op, outcomes);
    destinations.forEach((destination, index) => op.result(combined[index], destination, false));
  },
  set: (op) => {
    const [to, from = op.refuse()] = op.types;
    const lane = integerType((to.bits * to.lanes) / from.lanes);
    const truth = TRUTHS[to.kind + to.bits] ?? -1;
    const outcomes = combineWithPredicate(op, compareSources(op, from));
    op.result(op.join(outcomes.map((outcome) => op.select(outcome, truth, constant(lane, 0)))));
  },
  selp: (op) => op.result(op.select(op.bits(3, PRED), op.bits(1), op.bits(2))),
  slct: (op) => {
    const [, type = op.refuse()] = op.types;
    const [test, zero] = [op.lanes(3, type)[0], constant(laneTypeOf(type), 0)];
    const first = isFloat(type)
      ? op.builder.emit("fcmp", I1, [test, zero], "oge", flushFlag(op))
      : op.compare("sge", test, zero);
    op.result(op.select(first, op.bits(1), op.bits(2)));
  },
};
