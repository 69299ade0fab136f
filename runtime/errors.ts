import { type Diagnostic, formatDiagnostic } from "../support/diagnostics.ts";
import type { Triple } from "./shape.ts";

/** A launch that cannot be made, or that failed: a bad argument or launch file, no card, no memory. */
export class LaunchError extends Error {
  override readonly name: string = "LaunchError";
  /** The path to the value at fault, such as `buffers.x.type` or `args[0].scale`. Empty for a file as a whole. */
  readonly key: string | undefined;

  constructor(problem: string, key?: string) {
    super(key ? `${key}: ${problem}` : problem);
    this.key = key;
  }
}

export type FaultKind =
  | "out-of-bounds"
  | "misaligned"
  | "null"
  | "invalid-access"
  | "race"
  | "uninitialized"
  | "divergent-barrier"
  | "deadlock"
  | "step-limit"
  | "stack-overflow"
  | "assertion"
  | "trap"
  | "missing-wait"
  | "hazard"
  | "unsupported";

/** What a kernel did wrong on the CPU, where, and in which thread. */
export class KernelFault extends LaunchError {
  override readonly name = "KernelFault";
  readonly kind: FaultKind;
  readonly diagnostic: Diagnostic;
  readonly block: Triple;
  readonly thread: Triple;

  constructor(kind: FaultKind, diagnostic: Diagnostic, block: Triple, thread: Triple) {
    super(formatDiagnostic(diagnostic));
    this.kind = kind;
    this.diagnostic = diagnostic;
    this.block = block;
    this.thread = thread;
  }
}

export function mistake(key: string, problem: string): never {
  throw new LaunchError(problem, key);
}

/** By name, since an object from another realm is no instance of ours. */
const classOf = (value: object): string => value.constructor?.name ?? "Object";

/** One that was written in braces. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && classOf(value) === "Object";
}

/** A value of the user's, short enough to quote in a message. */
export function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return "a list";
  if (typeof value !== "object" || value === null) return value === undefined ? "nothing" : String(value);
  return isPlainObject(value) ? "an object" : `a ${classOf(value)}`;
}
