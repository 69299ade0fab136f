/**
 * Aligns a shared array that is a whole number of the widest accesses to them, so that it can be accessed so. That
 * takes padding, for which a kernel that fills its shared memory has no room.
 *
 *     @tile = [256 x float], align 4      =>      @tile = [256 x float], align 16
 */
import { alignUp } from "../../../support/arithmetic.ts";
import { CallGraph } from "../../analysis/call-graph.ts";
import { globalsReachedFrom } from "../../analysis/memory-use.ts";
import { type Global, spaceOf } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";

export const alignShared: Pass = { name: "align-shared", scope: "module", run };

function run({ module, target }: PassContext): boolean {
  const widest = target.maxAccessBytes;
  const arrays = new Set(
    module.globals.filter((each) => isShared(each) && each.size % widest === 0 && each.align < widest),
  );
  const mayOverflow = (globals: Global[]): boolean =>
    globals
      .filter(isShared)
      .reduce((sum, { size, align }) => sum + alignUp(size, widest) + Math.max(align - widest, 0), 0) >
    target.maxStaticSharedBytes;
  if (arrays.size > 0 && mayOverflow(module.globals)) {
    const graph = new CallGraph(module);
    for (const kernel of module.functions.filter((fn) => fn.kernel)) {
      const reached = globalsReachedFrom(kernel, graph);
      if (mayOverflow(reached)) for (const global of reached) arrays.delete(global);
    }
  }
  for (const array of arrays) array.align = widest;
  return arrays.size > 0;
}

function isShared(global: Global): boolean {
  return spaceOf(global) === "shared" && global.size > 0;
}
