/** From typed trees to IR. Only the kernels, the device variables, and what they refer to are emitted. */
import type { Routine } from "../frontend/ast/entities.ts";
import { qualifiedName } from "../frontend/ast/spelling.ts";
import type { Program } from "../frontend/frontend.ts";
import { addFunction } from "../ir/create.ts";
import type { IrFunction, Module } from "../ir/ir.ts";
import { VOID } from "../ir/types.ts";
import { blamingCrash, type Diagnostics, refusingOverflow } from "../support/diagnostics.ts";
import type { KernelSignature, VariableSignature } from "../support/signature.ts";
import type { Target } from "../support/target.ts";
import type { CodegenOptions } from "./emitter.ts";
import { emitFunction } from "./function.ts";
import { mangleRoutine } from "./mangle.ts";
import { describeKernel, layoutOf } from "./signatures.ts";
import { Symbols } from "./symbols.ts";

export interface Generated {
  module: Module;
  kernels: KernelSignature[];
  variables: VariableSignature[];
}

export function generate(
  program: Program,
  target: Target,
  options: CodegenOptions,
  diagnostics: Diagnostics,
): Generated {
  const symbols = new Symbols(target);
  const declareKernel = (kernel: Routine): IrFunction => {
    const { symbol, isExact } =
      program.language === "cl" ? { symbol: kernel.name, isExact: true } : mangleRoutine(kernel, target);
    if (!isExact)
      diagnostics.report(
        "warning",
        kernel.position,
        `the symbol of '${qualifiedName(kernel)}' is not the one that other compilers give it, because of an expression in its signature`,
      );
    const fn = addFunction(symbols.module, symbols.unique(symbol), VOID, kernel.position);
    // A bound of 0 is none.
    const [maxThreads, minBlocks] = diagnostics.recover(() => kernel.launchBounds?.()) ?? [];
    fn.kernel = {
      maxThreads: maxThreads > 0 ? maxThreads : undefined,
      minBlocks: minBlocks > 0 ? minBlocks : undefined,
    };
    return fn;
  };
  const entries = program.kernels.map((kernel) => workingOn(kernel, () => declareKernel(kernel)));
  const variables = program.variables.map((variable): VariableSignature => {
    const { symbol } = symbols.globalFor(variable);
    return {
      name: qualifiedName(variable),
      symbol,
      space: variable.storage === "constant" ? "constant" : "global",
      layout: refusingOverflow(
        () => variable.position,
        () => layoutOf(variable.type, target),
      ),
    };
  });

  const context = { symbols, target, options };
  program.kernels.forEach((kernel, index) => workingOn(kernel, () => emitFunction(kernel, entries[index], context)));
  for (const [routine, fn] of symbols.functions) workingOn(routine, () => emitFunction(routine, fn, context));
  diagnostics.throwIfFailed();
  return {
    module: symbols.module,
    kernels: program.kernels.map((kernel, index) =>
      workingOn(kernel, () => describeKernel(kernel, entries[index].symbol, target)),
    ),
    variables,
  };
}

function workingOn<T>({ name, position }: Routine, action: () => T): T {
  return blamingCrash({ fn: name }, () => refusingOverflow(() => position, action));
}
