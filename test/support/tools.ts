/** Outside tools as oracles. A test that needs a missing one is shown as skipped, and fails under CI. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished, test } from "vitest";

export function hasTool(tool: string): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, tool)));
}

export const HAS_CARD = hasTool("nvidia-smi");

/** Vitest's `test`, for tests that run these tools: `testWith("ptxas")("name", …)`, or with `.each`. */
export function testWith(...tools: string[]) {
  return test.skipIf(!process.env.CI && !tools.every(hasTool));
}

/** Returns the tool's standard output. If it fails, throws what it said. */
export function runTool(tool: string, args: string[], input?: string, cwd?: string): string {
  const { status, stdout, stderr, error } = spawnSync(tool, args, { input, cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${tool} ${args.join(" ")} failed:\n${error?.message ?? stderr}`);
  return stdout;
}

/** A folder that holds these files, and goes when the current test ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "hiplet-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Throws unless ptxas accepts the text, for the chip that it names. */
export function assemblePtx(ptx: string): void {
  const arch = /^\.target (\w+)/m.exec(ptx)?.[1];
  runTool("ptxas", [`-arch=${arch}`, "-O0", "input.ptx"], undefined, scratchFolder({ "input.ptx": ptx }));
}

/** Throws unless LLVM's verifier accepts the text. */
export function verifyWithLlvm(ir: string): void {
  runTool("opt-22", ["-passes=verify", "-disable-output"], ir);
}
