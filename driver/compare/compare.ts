/** Compiles one file under several ABI strategies, and sets each kernel's figures side by side. */
import type { Diagnostic } from "../../support/diagnostics.ts";
import type { Strategies } from "../../support/options.ts";
import { Compilation } from "../compilation.ts";
import { compile } from "../compile.ts";
import type { CompileOptions } from "../options.ts";
import { type Choice, combinationsOf, labelOf, type Picks } from "./choices.ts";
import { build } from "./figures.ts";
import { explain, markBest, type Measurements, type Row } from "./verdict.ts";

/** What one combination of strategies gives for the whole file. */
export interface Output {
  options: Strategies;
  /** The flags that differ from the default's, or `default`. */
  label: string;
  code: string;
}

export interface CompareOptions extends Omit<CompileOptions, Choice | "onStep">, Picks {
  /** Exactly these rows, in place of the combinations of what is picked. */
  rows?: readonly Strategies[];
  /** False saves the compiles that are made for `compileMilliseconds`, which is then 0. */
  timed?: boolean;
  /** Adds what only other tools can tell about the kernel with this symbol. */
  measure?: (output: Output, symbol: string) => Measurements | undefined;
}

export interface KernelComparison {
  kernel: string;
  symbol: string;
  rows: Row[];
  /** Sentences on why the rows differ. */
  explanation: string[];
}

export interface Comparison {
  arch: string;
  kernels: KernelComparison[];
  /** In the order of each kernel's rows. */
  outputs: Output[];
  /** The warnings and remarks of the first output. */
  diagnostics: Diagnostic[];
}

/** Timings settle as the compiler warms up, so small files are compiled again until about this long has passed. */
const TIMING_MILLISECONDS = 100;
const MAX_TIMING_ROUNDS = 10;

export function compare(source: string, options: CompareOptions = {}): Comparison {
  const { coerce, structArgs, arrays, addressMap, rows, timed = true, measure, ...common } = options;
  const { target } = new Compilation(source, common);
  const combinations = rows ?? combinationsOf({ coerce, structArgs, arrays, addressMap }, target);
  const settings = combinations.map((strategies) => ({ ...common, ...strategies }));
  const builds = settings.map((each) => build(source, each));
  const times = timed ? timeCompiles(source, settings) : settings.map(() => 0);
  const outputs = combinations.map((each, index) => ({
    options: each,
    label: labelOf(each),
    code: builds[index].code,
  }));

  const kernels = builds[0].kernels.map(({ kernel, symbol }, place) => {
    const unmarked = outputs.map((output, index) => ({
      ...builds[index].kernels[place],
      options: output.options,
      label: output.label,
      compileMilliseconds: times[index],
      registers: builds[index].kernels[place].vgprs ?? null,
      spillBytes: builds[index].kernels[place].spillBytes ?? null,
      ...measure?.(output, symbol),
      best: false,
    }));
    const marked = markBest(unmarked);
    return { kernel, symbol, rows: marked, explanation: explain(marked) };
  });
  return { arch: target.arch, kernels, outputs, diagnostics: builds[0].diagnostics };
}

/** The least time of each, taken in turns so that none gains by coming last. */
function timeCompiles(source: string, settings: CompileOptions[]): number[] {
  const times = settings.map(() => Infinity);
  const deadline = performance.now() + TIMING_MILLISECONDS;
  for (let round = 0; round < MAX_TIMING_ROUNDS && (round === 0 || performance.now() < deadline); round++) {
    for (const [index, options] of settings.entries()) {
      const start = performance.now();
      compile(source, { ...options, remarks: false, verify: false });
      times[index] = Math.min(times[index], Math.round((performance.now() - start) * 100) / 100);
    }
  }
  return times;
}
