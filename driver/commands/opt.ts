/** `hiplet opt FILE.ll --passes a,b` */
import type { Command } from "commander";
import type { Pass } from "../../ir/passes/pass.ts";
import { PASSES } from "../../ir/passes/pipeline.ts";
import { addCompileOptions, type CompileFlags, toCompileOptions, toShow } from "../cli/compile-options.ts";
import { printDiagnostics, readInput, writeOutput } from "../cli/io.ts";
import { addStepOptions, checkPassName, type StepFlags, watchSteps } from "../cli/steps.ts";
import { Compilation } from "../compilation.ts";

interface Flags extends CompileFlags, StepFlags {
  passes?: string[];
  o?: string;
}

const EXAMPLES = `
Examples:
  hiplet opt kernel.ll --passes sroa,simplify
  hiplet opt kernel.ll --passes coerce-pointers,infer-spaces --coerce backend
  hiplet opt kernel.cu                           the IR that the first pass would be given`;

export function define(command: Command): void {
  command
    .argument("<file>", "LLVM IR, or source to translate first; - is IR on standard input")
    .optionsGroup("Output:")
    .option("--passes <a,b>", "the passes to run, in this order; none by default", collectNames)
    .option("-o <file>", "the output file; standard output by default");
  const passes = command
    .createHelp()
    .boxWrap([...PASSES.keys()].join(", "), 78)
    .replace(/^/gm, "  ");
  addStepOptions(addCompileOptions(command)).addHelpText("after", `\nPasses:\n${passes}\n${EXAMPLES}`).action(optimize);
}

function collectNames(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...(list.match(/[^\s,]+/g) ?? [])];
}

function passNamed(name: string): Pass {
  checkPassName(name);
  return PASSES.get(name)!;
}

function optimize(path: string, flags: Flags): void {
  const passes = (flags.passes ?? []).map(passNamed);
  const source = readInput(path);
  const language = flags.x ?? (path === "-" ? "llvm" : undefined);
  const text = watchSteps(flags, (onStep) => {
    const compilation = new Compilation(source, { ...toCompileOptions(flags, path), language, emit: "llvm", onStep });
    const { module } = compilation.translate();
    compilation.optimize(module, passes);
    printDiagnostics(toShow(compilation.diagnostics.list, flags));
    return compilation.emit(module);
  });
  writeOutput(flags.o, text);
}
