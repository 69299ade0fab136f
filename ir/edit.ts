/** Replacing values, without use lists: mark each with `replace`, then sweep once with `applyReplacements`. */
import { type Instruction, type IrFunction, isLocal, type Local, type Value } from "./ir.ts";

/** From now on `value` stands for `replacement`. An instruction is dropped by the next sweep. */
export function replace(value: Local, replacement: Value): void {
  value.replacement = replacement;
}

/** What `value` stands for now. */
export function resolve(value: Value): Value {
  if (!isLocal(value) || !value.replacement) return value;
  let last = value.replacement;
  while (isLocal(last) && last.replacement) last = last.replacement;
  value.replacement = last;
  return last;
}

export function resolveOperands({ operands }: Instruction): void {
  for (let index = 0; index < operands.length; index++) operands[index] = resolve(operands[index]);
}

/** Drops every replaced instruction, and brings the operands of the rest up to date. */
export function applyReplacements(fn: IrFunction): void {
  for (const { instructions } of fn.blocks) {
    let kept = 0;
    for (const instruction of instructions) {
      if (instruction.replacement) continue;
      resolveOperands(instruction);
      instructions[kept++] = instruction;
    }
    if (kept < instructions.length) instructions.length = kept;
  }
  for (const parameter of fn.parameters) parameter.replacement = undefined;
}
