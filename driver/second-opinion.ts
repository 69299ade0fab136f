/**
 * In optimised code some faults look like a correct kernel: see `Machine.suspect`. A launch that does such a thing is
 * made again, from the source as it was written, on a copy of the memory that it started with.
 */
import type { LoadedCode, Shape } from "../runtime/backend.ts";
import { CpuBackend } from "../runtime/cpu/backend.ts";
import { KernelFault, LaunchError } from "../runtime/errors.ts";
import type { IrProgram } from "../runtime/executor/link.ts";
import { LoadedIr } from "../runtime/executor/load.ts";
import type { Signatures } from "../runtime/program.ts";
import { CompileError } from "../support/diagnostics.ts";
import type { KernelSignature } from "../support/signature.ts";

/** Any other fault may be of the copy's making, since its functions and its heap are not the original's. */
const KINDS_IN_DOUBT = ["uninitialized", "divergent-barrier"];

export function withSecondOpinion(
  code: LoadedCode,
  { machine }: CpuBackend,
  compileUnoptimized: () => IrProgram & Signatures,
): LoadedCode {
  let unoptimized: (IrProgram & Signatures) | undefined;

  function launchAgain({ name, symbol }: KernelSignature, shape: Shape, parameters: Uint8Array): void {
    const { kernels } = (unoptimized ??= compileUnoptimized());
    const kernel = kernels.find((each) => each.symbol === symbol) ?? kernels.find((each) => each.name === name)!;
    const copy = new CpuBackend({ ...machine.options, print: () => {} });
    copy.machine.memory.restoreFrom(machine.memory);
    new LoadedIr(copy, unoptimized, code).launch(kernel, shape, parameters);
  }

  return {
    takesLocalPointers: code.takesLocalPointers,
    addressOf: (symbol) => code.addressOf(symbol),
    dispose: () => code.dispose(),
    launch(kernel, shape, parameters): void {
      machine.memory.checkpoint = new Map();
      try {
        code.launch(kernel, shape, parameters.slice());
        if (machine.suspicious) unlessInconclusive(() => launchAgain(kernel, shape, parameters));
      } finally {
        machine.memory.checkpoint = undefined;
      }
    },
  };
}

function unlessInconclusive(action: () => void): void {
  try {
    action();
  } catch (thrown) {
    if (thrown instanceof KernelFault && KINDS_IN_DOUBT.includes(thrown.kind)) throw thrown;
    if (!(thrown instanceof LaunchError || thrown instanceof CompileError)) throw thrown;
  }
}
