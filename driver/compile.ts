import type { Diagnostic } from "../support/diagnostics.ts";
import type { VariableSignature } from "../support/signature.ts";
import { ptxSymbol } from "../targets/nvptx/names.ts";
import { Compilation } from "./compilation.ts";
import { describeKernels, type KernelDescription } from "./describe.ts";
import type { CompileOptions } from "./options.ts";

export interface CompileResult {
  /** PTX, or LLVM IR. */
  code: string;
  kernels: KernelDescription[];
  /** The `__device__` and `__constant__` variables that the host can set. */
  variables: VariableSignature[];
  /** Warnings. */
  diagnostics: Diagnostic[];
  /** Empty unless the `remarks` option is set. */
  remarks: Diagnostic[];
  /** The paths of the files included. */
  dependencies: string[];
}

/** Compiles the device code of one file. Throws a `CompileError` for bad input, an `OptionError` for bad options. */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  const compilation = new Compilation(source, options);
  const { module, kernels, variables, dependencies } = compilation.translate();
  compilation.optimize(module);
  const code = compilation.emit(module);
  const { list } = compilation.diagnostics;
  const asInCode = <T extends { symbol: string }>(item: T): T =>
    compilation.settings.emit === "asm" ? { ...item, symbol: ptxSymbol(item.symbol) } : item;
  return {
    code,
    kernels: describeKernels(module, kernels).map(asInCode),
    variables: variables.map(asInCode),
    diagnostics: list.filter(({ severity }) => severity !== "remark"),
    remarks: list.filter(({ severity }) => severity === "remark"),
    dependencies,
  };
}
