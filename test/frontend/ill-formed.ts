/**
 * The programs of ill-formed/, one to a line. A line that does not define a kernel or a device function is the body of a
 * kernel. A comment after a program says why hiplet does not give clang's first error there.
 */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, CompileError, type Diagnostic } from "../../driver/api.ts";
import { withScratchFolder } from "../../driver/cli/scratch-folder.ts";
import { ROOT } from "../../scripts/bundle.ts";

export const FOLDER = join(ROOT, "test/frontend/ill-formed");

const PRELUDE = `struct Opaque; enum Mode { Fast, Slow }; enum class Colour { Red, Green };
struct Point { float x, y; __device__ float length() const { return x; } __device__ void clear() { x = 0; } };
__device__ int twice(int x) { return 2 * x; }`;

const CLANG_PRELUDE = `#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
${["global", "device", "host", "shared", "constant", "grid_constant"].map((name) => `#define __${name}__ __attribute__((${name}))`).join("\n")}
#include <__clang_cuda_builtin_vars.h>
__device__ int atomicAdd(int*, int);
__device__ void* operator new(unsigned long); __device__ void* operator new[](unsigned long);`;

export interface Program {
  text: string;
  excuse: string | undefined;
  /** The text is line 1 of this. */
  source: string;
}

export const FILES = readdirSync(FOLDER).filter((name) => !name.includes(".out."));

export function programsIn(file: string): Program[] {
  const lines = readFileSync(join(FOLDER, file), "utf8").split("\n");
  return lines
    .filter((line) => line && !line.startsWith("//"))
    .map((line) => {
      const [text, excuse] = line.split(" // ");
      const isWhole =
        text.includes("_global") || (/__device__ .*[({=]|__device__ int x;/.test(text) && !/\} s;/.test(text));
      const [before, after] = isWhole ? ["", ""] : ["__global__ void k(float* out, const float* in, int n) {", "}"];
      return { text, excuse, source: `${PRELUDE} ${before}\n#line 1\n${text}\n${after}\n` };
    });
}

export const ODD_PROGRAMS = programsIn("../odd-programs.txt");

/** The first error, or else the first warning. */
export function diagnose({ source }: Program): Diagnostic | undefined {
  try {
    return compile(source, { fileName: "program.cu" }).diagnostics.find(({ location }) => location);
  } catch (thrown) {
    if (thrown instanceof CompileError) return thrown.diagnostics.find(({ severity }) => severity === "error");
    throw thrown;
  }
}

/** Clang's first error in each. They share a file, but for those that would spoil what follows them. */
export function askClang(programs: Program[]): ({ line: number; column: number; message: string } | undefined)[] {
  const isBalanced = (text: string) =>
    !/["'].*;$/.test(text.replace(/"[^"]*"|'[^']*'/g, "")) &&
    ["()", "[]", "{}"].every(([open, close]) => text.split(open).length === text.split(close).length);
  const files = [CLANG_PRELUDE];
  programs.forEach(({ text, source }, index) => {
    const named = source.replace("#line 1", `#line 1 "program${index}"`);
    if (isBalanced(text)) files[0] += `\nnamespace program${index} {\n${named};}`;
    else files.push(`${CLANG_PRELUDE}\n${named}`);
  });
  const output = withScratchFolder((cwd) => {
    files.forEach((text, index) => writeFileSync(join(cwd, `${index}.cu`), text));
    const flags =
      "-std=c++17 -nogpuinc -nogpulib --cuda-device-only --cuda-gpu-arch=sm_90 -fsyntax-only -ferror-limit=0";
    return readdirSync(cwd)
      .map((file) => spawnSync("clang-22", [...flags.split(" "), file], { cwd, encoding: "utf8" }).stderr)
      .join("");
  });
  return programs.map((_, index) => {
    const found = new RegExp(`^program${index}:(\\d+):(\\d+): error: (.*)`, "m").exec(output);
    return found ? { line: Number(found[1]), column: Number(found[2]), message: found[3] } : undefined;
  });
}
