/**
 * Refuses a module that needs more parameter, shared or constant memory than the chip has. It changes no code.
 *
 *     @tile = shared [50000 x i8]      =>      error: this kernel's __shared__ variables take 50000 bytes, and sm_90
 *     kernel @k() { store @tile }              allows 49152
 */
import type { Position } from "../../../support/source.ts";
import type { AddressSpace } from "../../../support/target.ts";
import { CallGraph } from "../../analysis/call-graph.ts";
import { globalsReachedFrom, parameterBytesOf } from "../../analysis/memory-use.ts";
import type { Global } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";

export const checkLimits: Pass = { name: "check-limits", scope: "module", run: reportExcess };

const MAX_NOTES = 3;

function reportExcess({ module, target, diagnostics }: PassContext): boolean {
  const report = (position: Position, what: string, bytes: number, limit: number, variables: Global[] = []): void => {
    const notes = variables.map((each) => ({
      position: each.position,
      message: `this variable takes ${each.size} bytes`,
    }));
    diagnostics.report("error", position, `${what} ${bytes} bytes, and ${target.arch} allows ${limit}`, notes);
  };

  // Most modules are within the limit even with all their kernels together, and need no call graph.
  const mayExceedShared = sumOf(largestFirst(module.globals, "shared")) > target.maxStaticSharedBytes;
  const graph = mayExceedShared ? new CallGraph(module) : undefined;
  for (const kernel of module.functions.filter((fn) => fn.kernel)) {
    const parameterBytes = parameterBytesOf(kernel, target);
    if (parameterBytes > target.maxParameterBytes) {
      report(kernel.position, "this kernel's parameters take", parameterBytes, target.maxParameterBytes);
    }
    const shared = graph ? largestFirst(globalsReachedFrom(kernel, graph), "shared") : [];
    if (sumOf(shared) > target.maxStaticSharedBytes) {
      const what = "this kernel's __shared__ variables take";
      report(kernel.position, what, sumOf(shared), target.maxStaticSharedBytes, shared.slice(0, MAX_NOTES));
    }
  }

  const constants = largestFirst(module.globals, "constant");
  if (sumOf(constants) > target.maxConstantBytes) {
    const what = "the __constant__ variables of this file take";
    report(constants[0].position, what, sumOf(constants), target.maxConstantBytes, constants.slice(1, MAX_NOTES));
  }
  return false;
}

function largestFirst(globals: readonly Global[], space: AddressSpace): Global[] {
  return globals
    .filter(({ type, linkage }) => type.space === space && linkage !== "dynamic")
    .sort((a, b) => b.size - a.size);
}

/** Padding is left out: the assembler chooses the order, and what it could fit must not be refused. */
function sumOf(globals: readonly Global[]): number {
  return globals.reduce((sum, { size }) => sum + size, 0);
}
