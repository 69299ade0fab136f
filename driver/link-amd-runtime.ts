/** On AMD, `printf`, `assert` and the heap are library functions, which the back end asks for as it needs them. */
import type { IrFunction, Module } from "../ir/ir.ts";
import { inferSettledSpaces, inferSpaces } from "../ir/passes/abi/infer-spaces.ts";
import type { Pass } from "../ir/passes/pass.ts";
import { bug } from "../support/diagnostics.ts";
import type { LinkRuntime, RuntimeFunction } from "../targets/amdgcn/legalize/legalize.ts";
import { absorb, forwarder } from "./link-library.ts";

/** The parameters after the first, which is a `char*`. */
const SIGNATURES: Record<RuntimeFunction, [result: string, ...parameters: string[]]> = {
  print: ["int", "const char*", "const char*"],
  print_assertion: ["void", "const char*", "const char*", "unsigned", "const char*"],
  use_heap: ["void*", "unsigned long"],
};

/** Inference would take a library for the whole program, in which every pointer is global. */
export function withoutInference(passes: readonly Pass[]): Pass[] {
  const kept = passes.filter((pass) => pass !== inferSpaces && pass !== inferSettledSpaces);
  return kept.map((pass) => (pass.scope === "repeat" ? { ...pass, passes: withoutInference(pass.passes) } : pass));
}

/** `build` takes HIP source all the way to lowered IR. */
export function runtimeLinker(module: Module, build: (source: string) => Module): LinkRuntime {
  const linked = new Map<RuntimeFunction, IrFunction>();
  return (name) => {
    const known = linked.get(name);
    if (known) return known;
    const [result, ...rest] = SIGNATURES[name];
    const symbol = `__hiplet_${name}`;
    const library = build(forwarder(symbol, `__hiplet::${name}`, result, ["char*", ...rest], "hip"));
    const entry = library.functions.find((fn) => fn.symbol === symbol) ?? bug(`the library has no ${name}`);
    // No name in C++ has a dot, so none of the user's can clash with it.
    entry.symbol = `hiplet.${name}`;
    absorb(module, library, entry, entry.symbol);
    module.functions.push(entry);
    linked.set(name, entry);
    return entry;
  };
}
