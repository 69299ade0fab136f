/** The command line's files and streams. */
import { readFileSync, type Stats, statSync, writeFileSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { CompileError, type Diagnostic, formatDiagnostic } from "../../support/diagnostics.ts";

/** Bad input that has no position. The command exits with status 1. */
export function inputError(message: string): CompileError {
  return new CompileError([{ severity: "error", message, location: undefined, notes: [] }]);
}

export function withFile<T>(verb: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    const { errno = 0, message } = thrown as NodeJS.ErrnoException;
    throw inputError(`cannot ${verb} '${path}': ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}

/** `-` is standard input. */
export function readInput(path: string): string {
  return withFile("read", path, () => readFileSync(path === "-" ? 0 : path, "utf8"));
}

export function readBytes(path: string): Uint8Array {
  return withFile("read", path, () => readFileSync(path));
}

export function writeBytes(path: string, bytes: Uint8Array): void {
  withFile("write", path, () => writeFileSync(path, bytes));
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Part of the path is not a folder, or may not be searched: so nothing is there.
    return undefined;
  }
}

export function readInclude(path: string): string | undefined {
  return statOf(path)?.isFile() ? readInput(path) : undefined;
}

/** No path, or `-`, is standard output. */
export function writeOutput(path: string | undefined, text: string | Uint8Array): void {
  if (path !== undefined && path !== "-") return withFile("write", path, () => writeFileSync(path, text));
  // A reader such as `head` may leave early.
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", () => process.exit(1));
  process.stdout.write(text);
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) process.stderr.write(`${formatDiagnostic(diagnostic)}\n`);
}
