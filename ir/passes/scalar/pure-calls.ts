/**
 * Marks the calls whose result depends on their arguments alone, such as those to the slow path of `sinf`. They are
 * then merged, dropped if unused, and no obstacle to loads and stores.
 *
 *     %a = call @slow(%x); %b = call @slow(%x)      =>      %a = pure call @slow(%x); %b = pure call @slow(%x)
 */
import { underlyingObject } from "../../analysis/address.ts";
import { CallGraph } from "../../analysis/call-graph.ts";
import { Flag, type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import type { Pass, PassContext } from "../pass.ts";

export const pureCalls: Pass = { name: "pure-calls", scope: "module", run: markPureCalls };

function markPureCalls({ module }: PassContext): boolean {
  if (module.functions.every((fn) => fn.kernel)) return false;
  let changed = false;
  for (const { fn, callers } of new CallGraph(module).bottomUp) {
    if (!isPureFunction(fn)) continue;
    for (const { call } of callers) {
      changed ||= !(call.flags & Flag.Pure);
      call.flags |= Flag.Pure;
    }
  }
  return changed;
}

/** C++ lets a loop with no effects be taken to end, but a function that cannot return is there to stop its caller. */
function isPureFunction({ blocks }: IrFunction): boolean {
  const returns = blocks.some(({ instructions }) => instructions.at(-1)!.op === "ret");
  return returns && blocks.every(({ instructions }) => instructions.every(isSelfContained));
}

function isSelfContained(instruction: Instruction): boolean {
  const { op, operands, flags } = instruction;
  if (flags & Flag.Volatile || op === "asm") return false;
  if (op === "load") return isOwn(operands[0]) || isFixed(operands[0]);
  if (op === "store" || op === "memset" || op === "lifetime") return isOwn(operands[0]);
  if (op === "memcpy") return isOwn(operands[0]) && (isOwn(operands[1]) || isFixed(operands[1]));
  return instruction.row.group === "terminator" || isPure(instruction);
}

function isOwn(pointer: Value): boolean {
  return underlyingObject(pointer).op === "alloca";
}

function isFixed(pointer: Value): boolean {
  const object = underlyingObject(pointer);
  return object.op === "global" && (object.immutable || object.type.space === "constant");
}
