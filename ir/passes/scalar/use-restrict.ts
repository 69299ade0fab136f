/**
 * Makes use of a function's `__restrict__` parameters before it is inlined. Their promise holds for one call, and the
 * copy of a body no longer shows where a call begins or ends: the next may swap the pointers.
 *
 *     void add(float* __restrict__ sum, float* a, int n)
 *     for (…) *sum += a[i];      =>      r = *sum; for (…) r += a[i]; *sum = r;
 *
 * Loops are touched only where the promise may free an access from one. They are otherwise better left until the
 * arguments are known.
 */
import { AliasAnalysis, isPlainAccess } from "../../analysis/alias.ts";
import { type Loop, LoopForest } from "../../analysis/loops.ts";
import { type Instruction, instructionsOf, type IrFunction, type Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import { hoist } from "../loops/hoist.ts";
import { rotate } from "../loops/rotate.ts";
import type { PassContext } from "../pass.ts";
import { KnownMemory } from "../simplify/known-memory.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { simplifyControlFlow } from "./simplify-cfg.ts";

export function useRestrict(fn: IrFunction, context: PassContext): boolean {
  const forwardLoads = (): boolean => simplifyFunction(fn, context, new KnownMemory(fn, context.target));
  const changed = forwardLoads();
  if (fn.blocks.length === 1) return changed;
  const aliases = new AliasAnalysis(fn, context.target);
  const forest = new LoopForest(fn);
  if (!forest.loops.some((loop) => revisitsMemory(loop, forest, aliases))) return changed;
  return [changed, rotate(fn), forwardLoads(), simplifyControlFlow(fn), hoist(fn, context)].includes(true);
}

/** Whether it accesses one place in every round, and a store that only a promise keeps apart stands in the way. */
function revisitsMemory(loop: Loop, forest: LoopForest, aliases: AliasAnalysis): boolean {
  const instructions = instructionsOf(loop);
  const invariants = new Set<Value>();
  const isInvariant = (value: Value): boolean => forest.isInvariant(loop, value) || invariants.has(value);
  for (const each of instructions)
    if (isPure(each) && each.op !== "phi" && each.operands.every(isInvariant)) invariants.add(each);

  const originOf = ({ operands }: Instruction): Value | undefined => aliases.originOf(operands[0]);
  const accesses = instructions.filter((each) => isPlainAccess(each) && originOf(each)?.op === "parameter");
  const hasRival = new Set(accesses.map(originOf)).size > 1 && accesses.some(({ op }) => op === "store");
  return hasRival && accesses.some(({ operands }) => isInvariant(operands[0]));
}
