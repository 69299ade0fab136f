/** nvcc's and the assemblers' answers, kept on disk, since they take far longer than all else. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withScratchFolder } from "../../driver/cli/scratch-folder.ts";
import { ROOT } from "../../scripts/bundle.ts";

export type Answer = { ok: true; output: string } | { ok: false; error: string };

export const DEFAULT_CACHE = join(ROOT, "node_modules/.cache/corpus");
const TIMEOUT_MILLISECONDS = 120_000;

export class Oracles {
  private readonly cache: string;
  private readonly arch: string;

  constructor(cache: string, arch: string) {
    this.cache = cache;
    this.arch = arch;
    mkdirSync(cache, { recursive: true });
  }

  /** Its PTX for a file. With `cachedOnly`, undefined if it has not been asked before. */
  nvcc(path: string, flags: string[], cachedOnly: boolean): Answer | undefined {
    const args = ["-ptx", "-x", "cu", "-w", "--expt-relaxed-constexpr", "--extended-lambda", ...flags, path];
    const entry = this.entryFor([...args, readFileSync(path, "latin1")]);
    if (cachedOnly && !existsSync(entry)) return undefined;
    return remember(entry, (folder) => {
      const answer = this.run("nvcc", [`-arch=${this.arch}`, ...args, "-o", "output.ptx"], folder);
      return answer.ok ? { ok: true, output: readFileSync(join(folder, "output.ptx"), "utf8") } : answer;
    });
  }

  /** With ptxas, or for an AMD chip with llvm-mc. */
  assemble(code: string): Answer {
    return remember(this.entryFor([code]), (folder) => {
      writeFileSync(join(folder, "input"), code);
      if (!this.arch.startsWith("gfx")) return this.run("ptxas", [`-arch=${this.arch}`, "-O0", "input"], folder);
      const machine = ["-triple=amdgcn-amd-amdhsa", `-mcpu=${this.arch}`];
      return this.run("llvm-mc-22", [...machine, "-filetype=obj", "input", "-o", "output"], folder);
    });
  }

  /** The report of `ptxas -v`, which names no kernel if it fails, as on a call to another file. */
  resources(ptx: string): string {
    return this.recall(["resources", ptx], (folder) => this.optimize(ptx, folder));
  }

  /** The same, and then the SASS. */
  disassemble(ptx: string): string {
    return this.recall(
      ["sass", ptx],
      (folder) => this.optimize(ptx, folder) + outputOf(this.run("nvdisasm", ["-c", "output"], folder)),
    );
  }

  recall(question: string[], ask: (scratchFolder: string) => string): string {
    return outputOf(remember(this.entryFor(question), (folder) => ({ ok: true, output: ask(folder) })));
  }

  private optimize(ptx: string, folder: string): string {
    writeFileSync(join(folder, "input"), ptx);
    return outputOf(this.run("ptxas", [`-arch=${this.arch}`, "-v", "input", "-o", "output"], folder));
  }

  private entryFor(question: string[]): string {
    return join(
      this.cache,
      `${createHash("sha1")
        .update([this.arch, ...question].join("\0"))
        .digest("hex")}.json`,
    );
  }

  private run(tool: string, args: string[], cwd: string): Answer {
    const options = { cwd, encoding: "utf8", timeout: TIMEOUT_MILLISECONDS, maxBuffer: 2 ** 28 } as const;
    const { status, stdout, stderr, error } = spawnSync(tool, args, options);
    if (error && "code" in error && error.code === "ENOENT") throw new Error(`${tool} is not on the PATH`);
    return status === 0
      ? { ok: true, output: stderr + stdout }
      : { ok: false, error: stderr || `${tool} took too long` };
  }
}

function outputOf(answer: Answer): string {
  return answer.ok ? answer.output : "";
}

function remember(entry: string, ask: (scratchFolder: string) => Answer): Answer {
  if (existsSync(entry)) return JSON.parse(readFileSync(entry, "utf8")) as Answer;
  return withScratchFolder((folder) => {
    const answer = ask(folder);
    // Several runs may share a cache, and none must see half an entry.
    writeFileSync(`${entry}.${process.pid}`, JSON.stringify(answer));
    renameSync(`${entry}.${process.pid}`, entry);
    return answer;
  });
}
