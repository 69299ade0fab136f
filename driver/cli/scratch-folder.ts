import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** An empty folder that goes when `action` returns. */
export function withScratchFolder<T>(action: (folder: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "hiplet-"));
  try {
    return action(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
