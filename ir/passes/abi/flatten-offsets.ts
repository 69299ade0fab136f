/**
 * Drops the marks that keep an index inside an array member. The passes that divide objects have run, and from here on
 * a mark would only stop offsets from folding.
 *
 *     %array = gep %s, 0, extent 64      =>      %element = gep %s, %i, stride 4
 *     %element = gep %array, %i, stride 4
 */
import { smallConstant } from "../../analysis/address.ts";
import { applyReplacements, replace } from "../../edit.ts";
import type { IrFunction } from "../../ir.ts";
import type { Pass } from "../pass.ts";

export const flattenOffsets: Pass = { name: "flatten-offsets", scope: "function", run };

function run(fn: IrFunction): boolean {
  let changed = false;
  for (const block of fn.blocks) {
    for (const gep of block.instructions) {
      if (gep.op !== "gep" || gep.detail.extent === undefined) continue;
      if (smallConstant(gep.operands[1]) === 0) replace(gep, gep.operands[0]);
      else gep.detail = { stride: gep.detail.stride, extent: undefined };
      changed = true;
    }
  }
  if (changed) applyReplacements(fn);
  return changed;
}
