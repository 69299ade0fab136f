/**
 * Told nothing, `ptxas` aims at 32 registers, and gets there by waiting for some of a loop's loads before it issues the
 * rest. Told that it may have 40, it keeps them in flight. It takes whatever it is offered, so more would cost warps.
 */
import { type Block, type IrFunction, spaceOf } from "../../ir/ir.ts";
import { peakPressure } from "../../ir/passes/abi/arrays/register-budget.ts";
import { sizeOf } from "../../ir/types.ts";
import type { Target } from "../../support/target.ts";

const REGISTERS = 40;
/** Fewer bytes of loads fit in 32 registers anyway. */
const MANY_BYTES = 80;
/** A kernel that may need more must not be held to the limit. The estimate errs on the high side. */
const MAX_PRESSURE = 44;

/** The `.maxnreg` for a kernel that has no bounds of its own, if one would help. */
export function registerHint(fn: IrFunction, target: Target): number | undefined {
  if (fn.kernel?.maxThreads || !fn.blocks.some((block) => bytesLoadedBeforeStore(block, target) >= MANY_BYTES))
    return undefined;
  return peakPressure(fn, target) <= MAX_PRESSURE ? REGISTERS : undefined;
}

/** Of a loop of one block. */
function bytesLoadedBeforeStore(block: Block, target: Target): number {
  if (!block.predecessors.includes(block)) return 0;
  let bytes = 0;
  for (const { op, type, operands } of block.instructions) {
    if (op === "store") return bytes;
    if (op === "load" && spaceOf(operands[0]) === "global") bytes += sizeOf(type, target);
  }
  return 0;
}
