/**
 * Lets private variables that are never in use at the same time lie in the same bytes, as the locals of inlined calls
 * would have on a stack.
 *
 * Instructions are numbered in the function's order, with everything on a cycle counting as one point. Control then
 * only moves to higher numbers, so a variable matters only between its first access and its last. That holds only if
 * all its accesses are known, so a variable whose address escapes keeps its own bytes.
 */
import { AliasAnalysis } from "../../analysis/alias.ts";
import { applyReplacements, replace } from "../../edit.ts";
import type { Instruction, IrFunction, Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { filled } from "../../tables.ts";
import type { Pass, PassContext } from "../pass.ts";

export const shareSlots: Pass = { name: "share-slots", scope: "function", run: share };

interface Lifetime {
  readonly alloca: Instruction<"alloca">;
  readonly first: number;
  last: number;
}

/** Each variable is tried against this many others. */
const MAX_OPEN_SLOTS = 64;

function share(fn: IrFunction, { target }: PassContext): boolean {
  const [entry] = fn.blocks;
  const allocas = entry.instructions.filter(({ op }) => op === "alloca");
  if (allocas.length < 2) return false;
  const slots: Lifetime[] = [];
  let changed = false;
  for (const lifetime of lifetimesOf(fn, new AliasAnalysis(fn, target))) {
    const { size, align } = lifetime.alloca.detail;
    const misfit = ({ alloca }: Lifetime): number => Math.abs(alloca.detail.size - size);
    const [slot] = slots.filter(({ last }) => last < lifetime.first).sort((a, b) => misfit(a) - misfit(b));
    if (!slot) {
      if (slots.length < MAX_OPEN_SLOTS) slots.push(lifetime);
      continue;
    }
    const { detail } = slot.alloca;
    slot.alloca.detail = { ...detail, size: Math.max(detail.size, size), align: Math.max(detail.align, align) };
    slot.last = lifetime.last;
    replace(lifetime.alloca, slot.alloca);
    changed = true;
  }
  if (!changed) return false;
  entry.instructions = allocas.concat(entry.instructions.filter(({ op }) => op !== "alloca"));
  applyReplacements(fn);
  return true;
}

/** In the order in which they start. */
function lifetimesOf(fn: IrFunction, aliases: AliasAnalysis): Iterable<Lifetime> {
  const places = filled(fn.blockCount, 0);
  fn.blocks.forEach((block, place) => (places[block.id] = place));
  const lifetimes = new Map<Value, Lifetime>();
  let point = 0;
  let endOfCycle = -1;
  for (const block of fn.blocks) {
    for (const { id } of block.predecessors) endOfCycle = Math.max(endOfCycle, places[id]);
    for (const instruction of block.instructions) {
      if (endOfCycle < places[block.id]) point++;
      if (!effectsOf(instruction)) continue;
      for (const operand of instruction.operands) {
        const alloca = aliases.originOf(operand);
        if (alloca?.op !== "alloca" || !aliases.isConfined(alloca)) continue;
        if (!lifetimes.has(alloca)) lifetimes.set(alloca, { alloca, first: point, last: point });
        lifetimes.get(alloca)!.last = point;
      }
    }
    if (endOfCycle === places[block.id]) point++;
  }
  return lifetimes.values();
}
