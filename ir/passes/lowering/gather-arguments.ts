/**
 * NVIDIA's chips read a kernel's arguments through a cache that serves one word at a time, so a lookup in which each
 * lane has its own index takes as many turns as there are indices. Arguments lie in the global window too, whose cache
 * serves a warp at once.
 *
 *     kernel(Table t)
 *     x = t.entry[key & 255];      =>      x = __ldg(&t.entry[key & 255]);
 */
import { decomposeAddress } from "../../analysis/address.ts";
import { Lanes } from "../../analysis/lanes.ts";
import { Flag, type Instruction, type IrFunction, isLocal, type Local, type Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import { type Patch, patchEach } from "../abi/patch.ts";
import type { Pass, PassContext } from "../pass.ts";

export const gatherArguments: Pass = { name: "gather-arguments", scope: "function", run: gather };

function gather(fn: IrFunction, { target, options }: PassContext): boolean {
  if (target.family !== "nvptx" || options.structArgs !== "split") return false;
  if (fn.parameters.every(({ type }) => type !== POINTER.parameter)) return false;
  const lookups = lookupsIn(fn);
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

/** Even two indices take twice as long, and where the lanes agree after all the global cache is as fast. */
function lookupsIn(fn: IrFunction): Instruction[] {
  const lookups: Instruction[] = [];
  let lanes: Lanes | undefined;
  for (const { instructions } of fn.blocks) {
    for (const load of instructions) {
      if (load.op !== "load" || load.operands[0].type !== POINTER.parameter) continue;
      const { base, indices } = decomposeAddress(load.operands[0]);
      const isFixed = base.op === "parameter" && indices.length === 0;
      if (!isFixed && (lanes ??= new Lanes(fn)).differOn(load.operands[0])) lookups.push(load);
    }
  }
  return lookups;
}
