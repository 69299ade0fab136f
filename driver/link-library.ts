/**
 * IR from other front ends calls functions that their toolkits would link in: `__nv_sinf`, `__ocml_sin_f32`, OpenCL's
 * `_Z13get_global_idj`. Each gets its body from the device library, by compiling a one-line function that calls it.
 */
import type { IrFunction, Module } from "../ir/ir.ts";
import type { Language } from "../support/options.ts";
import { NO_POSITION } from "../support/source.ts";

/** Source to unoptimised IR, or undefined if it has an error. */
export type TryTranslate = (source: string, language: Language) => Module | undefined;

interface Candidate {
  language: Language;
  callee: string;
  /** Where the symbol states them. The IR's own types have no sign. */
  parameterTypes?: string[];
}

const C_TYPES: Record<string, string | undefined> = {
  void: "void",
  i16: "short",
  i32: "int",
  i64: "long",
  f16: "_Float16",
  f32: "float",
  f64: "double",
};

const MANGLED_TYPES: Record<string, string> = { i: "int", j: "uint", l: "long", m: "ulong", f: "float", d: "double" };

const C_MATH =
  /^(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p|b)?|pow|cbrt|hypot|erfc?|[lt]gamma|fmod|remainder|ldexp|round|fdim)f?$/;

/** Where NVIDIA's own name for a function is not the one that programs call it by. */
const NVIDIA_NAMES = new Map([
  ["powi", "pow"],
  ["powif", "powf"],
  ["finitef", "isfinite"],
  ...["isnan", "isinf", "isfinite", "signbit"].flatMap((name) =>
    ["f", "d"].map((type) => [name + type, name] as const),
  ),
]);

const WRAPPER = "__hiplet_linked";

export function linkLibrary(module: Module, tryTranslate: TryTranslate): void {
  for (const declaration of module.functions.filter((fn) => fn.blocks.length === 0)) {
    for (const candidate of candidatesFor(declaration.symbol)) {
      const source = wrapperSource(declaration, candidate);
      const library = source === undefined ? undefined : tryTranslate(source, candidate.language);
      if (library && adopt(module, declaration, library)) break;
    }
  }
}

function candidatesFor(symbol: string): Candidate[] {
  const cuda = (...callees: string[]): Candidate[] => callees.map((callee) => ({ language: "cuda", callee }));
  if (C_MATH.test(symbol)) return cuda(symbol);
  const [, fast, nvidia] = /^__nv_(fast_)?(\w+)$/.exec(symbol) ?? [];
  if (nvidia) return fast ? cuda(`__${nvidia}`) : cuda(NVIDIA_NAMES.get(nvidia) ?? nvidia, `__${nvidia}`);
  const [, native, amd, bits] = /^__ocml_(native_)?(\w+)_f(32|64)$/.exec(symbol) ?? [];
  if (amd) return bits === "64" ? cuda(amd) : cuda(...(native ? [`__${amd}f`] : []), `${amd}f`, amd);
  const [, length, rest = ""] = /^_Z(\d+)(\w+)$/.exec(symbol) ?? [];
  const codes = rest.slice(Number(length));
  if (!/^(v|[ijlmfd]+)$/.test(codes)) return [];
  return [
    {
      language: "cl",
      callee: rest.slice(0, Number(length)),
      parameterTypes: [...codes].map((code) => MANGLED_TYPES[code]),
    },
  ];
}

function wrapperSource(
  { parameters, returnType }: IrFunction,
  { language, callee, parameterTypes }: Candidate,
): string | undefined {
  // The library's pointers are to a second result: an integer for these few, and otherwise like the first operand.
  const pointee = /^(frexp|remquo)/.test(callee) ? "int" : C_TYPES[parameters[0]?.type.name];
  const types = parameters.map(
    ({ type }, at) => parameterTypes?.[at] ?? (type.kind === "pointer" ? `${pointee}*` : C_TYPES[type.name]),
  );
  const result = C_TYPES[returnType.name];
  if (!result || types.includes(undefined)) return undefined;
  return forwarder(WRAPPER, callee, result, types as string[], language);
}

/** Moves the wrapper's body into the declaration, and all that it needs into the module. */
function adopt(module: Module, declaration: IrFunction, library: Module): boolean {
  const wrapper = library.functions.find((fn) => fn.symbol.includes(WRAPPER));
  const typesOf = (fn: IrFunction): string =>
    [fn.returnType, ...fn.parameters.map(({ type }) => type)].map(({ name }) => name).join();
  if (!wrapper || typesOf(wrapper) !== typesOf(declaration)) return false;
  const { parameters, blocks, valueCount, blockCount } = wrapper;
  Object.assign(declaration, { parameters, blocks, valueCount, blockCount, inline: "always" });
  absorb(module, library, wrapper, declaration.symbol);
  return true;
}

/** Moves all that a library's `entry` needs into the module, with `prefix` on its symbols and no source positions. */
export function absorb(module: Module, library: Module, entry: IrFunction, prefix: string): void {
  const helpers = library.functions.filter((fn) => fn !== entry && !fn.kernel);
  for (const each of [...helpers, ...library.globals]) each.symbol = `${prefix}.${each.symbol}`;
  for (const { instructions } of [entry, ...helpers].flatMap((fn) => fn.blocks))
    for (const instruction of instructions) instruction.position = NO_POSITION;
  module.functions.push(...helpers);
  module.globals.push(...library.globals);
}

/** A function that only calls another, and a kernel that keeps it: only what a kernel reaches is emitted. */
export function forwarder(name: string, callee: string, result: string, types: string[], language: Language): string {
  const list = (spell: (at: number) => string): string => types.map((_, at) => spell(at)).join(", ");
  // A function whose address is taken keeps its signature, but OpenCL has no such addresses.
  const [device, root] =
    language === "cl"
      ? ["", `__kernel void root() { ${name}(${list(() => "0")}); }`]
      : ['extern "C" __device__', `__global__ void root(void** out) { *out = (void*)${name}; }`];
  const parameters = list((at) => `${types[at]} p${at}`);
  return `${device} ${result} ${name}(${parameters}) { return ${callee}(${list((at) => `p${at}`)}); }\n${root}`;
}
