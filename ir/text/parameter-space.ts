/**
 * On AMD's chips, parameter space and constant space have one number, so the text reads as constant throughout.
 * This finds the parameter pointers again: a kernel's struct arguments, and whatever is made from those alone.
 */
import { zero, undef } from "../create.ts";
import { type Instruction, type IrFunction, type Local, type Module, type Value } from "../ir.ts";
import { POINTER } from "../types.ts";

export function recoverParameterSpace(module: Module): void {
  const users = new Map<Value, Local[]>();
  const flow = (from: Value, to: Local): void => {
    if (from.type === POINTER.constant) users.set(from, [...(users.get(from) ?? []), to]);
  };
  const instructions = module.functions.flatMap((fn) => fn.blocks.flatMap((block) => block.instructions));
  for (const instruction of instructions) {
    const { op, operands } = instruction;
    if (op === "gep" || op === "phi" || op === "select") for (const operand of operands) flow(operand, instruction);
    const [callee] = operands;
    if (op === "call" && callee.op === "function") {
      for (const [index, parameter] of callee.parameters.entries())
        if (operands[index + 1]) flow(operands[index + 1], parameter);
    }
  }
  const found = new Set<Local>(
    module.functions.flatMap((fn: IrFunction) => fn.parameters.filter((parameter) => parameter.inPlace)),
  );
  for (const value of found) {
    value.type = POINTER.parameter;
    for (const user of users.get(value) ?? []) found.add(user);
  }
  for (const instruction of instructions as Instruction[]) {
    if (!instruction.operands.some((operand) => operand.type === POINTER.parameter)) continue;
    instruction.operands = instruction.operands.map((operand) =>
      operand.type !== POINTER.constant
        ? operand
        : operand.op === "constant"
          ? zero(POINTER.parameter)
          : operand.op === "undef"
            ? undef(POINTER.parameter)
            : operand,
    );
  }
}
