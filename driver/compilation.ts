/** The pipeline, in steps that the commands can run one by one: translate, optimize, describe, emit. */
import { generate } from "../codegen/codegen.ts";
import { analyze } from "../frontend/frontend.ts";
import { preprocess, type Preprocessed } from "../frontend/preprocess/preprocess.ts";
import type { Module } from "../ir/ir.ts";
import type { Pass } from "../ir/passes/pass.ts";
import { pipelineFor } from "../ir/passes/pipeline.ts";
import { type PassReport, runPasses } from "../ir/passes/runner.ts";
import { verifyModule } from "../ir/verify.ts";
import { blamingCrash, CompileError, Diagnostics, SourceError } from "../support/diagnostics.ts";
import { type Listing, takeOrigins } from "../support/origins.ts";
import type { KernelSignature, VariableSignature } from "../support/signature.ts";
import { NO_POSITION, type Position, SourceMap } from "../support/source.ts";
import type { Target } from "../support/target.ts";
import { compileForAmdgcn } from "../targets/amdgcn/emit.ts";
import type { MachineModule } from "../targets/amdgcn/isa/machine.ts";
import { printAssembly } from "../targets/amdgcn/object/assembly.ts";
import { writeCodeObject } from "../targets/amdgcn/object/write.ts";
import { dumpLlvm, printLlvm } from "../targets/llvm.ts";
import { emitPtx } from "../targets/nvptx/emit.ts";
import { ptxSymbol } from "../targets/nvptx/names.ts";
import { describeTarget } from "../targets/targets.ts";
import { readIr } from "./ir-input.ts";
import { applyLaunchLimits } from "./launch-limits.ts";
import { runtimeLinker, withoutInference } from "./link-amd-runtime.ts";
import type { TryTranslate } from "./link-library.ts";
import { type MachineUse, machineUsesOf } from "./machine-use.ts";
import { type CompileOptions, resolveOptions, type Settings, type Step } from "./options.ts";

/** A translated file: its IR, and what a launcher must know that the IR does not say. */
export interface Unit {
  module: Module;
  kernels: KernelSignature[];
  variables: VariableSignature[];
  /** The paths of the files included. */
  dependencies: string[];
}

/** Each step throws a `CompileError` for bad input, and an `InternalError` for a bug. */
export class Compilation {
  readonly settings: Settings;
  readonly target: Target;
  readonly diagnostics = new Diagnostics(new SourceMap());
  /** What the AMDGCN back end made, once it has run. */
  machineCode: MachineModule | undefined;
  private readonly source: string;
  private machineUses: Map<string, MachineUse> | undefined;
  private module: Module | undefined;

  constructor(source: string, options: CompileOptions) {
    this.source = source;
    this.settings = resolveOptions(source, options);
    this.target = describeTarget(this.settings.arch, this.settings.addressMap);
  }

  preprocess(): Preprocessed {
    const { settings, target, diagnostics } = this;
    const language = settings.language === "llvm" ? undefined : settings.language;
    return this.stage("preprocess", () => preprocess(this.source, { ...settings, language, target }, diagnostics));
  }

  /** Source or IR text to unoptimised IR. If the CPU is to run that IR, the library uses no inline PTX. */
  translate({ forCpu = false } = {}): Unit {
    const unit = this.settings.language === "llvm" ? this.translateIr(forCpu) : this.translateSource(forCpu);
    applyLaunchLimits(unit, this.settings);
    return unit;
  }

  /** Runs passes on the module in place. By default they are all that the settings call for, lowering included. */
  optimize(module: Module, passes: readonly Pass[] = pipelineFor(this.settings)): void {
    const { settings, target, diagnostics } = this;
    const remark = (position: Position, message: string): void => diagnostics.report("remark", position, message);
    const afterPass = (report: PassReport): void =>
      settings.onStep?.({ ...report, kind: "pass", ...this.viewsOf(module) });
    this.guard("optimize", () =>
      runPasses(
        passes,
        { module, target, options: settings, diagnostics, remark: settings.remarks ? remark : undefined },
        { afterPass: settings.onStep && afterPass, verify: settings.verify ? () => verifyModule(module) : undefined },
      ),
    );
  }

  /** An optimised module as LLVM IR if the settings say so, or else as assembly. AMD's back end uses the module up. */
  emit(module: Module): string {
    return this.print(module, { marksOrigins: false });
  }

