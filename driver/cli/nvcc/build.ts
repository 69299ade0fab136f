/**
 * nvcc's build, with hiplet in place of one step.
 *
 * nvcc runs a chain of tools, of which `cicc` turns the preprocessed source into PTX. It finds them through variables
 * that it reads from its profile, and `--dryrun` prints those. So nvcc is run without its profile and with the same
 * variables, except that `cicc` is a script that calls hiplet (cicc.ts). Everything else stays nvcc's own doing: its
 * options, diagnostics, dependency files, threads, temporary files and exit status.
 */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { inputError } from "../io.ts";
import { withScratchFolder } from "../scratch-folder.ts";

export const AS_CICC = "--as-cicc";

const STAND_IN = `#!/bin/sh\nexec "$HIPLET_NODE" "$HIPLET_SCRIPT" nvcc ${AS_CICC} "$@"\n`;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What the stand-in is told, as JSON in the variable HIPLET_BUILD. */
export interface Build {
  /** The PATH on which the real one is. */
  path: string;
  /** It goes when the build ends. */
  folder: string;
  isVerbose: boolean;
  /** The limit that `ptxas` will be given. A limit in hiplet's PTX would override it, so hiplet must know. */
  maxRegisters: number | undefined;
}

interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

export async function build(words: string[]): Promise<void> {
  const [nvcc, ...args] = basename(words[0]) === "nvcc" ? words : ["nvcc", ...words];
  // A script called nvcc that calls hiplet would otherwise start processes without end.
  if (process.env.HIPLET_NVCC === nvcc)
    throw inputError(`'${nvcc}' leads back to hiplet; give the real one's path first`);
  process.env.HIPLET_NVCC = nvcc;
  const plan = planOf(nvcc, args);
  if (!plan) return endLike(await run(nvcc, args, {}));
  endLike(await withScratchFolder((folder) => runWithStandIn(nvcc, args, plan, folder)));
}

/** The variables that nvcc will set and the steps that it will run. Undefined unless they compile device code. */
function planOf(nvcc: string, args: string[]): string | undefined {
  const { error, status, stderr } = spawnSync(nvcc, ["--dryrun", ...args], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw inputError(`cannot run '${nvcc}'; put the CUDA toolkit on PATH, or give nvcc's path first`);
  return status === 0 && /^#\$ \S*cicc"? /m.test(stderr) && !hasOption(args, "dryrun") ? stderr : undefined;
}

function runWithStandIn(nvcc: string, args: string[], plan: string, folder: string): Promise<Ending> {
  writeFileSync(join(folder, "cicc"), STAND_IN, { mode: 0o755 });
  if (!mayExecute(join(folder, "cicc"))) {
    process.stderr.write(`hiplet: kept nvcc's code: programs may not run in ${tmpdir()}; set TMPDIR\n`);
    return run(nvcc, args, {});
  }

  const profile = Object.fromEntries(
    Array.from(plan.matchAll(/^#\$ (\w+)=(.*)/gm), ([, name, value]) => [name, value]),
  );
  const maxRegisters = Number(/^#\$ ptxas .*-maxrregcount[= ]+(\d+)/m.exec(plan)?.[1]) || undefined;
  // Older toolkits find cicc on the PATH, and newer ones in CICC_PATH.
  const path = [profile.CICC_PATH ?? [], profile.PATH ?? process.env.PATH].flat().join(delimiter);
  const isVerbose = hasOption(args, "v", "verbose");
  // Without its profile nvcc does not print these, and CMake finds the toolkit by them.
  if (isVerbose) for (const [name, value] of Object.entries(profile)) process.stderr.write(`#$ ${name}=${value}\n`);
  return run(nvcc, ["--dont-use-profile", ...args], {
    ...profile,
    PATH: folder + delimiter + path,
    CICC_PATH: folder,
    HIPLET_NODE: process.execPath,
    HIPLET_SCRIPT: process.argv[1],
    HIPLET_BUILD: JSON.stringify({ path, folder, isVerbose, maxRegisters } satisfies Build),
  });
}

/** The word after one of these is for another tool, as in `-Xptxas -v`. */
const FORWARDS = /^(-X\w+|--[\w-]+-options)$/;

function hasOption(args: string[], ...names: string[]): boolean {
  const own = args.filter((arg, index) => arg.startsWith("-") && !FORWARDS.test(args[index - 1] ?? ""));
  return own.some((option) => names.includes(option.replace(/^--?/, "")));
}

function mayExecute(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A signal goes to nvcc instead of ending this process, so that both can remove their files. */
async function run(nvcc: string, args: string[], variables: Record<string, string>): Promise<Ending> {
  const child = spawn(nvcc, args, { env: { ...process.env, ...variables }, stdio: "inherit" });
  const passOn = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const each of STOP_SIGNALS) process.on(each, passOn);
  const [status, signal] = await once(child, "exit");
  for (const each of STOP_SIGNALS) process.off(each, passOn);
  return { status, signal };
}

export function endLike({ status, signal }: Ending): void {
  process.exitCode = status ?? 1;
  if (signal) process.kill(process.pid, signal);
}
