/** A quick and cautious test of whether all the threads of a block have the same value. */
import { type Instruction, type IrFunction, isInstruction, spaceOf, type Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";

const MAX_TRACED = 24;

/** Whether it is computed only from a kernel's arguments, constant memory, and the block's place and size. */
export function isUniform(root: Value, fn: IrFunction): boolean {
  const sources = new Set([root]);
  for (const value of sources) {
    if (value.op === "undef" || (value.op === "parameter" && !fn.kernel)) return false;
    if (!isInstruction(value)) continue;
    if (sources.size > MAX_TRACED || !keepsUniform(value)) return false;
    for (const operand of value.operands) sources.add(operand);
  }
  return true;
}

function keepsUniform(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (op === "load") return spaceOf(operands[0]) === "parameter" || spaceOf(operands[0]) === "constant";
  if (instruction.op === "intrinsic" && operands.length === 0) return /^(block|grid)\./.test(instruction.detail.name);
  return op !== "phi" && op !== "alloca" && op !== "asm" && op !== "call" && isPure(instruction);
}
