/** `hiplet [compile] FILE...` */
import { type Command, Option } from "commander";
import { printPreprocessed } from "../../frontend/preprocess/print.ts";
import { CompileError, type Diagnostic } from "../../support/diagnostics.ts";
import { addCompileOptions, type CompileFlags, toCompileOptions, toShow } from "../cli/compile-options.ts";
import { formatDependencyRule, type RuleFlags } from "../cli/dependency-file.ts";
import { printDiagnostics, readInput, writeOutput } from "../cli/io.ts";
import { type Job, type OutputFlags, planJobs } from "../cli/output-paths.ts";
import { withSourceComments } from "../cli/source-comments.ts";
import { addStepOptions, type StepFlags, watchSteps } from "../cli/steps.ts";
import { Compilation } from "../compilation.ts";
import { compile, type CompileResult } from "../compile.ts";
import { type CompileOptions, OptionError, OUTPUT_FORMATS } from "../options.ts";

interface Flags extends CompileFlags, StepFlags, OutputFlags, RuleFlags {
  showSource?: boolean;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  hiplet saxpy.cu                                PTX for sm_75, on standard output
  hiplet saxpy.cu --arch sm_90 -o saxpy.ptx
  hiplet saxpy.hip --arch gfx942 -o saxpy.hsaco  a code object, because of the extension
  hiplet saxpy.hip --arch gfx1100 -o saxpy.ll    LLVM IR
  hiplet reduce.cu --kernel 'reduce<float, 256>'
  hiplet a.cu b.cu -o build/                     build/a.ptx and build/b.ptx
  hiplet top-k.cu --max-threads 128 --remarks

nvcc's and hipcc's spellings work too: -arch=sm_90, --offload-arch=gfx1100, --use_fast_math, -lineinfo, ...
Exit status: 0 success, 1 bad input, 2 bad usage, 3 a bug in hiplet.`;

export function define(command: Command): void {
  command
    .argument("<files...>", "CUDA, HIP, OpenCL C or LLVM IR; - is standard input")
    .optionsGroup("Output:")
    .option("-o <path>", "the output file, or a folder; one input without it goes to standard output")
    .addOption(new Option("--emit <format>", "asm by default, or as the extension of -o says").choices(OUTPUT_FORMATS))
    .option("-E", "only preprocess")
    .option("--show-source", "put each source line as a comment before its instructions")
    .option("--json", "print the kernels' descriptions and the diagnostics as JSON, a line for each input")

    .option("--deps", "write a make rule that lists the files read (also -MD)")
    .option("--deps-file <file>", "where to write it; beside the output by default (also -MF)")
    .option("--deps-target <name>", "its target; the output by default (also -MT)")
    .option("--deps-phony", "add an empty rule for each header (also -MP)");
  addStepOptions(addCompileOptions(command)).addHelpText("after", EXAMPLES).action(compileFiles);
}

function compileFiles(inputs: string[], flags: Flags): void {
  for (const job of planJobs(inputs, flags)) {
    try {
      compileFile(job, flags);
    } catch (thrown) {
      if (!(thrown instanceof CompileError)) throw thrown;
      report(job.input, thrown.diagnostics, {}, flags);
      process.exitCode = 1;
    }
  }
}

/** Nothing is written until all has gone well, so a failure leaves an earlier output as it was. */
function compileFile({ input, output, emit, rule }: Job, flags: Flags): void {
  const source = readInput(input);

  if (emit === "hsaco" && output === undefined && !flags.E && (flags.json || process.stdout.isTTY)) {
    throw new OptionError("a code object is not text: name its file with -o");
  }
  const result = watchSteps(flags, (onStep) => {
    const options: CompileOptions = { ...toCompileOptions(flags, input), emit, onStep, origins: flags.showSource };
    return flags.E ? preprocessOnly(source, options) : compile(source, options);
  });
  const { code: plain, origins, diagnostics, remarks, ...description } = result;
  const code = origins ? withSourceComments({ code: plain as string, origins }) : plain;
  if (output !== undefined || !flags.json) writeOutput(output, code);
  if (rule) writeOutput(rule.path, formatDependencyRule(rule.target, input, result.dependencies, flags));
  report(input, [...diagnostics, ...remarks], output === undefined ? { ...description, code } : description, flags);
}

function preprocessOnly(source: string, options: CompileOptions): CompileResult {
  const compilation = new Compilation(source, options);
  const preprocessed = compilation.preprocess();
  const [code, diagnostics] = [printPreprocessed(preprocessed), compilation.diagnostics.list];
  return { code, diagnostics, dependencies: preprocessed.dependencies, kernels: [], variables: [], remarks: [] };
}

function report(file: string, all: Diagnostic[], result: Partial<CompileResult<unknown>>, flags: Flags): void {
  const diagnostics = toShow(all, flags);
  if (flags.json) writeOutput("-", `${JSON.stringify({ file, diagnostics, ...result })}\n`);
  else printDiagnostics(diagnostics);
}
