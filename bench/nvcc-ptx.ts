import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "../scripts/bundle.ts";

/** nvcc's PTX for a CUDA or HIP file, with `kernel` instantiated if it is a template. */
export function nvccPtx(path: string, kernel: string, arch: string, prelude = ""): string {
  const folder = mkdtempSync(join(tmpdir(), "hiplet-"));
  try {
    const main = `${prelude}#include "${resolve(path)}"\nauto* instantiated_kernel = &${kernel};\n`;
    writeFileSync(join(folder, "main.cu"), main);
    const options = ["-std=c++17", "--expt-relaxed-constexpr", "-w", `-I${join(ROOT, "bench/hip-on-cuda")}`];
    execFileSync("nvcc", ["-ptx", `-arch=${arch}`, ...options, "main.cu"], { cwd: folder });
    return readFileSync(join(folder, "main.ptx"), "utf8");
  } finally {
    rmSync(folder, { recursive: true });
  }
}
