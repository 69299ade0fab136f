/** The options that every command takes that compiles a file. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Diagnostic } from "../../support/diagnostics.ts";
import { DEFAULT_STRATEGIES, STRATEGIES, type Strategies } from "../../support/options.ts";
import { ARCHITECTURES, DEFAULT_ARCH } from "../../targets/targets.ts";
import { CHOICES, flagOf } from "../compare/choices.ts";
import { type CompileOptions, LANGUAGES } from "../options.ts";
import { readInclude } from "./io.ts";

/** As commander gives them. */
export interface CompileFlags extends Partial<Strategies> {
  arch?: string;
  gencode?: string[];
  O?: string;
  x?: CompileOptions["language"];
  std?: keyof typeof STANDARDS;
  D?: string[];
  U?: string[];
  I?: string[];
  include?: string[];
  fastMath?: boolean;
  contract?: boolean;
  kernel?: string[];
  maxThreads?: Record<string, number>;
  maxRegisters?: number;
  lineInfo?: boolean;
  remarks?: boolean;
  verify?: boolean;
  warnings: boolean;
}

const STANDARDS = { "c++11": 201103, "c++14": 201402, "c++17": 201703, "c++20": 202002 };

export const STRATEGY_HELP: Record<keyof Strategies, string> = {
  coerce: "who marks a kernel's pointer arguments as global",
  structArgs: "how a kernel receives a struct",
  arrays: "where an indexed private array lives",
  addressMap: "how AMD's address spaces are numbered",
};

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

function collectThreadLimit(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const split = text.lastIndexOf("=");
  return { ...earlier, [split < 0 ? "*" : text.slice(0, split)]: wholeNumber(text.slice(split + 1)) };
}

/** A command that gives the strategies' flags another meaning passes `strategies: false`. */
export function addCompileOptions(command: Command, { strategies = true } = {}): Command {
  command
    .optionsGroup("Input:")
    .addOption(new Option("-x <language>", "the language, if not the extension's").choices(LANGUAGES))
    .option("-D <name[=value]>", "define a macro", collect)
    .option("-U <name>", "undefine a macro", collect)
    .option("-I <folder>", "look for included files there", collect)
    .option("--include <file>", "read this file first (also -include)", collect)
    .addOption(new Option("--std <standard>").choices(Object.keys(STANDARDS)).hideHelp())
    .option("--kernel <name>", "compile only this kernel, instantiating it if a template; repeatable", collect)
    .optionsGroup("Code:")
    .addOption(new Option("--arch <chip>", `the chip; ${DEFAULT_ARCH} by default`).choices(ARCHITECTURES))
    .addOption(new Option("--gencode <chip>").argParser(collect).hideHelp())
    .addOption(new Option("-O <level>", "how hard to optimise; 2 by default").choices(["0", "1", "2", "3"]))
    .option("--fast-math", "approximate single-precision division, roots and functions, and flush denormals")
    .option("--no-contract", "never fuse a multiplication and an addition")
    .option("--max-threads <[kernel=]n>", "as if the kernel had __launch_bounds__(n); repeatable", collectThreadLimit)
    .option("--max-registers <n>", "limit the registers of kernels that have no launch bounds", wholeNumber)
    .option("--line-info", "record source lines, for profilers")
    .option("--remarks", "explain each copy, private array and generic access that stays")
    .option("--no-warnings", "print no warnings (also -w)")
    .option("--verify", "check the IR after every pass")
    .optionsGroup("Strategies:");
  for (const name of strategies ? CHOICES : []) {
    const help = `${STRATEGY_HELP[name]}; ${DEFAULT_STRATEGIES[name]} by default`;
    command.addOption(new Option(`${flagOf(name)} <how>`, help).choices(STRATEGIES[name]));
  }
  return command.optionsGroup("Options:");
}

/** The API's options for compiling the file at `path`. */
export function toCompileOptions(flags: CompileFlags, path: string): CompileOptions {
  const { coerce, structArgs, arrays, addressMap, fastMath, contract, maxThreads, maxRegisters } = flags;
  // PTX runs on later chips too, so of several the oldest serves them all.
  const oldest = flags.gencode?.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }))[0];
  return {
    fileName: path === "-" ? "<stdin>" : path,
    language: flags.x,
    arch: flags.arch ?? oldest,
    optimize: flags.O === undefined ? undefined : (Number(flags.O) as CompileOptions["optimize"]),
    defines: [...(flags.std ? [`__cplusplus=${STANDARDS[flags.std]}L`] : []), ...(flags.D ?? [])],
    undefines: flags.U,
    includePaths: flags.I,
    forcedIncludes: flags.include,
    readFile: readInclude,
    kernels: flags.kernel,
    lineInfo: flags.lineInfo,
    remarks: flags.remarks,
    verify: flags.verify,
    coerce,
    structArgs,
    arrays,
    addressMap,
    fastMath,
    contract,
    maxThreads,
    maxRegisters,
  };
}

/** Without the warnings, if the flags ask for none. */
export function toShow(diagnostics: readonly Diagnostic[], { warnings }: Pick<CompileFlags, "warnings">): Diagnostic[] {
  return diagnostics.filter(({ severity }) => warnings || severity !== "warning");
}
