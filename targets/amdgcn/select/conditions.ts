/** Comparisons, and the choices that are made by them. */
import type { Instruction, Value } from "../../../ir/ir.ts";
import { complemented } from "../../../ir/patterns.ts";
import { FLOAT_INVERSE, INVERSE, isEquality, isUnsigned } from "../../../ir/predicates.ts";
import type { FloatPredicate, IntegerPredicate } from "../../../support/arithmetic.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { emitFloat } from "./floats.ts";
import type { Selection } from "./selection.ts";
import { isConstant, ONES, type Word, type Writer, ZERO } from "./writer.ts";

type Comparison = Instruction<"icmp" | "fcmp">;

// prettier-ignore
const FLOAT_TESTS = {
  oeq: "eq", one: "lg", olt: "lt", ole: "le", ogt: "gt", oge: "ge", ord: "o",
  une: "neq", ueq: "nlg", uge: "nlt", ugt: "nle", ule: "ngt", ult: "nge", uno: "u",
} as const satisfies Record<FloatPredicate, string>;

/** Returns a mask, or nothing if the answer is in SCC. */
export function compareWords(
  s: Selection,
  predicate: IntegerPredicate,
  left: readonly Word[],
  right: readonly Word[],
): Word | undefined {
  const { out } = s;
  const isSigned = !isEquality(predicate) && !isUnsigned(predicate);
  const [relation, type] = [predicate.slice(-2), `${isSigned ? "i" : "u"}${32 * left.length}`];
  if (out.isScalar(left, right) && (left.length === 1 || isEquality(predicate))) {
    out.emit(`s_cmp_${relation === "ne" ? "lg" : relation}_${type}` as Mnemonic, [left, right]);
    return undefined;
  }
  return clean(s, out.op(`v_cmp_${relation}_${type}` as Mnemonic, left, right));
}

function compare(s: Selection, comparison: Comparison, wanted: boolean): Word | undefined {
  const { operands } = comparison;
  if (comparison.op === "fcmp") {
    const test = FLOAT_TESTS[wanted ? comparison.detail : FLOAT_INVERSE[comparison.detail]];
    return clean(s, emitFloat(s, `v_cmp_${test}_${operands[0].type.name}` as Mnemonic, operands)[0]);
  }
  const predicate = wanted ? comparison.detail : INVERSE[comparison.detail];
  const isSigned = isEquality(predicate) ? s.extensions.get(operands[0]) === true : !isUnsigned(predicate);
  let [left, right] = operands.map((each) =>
    s.kindsOf(each.type).length === 2 ? s.words(each) : [s.extended(each, isSigned)],
  );
  if (left.length === 2 && isConstant(left[1], 0) && isConstant(right[1], 0) && !isSigned)
    [left, right] = [[left[0]], [right[0]]];
  return compareWords(s, predicate, left, right);
}

function clean(s: Selection, mask: Word): Word {
  s.cleanMasks.add(mask);
  return mask;
}

/** Turns an answer in SCC into a mask too. */
export function asMask(s: Selection, answer: Word | undefined): Word {
  return answer ?? clean(s, s.out.mask("cselect", [s.out.exec, ZERO]));
}

export function selectComparison(s: Selection, comparison: Comparison): Word[] {
  return [asMask(s, compare(s, comparison, true))];
}

function isComparison(instruction: Instruction | undefined): instruction is Comparison {
  return instruction?.op === "icmp" || instruction?.op === "fcmp";
}

/**
 * The active lanes in which the condition is as wanted. A comparison with no other use is made again, the right way
 * round.
 */
export function lanesWhere(s: Selection, condition: Value, wanted: boolean): Word {
  const { out } = s;
  const alone = s.absorb(condition);
  if (!wanted && isComparison(alone)) return asMask(s, compare(s, alone, false));
  const opposite = alone && complemented(alone);
  if (opposite && !complemented(opposite)) return lanesWhere(s, opposite, !wanted);
  const mask = s.word(condition);
  return wanted && s.cleanMasks.has(mask) ? mask : clean(s, out.mask(wanted ? "and" : "and_not1", [out.exec, mask]));
}

/** Sets SCC to a uniform condition. SCC does not last, so a scalar comparison is made again here. */
export function testUniform(s: Selection, condition: Value): void {
  const { out } = s;
  const source = s.peek(condition);
  const isScalar =
    source?.op === "icmp" &&
    source.operands.every((each) => s.kindsOf(each.type)[0] !== "mask" && out.isScalar(s.words(each)));
  const mask = isScalar ? compare(s, source, true) : s.word(condition);
  if (mask) out.mask("and", [mask, out.exec]);
}

export function combineMasks(s: Selection, operator: "and" | "or" | "xor", left: Word, right: Word): Word {
  if (left.kind === "constant") [left, right] = [right, left];
  if (isConstant(right, 0)) return operator === "and" ? ZERO : left;
  if (right.kind === "constant" && operator !== "xor") return operator === "and" ? left : ONES;
  if (right.kind === "constant") return clean(s, s.out.mask("and_not1", [s.out.exec, left]));
  const result = s.out.mask(operator, [left, right]);
  const [first, second] = [s.cleanMasks.has(left), s.cleanMasks.has(right)];
  return (operator === "and" ? first || second : first && second) ? clean(s, result) : result;
}

function chooseMask(s: Selection, condition: Word, ifTrue: Word, ifFalse: Word): Word {
  if (isConstant(ifTrue, -1)) return combineMasks(s, "or", condition, ifFalse);
  const otherwise = isConstant(ifFalse, 0) ? ZERO : s.out.mask("and_not1", [ifFalse, condition]);
  return combineMasks(s, "or", combineMasks(s, "and", condition, ifTrue), otherwise);
}

export function isSameWord(first: Word, second: Word): boolean {
  return first === second || (first.kind === "constant" && isConstant(second, first.low));
}

export function chooseWord(out: Writer, mask: Word, ifTrue: Word, ifFalse: Word): Word {
  if (mask.kind === "constant") return mask.low === 0 ? ifFalse : ifTrue;
  return isSameWord(ifTrue, ifFalse) ? ifTrue : out.op("v_cndmask_b32", ifFalse, ifTrue, mask);
}

export function choose(s: Selection, condition: Value, ifTrue: readonly Word[], ifFalse: readonly Word[]): Word[] {
  const { out } = s;
  if (!s.isUniform(condition) || !out.isScalar(ifTrue, ifFalse)) {
    const mask = s.word(condition);
    return ifTrue.map((word, index) => chooseWord(out, mask, word, ifFalse[index]));
  }
  testUniform(s, condition);
  return ifTrue.map((word, index) =>
    isSameWord(word, ifFalse[index]) ? word : out.op("s_cselect_b32", word, ifFalse[index]),
  );
}

export function selectChoice(s: Selection, { type, operands: [condition, ...choices] }: Instruction): Word[] {
  const [ifTrue, ifFalse] = choices.map((choice) => s.words(choice));
  const kinds = s.kindsOf(type);
  if (!kinds.includes("mask")) return choose(s, condition, ifTrue, ifFalse);
  const mask = s.word(condition);
  return kinds.map((kind, at) =>
    kind === "mask" ? chooseMask(s, mask, ifTrue[at], ifFalse[at]) : chooseWord(s.out, mask, ifTrue[at], ifFalse[at]),
  );
}
