/** The CPU as a device that compiles and runs kernels. docs/running.md describes it. */
import { expandCopies } from "../ir/passes/lowering/expand-copies.ts";
import { legalizeMemory } from "../ir/passes/lowering/legalize-memory.ts";
import { dropLifetimes } from "../ir/passes/scalar/share-slots.ts";
import type { Pass } from "../ir/passes/pass.ts";
import { pipelineFor } from "../ir/passes/pipeline.ts";
import { LoadedCodeObject } from "../runtime/amdgcn/load.ts";
import type { LoadedCode } from "../runtime/backend.ts";
import { CpuBackend } from "../runtime/cpu/backend.ts";
import type { Counts, MachineOptions } from "../runtime/cpu/machine.ts";
import { Device } from "../runtime/device.ts";
import type { IrProgram } from "../runtime/executor/link.ts";
import { LoadedIr } from "../runtime/executor/load.ts";
import { Program, type Signatures } from "../runtime/program.ts";
import { expandInlinePtx } from "../runtime/ptx/inline.ts";
import { readPtx } from "../runtime/ptx/read.ts";
import type { Compilation } from "./compilation.ts";
import { codeObjectOf, type LoadOptions, ptxOf, withCompilation } from "./loadable.ts";
import { OptionError } from "./options.ts";
import { type Occasion, withSecondOpinion } from "./second-opinion.ts";

export interface CpuOptions extends MachineOptions {
  /** Whether to run the compiler's IR (the default), or the PTX or the code object that it emits. */
  on?: "ir" | "emulator";
}

/** After these, a new variable cannot be told from an old one, nor a struct's copy from a use of its padding. */
const HIDING_FAULTS: Pass[] = [dropLifetimes, expandCopies, legalizeMemory];

export class Cpu extends Device<CpuBackend> {
  private readonly emulates: boolean;

  constructor({ on = "ir", ...options }: CpuOptions = {}) {
    super(new CpuBackend(options));
    if (on !== "ir" && on !== "emulator") throw new OptionError(`on must be ir or emulator, not ${JSON.stringify(on)}`);
    this.emulates = on === "emulator";
  }

  /** What the last launch ran. */
  get counts(): Counts | undefined {
    return this.backend.counts;
  }

  compile(source: string, options: LoadOptions = {}): Program {
    const { backend } = this;
    const plain = { ...options, optimize: 0, onStep: undefined, onDiagnostic: undefined } as const;
    const checked = (code: LoadedCode, signatures: Signatures, when: Occasion): Program => {
      const reference = (): IrProgram & Signatures => withCompilation(source, plain, irOf);
      const isChecked = backend.machine.memory.checks;
      return new Program(this, isChecked ? withSecondOpinion(code, backend, reference, when) : code, signatures);
    };
    if (!this.emulates && options.code === undefined) {
      const program = withCompilation(source, options, irOf);
      return program.unoptimized
        ? this.load(program, program)
        : checked(new LoadedIr(backend, program), program, "in doubt");
    }
    return withCompilation(source, { ...options, lineInfo: true }, (compilation, given, fileName) => {
      const { target, settings, diagnostics } = compilation;
      if (target.family === "amdgcn") {
        const { code, ...signatures } = codeObjectOf(compilation, given);
        return checked(new LoadedCodeObject(backend, code, target), signatures, given ? "in doubt" : "always");
      }
      const { code, ...signatures } = ptxOf(compilation, given);
      const { sources } = diagnostics;
      const program = compilation.guard("read-ptx", () => readPtx(sources.add(fileName, code), sources, target));
      const when = given || settings.optimize > 0 ? "in doubt" : "always";
      return checked(new LoadedIr(backend, program), signatures, when);
    });
  }

  /** @internal */
  load(program: IrProgram, signatures: Signatures): Program {
    return new Program(this, new LoadedIr(this.backend, program), signatures);
  }
}

function irOf(compilation: Compilation): IrProgram & Signatures {
  const { target, diagnostics, settings } = compilation;
  const { module, ...signatures } = compilation.translate({ forCpu: true });
  const unoptimized = settings.optimize === 0 && settings.language !== "llvm";
  compilation.optimize(
    module,
    pipelineFor(settings).filter((pass) => !(unoptimized && HIDING_FAULTS.includes(pass))),
  );
  compilation.guard("read-ptx", () => expandInlinePtx(module, target));
  return { module, target, unoptimized, locate: (at) => diagnostics.sources.locate(at), ...signatures };
}
