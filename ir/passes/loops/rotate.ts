/**
 * Moves a loop's test to its end, so that an iteration takes one branch and its body is sure to run once it is entered.
 *
 *     while (i < n) body;      =>      if (i < n) do body; while (i < n);
 */
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { canSpeculate, costOf } from "../../analysis/speculation.ts";
import { Duplicator, isConvergent } from "../../duplicate.ts";
import { type IrFunction, successorsOf, terminatorOf, type Value } from "../../ir.ts";
import type { Pass } from "../pass.ts";
import { preheaderOf, prepareLoops } from "./prepare.ts";

export const rotateLoops: Pass = { name: "rotate-loops", scope: "function", run: rotate };

const MAX_HEADER_COST = 16;

export function rotate(fn: IrFunction): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  const { forest } = loops;
  const chosen = forest.loops.filter((loop) => {
    const { header, latches } = loop;
    if (terminatorOf(latches[0]).op !== "br" || terminatorOf(header).op !== "condbr") return false;
    const exits = successorsOf(header).some((successor) => !forest.contains(loop, successor));
    return exits && costOfRepeating(loop, forest) <= MAX_HEADER_COST && !isConvergent(header);
  });
  if (chosen.length === 0) return loops.changed;

  const duplicator = new Duplicator(fn);
  for (const loop of chosen) {
    const { header } = loop;
    successorsOf(header).find((successor) => forest.contains(loop, successor))!.unroll = header.unroll;
    header.unroll = undefined;
    duplicator.peel([header], preheaderOf(loop));
  }
  duplicator.finish();
  return true;
}

/** What gives the same value each time costs nothing: only its copy before the loop will remain. */
function costOfRepeating(loop: Loop, forest: LoopForest): number {
  const invariants = new Set<Value>();
  const isInvariant = (value: Value): boolean => invariants.has(value) || forest.isInvariant(loop, value);
  let cost = 0;
  for (const instruction of loop.header.instructions) {
    if (canSpeculate(instruction) && instruction.operands.every(isInvariant)) invariants.add(instruction);
    else cost += costOf(instruction);
  }
  return cost;
}
