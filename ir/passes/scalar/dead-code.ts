/**
 * Drops every instruction that nothing with an effect depends on, cycles of phis included.
 *
 *     %a = load i32, ptr %p
 *     %b = add i32 %a, 1         =>     ret void
 *     ret void
 */
import { Effect } from "../../intrinsics.ts";
import { type Instruction, type IrFunction, isInstruction } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { filled } from "../../tables.ts";
import type { Pass } from "../pass.ts";

export const deadCode: Pass = { name: "dead-code", scope: "function", run: removeDeadCode };

export function removeDeadCode(fn: IrFunction): boolean {
  const live = filled(fn.valueCount, false);
  const worklist: Instruction[] = [];
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (!(effectsOf(instruction) & (Effect.Writes | Effect.Observable))) continue;
      live[instruction.id] = true;
      worklist.push(instruction);
    }
  }
  for (let user = worklist.pop(); user; user = worklist.pop()) {
    for (const operand of user.operands) {
      if (!isInstruction(operand) || live[operand.id]) continue;
      live[operand.id] = true;
      worklist.push(operand);
    }
  }
  let changed = false;
  for (const { instructions } of fn.blocks) {
    let kept = 0;
    for (const instruction of instructions) if (live[instruction.id]) instructions[kept++] = instruction;
    if (kept === instructions.length) continue;
    instructions.length = kept;
    changed = true;
  }
  return changed;
}
