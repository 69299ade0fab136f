/** How much memory of each kind a kernel takes. */
import { alignUp } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import { type Global, instructionsOf, type IrFunction } from "../ir.ts";
import { alignOf, sizeOf } from "../types.ts";
import type { CallGraph } from "./call-graph.ts";

/** Of objects laid out in this order, with the padding between them. */
export function totalBytes(objects: readonly { size: number; align: number }[]): number {
  return objects.reduce((end, { size, align }) => alignUp(end, align) + size, 0);
}

export function parameterBytesOf(kernel: IrFunction, target: Target): number {
  return totalBytes(
    kernel.parameters.map(
      ({ type, inPlace }) => inPlace ?? { size: sizeOf(type, target), align: alignOf(type, target) },
    ),
  );
}

/** The variables that a kernel or any of its callees names. */
export function globalsReachedFrom(kernel: IrFunction, graph: CallGraph): Global[] {
  const reached = new Set<Global>();
  for (const fn of graph.reachableFrom(kernel)) {
    for (const { operands } of instructionsOf(fn)) {
      for (const operand of operands) if (operand.op === "global") reached.add(operand);
    }
  }
  return [...reached];
}
