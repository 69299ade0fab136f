/** `--remarks`: why each copy, private array and generic access that is left has stayed. Changes nothing. */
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
