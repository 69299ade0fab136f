/** Compiles in a thread of its own, which stays warm from file to file and can be stopped when one takes too long. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { CompileOptions } from "../../driver/api.ts";

export type Outcome =
  { ok: true; code: string; warnings: string[]; milliseconds: number } | { ok: false; reason: string; detail: string };

/** Plain JavaScript, because the thread loads the built package and no TypeScript. */
const THREAD = `
  const { parentPort, workerData } = require("node:worker_threads");
  const { readFileSync, statSync } = require("node:fs");
  const readFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
  import(workerData).then(({ compile, CompileError }) => parentPort.on("message", (options) => {
    try {
      const source = readFile(options.fileName);
      const start = performance.now();
      const { code, diagnostics } = compile(source, { ...options, readFile });
      const warnings = diagnostics.map(({ message }) => message);
      parentPort.postMessage({ ok: true, code, warnings, milliseconds: performance.now() - start });
    } catch (error) {
      const first = error instanceof CompileError && error.diagnostics.find(({ severity }) => severity === "error");
      const place = first?.location ? first.location.file + ":" + first.location.line + ": " : "";
      parentPort.postMessage(first
        ? { ok: false, reason: first.message, detail: place + first.message }
        : { ok: false, reason: "BUG " + error.message.split("\\n")[0], detail: (error.cause ?? error).stack });
    }
  }));`;

export class CompilerThread {
  private readonly apiUrl: string;
  private readonly timeoutSeconds: number;
  private worker: Worker | undefined;

  constructor(apiUrl: string, timeoutSeconds: number) {
    this.apiUrl = apiUrl;
    this.timeoutSeconds = timeoutSeconds;
  }

  async compile(options: CompileOptions): Promise<Outcome> {
    const resourceLimits = { maxOldGenerationSizeMb: 2048, stackSizeMb: 1 };
    this.worker ??= new Worker(THREAD, { eval: true, workerData: this.apiUrl, execArgv: [], resourceLimits });
    this.worker.postMessage(options);
    try {
      const [outcome] = await once(this.worker, "message", { signal: AbortSignal.timeout(this.timeoutSeconds * 1000) });
      return outcome as Outcome;
    } catch (thrown) {
      await this.stop();
      const { name, message } = thrown as Error;
      const reason = name === "AbortError" ? `BUG no answer in ${this.timeoutSeconds} s` : `BUG ${message}`;
      return { ok: false, reason, detail: reason };
    }
  }

  async stop(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }
}
