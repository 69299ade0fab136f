import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";

/** An empty folder that goes when `action` returns or, if that gives a promise, when the promise settles. */
export function withScratchFolder<T>(action: (folder: string) => T): T {
  const folder = mkdtempSync(resolve(tmpdir(), "hiplet-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  let result: T | undefined;
  try {
    result = action(folder);
    return result instanceof Promise ? (result.finally(remove) as T) : result;
  } finally {
    if (!(result instanceof Promise)) remove();
  }
}
