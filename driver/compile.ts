import type { Module } from "../ir/ir.ts";
import type { Diagnostic } from "../support/diagnostics.ts";
import type { Listing, Origin } from "../support/origins.ts";
import type { VariableSignature } from "../support/signature.ts";
import { NO_POSITION } from "../support/source.ts";
import { Compilation } from "./compilation.ts";
import { describeKernels, type KernelDescription } from "./describe.ts";
import type { CompileOptions } from "./options.ts";

export interface CompileResult<Code = string> {
  /** PTX, AMDGCN assembly or LLVM IR; for `hsaco`, the code object's bytes. */
  code: Code;
  /** With the `origins` option, and text as output: one for each line, and none where it is no instruction. */
  origins?: (Origin | undefined)[];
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
export function compile(source: string, options?: CompileOptions & { emit?: "asm" | "llvm" }): CompileResult;
export function compile(source: string, options: CompileOptions & { emit: "hsaco" }): CompileResult<Uint8Array>;
export function compile(source: string, options: CompileOptions): CompileResult<string | Uint8Array>;
export function compile(source: string, options: CompileOptions = {}): CompileResult<string | Uint8Array> {
  const compilation = new Compilation(source, options);
  const { settings, target } = compilation;
  if (settings.lineInfo && target.family === "amdgcn")
    compilation.diagnostics.report("warning", NO_POSITION, "--line-info is ignored: AMD's code has no line table");
  const { module, kernels, variables, dependencies } = compilation.translate();
  compilation.optimize(module);
  const described = describeKernels(module, kernels);
  const output = outputOf(compilation, module);
  if (compilation.machineCode) for (const kernel of described) kernel.machine = compilation.machineUse(kernel.symbol);
  const { list } = compilation.diagnostics;

  return {
    ...output,
    kernels: described.map((kernel) => compilation.asInOutput(kernel)),
    variables: variables.map((variable) => compilation.asInOutput(variable)),
    diagnostics: list.filter(({ severity }) => severity !== "remark"),
    remarks: list.filter(({ severity }) => severity === "remark"),
    dependencies,
  };
}

function outputOf(compilation: Compilation, module: Module): Listing | { code: string | Uint8Array } {
  const { emit, origins } = compilation.settings;
  if (emit === "hsaco") return { code: compilation.emitCodeObject(module) };
  return origins ? compilation.list(module) : { code: compilation.emit(module) };
}
