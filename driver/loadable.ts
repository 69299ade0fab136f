/** What a device needs from a compile. */
import { mistake } from "../runtime/errors.ts";
import type { Launch } from "../runtime/launch/file.ts";
import type { Program, Signatures } from "../runtime/program.ts";
import { type Diagnostic, UnknownKernelError } from "../support/diagnostics.ts";
import { Compilation } from "./compilation.ts";
import { type CompileOptions, OptionError } from "./options.ts";

export interface LoadOptions extends CompileOptions {
  /** PTX, or the bytes of an AMD code object, to run in place of hiplet's own. The source then gives only signatures. */
  code?: string | Uint8Array;
  /** Names that PTX in messages. */
  codeFileName?: string;
  /** Takes each warning and remark. */
  onDiagnostic?: (diagnostic: Diagnostic) => void;
}

/** Gives `action` the compilation and the code that stands in for its own, and passes on its warnings. */
export function withCompilation<T>(
  source: string,
  { code, codeFileName = "<ptx>", onDiagnostic, ...options }: LoadOptions,
  action: (compilation: Compilation, code: LoadOptions["code"], codeFileName: string) => T,
): T {
  // A device runs its own kind of code, whatever else the options were made for.
  const compilation = new Compilation(source, { ...options, emit: undefined });
  const result = action(compilation, code, codeFileName);
  for (const diagnostic of compilation.diagnostics.list) onDiagnostic?.(diagnostic);
  return result;
}

/** The PTX of a compilation, or `code` in its place, with the symbols as PTX spells them. */
export function ptxOf(compilation: Compilation, code: LoadOptions["code"]): Signatures & { code: string } {
  const { family, arch } = compilation.target;
  if (family !== "nvptx") throw new OptionError(`code for ${arch} runs only --on ir or --on emulator`);
  if (code instanceof Uint8Array) throw new OptionError(`a code object needs an AMD chip for --arch, not ${arch}`);
  const { module, kernels, variables } = compilation.translate();
  if (code === undefined) compilation.optimize(module);
  return {
    code: code ?? compilation.emit(module),
    kernels: kernels.map((kernel) => compilation.asInOutput(kernel)),
    variables: variables.map((variable) => compilation.asInOutput(variable)),
  };
}

/** The code object of a compilation, or `code` in its place. */
export function codeObjectOf(compilation: Compilation, code: LoadOptions["code"]): Signatures & { code: Uint8Array } {
  if (typeof code === "string") throw new OptionError(`code for ${compilation.target.arch} must be a code object`);
  const { module, kernels, variables } = compilation.translate();
  if (code === undefined) compilation.optimize(module);
  return { code: code ?? compilation.emitCodeObject(module), kernels, variables };
}

/** Compiles the launch's kernel alone. An overloaded one is named by its symbol, which the compiler cannot look up. */
export function compileKernelOf(
  { kernel }: Launch,
  device: { compile(source: string, options: LoadOptions): Program },
  source: string,
  options: LoadOptions,
): Program {
  try {
    return device.compile(source, { ...options, kernels: kernel.startsWith("_Z") ? options.kernels : [kernel] });
  } catch (thrown) {
    if (thrown instanceof UnknownKernelError) mistake("kernel", thrown.diagnostics.at(-1)!.message);
    throw thrown;
  }
}
