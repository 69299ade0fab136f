/**
 * `--coerce backend`: a host can only pass global pointers, and a pair of casts tells inference so.
 *
 *     kernel(ptr %p)                 kernel(ptr %p)
 *       load %p               =>       %global = addrspacecast %p to global
 *                                      %generic = addrspacecast %global to generic
 *                                      load %generic
 *
 * After `--coerce frontend` no parameter is left for this pass, unless the IR came from another front end.
 */
import { CallGraph } from "../../analysis/call-graph.ts";
import { type IrFunction, type Parameter, type Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { Patch } from "./patch.ts";

export const coercePointers: Pass = { name: "coerce-pointers", scope: "module", run };

function run({ module, options }: PassContext): boolean {
  if (options.coerce === "none") return false;
  const kernels = module.functions.filter((fn) => fn.kernel && fn.parameters.some(isGeneric));
  if (kernels.length === 0) return false;
  const graph = new CallGraph(module);
  // A kernel that device code calls may be given any pointer.
  const launchedOnly = kernels.filter((kernel) => graph.nodeOf(kernel).callers.length === 0);
  launchedOnly.forEach(coerce);
  return launchedOnly.length > 0;
}

function isGeneric(parameter: Parameter): boolean {
  return parameter.type === POINTER.generic;
}

function coerce(kernel: IrFunction): void {
  const patch = new Patch(kernel);
  const builder = patch.atEntry();
  const coerced = new Map<Value, Value>();
  for (const parameter of kernel.parameters.filter(isGeneric)) {
    builder.position = parameter.position;
    const global = builder.cast("addrspacecast", parameter, POINTER.global);
    coerced.set(parameter, builder.cast("addrspacecast", global, POINTER.generic));
  }
  for (const block of kernel.blocks) {
    for (const user of block.instructions) user.operands = user.operands.map((value) => coerced.get(value) ?? value);
  }
  patch.apply();
}
