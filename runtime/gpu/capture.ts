import { closeSync, readFileSync } from "node:fs";
import { loadKoffi } from "./driver.ts";

const STANDARD_OUTPUT = 1;
const FROM_START = 0;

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
  const file = libc.func("int memfd_create(const char*, unsigned int)")("printed", 0);
  const original = libc.func("int dup(int)")(STANDARD_OUTPUT);
  try {
    redirect(file, STANDARD_OUTPUT);
    action();
    flush(null);
    libc.func("long lseek(int, long, int)")(file, 0, FROM_START);
    return readFileSync(file, "utf8");
  } finally {
    flush(null);
    redirect(original, STANDARD_OUTPUT);
    closeSync(original);
    closeSync(file);
  }
}
