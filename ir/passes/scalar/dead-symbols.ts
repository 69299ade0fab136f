/**
 * Drops the functions and internal variables that no kernel, and no variable that the host sees, refers to.
 *
 *     @table = internal constant …
 *     define @inlined() { load @table }      =>      define kernel @k() { ret }
 *     define kernel @k() { ret }
 */
import type { Global, IrFunction, Module } from "../../ir.ts";
import type { Pass } from "../pass.ts";

export const deadSymbols: Pass = {
  name: "dead-symbols",
  scope: "module",
  run: ({ module }) => removeDeadSymbols(module),
};

export function removeDeadSymbols(module: Module): boolean {
  const { functions, globals } = module;
  const live = new Set<IrFunction | Global>(functions.filter((fn) => fn.kernel));
  for (const global of globals) if (global.linkage === "external") live.add(global);
  for (const symbol of live) {
    if (symbol.op === "global") {
      for (const { target } of symbol.initializer?.relocations ?? []) live.add(target);
      continue;
    }
    for (const block of symbol.blocks) {
      for (const { operands } of block.instructions) {
        for (const operand of operands) if (operand.op === "function" || operand.op === "global") live.add(operand);
      }
    }
  }
  module.functions = functions.filter((fn) => live.has(fn));
  module.globals = globals.filter((global) => live.has(global));
  return live.size < functions.length + globals.length;
}
