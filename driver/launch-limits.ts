/** `--max-threads` and `-maxrregcount`: launch bounds that the source does not state. */
import type { Module } from "../ir/ir.ts";
import type { KernelSignature } from "../support/signature.ts";
import { OptionError, type Settings } from "./options.ts";

export function applyLaunchLimits(
  { module, kernels }: { module: Module; kernels: KernelSignature[] },
  { maxThreads = {}, maxRegisters }: Settings,
): void {
  const { "*": fallback, ...byName } = typeof maxThreads === "number" ? { "*": maxThreads } : maxThreads;
  const bySymbol = new Map<string, number>();
  for (const [name, threads] of Object.entries(byName)) {
    const named = kernels.filter((kernel) => isCalled(kernel, name));
    if (named.length === 0) throw new OptionError(`a thread limit is given for '${name}', but no kernel has that name`);
    for (const { symbol } of named) bySymbol.set(symbol, threads);
  }
  for (const fn of module.functions) {
    if (!fn.kernel) continue;
    const bounds = { ...fn.kernel };
    bounds.maxThreads = bySymbol.get(fn.symbol) ?? bounds.maxThreads ?? fallback;
    // As under nvcc, a kernel's own bounds decide its registers.
    if (bounds.maxThreads === undefined) bounds.maxRegisters ??= maxRegisters;
    fn.kernel = bounds;
  }
}

/** A kernel answers to its symbol and its name. A template's name alone stands for all its specialisations. */
function isCalled({ name, symbol }: KernelSignature, wanted: string): boolean {
  const compact = name.replaceAll(" ", "");
  return [symbol, compact, compact.replace(/<.*>$/, "")].includes(wanted.replaceAll(" ", ""));
}
