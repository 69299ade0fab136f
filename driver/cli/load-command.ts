/**
 * Most of a short compile's time would go to V8 compiling hiplet itself. So the first run saves V8's bytecode, and later
 * runs load it. It cannot come with the package, because it suits only one version of Node.
 */
import { closeSync, existsSync, mkdirSync, openSync, readSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import type { main } from "./main.ts";

/** Makes the cache's content. It may write to the file that it is given. */
type MakeCache = (scratch: string) => Promise<Uint8Array>;

export interface LoadedCommand {
  main: typeof main;
  script: Script;
  /** Present if there was no bytecode to load. */
  saveCache: ((make: MakeCache) => Promise<void>) | undefined;
}

/** Several times what the code or its bytecode takes. */
const MAX_FILE_BYTES = 1 << 24;

/** Loads the command from compiler.js, which scripts/bundle.ts describes. */
export function loadCommand(folder: string, cacheName: string): LoadedCommand {
  const filename = join(folder, "compiler.js");
  const cachePaths = cacheFolders(folder).map((each) => join(each, cacheName));
  const found = cachePaths.find(existsSync);
  const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES);
  // Only a script can take bytecode, and without these two words the module is one.
  const source = readInto(buffer, filename).toString("latin1", "export default ".length);
  const script = new Script(source, { filename, cachedData: found ? readInto(buffer, found) : undefined });
  return {
    main: script.runInThisContext()("command", requireSparingly, filename).main,
    script,
    saveCache: found && !script.cachedDataRejected ? undefined : (make) => saveInFirstWritable(cachePaths, make),
  };
}

/** Most of the time of a read goes to touching fresh memory, so both use the one buffer. */
function readInto(buffer: Buffer, path: string): Buffer {
  const file = openSync(path, "r");
  const length = readSync(file, buffer);
  closeSync(file);
  return buffer.subarray(0, length);
}

/** Commander asks for this module at once, though a compile never uses it. */
function requireSparingly(name: string): unknown {
  return name === "node:child_process" ? new Proxy({}, { get: (_, member) => require(name)[member] }) : require(name);
}

/** The package's own, and the user's for where that is read-only. In a shared one, others could plant code. */
function cacheFolders(packageFolder: string): string[] {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const users = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, ".cache"));
  return [join(packageFolder, "bytecode"), ...(users ? [join(users, "hiplet")] : [])];
}

/** Nothing is made unless it can be kept. The file appears whole, because a parallel build starts many runs at once. */
async function saveInFirstWritable(paths: string[], make: MakeCache): Promise<void> {
  for (const path of paths) {
    const unfinished = `${path}.${process.pid}`;
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(unfinished, "");
      writeFileSync(unfinished, await make(unfinished));
      return renameSync(unfinished, path);
    } catch {
      // The command has done its work, and can do it again without a cache.
    }
  }
}
