/** The `hiplet` command, bundled on first use and run as a process of its own. */
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { bundle, ROOT } from "../../scripts/bundle.ts";

/**
 * Call it at the top of a test file. It returns a function that runs the command, whose `shell` runs a script that
 * finds `hiplet` on its PATH, and stops at the first failure.
 */
export function useCommand() {
  let folder: string | undefined;
  afterAll(() => folder && rmSync(folder, { recursive: true }));

  const bundled = () => {
    if (!folder) {
      // From here the bundle finds the optional dependencies.
      const cache = join(ROOT, "node_modules/.cache");
      mkdirSync(cache, { recursive: true });
      bundle((folder = mkdtempSync(join(cache, "hiplet-"))));
      symlinkSync("hiplet.cjs", join(folder, "hiplet"));
    }
    return folder;
  };
  const run = (program: string, args: string[], options: SpawnSyncOptions) => {
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8" });
    return { status, stdout, stderr };
  };
  const hiplet = (args: string[], options: { input?: string; cwd?: string } = {}) =>
    run(process.execPath, [join(bundled(), "hiplet.cjs"), ...args], options);
  hiplet.shell = (script: string, cwd: string) =>
    run("sh", ["-ec", script], { cwd, env: { ...process.env, PATH: `${bundled()}:${process.env.PATH}` } });
  return hiplet;
}
