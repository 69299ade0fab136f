/** The figures of a comparison that need more than the compiler: an assembler, or a launch. */
import type { Launch } from "../../runtime/launch/file.ts";
import { ptxSymbol } from "../../targets/nvptx/names.ts";
import type { Output } from "../compare/compare.ts";
import type { Measurements } from "../compare/verdict.ts";
import type { Compilation } from "../compilation.ts";
import type { CompileOptions } from "../options.ts";
import { runOnGpu } from "../run-on-gpu.ts";
import { runOnCpu } from "../run.ts";
import type { Place } from "./launch-files.ts";
import { runPtxas } from "./ptxas.ts";
import { withProgress } from "./run-report.ts";

/** For each kernel's symbol. */
export type Measure = (output: Output) => (symbol: string) => Measurements | undefined;

const GPU_REPEATS = 31;

/** Rows with the same code share one measurement, so noise cannot set them apart. */
function oncePerCode(measure: Measure): Measure {
  const known = new Map<string, ReturnType<Measure>>();
  return (output) => {
    const measured = known.get(output.code) ?? measure(output);
    known.set(output.code, measured);
    return measured;
  };
}

/** Adds to `unknowns` each reason for which it has nothing to tell. */
export function assembling({ target, settings }: Compilation, mayRunPtxas: boolean, unknowns: Set<string>): Measure {
  const isAssembly = settings.emit !== "llvm";
  // AMD's back end has counted its own registers.
  if (isAssembly && target.family === "amdgcn") return () => () => undefined;
  return oncePerCode(({ code }) => {
    const report =
      isAssembly && mayRunPtxas ? runPtxas(code) : `${isAssembly ? "PTX alone" : "LLVM IR"} does not show them`;
    if (typeof report !== "string") return (symbol) => report[ptxSymbol(symbol)];
    unknowns.add(report);
    return () => undefined;
  });
}

/** For a comparison of the launch's kernel alone. */
export function launching(source: string, launch: Launch, common: CompileOptions, on: Place): Measure {
  return oncePerCode((output) => {
    const options = { ...common, ...output.options };
    const measured: Measurements =
      on === "gpu"
        ? { gpuMilliseconds: runOnGpu(source, launch, options, GPU_REPEATS).milliseconds }
        : { executed: withProgress((onProgress) => runOnCpu(source, launch, options, { on, onProgress })).counts };
    return () => measured;
  });
}
