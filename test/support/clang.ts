/** clang as a compiler of device code. It needs neither CUDA nor ROCm: the headers in clang/ stand in for them. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const HEADERS = join(import.meta.dirname, "clang");

/** With no headers but those that `flags` name. */
export function runClang(source: string, arch: string, ...flags: string[]): Buffer {
  const language = ["-x", arch.startsWith("sm") ? "cuda" : "hip", "-std=c++17", "-fdeclspec", "-Wno-everything"];
  const device = ["--cuda-device-only", "--no-gpu-bundle-output", `--offload-arch=${arch}`, "-nogpuinc", "-nogpulib"];
  const options = { input: source, stdio: "pipe", maxBuffer: 2 ** 28 } as const;
  return execFileSync("clang-22", [...language, ...device, ...flags, "-o", "-", "-"], options);
}

export function irFromClang(source: string, arch: string, ...flags: string[]): string {
  return runClang(
    source,
    arch,
    `-I${HEADERS}`,
    "-include",
    "hip/hip_runtime.h",
    "-S",
    "-emit-llvm",
    ...flags,
  ).toString();
}

/** For AMD. It is optimised, unless `flags` say otherwise. */
export function codeObjectFromClang(source: string, arch: string, ...flags: string[]): Buffer {
  const library = [`-I${HEADERS}`, "-include", "device-library.h", "-mprintf-kind=buffered"];
  return runClang(source, arch, ...library, "-O2", ...flags);
}

export function assemblyFromClang(source: string, arch: string): string {
  return codeObjectFromClang(source, arch, "-S").toString();
}
