/**
 * Drops every instruction that nothing with an effect depends on, cycles of phis included.
 *
 *     %a = load i32, ptr %p
 *     %b = add i32 %a, 1         =>     ret void
 *     ret void
 */
import { Effect } from "../../intrinsics.ts";
import type { Block, Instruction, IrFunction } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { emptyTable } from "../../tables.ts";
import type { Pass } from "../pass.ts";

export const deadCode: Pass = { name: "dead-code", scope: "function", run: removeDeadCode };

export function removeDeadCode(fn: IrFunction): boolean {
  /** False where the walk passed before anything needed it. Only a phi's operand, along a back edge, is needed later. */
  const live = emptyTable<boolean>(fn.valueCount);
  const suspects: Block[] = [];
  const worklist: Instruction[] = [];
  for (let place = fn.blocks.length - 1; place >= 0; place--) {
    const block = fn.blocks[place];
    for (let index = block.instructions.length - 1; index >= 0; index--) {
      const instruction = block.instructions[index];
      if (!live[instruction.id] && !isNeeded(instruction)) {
        live[instruction.id] = false;
        if (suspects.at(-1) !== block) suspects.push(block);
        continue;
      }
      live[instruction.id] = true;
      for (let user: Instruction | undefined = instruction; user; user = worklist.pop()) {
        for (const operand of user.operands) {
          if (operand.id < 0 || live[operand.id]) continue;
          if (live[operand.id] === false) worklist.push(operand as Instruction);
          live[operand.id] = true;
        }
      }
    }
  }

  let changed = false;
  for (const block of suspects) {
    const kept = block.instructions.filter(({ op, id, operands }) => live[op === "lifetime" ? operands[0].id : id]);
    changed ||= kept.length < block.instructions.length;
    block.instructions = kept;
  }
  return changed;
}

/** For its own sake. The mark of a lifetime stays only as long as its variable does. */
function isNeeded(instruction: Instruction): boolean {
  return (effectsOf(instruction) & (Effect.Writes | Effect.Observable)) !== 0 && instruction.op !== "lifetime";
}
