import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import type { main } from "./main.ts";

/** Runs `command.js`, which the build wraps in a function of `require`, `module` and its own folder. */
export function loadCommand(folder: string, cachedData?: Buffer): { main: typeof main; script: Script } {
  const filename = `${folder}/command.js`;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = { exports: {} as { main: typeof main } };
  script.runInThisContext()(require, module, filename);
  return { main: module.exports.main, script };
}
