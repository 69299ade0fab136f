/** Names in PTX. Those made up for a function's labels, parameters and variables start with `$`, and no symbol does. */
import type { Global, IrFunction, Module } from "../../ir/ir.ts";
import type { Diagnostics } from "../../support/diagnostics.ts";
import { SYSTEM_CALLS } from "./system-calls.ts";

/** Instructions and directives are not reserved in PTX, but `ptxas` takes these words for itself. */
const RESERVED = new Set(["_", "A7", "WARP_SZ", "function_name", "inlined_at", ...Object.keys(SYSTEM_CALLS)]);

/** What a symbol is called in PTX: the same, unless PTX cannot spell that. */
export function ptxSymbol(symbol: string): string {
  const spelt = symbol.replace(/[^\w$]/gu, (odd) => (odd === "." ? "$" : `$${odd.codePointAt(0)!.toString(16)}`));
  return /^[A-Za-z_]/.test(spelt) && !RESERVED.has(spelt) ? spelt : `_$${spelt.replace(/^\$/, "")}`;
}

/** Hands out each name once, and numbers it after that. */
export class NameScope {
  private readonly counts = new Map<string, number>();

  claim(wanted: string): string {
    let count = this.counts.get(wanted) ?? 0;
    let name = wanted;
    while (this.counts.has(name)) name = `${wanted}_${++count}`;
    this.counts.set(name, 1).set(wanted, count || 1);
    return name;
  }

  /** For a name that is there only to help the reader. */
  claimLike(prefix: string, hint: string): string {
    return this.claim(prefix + hint.replace(/\W/g, "_"));
  }
}

export type SymbolNames = ReadonlyMap<Global | IrFunction, string>;

export function nameSymbols(module: Module, diagnostics: Diagnostics): SymbolNames {
  const names = new Map<Global | IrFunction, string>();
  const scope = new NameScope();
  const symbols = [...module.globals, ...module.functions];
  for (const each of symbols.filter(isSeenByHost)) {
    const name = scope.claim(ptxSymbol(each.symbol));
    names.set(each, name);
    if (name === each.symbol) continue;
    const message = `PTX cannot spell the name '${each.symbol}', so the host must look it up as '${name}'`;
    diagnostics.report("warning", each.position, message);
  }
  for (const each of symbols) if (!names.has(each)) names.set(each, scope.claim(ptxSymbol(each.symbol)));
  return names;
}

export function isSeenByHost(symbol: Global | IrFunction): boolean {
  if (symbol.op === "function") return symbol.kernel !== undefined;
  return symbol.linkage === "external" && symbol.type.space !== "shared";
}
