/** Moving integers between widths and between classes of register. */
import { type Instruction, isInstruction, type Value } from "../../../ir/ir.ts";
import { I1, I8, I16, type IntegerType } from "../../../ir/types.ts";
import { asSigned, asUnsigned } from "../../../support/arithmetic.ts";
import type { RegisterClass } from "../registers.ts";
import type { Writer } from "../writer.ts";

const MAX_DEPTH = 4;

/** Whether the value's register may hold other bits above it, or is a predicate. */
export function isNarrow({ type }: Value): boolean {
  return type === I1 || type === I8 || type === I16;
}

/** Whether the bits above a narrow integer are surely zero. Loads are unsigned by default, so that most are. */
export function isZeroExtended(value: Value, depth = 0): boolean {
  if (value.op === "constant") return value.value >= 0;
  if (!isInstruction(value) || depth === MAX_DEPTH) return false;
  const isClean = (operand: Value): boolean => isZeroExtended(operand, depth + 1);
  switch (value.op) {
    case "load":
    case "zext":
    case "bitcast":
    case "lshr":
    case "udiv":
    case "urem":
      return true;
    case "extractelement":
      return value.operands[0].op === "load";
    case "and":
      return value.operands.some(isClean);
    case "or":
    case "xor":
      return value.operands.every(isClean);
    case "select":
      return isClean(value.operands[1]) && isClean(value.operands[2]);
    default:
      return false;
  }
}

/** An integer or a pointer as an operand of 32 or 64 bits that all count. */
export function extended(writer: Writer, value: Value, signed: boolean): string {
  if (!isNarrow(value)) return writer.operand(value);
  const { name, bits } = value.type as IntegerType;
  if (value.op === "constant") return String((signed ? asSigned : asUnsigned)(name, value.value));
  const operand = writer.register(value);
  if (bits === 1) return writer.compute("b32", "selp.b32", `${signed ? -1 : 1}, 0, ${operand}`);
  if (!signed && isZeroExtended(value)) return operand;
  return writer.compute("b32", signed ? `cvt.s32.s${bits}` : `cvt.u32.u${bits}`, operand);
}

/** The low 32 bits of an operand, such as a shift's count or a lane mask. */
export function lowWord(writer: Writer, instruction: Instruction, index: 0 | 1): string {
  const value = writer.absorbed(instruction, index)?.operands[0] ?? instruction.operands[index];
  if (writer.classOf(value.type) !== "b64") return extended(writer, value, false);
  if (value.op === "constant") return String(BigInt.asIntN(32, BigInt(value.value)));
  return writer.compute("b32", "cvt.u32.u64", writer.operand(value));
}

/** Copies bits to a register of any class, dropping the high ones or adding zeros. Integers come from predicates. */
export function transfer(
  writer: Writer,
  register: string,
  to: RegisterClass,
  operand: string,
  from: RegisterClass,
): void {
  const [toBits, fromBits] = [to.slice(1), from.slice(1)];
  if (to === from) writer.emit(`mov.${to}`, `${register}, ${operand}`);
  else if (from === "pred") writer.emit(`selp.b${toBits}`, `${register}, 1, 0, ${operand}`);
  else if (to === "pred") {
    const bit = writer.compute(from, `and.b${fromBits}`, `${operand}, 1`);
    writer.emit(`setp.ne.b${fromBits}`, `${register}, ${bit}, 0`);
  } else writer.emit(toBits === fromBits ? `mov.b${toBits}` : `cvt.u${toBits}.u${fromBits}`, `${register}, ${operand}`);
}

/** As `transfer`, to a new register if one is needed. */
export function inClass(writer: Writer, to: RegisterClass, operand: string, from: RegisterClass): string {
  if (to === from) return operand;
  const register = writer.newRegister(to);
  transfer(writer, register, to, operand, from);
  return register;
}
