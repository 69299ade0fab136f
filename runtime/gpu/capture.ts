import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadKoffi } from "./driver.ts";

const STANDARD_OUTPUT = 1;

/**
 * What kernels print during `action`. The driver writes it to C's standard output, which Node never sees. On Windows
 * it goes to the console instead.
 */
export function capturePrinted(action: () => void): string {
  if (process.platform !== "linux") {
    action();
    return "";
  }
  const libc = loadKoffi().load("libc.so.6");
  const redirect = libc.func("int dup2(int, int)");
  const flush = libc.func("int fflush(void*)");
  const folder = mkdtempSync(join(tmpdir(), "hiplet-"));
  const path = join(folder, "stdout");
  const file = openSync(path, "w");
  const original = libc.func("int dup(int)")(STANDARD_OUTPUT);
  try {
    redirect(file, STANDARD_OUTPUT);
    action();
    flush(null);
    return readFileSync(path, "utf8");
  } finally {
    flush(null);
    redirect(original, STANDARD_OUTPUT);
    closeSync(original);
    closeSync(file);
    rmSync(folder, { recursive: true });
  }
}
