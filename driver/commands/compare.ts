/** `hiplet compare FILE` */
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_STRATEGIES, STRATEGIES } from "../../support/options.ts";
import { formatComparison, formatDifference } from "../cli/comparison-report.ts";
import {
  addCompileOptions,
  type CompileFlags,
  STRATEGY_HELP,
  toCompileOptions,
  toShow,
} from "../cli/compile-options.ts";
import { inputError, printDiagnostics, readInput, writeOutput } from "../cli/io.ts";
import { blaming, type Place, PLACES, readLaunch } from "../cli/launch-files.ts";
import { assembling, launching, type Measure } from "../cli/measurements.ts";
import { type Choice, CHOICES, flagOf, type Picks } from "../compare/choices.ts";
import { compare, type CompareOptions } from "../compare/compare.ts";
import { Compilation } from "../compilation.ts";
import { Gpu } from "../gpu.ts";
import { OptionError } from "../options.ts";

interface Flags extends Omit<CompileFlags, Choice>, Picks {
  json?: boolean;
  diff?: boolean;
  emit?: "asm" | "llvm";
  ptxas: boolean;
  launch?: string;
  on?: Place;
}

const EXAMPLES = `
With no strategy named, the rows are the default and one change to it at a time.
Otherwise they are every combination of those named.

Examples:
  hiplet compare kernel.cu
  hiplet compare kernel.cu --struct-args all --arrays memory,auto
  hiplet compare kernel.cu --struct-args copy,split --diff
  hiplet compare kernel.hip --arch gfx1100 --coerce none --diff
  hiplet compare kernel.cu --launch kernel.launch.json --on gpu`;

export function define(command: Command): void {
  command
    .argument("<file>", "CUDA, HIP, OpenCL C or LLVM IR; - is standard input")
    .optionsGroup("Output:")
    .addOption(new Option("--json", "print the rows as JSON").conflicts("diff"))
    .option("--diff", "show how each row's code differs from the first's, or a lone row's from the default's")
    .addOption(new Option("--emit <format>", "the code to count and to diff").choices(["asm", "llvm"]))
    .option("--no-ptxas", "do not run ptxas for registers and spills")
    .addOption(
      new Option("--launch <file>", "run this launch under each strategy, and add what it took").conflicts("diff"),
    )
    .addOption(
      new Option("--on <where>", "count on the CPU, in the IR (default) or the emitted code; or time a GPU").choices(
        PLACES,
      ),
    );
  addCompileOptions(command, { strategies: false }).optionsGroup("Strategies:");
  for (const choice of CHOICES) {
    const help = `${STRATEGY_HELP[choice]}: any of ${STRATEGIES[choice].join(", ")}, or all`;
    command.option(`${flagOf(choice)} <a,b>`, help, (list, earlier: string[] = []) => [
      ...earlier,
      ...pick(choice, list),
    ]);
  }
  command.optionsGroup("Options:").addHelpText("after", EXAMPLES).action(compareFile);
}

function pick(choice: Choice, list: string): readonly string[] {
  const known: readonly string[] = STRATEGIES[choice];
  const values = list === "all" ? known : list.split(",");
  if (values.every((value) => known.includes(value))) return values;
  throw new InvalidArgumentError(`Allowed choices are ${known.join(", ")}, or all.`);
}

function compareFile(path: string, flags: Flags): void {
  const { coerce, structArgs, arrays, addressMap, emit, ...rest } = flags;
  if (flags.on && flags.launch === undefined) throw new OptionError("--on needs --launch");
  const source = readInput(path);
  const common = { ...toCompileOptions(rest, path), emit };
  const unknowns = new Set<string>();
  const measures: Measure[] = [];
  if (flags.launch !== undefined) {
    const launch = readLaunch(flags.launch);
    common.kernels = [launch.kernel];
    if (flags.on === "gpu") common.arch ??= archOfCard();
    measures.push(launching(source, launch, common, flags.on ?? "ir"));
  }
  if (!flags.diff) measures.push(assembling(new Compilation(source, common), flags.ptxas, unknowns));
  const measure: CompareOptions["measure"] = (output, symbol) =>
    Object.assign({}, ...measures.map((each) => each(output)(symbol)));
  const picks = { coerce, structArgs, arrays, addressMap };
  const timed = !flags.diff;
  const comparison = blaming(flags.launch ?? path, () => compare(source, { ...common, ...picks, measure, timed }));
  printDiagnostics(toShow(comparison.diagnostics, flags));

  const rows = comparison.kernels.flatMap((kernel) => kernel.rows);
  if (flags.json) return writeOutput("-", `${JSON.stringify(rows, undefined, 2)}\n`);
  if (rows.length === 0) throw inputError(`'${path}' has no kernel to compare; name a template's with --kernel`);
  if (!flags.diff) return writeOutput("-", formatComparison(comparison, [...unknowns]));
  const [first, ...others] =
    comparison.outputs.length > 1
      ? comparison.outputs
      : [...compare(source, { ...common, ...DEFAULT_STRATEGIES, timed }).outputs, ...comparison.outputs];
  for (const output of others) writeOutput("-", formatDifference(first, output));
}

function archOfCard(): string {
  const gpu = new Gpu();
  gpu.dispose();
  return gpu.arch;
}
