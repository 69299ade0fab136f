/** nvcc's, hipcc's and GCC's spellings of options, rewritten to hiplet's own before they are parsed. */
import { OptionError } from "../options.ts";

/** An option's names, without their dashes, and what it becomes. A rewrite with a parameter takes a value. */
type Spelling = [names: string, rewrite: (() => string[]) | ((value: string, name: string) => string[])];

function refuse(what: string): never {
  throw new OptionError(`${what} is not supported`);
}

/** For nvcc's switches that hiplet has in one position only. */
function onlyAs(supported: string, advice = ""): Spelling[1] {
  return (value, name) => (value === supported ? [] : refuse(`-${name}=${value}${advice}`));
}

/** `compute_90` and `gfx942:xnack-` name the chips `sm_90` and `gfx942`. */
function chip(name: string): string {
  return name.replace("compute_", "sm_").replace(/:.*/, "");
}

const SPELLINGS: Spelling[] = [
  ["arch gpu-architecture offload-arch cuda-gpu-arch amdgpu-target mcpu", (value) => ["--arch", chip(value)]],
  ["gencode generate-code", (value) => ["--gencode", chip(/arch=(\w+)/.exec(value)?.[1] ?? value)]],
  ["include pre-include", (path) => ["--include", path]],
  ["isystem iquote system-include include-path", (path) => ["-I", path]],
  ["define-macro", (macro) => ["-D", macro]],
  ["undefine-macro", (macro) => ["-U", macro]],
  ["output-file", (path) => ["-o", path]],
  ["x", (language) => ["-x", language.replace("cu", "cuda").replace("ir", "llvm")]],
  ["std", (standard) => ["--std", standard.replace("gnu++", "c++")]],
  ["Os Oz Og", () => ["-O2"]],
  ["use_fast_math ffast-math", () => ["--fast-math"]],
  ["fmad", (value, name) => (value === "false" ? ["--no-contract"] : onlyAs("true")(value, name))],
  ["ffp-contract", (value) => (value === "off" ? ["--no-contract"] : [])],
  ["lineinfo generate-line-info gline-tables-only", () => ["--line-info"]],
  ["G device-debug", () => ["-O0", "--line-info"]],
  ["maxrregcount", (count) => ["--max-registers", count]],
  ["emit-llvm", () => ["--emit", "llvm"]],
  ["MD MMD generate-dependencies-with-compile", () => ["--deps"]],
  ["MF dependency-output", (path) => ["--deps-file", path]],
  ["MT dependency-target-name", (name) => ["--deps-target", name]],
  ["MP generate-dependency-targets", () => ["--deps-phony"]],
  ["w disable-warnings", () => ["--no-warnings"]],

  // These ask for what hiplet does anyway, or concern only host code, linking or ptxas.
  ["ptx S cuda-device-only offload-device-only m64 g fPIC pthread fopenmp nogpuinc nogpulib fno-gpu-rdc", () => []],
  ["extended-lambda expt-extended-lambda relaxed-constexpr expt-relaxed-constexpr", () => []],
  ["forward-unknown-to-host-compiler", () => []],
  ["Xcompiler compiler-options Xptxas ptxas-options Xcudafe ccbin compiler-bindir code gpu-code threads", (_) => []],

  ["rdc relocatable-device-code", onlyAs("false")],
  ["ftz", onlyAs("false", " without the rest of --fast-math")],
  ["prec-div prec-sqrt", onlyAs("true", " without the rest of --fast-math")],
  ["dc fgpu-rdc", () => refuse("relocatable device code")],
  ["c cubin fatbin", () => refuse("making an object file, a cubin or a fat binary without 'hiplet nvcc'")],
];

/** Warnings of every name are the host compiler's business. */
function rewriteFor(name: string): Spelling[1] | undefined {
  if (/^W[\w+-]+$/.test(name)) return () => [];
  return SPELLINGS.find(([names]) => names.split(" ").includes(name))?.[1];
}

export function translateSpellings(args: readonly string[]): string[] {
  const translated: string[] = [];
  for (let index = 0; index < args.length; index++) {
    if (args[index] === "--") return [...translated, ...args.slice(index)];
    const [, name = "", attached] = /^--?([^=]+)(?:=(.*))?$/s.exec(args[index]) ?? [];
    // `--code` is an option of `hiplet run`.
    const rewrite = args[index].startsWith("--code") ? undefined : rewriteFor(name);
    if (!rewrite) {
      translated.push(args[index]);
      continue;
    }
    const value = rewrite.length === 0 ? "" : (attached ?? args[++index]);
    if (value === undefined) throw new OptionError(`${args[index - 1]} needs a value`);
    translated.push(...rewrite(value, name));
  }
  return translated;
}
