/** The commands that the benchmark times, each a process of its own. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../scripts/bundle.ts";

export const SCRATCH = mkdtempSync(join(tmpdir(), "hiplet-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

export const OUTPUT = ["-o", join(SCRATCH, "output")];
export const HIP_ON_CUDA = `-I${join(ROOT, "bench/hip-on-cuda")}`;

/** Returns what it prints. */
export function execute(program: string, args: string[]): string {
  // With this variable set, Node reads every certificate before it runs any program.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  return execFileSync(program, args, { env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

export function hiplet(args: string[], nodeOptions: string[] = []): string {
  return execute(process.execPath, [...nodeOptions, join(ROOT, "dist/hiplet.cjs"), ...args]);
}

export function nvcc(args: string[]): string {
  return execute("nvcc", ["-ptx", "-x", "cu", "--expt-relaxed-constexpr", HIP_ON_CUDA, ...args]);
}

/** What HIP's headers had not gained by version 5, or still took from clang. */
const FOR_OLD_HEADERS = [
  "-D__AMDGCN_WAVEFRONT_SIZE=32",
  ...["", "_up", "_down", "_xor"].map((kind) => `-D__shfl${kind}_sync(mask,...)=__shfl${kind}(__VA_ARGS__)`),
];

/** `rocm` has HIP's headers in include/hip, and the device libraries in amdgcn/bitcode. */
export function clang(rocm: string, args: string[]): string {
  const deviceOnly = ["-x", "hip", "--cuda-device-only", "--no-gpu-bundle-output", "-O2", "-S"];
  return execute("clang-22", [...deviceOnly, `--rocm-path=${rocm}`, ...FOR_OLD_HEADERS, ...args]);
}
