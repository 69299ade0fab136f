/** The source files of a folder, and the flags that their own builds give them. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export function findSources(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => pattern.test(path) && isKernelSource(path))
    .sort();
}

function isKernelSource(path: string): boolean {
  return /\.(cu|hip)$/.test(path) || (path.endsWith(".cpp") && readFileSync(path, "latin1").includes("__global__"));
}

/** The literal `-I` and `-D` flags outside conditionals in the nearest Makefile at or above `path`, within `root`. */
export function makefileFlags(path: string, root: string): { includePaths: string[]; defines: string[] } {
  let folder = dirname(path);
  while (folder !== root && !existsSync(join(folder, "Makefile"))) folder = dirname(folder);
  const text = existsSync(join(folder, "Makefile")) ? readFileSync(join(folder, "Makefile"), "latin1") : "";
  const words = text.replace(/#.*|^ifn?(eq|def)[^]*?^endif/gm, "").split(/\s+/);
  const values = (flag: string): string[] => [
    ...new Set(
      words.filter((word) => word.startsWith(flag) && /^[\w./=+-]{3,}$/.test(word)).map((word) => word.slice(2)),
    ),
  ];
  return { includePaths: values("-I").map((include) => resolve(folder, include)), defines: values("-D") };
}
