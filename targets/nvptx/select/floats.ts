/** Floating-point arithmetic and comparisons. */
import { Flag, type Instruction, type Rounding, type Value } from "../../../ir/ir.ts";
import { isNumber } from "../../../ir/patterns.ts";
import { F16, F32 } from "../../../ir/types.ts";
import type { FloatOperator } from "../../../support/arithmetic.ts";
import type { Writer } from "../writer.ts";

export const ROUNDINGS: Record<Rounding, string> = { nearest: "rn", zero: "rz", down: "rm", up: "rp" };

/** All that every chip can do in half precision. The rest is done in single precision, and rounded again. */
const HALF_OPCODES = new Set(["add.rn", "sub.rn", "mul.rn", "fma.rn", "neg"]);

/** `.ftz`, if the instruction asks for it and has a single-precision operand or result. */
export function flushing({ flags, type, operands }: Instruction): string {
  return flags & Flag.FlushDenormals && (type === F32 || operands[0].type === F32) ? ".ftz" : "";
}

/** PTX has no half-precision immediates. */
export function floatOperand(writer: Writer, value: Value): string {
  return value.type === F16 ? writer.register(value) : writer.operand(value);
}

/** Defines a float by an instruction whose operands have the same type. `opcode` lacks `.ftz` and the type. */
export function defineFloat(
  writer: Writer,
  instruction: Instruction,
  opcode: string,
  values = instruction.operands,
): void {
  const { type } = instruction;
  const typed = (name: string): string => (opcode.startsWith("cvt") ? `.${name}.${name}` : `.${name}`);
  if (type !== F16 || HALF_OPCODES.has(opcode)) {
    let sources = floatOperand(writer, values[0]);
    for (let index = 1; index < values.length; index++) sources += `, ${floatOperand(writer, values[index])}`;
    const modifier = opcode === "copysign" ? "" : flushing(instruction);
    return writer.define(instruction, opcode + modifier + typed(type.name), sources);
  }
  const singles = values.map((value) => writer.compute("f32", "cvt.f32.f16", writer.register(value)));
  const result = writer.compute("f32", opcode + typed("f32"), singles.join(", "));
  const rounding = (instruction.op === "intrinsic" && instruction.detail.rounding) || "nearest";
  writer.define(instruction, `cvt.${ROUNDINGS[rounding]}.f16.f32`, result);
}

/** Contraction has been decided in the IR. Naming a rounding mode keeps `ptxas` from fusing more. */
const OPCODES = { fadd: "add.rn", fsub: "sub.rn", fmul: "mul.rn", fneg: "neg" };

export function selectFloatArithmetic(writer: Writer, instruction: Instruction<FloatOperator | "fneg">): void {
  const { op, flags, type } = instruction;
  if (op !== "fdiv") return defineFloat(writer, instruction, OPCODES[op]);
  if (!(flags & Flag.Approximate) || type !== F32) return selectDivision(writer, instruction, "rn");
  // `div.approx` keeps to 2 ulp only for divisors well inside the normal range, which nvcc accepts along with `.ftz`.
  selectDivision(writer, instruction, flags & Flag.FlushDenormals ? "approx" : "full");
}

export function selectDivision(writer: Writer, instruction: Instruction, mode: string): void {
  const [dividend, divisor] = instruction.operands;
  if (isNumber(dividend, 1) && mode !== "full") defineFloat(writer, instruction, `rcp.${mode}`, [divisor]);
  else defineFloat(writer, instruction, `div.${mode}`);
}

export function selectFloatComparison(writer: Writer, instruction: Instruction<"fcmp">): void {
  const { detail: predicate, operands } = instruction;
  const ordered = predicate.slice(1) + (predicate[0] === "u" ? "u" : "");
  const relation = predicate === "ord" ? "num" : predicate === "uno" ? "nan" : ordered;
  const sources = `${floatOperand(writer, operands[0])}, ${floatOperand(writer, operands[1])}`;
  writer.define(instruction, `setp.${relation}${flushing(instruction)}.${operands[0].type.name}`, sources);
}
