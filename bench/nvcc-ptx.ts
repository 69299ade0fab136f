import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { withScratchFolder } from "../driver/cli/scratch-folder.ts";
import { ROOT } from "../scripts/bundle.ts";

/** nvcc's PTX for CUDA or HIP source. If nvcc fails, this throws what it said. */
export function nvccPtxOf(source: string, ...options: string[]): string {
  return withScratchFolder((folder) => {
    writeFileSync(join(folder, "main.cu"), source);
    execFileSync("nvcc", ["-ptx", "-w", `-I${join(ROOT, "bench/hip-on-cuda")}`, ...options, "main.cu"], {
      cwd: folder,
      stdio: "pipe",
    });
    return readFileSync(join(folder, "main.ptx"), "utf8");
  });
}

/** The same for a file, with `kernel` instantiated if it is a template. */
export function nvccPtx(path: string, kernel: string, arch: string, prelude = ""): string {
  const source = `${prelude}#include "${resolve(path)}"\nauto* instantiated_kernel = &${kernel};\n`;
  return nvccPtxOf(source, `-arch=${arch}`, "-std=c++17", "--expt-relaxed-constexpr");
}
