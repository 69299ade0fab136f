/** Which files `hiplet compile` writes for each input. */
import { extname, join, parse, resolve } from "node:path";
import { type CompileOptions, OptionError } from "../options.ts";
import { statOf } from "./io.ts";

export interface OutputFlags {
  o?: string;
  emit?: CompileOptions["emit"];
  arch?: string;
  E?: boolean;
  deps?: boolean;
  depsFile?: string;
}

export interface Job {
  input: string;
  /** Undefined stands for standard output. */
  output: string | undefined;
  emit: CompileOptions["emit"];
  /** Where the make rule goes, if one is wanted, and the file that it says is made. */
  rule: { path: string; target: string } | undefined;
}

const FORMAT_BY_EXTENSION: Record<string, CompileOptions["emit"]> = { ".ll": "llvm", ".hsaco": "hsaco" };
const NVIDIA_BINARY = /\.(cubin|fatbin)$/;

export function planJobs(inputs: string[], flags: OutputFlags): Job[] {
  const { o, deps, depsFile } = flags;
  if (o !== undefined && NVIDIA_BINARY.test(o))
    throw new OptionError(`'${o}' would hold text, not machine code; to build that, use 'hiplet nvcc'`);
  if (inputs.length > 1 && depsFile !== undefined) throw new OptionError("-MF takes one input");
  const folder = outputFolder(inputs, o);
  const file = o === "-" ? undefined : o;

  const jobs = inputs.map((input): Job => {
    const name = defaultOutputName(input, flags);
    const output = folder === undefined ? file : join(folder, name);
    const target = output ?? name;
    const path = depsFile ?? join(parse(target).dir, `${parse(target).name}.d`);
    const emit = flags.emit ?? FORMAT_BY_EXTENSION[extname(output ?? "")];
    return { input, output, emit, rule: deps || depsFile !== undefined ? { path, target } : undefined };
  });
  refuseOverwriting(jobs);
  return jobs;
}

/** Undefined if there is one input, and `-o` names its output. */
function outputFolder(inputs: string[], o: string | undefined): string | undefined {
  if (o !== undefined && (o.endsWith("/") || statOf(o)?.isDirectory())) return o;
  if (inputs.length === 1) return undefined;
  if (o !== undefined) throw new OptionError("with several inputs, -o names a folder");
  return ".";
}

function defaultOutputName(input: string, { E, emit = "asm", arch }: OutputFlags): string {
  const extension = E ? "ii" : { asm: arch?.startsWith("gfx") ? "s" : "ptx", llvm: "ll", hsaco: "hsaco" }[emit];
  return `${input === "-" ? "stdin" : parse(input).name}.${extension}`;
}

function refuseOverwriting(jobs: Job[]): void {
  const taken = new Set(jobs.map(({ input }) => resolve(input)));
  for (const path of jobs.flatMap(({ output, rule }) => [output, rule?.path])) {
    if (path === undefined || path === "-") continue;
    if (taken.has(resolve(path))) throw new OptionError(`'${path}' would overwrite an input or another output`);
    taken.add(resolve(path));
  }
}
