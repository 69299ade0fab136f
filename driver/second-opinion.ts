/**
 * Compiled code hides faults. In optimised code some look like a correct kernel (see `Machine.suspect`), PTX does not
 * say when a variable's life begins, and AMD's machine code has no variables at all. So a launch may be made again, from
 * the source as it was written, on a copy of the memory that it started with.
 */
import type { LoadedCode } from "../runtime/backend.ts";
import { CpuBackend } from "../runtime/cpu/backend.ts";
import type { Checkpoint } from "../runtime/cpu/memory.ts";
import { type FaultKind, KernelFault, LaunchError } from "../runtime/errors.ts";
import type { IrProgram } from "../runtime/executor/link.ts";
import { LoadedIr } from "../runtime/executor/load.ts";
import type { Signatures } from "../runtime/program.ts";
import type { Shape } from "../runtime/shape.ts";
import { CompileError } from "../support/diagnostics.ts";
import type { KernelSignature } from "../support/signature.ts";

/** Any other fault may be of the copy's making, since its functions and its heap are not the original's. */
const HIDDEN_KINDS: FaultKind[] = ["out-of-bounds", "misaligned", "null", "race", "uninitialized", "divergent-barrier"];

export type Occasion = "always" | "in doubt";

export function withSecondOpinion(
  code: LoadedCode,
  { machine }: CpuBackend,
  compileUnoptimized: () => IrProgram & Signatures,
  when: Occasion,
): LoadedCode {
  let unoptimized: (IrProgram & Signatures) | undefined;

  function launchAgain(
    start: Checkpoint,
    { name, symbol }: KernelSignature,
    shape: Shape,
    parameters: Uint8Array,
  ): void {
    const { kernels } = (unoptimized ??= compileUnoptimized());
    const kernel = kernels.find((each) => each.symbol === symbol) ?? kernels.find((each) => each.name === name)!;
    const copy = new CpuBackend({ ...machine.options, print: () => {} });
    copy.machine.memory.restore(start);
    new LoadedIr(copy, unoptimized, code).launch(kernel, shape, parameters);
  }

  return {
    takesLocalPointers: code.takesLocalPointers,
    addressOf: (symbol) => code.addressOf(symbol),
    dispose: () => code.dispose(),
    launch: (kernel, shape, parameters) =>
      machine.memory.withCheckpoint((start) => {
        const error = errorOf(() => code.launch(kernel, shape, parameters.slice()));
        const lacksLine = error instanceof KernelFault && !error.diagnostic.location;
        if (when === "always" ? !error || lacksLine : !error && machine.suspicious) {
          const second = errorOf(() => launchAgain(start, kernel, shape, parameters));
          if (second instanceof KernelFault && isConclusive(second, error)) throw second;
        }
        if (error) throw error;
      }),
  };
}

function isConclusive({ kind }: KernelFault, first: Error | undefined): boolean {
  return HIDDEN_KINDS.includes(kind) || (first instanceof KernelFault && first.kind === kind);
}

/** A bug in hiplet is still thrown. */
function errorOf(launch: () => void): LaunchError | CompileError | undefined {
  try {
    launch();
    return undefined;
  } catch (thrown) {
    if (thrown instanceof LaunchError || thrown instanceof CompileError) return thrown;
    throw thrown;
  }
}
