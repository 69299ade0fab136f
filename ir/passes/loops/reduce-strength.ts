/**
 * Gives an address in global memory that moves by a fixed distance in each iteration a pointer of its own, in place of
 * the arithmetic that works it out from the counter.
 *
 *     do sum += b[k * n + column]; while (++k < n);      =>      p = &b[column];  do { sum += *p; p += n; } while (…);
 */
import { costOfBlocks } from "../../analysis/speculation.ts";
import { applyReplacements } from "../../edit.ts";
import { type IrFunction, spaceOf, type Value } from "../../ir.ts";
import type { Pass } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { Induction, MAX_POINTERS } from "./induction.ts";
import { prepareLoops } from "./prepare.ts";

export const reduceStrength: Pass = { name: "reduce-strength", scope: "function", run: reduce };

/** In a longer loop the registers are worth more than the few instructions. */
const MAX_COST = 60;

function reduce(fn: IrFunction): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  const { forest, dominators } = loops;
  let changed = false;
  for (const loop of forest.loops) {
    if (loop.children.length > 0 || costOfBlocks(loop.blocks) > MAX_COST) continue;
    const induction = new Induction(fn, loop.header, (value) => forest.isInvariant(loop, value));
    const addresses = induction
      .addressesIn(loop.blocks.filter((block) => dominators.dominates(block, loop.latches[0])))
      .filter((address) => spaceOf(address) === "global" && !isCounter(address.operands[1]));
    // Addresses in one array are left as they are, for lowering to find the distances between them.
    const bases = new Set(addresses.map(({ operands }) => operands[0]));
    if (addresses.length > MAX_POINTERS || bases.size < addresses.length) continue;
    for (const address of addresses) induction.replaceByPointer(address, induction.distanceOf(address));
    changed ||= addresses.length > 0;
  }
  if (!changed) return loops.changed;
  applyReplacements(fn);
  removeDeadCode(fn);
  return true;
}

/** Indexing by it is a single instruction, which a pointer would not beat. */
function isCounter(index: Value): boolean {
  return (index.op === "zext" ? index.operands[0] : index).op === "phi";
}
