import { instructionsOf, type IrFunction } from "./ir.ts";
import { emptyTable } from "./tables.ts";

/**
 * Ids are never reused, and every side table is as long as the highest. So once most values have died, as they do after
 * inlining or unrolling, the rest are numbered afresh, in the same order. No table of the function may be in use.
 */
export function compactIds(fn: IrFunction): void {
  const liveCount = fn.blocks.reduce((sum, { instructions }) => sum + instructions.length, fn.parameters.length);
  if (fn.valueCount < 2 * liveCount + 64) return;
  fn.valueCount = renumber([...fn.parameters, ...instructionsOf(fn)], fn.valueCount);
  fn.blockCount = renumber(fn.blocks, fn.blockCount);
}

function renumber(items: { id: number }[], limit: number): number {
  const byId = emptyTable<{ id: number }>(limit);
  for (const item of items) byId[item.id] = item;
  let count = 0;
  for (const item of byId) if (item) item.id = count++;
  return count;
}
