/** `hiplet [compile] FILE...` */
import { statSync } from "node:fs";
import { extname, join, parse, resolve } from "node:path";
import { type Command, Option } from "commander";
import { printPreprocessed } from "../../frontend/preprocess/print.ts";
import { CompileError, type Diagnostic } from "../../support/diagnostics.ts";
import { addCompileOptions, type CompileFlags, toCompileOptions } from "../cli/compile-options.ts";
import { formatDependencyRule } from "../cli/dependency-file.ts";
import { printDiagnostics, readInput, writeOutput } from "../cli/io.ts";
import { withSourceComments } from "../cli/source-comments.ts";
import { addStepOptions, type StepFlags, watchSteps } from "../cli/steps.ts";
import { Compilation } from "../compilation.ts";
import { compile, type CompileResult } from "../compile.ts";
import { type CompileOptions, OptionError, OUTPUT_FORMATS } from "../options.ts";

interface Flags extends CompileFlags, StepFlags {
  o?: string;
  emit?: CompileOptions["emit"];
  E?: boolean;
  showSource?: boolean;
  json?: boolean;
  warnings: boolean;
  deps?: boolean;
  depsFile?: string;
  depsTarget?: string;
  depsPhony?: boolean;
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
    .option("--no-warnings", "print no warnings (also -w)")
    .option("--deps", "write a make rule that lists the files read (also -MD)")
    .option("--deps-file <file>", "where to write it; beside the output by default (also -MF)")
    .option("--deps-target <name>", "its target; the output by default (also -MT)")
    .option("--deps-phony", "add an empty rule for each header (also -MP)");
  addStepOptions(addCompileOptions(command)).addHelpText("after", EXAMPLES).action(compileFiles);
}

function compileFiles(inputs: string[], flags: Flags): void {
  if (inputs.length > 1 && flags.depsFile !== undefined) throw new OptionError("-MF takes one input");
  const outputs = outputPaths(inputs, flags);
  for (const [index, input] of inputs.entries()) {
    try {
      compileFile(input, outputs[index], flags);
    } catch (thrown) {
      if (!(thrown instanceof CompileError)) throw thrown;
      report(input, thrown.diagnostics, {}, flags);
      process.exitCode = 1;
    }
  }
}

/** Nothing is written until all has gone well, so a failure leaves an earlier output as it was. */
function compileFile(input: string, output: string | undefined, flags: Flags): void {
  const source = readInput(input);
  const emit = flags.emit ?? FORMAT_BY_EXTENSION[extname(output ?? "")];
  if (emit === "hsaco" && output === undefined && !flags.E && (flags.json || process.stdout.isTTY)) {
    throw new OptionError("a code object is not text: name its file with -o");
  }
  const {
    code: plain,
    origins,
    diagnostics,
    remarks,
    ...description
  } = watchSteps(flags, (onStep) => {
    const options: CompileOptions = { ...toCompileOptions(flags, input), emit, onStep, origins: flags.showSource };
    return flags.E ? preprocessOnly(source, options) : compile(source, options);
  });
  const code = origins ? withSourceComments({ code: plain as string, origins }) : plain;
  if (output !== undefined || !flags.json) writeOutput(output, code);
  if (flags.deps || flags.depsFile !== undefined) {
    const target = output ?? defaultOutputName(input, flags);
    const rule = formatDependencyRule(flags.depsTarget ?? target, input, description.dependencies, !!flags.depsPhony);
    writeOutput(flags.depsFile ?? join(parse(target).dir, `${parse(target).name}.d`), rule);
  }
  report(input, [...diagnostics, ...remarks], output === undefined ? { ...description, code } : description, flags);
}

function preprocessOnly(source: string, options: CompileOptions): CompileResult {
  const compilation = new Compilation(source, options);
  const preprocessed = compilation.preprocess();
  const [code, diagnostics] = [printPreprocessed(preprocessed), compilation.diagnostics.list];
  return { code, diagnostics, dependencies: preprocessed.dependencies, kernels: [], variables: [], remarks: [] };
}

function report(
  file: string,
  all: Diagnostic[],
  result: Partial<CompileResult<unknown>>,
  { json, warnings }: Flags,
): void {
  const diagnostics = all.filter(({ severity }) => warnings || severity !== "warning");
  if (json) writeOutput("-", `${JSON.stringify({ file, diagnostics, ...result })}\n`);
  else printDiagnostics(diagnostics);
}

const FORMAT_BY_EXTENSION: Record<string, CompileOptions["emit"]> = { ".ll": "llvm", ".hsaco": "hsaco" };
const NVIDIA_BINARY = /\.(cubin|fatbin)$/;

function defaultOutputName(input: string, { E, emit = "asm", arch }: Flags): string {
  const extension = E ? "ii" : { asm: arch?.startsWith("gfx") ? "s" : "ptx", llvm: "ll", hsaco: "hsaco" }[emit];
  return `${input === "-" ? "stdin" : parse(input).name}.${extension}`;
}

/** Undefined stands for standard output. */
function outputPaths(inputs: string[], flags: Flags): (string | undefined)[] {
  const { o } = flags;
  if (o !== undefined && NVIDIA_BINARY.test(o))
    throw new OptionError(`'${o}' would hold text, not machine code; to build that, use 'hiplet nvcc'`);
  const toFolder = o !== undefined && (o.endsWith("/") || statSync(o, { throwIfNoEntry: false })?.isDirectory());
  if (inputs.length > 1 && o !== undefined && !toFolder)
    throw new OptionError("with several inputs, -o names a folder");
  const named = toFolder || inputs.length > 1;
  const outputs = inputs.map((input) =>
    named ? join(o ?? "", defaultOutputName(input, flags)) : o === "-" ? undefined : o,
  );

  const taken = new Set(inputs.map((input) => resolve(input)));
  for (const output of outputs) {
    if (output === undefined) continue;
    if (taken.has(resolve(output))) throw new OptionError(`'${output}' would overwrite an input or another output`);
    taken.add(resolve(output));
  }
  return outputs;
}
