/** The files of a run: the launch, the arrays that it names, and the expected result. */
import { dirname, resolve } from "node:path";
import { LaunchError } from "../../runtime/errors.ts";
import { type Launch, parseLaunch } from "../../runtime/launch/file.ts";
import { writeNpy } from "../../runtime/launch/npy.ts";
import { parseResult, type Result } from "../../runtime/launch/result.ts";
import { CompileError } from "../../support/diagnostics.ts";
import { inputError, readBytes, readInput, writeBytes } from "./io.ts";

/** Where a launch can be made, as `--on` names it. */
export const PLACES = ["ir", "emulator", "gpu"] as const;
export type Place = (typeof PLACES)[number];

/** Puts the file's name before a mistake that `action` finds in it. */
export function blaming<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw thrown instanceof LaunchError && thrown.key !== undefined ? inputError(`${path}: ${thrown.message}`) : thrown;
  }
}

/** Gives `action` the path of a file that the launch names under `key`, and puts a failure down to that key. */
function withNamedFile<T>(launchPath: string, name: string, key: string, action: (path: string) => T): T {
  try {
    return action(resolve(dirname(launchPath), name));
  } catch (thrown) {
    throw thrown instanceof CompileError
      ? inputError(`${launchPath}: ${key}: ${thrown.diagnostics[0].message}`)
      : thrown;
  }
}

export function readLaunch(path: string): Launch {
  return blaming(path, () => parseLaunch(readInput(path), (name, key) => withNamedFile(path, name, key, readBytes)));
}

export function readResult(path: string, launch: Launch): Result {
  return blaming(path, () => parseResult(readInput(path), launch));
}

export function saveBuffers(path: string, launch: Launch, { buffers }: Result): void {
  for (const [name, { save, shape }] of launch.buffers) {
    if (save === undefined) continue;
    withNamedFile(path, save, `buffers.${name}.save`, (file) => writeBytes(file, writeNpy(buffers.get(name)!, shape)));
  }
}
