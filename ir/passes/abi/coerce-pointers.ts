/**
 * `--coerce backend`: a host can only pass global pointers, and a pair of casts tells inference so.
 *
 *     kernel(ptr %p)                 kernel(ptr %p)
 *       load %p               =>       %global = addrspacecast %p to global
 *                                      %generic = addrspacecast %global to generic
 *                                      load %generic
 *
 * After `--coerce frontend` no parameter is left for this pass, unless the IR came from another front end. A
 * kernel that OpenCL code calls has a separate callable body, which is no kernel and so is left alone.
 */
import type { IrFunction, Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { Patch } from "./patch.ts";

export const coercePointers: Pass = { name: "coerce-pointers", scope: "function", run };

function run(fn: IrFunction, { options }: PassContext): boolean {
  const pointers = fn.parameters.filter(({ type }) => type === POINTER.generic);
  if (!fn.kernel || options.coerce === "none" || pointers.length === 0) return false;
  const patch = new Patch(fn);
  const builder = patch.atEntry();
  const coerced = new Map<Value, Value>();
  for (const parameter of pointers) {
    builder.position = parameter.position;
    const global = builder.cast("addrspacecast", parameter, POINTER.global);
    coerced.set(parameter, builder.cast("addrspacecast", global, POINTER.generic));
  }
  for (const block of fn.blocks) {
    for (const user of block.instructions) user.operands = user.operands.map((value) => coerced.get(value) ?? value);
  }
  patch.insert();
  return true;
}
