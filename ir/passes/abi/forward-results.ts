/**
 * Where a function always returns its own argument or a member of it, as `return *this` does, lets the callers use
 * the argument. Their pointers then stay at known offsets, and the object can be divided.
 *
 *     %same = call @advance(%state)          =>      call @advance(%state)
 *     load (%same + 4)                               load (%state + 4)
 */
import { CallGraph } from "../../analysis/call-graph.ts";
import { undef } from "../../create.ts";
import { replace } from "../../edit.ts";
import { type Instruction, type IrFunction, type Parameter, terminatorOf, type Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { passesPrivateMemory } from "./analysis/objects.ts";
import { constantStep } from "./analysis/usage.ts";
import { type Patch, Patches } from "./patch.ts";

export const forwardResults: Pass = { name: "forward-results", scope: "module", run };

/** The constant offsets that lead from a parameter to a function's result. */
interface Path {
  readonly parameter: Parameter;
  readonly steps: Instruction<"gep">[];
}

function run({ module, options }: PassContext): boolean {
  if (options.structArgs !== "split" || !module.functions.some(passesPrivateMemory)) return false;
  const patches = new Patches();
  for (const { fn, callers, addressTaken } of new CallGraph(module).bottomUp) {
    if (addressTaken || callers.length === 0 || fn.returnType !== POINTER.generic) continue;
    const exits = fn.blocks.map(terminatorOf).filter(({ op }) => op === "ret");
    const results = new Set(exits.map(({ operands }) => operands[0]));
    const path = results.size === 1 ? pathTo(exits[0].operands[0]) : undefined;
    if (!path) continue;
    for (const exit of exits) exit.operands[0] = undef(POINTER.generic);
    // Its patch has no edits, but sweeps away what led to the result.
    patches.of(fn);
    for (const { caller, call } of callers) forward(call, fn, path, patches.of(caller));
  }
  return patches.applyAll();
}

function pathTo(result: Value): Path | undefined {
  const steps: Instruction<"gep">[] = [];
  let base = result;
  for (; base.op === "gep" && constantStep(base) !== undefined; base = base.operands[0]) steps.unshift(base);
  return base.op === "parameter" ? { parameter: base, steps } : undefined;
}

function forward(call: Instruction<"call">, callee: IrFunction, { parameter, steps }: Path, patch: Patch): void {
  const builder = patch.before(call);
  // What is replaced is dropped, and the call must still be made.
  builder.emit("call", call.type, [...call.operands], undefined, call.flags);
  let result = call.operands[callee.parameters.indexOf(parameter) + 1];
  for (const step of steps) result = builder.offset(result, constantStep(step)!, step.detail.extent);
  replace(call, result);
}
