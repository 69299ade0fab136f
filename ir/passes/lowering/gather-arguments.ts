/**
 * NVIDIA's chips read a kernel's arguments through a cache that serves one word at a time, so a lookup in which each
 * lane has its own index takes as many turns as there are indices. Arguments lie in the global window too, whose cache
 * serves a warp at once.
 *
 *     kernel(Table t)
 *     x = t.entry[key & 255];      =>      x = __ldg(&t.entry[key & 255]);
 */
import type { Target } from "../../../support/target.ts";
import { decomposeAddress } from "../../analysis/address.ts";
import { Facts } from "../../analysis/facts.ts";
import { Lanes } from "../../analysis/lanes.ts";
import { Flag, type Instruction, type IrFunction, isLocal, type Local, type Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import { type Patch, patchEach } from "../abi/patch.ts";
import type { Pass, PassContext } from "../pass.ts";

export const gatherArguments: Pass = { name: "gather-arguments", scope: "function", run: gather };

/** So few turns cost no more than a 64-bit address does. */
const FEW_PLACES = 4;

function gather(fn: IrFunction, { target }: PassContext): boolean {
  if (target.family !== "nvptx" || fn.parameters.every(({ type }) => type !== POINTER.parameter)) return false;
  const lookups = lookupsIn(fn, target);
  const twins = new Map<Value, Value>();
  const inGlobal = (pointer: Local, patch: Patch): Value => {
    let twin = twins.get(pointer);
    if (twin) return twin;
    const builder = patch.after(pointer);
    if (pointer.op === "gep" && isLocal(pointer.operands[0])) {
      const [base, index] = pointer.operands;
      twin = builder.emit("gep", POINTER.global, [inGlobal(base, patch), index], pointer.detail, pointer.flags);
    } else twin = builder.addressIn("global", builder.addressIn("generic", pointer));
    twins.set(pointer, twin);
    return twin;
  };
  return patchEach(fn, lookups, (load, patch) => {
    load.operands[0] = inGlobal(load.operands[0] as Local, patch);
    load.flags |= Flag.Invariant;
  });
}

/** The loads of arguments whose lanes may be in many places. */
function lookupsIn(fn: IrFunction, target: Target): Instruction[] {
  const lookups: Instruction[] = [];
  let lanes: Lanes | undefined;
  let facts: Facts | undefined;
  for (const { instructions } of fn.blocks) {
    for (const load of instructions) {
      if (load.op !== "load" || load.operands[0].type !== POINTER.parameter) continue;
      const { base, indices } = decomposeAddress(load.operands[0]);
      if (base.op === "parameter" && indices.length === 0) continue;
      lanes ??= new Lanes(fn);
      let places = lanes.differOn(base) ? Infinity : 1;
      for (const { index } of indices) {
        if (!lanes.differOn(index)) continue;
        const { min, max } = (facts ??= new Facts(fn, target)).of(index);
        places *= max - min + 1;
      }
      if (base.op === "parameter" && base.inPlace) places = Math.min(places, base.inPlace.size / 4);
      if (places > FEW_PLACES) lookups.push(load);
    }
  }
  return lookups;
}
