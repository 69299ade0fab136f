/** The `hiplet` command, bundled on first use and run as a process of its own. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { bundle, ROOT } from "../../scripts/bundle.ts";

/** Call it at the top of a test file. It returns a function that runs the command. */
export function useCommand() {
  let folder: string | undefined;
  afterAll(() => folder && rmSync(folder, { recursive: true }));

  return (args: string[], options: { input?: string; cwd?: string } = {}) => {
    if (!folder) {
      // From here the bundle finds the optional dependencies.
      const cache = join(ROOT, "node_modules/.cache");
      mkdirSync(cache, { recursive: true });
      bundle((folder = mkdtempSync(join(cache, "hiplet-"))));
    }
    const launcher = join(folder, "hiplet.cjs");
    const { status, stdout, stderr } = spawnSync(process.execPath, [launcher, ...args], {
      ...options,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  };
}
