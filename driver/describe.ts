/** What each kernel of an optimised module needs in memory. */
import { CallGraph, type CallNode } from "../ir/analysis/call-graph.ts";
import { globalsReachedFrom, totalBytes } from "../ir/analysis/memory-use.ts";
import type { Module } from "../ir/ir.ts";
import { bug } from "../support/diagnostics.ts";
import type { KernelSignature } from "../support/signature.ts";
import type { MachineUse } from "./machine-use.ts";

export interface KernelDescription extends KernelSignature {
  /** Static shared memory for each block, private arrays that were moved there included. */
  sharedBytes: number;
  /** Whether it also uses shared memory whose size the launch gives. */
  dynamicShared: boolean;
  /** Variables in each thread's own memory, along the deepest chain of calls. Register spills are not known here. */
  privateBytes: number;
  /** With recursion, `privateBytes` counts each function once. */
  recursive: boolean;
  constantBytes: number;
  /** The largest block that it may be launched with, if it has a bound. */
  maxThreads: number | undefined;
  /** Only with AMDGCN output. */
  machine?: MachineUse;
}

export function describeKernels(module: Module, signatures: readonly KernelSignature[]): KernelDescription[] {
  const graph = new CallGraph(module);
  const functions = new Map(module.functions.map((fn) => [fn.symbol, fn]));
  const stackBytes = new Map<CallNode, number>();
  for (const node of graph.bottomUp) {
    const deepest = [...node.callees].reduce((most, callee) => Math.max(most, stackBytes.get(callee) ?? 0), 0);
    const frame = node.fn.blocks[0].instructions.filter((each) => each.op === "alloca").map(({ detail }) => detail);
    stackBytes.set(node, totalBytes(frame) + deepest);
  }

  return signatures.map((signature) => {
    const kernel = functions.get(signature.symbol) ?? bug(`the kernel '${signature.name}' is not in the module`);
    const globals = globalsReachedFrom(kernel, graph);
    const fixed = globals.filter((global) => global.linkage !== "dynamic");
    return {
      ...signature,
      sharedBytes: totalBytes(fixed.filter((global) => global.type.space === "shared")),
      dynamicShared: fixed.length < globals.length,
      privateBytes: stackBytes.get(graph.nodeOf(kernel))!,
      recursive: graph.reachableFrom(kernel).some((fn) => graph.nodeOf(fn).recursive),
      constantBytes: totalBytes(fixed.filter((global) => global.type.space === "constant")),
      maxThreads: kernel.kernel?.maxThreads,
    };
  });
}
