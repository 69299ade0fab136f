/** The stub that `cicc` writes for the host registers each kernel, with its C++ name beside its symbol. */
import { Refusal } from "./refusal.ts";

/** As in `__cudaRegisterEntry(__T0, ((void ( *)(int *))n::k<(int)4> ), _ZN1n1kILi4EEEvPi, (-1));`. */
const REGISTRATION = /__cudaRegisterEntry\(\w+, \((\([^;]*)\), ([\w$]+), [^;,]*\);/g;

/** Every file that includes CUB or Thrust has this kernel, which does nothing. */
const PLACEHOLDER = /^cub::.*\bEmptyKernel</;

/** By symbol, the name to ask hiplet for. Naming a specialisation instantiates it, however the host came to use it. */
export function kernelNamesOf(stub: string, kernels: ReadonlyMap<string, unknown>): Map<string, string> {
  const casts = new Map(Array.from(stub.matchAll(REGISTRATION), ([, cast, symbol]) => [symbol, cast]));
  const names = new Map<string, string>();
  for (const symbol of kernels.keys()) {
    const cast = casts.get(symbol);
    if (cast === undefined) throw new Refusal(`nvcc's stub does not name the kernel '${symbol}'`);
    const name = nameIn(cast);
    if (!PLACEHOLDER.test(name)) names.set(symbol, name);
  }
  return names;
}

function nameIn(cast: string): string {
  let end = 1;
  for (let depth = 1; depth > 0 && end < cast.length; end++) depth += { "(": 1, ")": -1 }[cast[end]] ?? 0;
  const name = cast.slice(end).replaceAll("_NV_ANON_NAMESPACE::", "").replace(/\s+/g, " ").trim();
  // A lambda or a local type goes by a name that only the stub knows, so all that the host uses is asked for.
  return /\b(_Z|__nv_h?dl_)/.test(name) ? name.replace(/<.*/, "") : name;
}