  /** What `emit` gives, with the origin of each line. */
  list(module: Module): Listing {
    return takeOrigins(this.print(module, { marksOrigins: true }), this.diagnostics.sources);
  }

  /** The code object of an optimised module, which is used up. */
  emitCodeObject(module: Module): Uint8Array {
    const { family, arch } = this.target;
    return this.stage("emit", () => {
      if (family !== "amdgcn") throw new SourceError(NO_POSITION, `hsaco is AMD's format, not ${arch}'s`);
      return writeCodeObject(this.toMachineCode(module));
    });
  }

  /** A kernel or a variable, with its symbol as the output spells it. */
  asInOutput<Named extends { symbol: string }>(named: Named): Named {
    const isPtx = this.settings.emit === "asm" && this.target.family === "nvptx";
    return isPtx ? { ...named, symbol: ptxSymbol(named.symbol) } : named;
  }

  /** Known once AMDGCN has been emitted. */
  machineUse(kernel: string): MachineUse | undefined {
    return this.machineCode && (this.machineUses ??= machineUsesOf(this.machineCode, this.target)).get(kernel);
  }

  private print(module: Module, { marksOrigins }: { marksOrigins: boolean }): string {
    const { settings, target, diagnostics } = this;
    return this.stage("emit", () => {
      if (settings.emit === "llvm") return printLlvm(module, target, marksOrigins);
      if (target.family === "amdgcn") return printAssembly(this.toMachineCode(module), marksOrigins);
      return emitPtx(module, target, diagnostics, { lineInfo: settings.lineInfo, marksOrigins });
    });
  }

  private toMachineCode(module: Module): MachineModule {
    const { settings, target, diagnostics } = this;
    const { arch, addressMap } = settings;
    const link = runtimeLinker(module, (source) => {
      const library = new Compilation(source, { arch, addressMap, language: "hip" });
      const unit = library.translate();
      library.optimize(unit.module, withoutInference(pipelineFor(library.settings)));
      return unit.module;
    });
    this.machineCode = compileForAmdgcn(module, target, diagnostics, { ...settings, link });
    return this.machineCode;
  }

  private translateSource(forCpu: boolean): Unit {
    const { settings, target, diagnostics } = this;
    const preprocessed = this.preprocess();
    const { fastMath, kernels } = settings;
    const program = this.stage("analyze", () =>
      analyze(preprocessed, { target, fastMath, kernels: [...kernels], inlinePtx: !forCpu }, diagnostics),
    );
    const options = { ...settings, marksLifetimes: forCpu && settings.optimize === 0 };
    const generated = this.stage("codegen", () => this.adopt(generate(program, target, options, diagnostics)));
    return { ...generated, dependencies: preprocessed.dependencies };
  }

  private translateIr(forCpu: boolean): Unit {
    const { settings, target, diagnostics } = this;
    const { arch, addressMap, fastMath, contract } = settings;
    const tryTranslate: TryTranslate = (source, language) => {
      try {
        return new Compilation(source, { arch, addressMap, fastMath, contract, language }).translate({ forCpu }).module;
      } catch (thrown) {
        if (thrown instanceof CompileError) return undefined;
        throw thrown;
      }
    };
    return this.stage("read", () => this.adopt(readIr(this.source, settings, target, diagnostics, tryTranslate)));
  }

  private adopt<T extends { module: Module }>(translated: T): T {
    this.diagnostics.throwIfFailed();
    this.module = translated.module;
    if (this.settings.verify) verifyModule(translated.module);
    return translated;
  }

  private stage<T>(name: string, action: () => T): T {
    const { onStep } = this.settings;
    // Node loads its clock on first use, which a plain compile can do without.
    const start = onStep ? performance.now() : 0;
    const result = this.guard(name, action);
    const views = this.viewsOf(name === "emit" ? undefined : this.module);
    onStep?.({ name, kind: "stage", changed: true, milliseconds: performance.now() - start, ...views });
    return result;
  }

  private viewsOf(module: Module | undefined): Pick<Step, "printIr" | "listIr"> {
    const { target, diagnostics } = this;
    return {
      printIr: module && (() => dumpLlvm(module, target)),
      listIr: module && (() => takeOrigins(dumpLlvm(module, target, true), diagnostics.sources)),
    };
  }

  /** Sorts whatever goes wrong in `action` into the user's faults and ours. */
  guard<T>(pass: string, action: () => T): T {
    const result = blamingCrash({ pass }, () => this.diagnostics.recover(action));
    this.diagnostics.throwIfFailed();
    return result as T;
  }
}
