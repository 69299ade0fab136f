/** Integer arithmetic and comparisons. */
import type { Constant, Instruction, Value } from "../../../ir/ir.ts";
import { complemented } from "../../../ir/patterns.ts";
import { I1, I64 } from "../../../ir/types.ts";
import type { IntegerOperator } from "../../../support/arithmetic.ts";
import type { Writer } from "../writer.ts";
import { extended, inClass, isNarrow, lowWord, transfer } from "./extension.ts";

/** Each opcode lacks only its width. `extend` is set where the high bits of a narrow operand would reach the result. */
const OPERATIONS: Record<IntegerOperator, { opcode: string; extend?: "signed" | "unsigned" }> = {
  add: { opcode: "add.s" },
  sub: { opcode: "sub.s" },
  mul: { opcode: "mul.lo.s" },
  udiv: { opcode: "div.u", extend: "unsigned" },
  sdiv: { opcode: "div.s", extend: "signed" },
  urem: { opcode: "rem.u", extend: "unsigned" },
  srem: { opcode: "rem.s", extend: "signed" },
  shl: { opcode: "shl.b" },
  lshr: { opcode: "shr.u", extend: "unsigned" },
  ashr: { opcode: "shr.s", extend: "signed" },
  and: { opcode: "and.b" },
  or: { opcode: "or.b" },
  xor: { opcode: "xor.b" },
};

export function selectIntegerArithmetic(writer: Writer, instruction: Instruction<IntegerOperator>): void {
  const { op, type } = instruction;
  const [left, right] = instruction.operands;
  const bits = type === I64 ? "64" : "32";
  if (complemented(instruction)) {
    return writer.define(instruction, type === I1 ? "not.pred" : `not.b${bits}`, writer.operand(left));
  }
  if (type === I1 && (op === "and" || op === "or" || op === "xor")) {
    return writer.define(instruction, `${op}.pred`, `${writer.operand(left)}, ${writer.operand(right)}`);
  }
  const index = writer.absorbed(instruction, 0) ? 0 : 1;
  const inner = writer.absorbed(instruction, index);
  if (inner && op === "add") return selectMultiplyAdd(writer, instruction, inner, instruction.operands[1 - index]);
  if (inner && op === "or") return selectPair(writer, instruction, instruction.operands[1 - index], inner.operands[0]);
  if (inner && index === 0) return selectWideProduct(writer, instruction);

  const { opcode, extend } = OPERATIONS[op];
  const isClean = extend !== undefined || type === I1;
  const first = isClean ? extended(writer, left, extend === "signed") : writer.operand(left);
  let second: string;
  if (op === "shl" || op === "lshr" || op === "ashr") second = lowWord(writer, instruction, 1);
  else second = isClean ? extended(writer, right, extend === "signed") : writer.operand(right);

  if (type !== I1) return writer.define(instruction, opcode + bits, `${first}, ${second}`);
  const word = writer.compute("b32", opcode + bits, `${first}, ${second}`);
  transfer(writer, writer.resultOf(instruction), "pred", word, "b32");
}

function selectMultiplyAdd(writer: Writer, sum: Instruction, product: Instruction, addend: Value): void {
  const sources = [...product.operands, addend].map((source) => writer.operand(source));
  writer.define(sum, sum.type === I64 ? "mad.lo.s64" : "mad.lo.s32", sources.join(", "));
}

/** Only in this form does `ptxas` see that two half-precision results can come from one instruction. */
function selectPair(writer: Writer, word: Instruction, low: Value, high: Value): void {
  const halves = [low, high].map((half) => inClass(writer, "b16", writer.operand(half), "b32"));
  writer.define(word, "mov.b32", `{${halves.join(", ")}}`);
}

/** A product of two extended words, or of one and a constant, which a shift gives as its exponent. */
function selectWideProduct(writer: Writer, product: Instruction): void {
  const left = writer.absorbed(product, 0)!;
  const right = writer.absorbed(product, 1)?.operands[0] ?? product.operands[1];
  const factor = product.op === "shl" ? 2 ** Number((right as Constant).value) : writer.operand(right);
  const opcode = left.op === "sext" ? "mul.wide.s32" : "mul.wide.u32";
  writer.define(product, opcode, `${writer.operand(left.operands[0])}, ${factor}`);
}

export function selectIntegerComparison(writer: Writer, instruction: Instruction<"icmp">): void {
  const { detail: predicate, operands } = instruction;
  const [left, right] = operands;
  const isEquality = predicate === "eq" || predicate === "ne";
  if (isEquality && left.type === I1) {
    const pair = `${writer.operand(left)}, ${writer.operand(right)}`;
    if (predicate === "ne") return writer.define(instruction, "xor.pred", pair);
    return writer.define(instruction, "not.pred", writer.compute("pred", "xor.pred", pair));
  }
  const sign = isEquality ? (isNarrow(left) ? "u" : "s") : predicate[0];
  const bits = writer.classOf(left.type) === "b64" ? 64 : 32;
  const sources = `${extended(writer, left, sign === "s")}, ${extended(writer, right, sign === "s")}`;
  writer.define(instruction, `setp.${predicate.slice(-2)}.${sign}${bits}`, sources);
}
