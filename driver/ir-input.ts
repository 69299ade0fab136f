/** An `.ll` file as input: the module, and signatures as far as the IR shows them. */
import { Files } from "../frontend/preprocess/files.ts";
import type { Global, IrFunction, Module } from "../ir/ir.ts";
import { alignOf, fieldOffsets, sizeOf, type Type } from "../ir/types.ts";
import type { Diagnostics } from "../support/diagnostics.ts";
import { type KernelSignature, kernelSignature, type Layout, type VariableSignature } from "../support/signature.ts";
import type { Target } from "../support/target.ts";
import { parseLlvm } from "../targets/llvm.ts";
import type { Unit } from "./compilation.ts";
import { linkLibrary, type TryTranslate } from "./link-library.ts";
import type { Settings } from "./options.ts";

export function readIr(
  text: string,
  settings: Settings,
  target: Target,
  diagnostics: Diagnostics,
  tryTranslate: TryTranslate,
): Unit {
  const file = new Files(diagnostics.sources, [], undefined).add(settings.fileName, text);
  const module = parseLlvm(file, target, (unlinked) => linkLibrary(unlinked, tryTranslate));
  if (settings.kernels.length > 0) keepOnly(module, settings.kernels, diagnostics);
  return {
    module,
    kernels: module.functions.filter((fn) => fn.kernel).map((fn) => describeKernel(fn, target)),
    variables: module.globals.filter((global) => global.linkage === "external").flatMap(describeVariable),
    dependencies: [],
  };
}

function keepOnly(module: Module, symbols: readonly string[], diagnostics: Diagnostics): void {
  const missing = symbols.find((symbol) => !module.functions.some((fn) => fn.kernel && fn.symbol === symbol));
  if (missing !== undefined) diagnostics.refuseKernelName(`the IR has no kernel with the symbol '${missing}'`);
  module.functions = module.functions.filter((fn) => !fn.kernel || symbols.includes(fn.symbol));
}

function describeKernel({ symbol, parameters }: IrFunction, target: Target): KernelSignature {
  const declared = parameters.map(({ name, type, inPlace }) =>
    inPlace
      ? { name, type: `[${inPlace.size} x i8]`, align: inPlace.align, layout: bytes(inPlace.size) }
      : { name, type: type.name, align: alignOf(type, target), layout: layoutOf(type, target) },
  );
  return kernelSignature(symbol, symbol, declared);
}

function describeVariable({ symbol, size, type: { space } }: Global): VariableSignature[] {
  return space === "global" || space === "constant" ? [{ name: symbol, symbol, space, layout: bytes(size) }] : [];
}

function bytes(length: number): Layout {
  return { kind: "array", element: { kind: "scalar", scalar: "i8", signed: false, size: 1 }, length, size: length };
}

/** The fields of a struct have no names in IR, so they go by their numbers. */
function layoutOf(type: Type, target: Target): Layout {
  const size = sizeOf(type, target);
  switch (type.kind) {
    case "integer":
    case "float":
      return { kind: "scalar", scalar: type.name, signed: type.name !== "i1", size };
    case "pointer":
      return { kind: "pointer", space: type.space === "global" ? "generic" : type.space, size };
    case "vector":
    case "array":
      return { kind: "array", element: layoutOf(type.element, target), length: type.length, size };
    case "struct": {
      const offsets = fieldOffsets(type, target);
      const fields = type.fields.map((field, at) => ({
        name: `${at}`,
        offset: offsets[at],
        layout: layoutOf(field, target),
      }));
      return { kind: "record", fields, size };
    }
    case "void":
      return bytes(0);
  }
}
