/** The `hiplet` command, run as a process of its own. A worker bundles it on first use, for all its test files. */
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { bundle } from "../../scripts/bundle.ts";

let folder: string | undefined;

function bundled(): string {
  if (!folder) {
    bundle((folder = mkdtempSync(join(inject("bundles"), "worker-"))));
    symlinkSync("hiplet.cjs", join(folder, "hiplet"));
  }
  return folder;
}

function run(program: string, args: string[], options: SpawnSyncOptions) {
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8" });
  return { status, stdout, stderr };
}

export function hiplet(args: string[], options: { input?: string; cwd?: string } = {}) {
  return run(process.execPath, [join(bundled(), "hiplet.cjs"), ...args], options);
}

/** Runs a script that finds `hiplet` on its PATH, and stops at the first failure. */
export function shell(script: string, cwd: string) {
  return run("sh", ["-ec", script], { cwd, env: { ...process.env, PATH: `${bundled()}:${process.env.PATH}` } });
}
