import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import type { main } from "./main.ts";

/** Runs the bundled command, which the build has wrapped in a function of `require`, `module` and `__filename`. */
export function loadCommand(folder: string, require: NodeJS.Require): { main: typeof main; script: Script } {
  const filename = `${folder}/command.js`;
  const cachedData = readFileSync(`${folder}/command.cache`);
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  const module = { exports: {} as { main: typeof main } };
  script.runInThisContext()(require, module, filename);
  return { main: module.exports.main, script };
}
