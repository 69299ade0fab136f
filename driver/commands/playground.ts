/** `hiplet playground` */
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { type Command, Option } from "commander";
import sirv from "sirv";
import { wholeNumber } from "../cli/compile-options.ts";
import { inputError, withFile, writeOutput } from "../cli/io.ts";
import { OptionError } from "../options.ts";

interface Flags {
  port?: number;
  copyTo?: string;
}

const HOST = "127.0.0.1";
const DEFAULT_PORT = 8642;
const HIGHEST_PORT = 65535;

/** The page shares these with the rest of the package, so they lie one folder above its own. */
const SHARED_FILES = ["api.js", "cpu.js", "compiler.js", "THIRD-PARTY-LICENSES.txt"];

/** A worker has the policy that comes with its script. The CPU executor makes JavaScript there. */
const WORKER_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'";

const EXAMPLES = `
Examples:
  hiplet playground                    prints an address to open in a browser
  hiplet playground --port 9000
  hiplet playground --copy-to site/    the same files, for any static host`;

export function define(command: Command): void {
  command
    .option(
      "--port <n>",
      `the port on ${HOST}; by default ${DEFAULT_PORT}, or a free one if that is taken`,
      wholeNumber,
    )
    .addOption(new Option("--copy-to <folder>", "write the page's files there, and serve nothing").conflicts("port"))
    .addHelpText("after", EXAMPLES)
    .action(({ port, copyTo }: Flags) => {
      const folder = dirname(createRequire(import.meta.url).resolve("./playground/index.html"));
      return copyTo === undefined ? serve(folder, port) : copy(folder, copyTo);
    });
}

function copy(folder: string, target: string): void {
  withFile("write", target, () => {
    cpSync(folder, target, { recursive: true });
    for (const name of SHARED_FILES) cpSync(join(folder, "..", name), join(target, name));
  });
}

async function serve(folder: string, port: number | undefined): Promise<void> {
  if (port !== undefined && port > HIGHEST_PORT) throw new OptionError(`--port must be at most ${HIGHEST_PORT}`);
  const [own, shared] = [folder, dirname(folder)].map((root) => sirv(root, { etag: true, maxAge: 0 }));
  const server = createServer((request, response) => {
    const name = request.url?.slice(1) ?? "";
    if (name === "worker.js") response.setHeader("Content-Security-Policy", WORKER_POLICY);
    (SHARED_FILES.includes(name) ? shared : own)(request, response);
  });
  const listen = (port: number): Promise<unknown> => once(server.listen(port, HOST), "listening");
  try {
    await (port === undefined ? listen(DEFAULT_PORT).catch(() => listen(0)) : listen(port));
  } catch (thrown) {
    throw inputError(`cannot serve the playground: ${(thrown as Error).message}`);
  }
  writeOutput(
    "-",
    `The playground is at http://${HOST}:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)\n`,
  );
}
