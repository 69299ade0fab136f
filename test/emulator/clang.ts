/** LLVM's code for a source file, which needs neither ROCm's headers nor its libraries. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const HERE = import.meta.dirname;

function clang(path: string, arch: string, level: number, more: string[], input?: string): Buffer {
  const device = ["-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", `--offload-arch=${arch}`];
  const library = [
    "-nogpuinc",
    "-nogpulib",
    `-I${join(HERE, "../text/clang")}`,
    "-include",
    join(HERE, "device-library.h"),
  ];
  const language = ["-std=c++17", "-fdeclspec", "-Wno-everything", "-mprintf-kind=buffered", `-O${level}`];
  return execFileSync("clang-22", [...device, ...library, ...language, ...more, path, "-o", "-"], {
    input,
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });
}

/** The code object. `source` stands in for the file if `path` is `-`. */
export function compileWithClang(path: string, arch: string, level = 2, source?: string): Uint8Array {
  return clang(path, arch, level, [], source);
}

export function assemblyFromClang(path: string, arch: string): string {
  return clang(path, arch, 2, ["-S"]).toString();
}
