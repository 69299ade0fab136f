/**
 * `--remarks`: says why each copy, private array and generic access that is left has stayed. It changes no code.
 *
 *     %bins = alloca [64 x i32]      =>      remark: 'bins' stays in private memory (256 bytes): its address is stored
 *     store %bins, %out                      in memory on line 4; passing its value, or an index, …
 */
import type { Pass, PassContext } from "../pass.ts";
import { explainGenericAccesses } from "./remarks/generic-accesses.ts";
import { explainPrivateMemory } from "./remarks/private-memory.ts";

export const explainMemory: Pass = { name: "explain-memory", scope: "module", run };

function run(context: PassContext): boolean {
  if (!context.remark) return false;
  if (context.options.optimize > 0) {
    explainPrivateMemory(context);
    explainGenericAccesses(context);
    return false;
  }
  for (const { kernel, position } of context.module.functions) {
    if (kernel) context.remark(position, "-O0 leaves every variable in private memory and infers no spaces; use -O2");
  }
  return false;
}
