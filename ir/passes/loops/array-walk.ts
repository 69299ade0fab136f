/** Bounds a loop's counter by the private arrays that it indexes: an iteration that goes outside one is undefined. */
import type { Target } from "../../../support/target.ts";
import { decomposeAddress, smallConstant } from "../../analysis/address.ts";
import type { Interval } from "../../analysis/facts.ts";
import type { Loop } from "../../analysis/loops.ts";
import { incomingValue } from "../../edges.ts";
import type { Instruction, Value } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { I32, I64, sizeOf } from "../../types.ts";
import { isExtension } from "../simplify/casts.ts";
import type { Loops } from "./prepare.ts";

/** A counter that moves by a constant step, and the values for which it indexes a private object validly. */
export interface Walk extends Interval {
  readonly loop: Loop;
  readonly counter: Instruction<"phi">;
  readonly step: number;
}

/** Of a load or a store that the counter of the innermost loop around it indexes. */
export function walkOfAccess(access: Instruction, { forest }: Loops, target: Target): Walk | undefined {
  const loop = forest.loopOf(access.block);
  if (!loop || (access.op !== "load" && access.op !== "store")) return undefined;
  const { base: object, offset, indices } = decomposeAddress(access.operands[0], true);
  if (object.op !== "alloca" || indices.length !== 1) return undefined;
  const [{ index, stride }] = indices;
  // The index is small whenever it is valid, so it does not matter whether the sum may wrap.
  const [counter, added] = splitConstant(isExtension(index) ? index.operands[0] : index);
  if (counter.op !== "phi" || counter.block !== loop.header || (counter.type !== I32 && counter.type !== I64))
    return undefined;
  const [previous, step] = splitConstant(incomingValue(counter, loop.latches[0]));
  if (previous !== counter || step === 0 || stride <= 0) return undefined;
  const lowestIndex = index.op === "zext" ? 0 : -Infinity;
  const size = sizeOf((access.operands[1] ?? access).type, target);
  const min = Math.max(Math.ceil(-offset / stride), lowestIndex) - added;
  return { loop, counter, step, min, max: Math.floor((object.detail.size - size - offset) / stride) - added };
}

export function splitConstant(value: Value): [Value, number] {
  const added = hasConstant(value, "add") ? smallConstant(value.operands[1]) : undefined;
  return added === undefined ? [value, 0] : [(value as Instruction).operands[0], added];
}

/** The counter is within the interval in every iteration that goes round again. */
export function walkOfLoop(loop: Loop, loops: Loops, target: Target): Walk | undefined {
  let walk: Walk | undefined;
  for (const block of loop.blocks) {
    if (!loops.dominators.dominates(block, loop.latches[0])) continue;
    for (const instruction of block.instructions) {
      const own = walkOfAccess(instruction, loops, target);
      if (own?.loop !== loop || own.counter !== (walk ??= own).counter) continue;
      walk = { ...walk, min: Math.max(walk.min, own.min), max: Math.min(walk.max, own.max) };
    }
  }
  return walk;
}
