import { type Location, NO_POSITION, type Position, type SourceMap } from "./source.ts";

export type Severity = "error" | "warning" | "remark" | "note";

export interface Diagnostic {
  severity: Severity;
  message: string;
  location: Location | undefined;
  notes: Diagnostic[];
}

export interface Note {
  position: Position;
  message: string;
}

/**
 * A fault in the user's input, thrown to abandon one statement or declaration and caught where the stage can go on.
 * Overload resolution throws and drops these by the hundred, so it is not an `Error`, which would record a stack.
 */
export class SourceError {
  readonly position: Position;
  readonly message: string;
  readonly notes: Note[];

  constructor(position: Position, message: string, notes: Note[] = []) {
    this.position = position;
    this.message = message;
    this.notes = notes;
  }
}

/** What the public API throws for bad input. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** The fault is in the name that was asked for, not in the source. It is the last of the diagnostics. */
export class UnknownKernelError extends CompileError {}

/** A bug in hiplet, never the user's fault. */
export class InternalError extends Error {
  override readonly name = "InternalError";
  readonly fault: string;
  readonly place: Place;

  constructor(fault: string, place: Place = {}, cause?: unknown) {
    const where = [place.pass && `in pass '${place.pass}'`, place.fn && `on function '${place.fn}'`].filter(Boolean);
    super(where.length > 0 ? `${where.join(" ")}: ${fault}` : fault, { cause });
    this.fault = fault;
    this.place = place;
  }
}

/** What the compiler was at when it crashed. */
export interface Place {
  pass?: string;
  fn?: string;
}

/** Adds to a crash what is not yet known of its place. A fault in the input stays as it is. */
function blamed(thrown: unknown, place: Place): unknown {
  if (thrown instanceof SourceError || thrown instanceof CompileError) return thrown;
  if (thrown instanceof InternalError)
    return new InternalError(
      thrown.fault,
      { pass: thrown.place.pass ?? place.pass, fn: thrown.place.fn ?? place.fn },
      thrown.cause ?? thrown,
    );
  return new InternalError(thrown instanceof Error ? thrown.message : String(thrown), place, thrown);
}

export function blamingCrash<T>(place: Place, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw blamed(thrown, place);
  }
}

export function isStackOverflow(thrown: unknown): boolean {
  return thrown instanceof RangeError && thrown.message.includes("call stack");
}

/**
 * For walks over source code. Each kind of nesting has a limit that the stack can hold, but several kinds near their
 * limits at once may not fit.
 */
export function refusingOverflow<T>(position: () => Position, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    const cause = thrown instanceof InternalError ? thrown.cause : thrown;
    if (!isStackOverflow(cause)) throw thrown;
    throw new SourceError(
      position(),
      "expressions, types, templates and constexpr calls are together nested too deeply",
    );
  }
}

export function bug(message: string): never {
  throw new InternalError(message);
}

/** Ends a switch that must be exhaustive. */
export function unreachable(value: never): never {
  return bug(`unhandled case ${String(value)}`);
}

const MAX_ERRORS = 20;

/** Collects the diagnostics of one compile. */
export class Diagnostics {
  readonly sources: SourceMap;
  readonly list: Diagnostic[] = [];
  errorCount = 0;
  private readonly seen = new Set<string>();

  constructor(sources: SourceMap) {
    this.sources = sources;
  }

  report(severity: Severity, position: Position, message: string, notes: readonly Note[] = []): void {
    // Instantiation, inlining and unrolling all visit one place many times.
    const key = `${position} ${message}`;
    if (this.seen.has(key)) return;
    this.seen.add(key);
    const located = notes.map((note) => this.locate("note", note.position, note.message, []));
    this.list.push(this.locate(severity, position, message, located));
    if (severity === "error" && ++this.errorCount >= MAX_ERRORS) throw new CompileError(this.list);
  }

  error({ position, message, notes }: SourceError): void {
    this.report("error", position, message, notes);
  }

  /** Runs `action`, and records the fault in the input that it throws, if any. */
  recover<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (thrown) {
      if (!(thrown instanceof SourceError)) throw thrown;
      this.error(thrown);
      return undefined;
    }
  }

  refuseKernelName(message: string): never {
    this.report("error", NO_POSITION, message);
    throw new UnknownKernelError(this.list);
  }

  throwIfFailed(): void {
    if (this.errorCount > 0) throw new CompileError(this.list);
  }

  private locate(severity: Severity, position: Position, message: string, notes: Diagnostic[]): Diagnostic {
    return { severity, message, location: this.sources.locate(position), notes };
  }
}

/** Generated code may have lines of any length. */
const MAX_SHOWN_COLUMNS = 400;

/** `file:line:column: error: message`, then the line and a caret, then the notes. */
export function formatDiagnostic({ severity, message, location, notes }: Diagnostic): string {
  const place = location ? `${location.file}:${location.line}:${location.column}` : "hiplet";
  const lines = [`${place}: ${severity}: ${message}`];
  if (location) {
    const number = String(location.line).padStart(5);
    const start = location.column > MAX_SHOWN_COLUMNS ? location.column - MAX_SHOWN_COLUMNS / 2 : 0;
    const shown = location.lineText.slice(start, start + MAX_SHOWN_COLUMNS);
    const indent = shown.slice(0, location.column - 1 - start).replace(/[^\t]/g, " ");
    lines.push(`${number} | ${shown}`, `${" ".repeat(number.length)} | ${indent}^`);
  }
  return [...lines, ...notes.map(formatDiagnostic)].join("\n");
}

/** The result of `action`, or the fault in the input that stopped it. */
export function attempt<T>(action: () => T): T | SourceError {
  try {
    return action();
  } catch (thrown) {
    if (thrown instanceof SourceError) return thrown;
    throw thrown;
  }
}

/** The result of `action`, or undefined if the input has a fault: what SFINAE, the traits and constant folding ask. */
export function ifValid<T>(action: () => T): T | undefined {
  const result = attempt(action);
  return result instanceof SourceError ? undefined : result;
}
