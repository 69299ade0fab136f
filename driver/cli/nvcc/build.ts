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
import { accessSync, constants, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { inputError } from "../io.ts";

export const AS_CICC = "--as-cicc";

const STAND_IN = `#!/bin/sh\nexec "$HIPLET_NODE" "$HIPLET_SCRIPT" nvcc ${AS_CICC} "$@"\n`;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What the stand-in is told, as JSON in the variable HIPLET_BUILD. */
export interface Build {
  /** The real one. */
  cicc: string;
  /** It goes when the build ends. */
  folder: string;
  isVerbose: boolean;
}

interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
}

export async function build(words: string[]): Promise<void> {
  const [nvcc, ...args] = basename(words[0]) === "nvcc" ? words : ["nvcc", ...words];
  const profile = profileOf(nvcc, args);
  if (!profile) return endLike(await run(nvcc, args, {}));

  const folder = resolve(mkdtempSync(join(tmpdir(), "hiplet-")));
  let ending: Ending;
  try {
    ending = await runWithStandIn(nvcc, args, profile, folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  endLike(ending);
}

/** The variables that nvcc sets for its tools. Undefined if it will compile no device code, or refuses the arguments. */
function profileOf(nvcc: string, args: string[]): Record<string, string> | undefined {
  if (process.env.HIPLET_DRY_RUN) throw inputError(`'${nvcc}' leads back to hiplet; give the real one's path first`);
  const { error, status, stderr } = spawnSync(nvcc, ["--dryrun", ...args], {
    env: { ...process.env, HIPLET_DRY_RUN: "1" },
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (error) throw inputError(`cannot run '${nvcc}'; put the CUDA toolkit on PATH, or give nvcc's path first`);
  if (status !== 0 || !/^#\$ \S*cicc"? /m.test(stderr) || hasOption(args, "dryrun")) return undefined;
  return Object.fromEntries(Array.from(stderr.matchAll(/^#\$ (\w+)=(.*)/gm), ([, name, value]) => [name, value]));
}

function runWithStandIn(
  nvcc: string,
  args: string[],
  profile: Record<string, string>,
  folder: string,
): Promise<Ending> {
  const { CICC_PATH } = { ...process.env, ...profile };
  writeFileSync(join(folder, "cicc"), STAND_IN, { mode: 0o755 });
  const obstacle = !CICC_PATH
    ? "this nvcc is too old to let a step be replaced"
    : !mayExecute(join(folder, "cicc")) && `programs may not run in ${tmpdir()}; set TMPDIR`;
  if (obstacle) {
    process.stderr.write(`hiplet: kept nvcc's code: ${obstacle}\n`);
    return run(nvcc, args, {});
  }

  const isVerbose = hasOption(args, "v", "verbose");
  // Without its profile nvcc does not print these, and CMake finds the toolkit by them.
  if (isVerbose) for (const [name, value] of Object.entries(profile)) process.stderr.write(`#$ ${name}=${value}\n`);
  return run(nvcc, ["--dont-use-profile", ...args], {
    ...profile,
    CICC_PATH: folder,
    HIPLET_NODE: process.execPath,
    HIPLET_SCRIPT: process.argv[1],
    HIPLET_BUILD: JSON.stringify({ cicc: join(CICC_PATH!, "cicc"), folder, isVerbose } satisfies Build),
  });
}

function hasOption(args: string[], ...names: string[]): boolean {
  return args.some((arg) => arg.startsWith("-") && names.includes(arg.replace(/^--?/, "")));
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
