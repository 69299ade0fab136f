/** `hiplet compare FILE` */
import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_STRATEGIES, STRATEGIES } from "../../support/options.ts";
import { ptxSymbol } from "../../targets/nvptx/names.ts";
import { formatComparison, formatDifference } from "../cli/comparison-report.ts";
import { addCompileOptions, type CompileFlags, STRATEGY_HELP, toCompileOptions } from "../cli/compile-options.ts";
import { inputError, printDiagnostics, readInput, writeOutput } from "../cli/io.ts";
import { runPtxas } from "../cli/ptxas.ts";
import { type Choice, CHOICES, flagOf, labelOf, type Picks } from "../compare/choices.ts";
import { compare, type CompareOptions, type Output } from "../compare/compare.ts";
import { compile } from "../compile.ts";

interface Flags extends Omit<CompileFlags, Choice>, Picks {
  json?: boolean;
  diff?: boolean;
  emit?: "asm" | "llvm";
  ptxas: boolean;
}

const EXAMPLES = `
With no strategy named, the rows are the default and one change to it at a time.
Otherwise they are every combination of those named.

Examples:
  hiplet compare kernel.cu
  hiplet compare kernel.cu --struct-args all --arrays memory,auto
  hiplet compare kernel.cu --struct-args copy,split --diff
  hiplet compare kernel.hip --arch gfx1100 --coerce none --diff`;

export function define(command: Command): void {
  command
    .argument("<file>", "CUDA, HIP, OpenCL C or LLVM IR; - is standard input")
    .optionsGroup("Output:")
    .addOption(new Option("--json", "print the rows as JSON").conflicts("diff"))
    .option("--diff", "show how each row's code differs from the first's, or a lone row's from the default's")
    .addOption(new Option("--emit <format>", "the code to count and to diff").choices(["asm", "llvm"]))
    .option("--no-ptxas", "do not run ptxas for registers and spills");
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
  const source = readInput(path);
  const { coerce, structArgs, arrays, addressMap, emit, ...rest } = flags;
  const common = { ...toCompileOptions(rest, path), emit };
  const unknowns = new Set<string>();
  const measure = flags.diff ? undefined : assembler(flags, unknowns);
  const comparison = compare(source, { ...common, coerce, structArgs, arrays, addressMap, measure });
  printDiagnostics(comparison.diagnostics);

  if (flags.json) {
    const rows = comparison.kernels.flatMap((kernel) => kernel.rows);
    return writeOutput("-", `${JSON.stringify(rows, undefined, 2)}\n`);
  }
  if (comparison.kernels.length === 0)
    throw inputError(`'${path}' has no kernel to compare; name a template's with --kernel`);
  if (!flags.diff) {
    const notes = [...unknowns].map((reason) => `Registers and spills are unknown: ${reason}.`);
    return writeOutput("-", formatComparison(comparison, [LEGEND, ...notes]));
  }
  const { outputs, arch } = comparison;
  if (outputs.length === 1) {
    const { code } = compile(source, { ...common, emit: emit ?? (arch.startsWith("sm_") ? "asm" : "llvm") });
    outputs.unshift({ options: DEFAULT_STRATEGIES, label: labelOf(DEFAULT_STRATEGIES), code });
  }
  for (const output of outputs.slice(1)) writeOutput("-", formatDifference(outputs[0], output));
}

const LEGEND = "* is best: the least private memory, then spills, then generic accesses, then other work.";

/** Adds to `unknowns` each reason for which it has nothing to tell. */
function assembler(flags: Flags, unknowns: Set<string>): CompareOptions["measure"] {
  const reports = new Map<string, ReturnType<typeof runPtxas>>();
  const reportOn = ({ code }: Output): ReturnType<typeof runPtxas> => {
    if (!/^\.version/m.test(code)) return "LLVM IR does not show them";
    if (!flags.ptxas) return "PTX alone does not show them";
    return reports.get(code) ?? runPtxas(code);
  };
  return (output, kernels) => {
    const report = reportOn(output);
    reports.set(output.code, report);
    if (typeof report !== "string")
      return Object.fromEntries(kernels.map(({ symbol }) => [symbol, report[ptxSymbol(symbol)]]));
    unknowns.add(report);
    return {};
  };
}
