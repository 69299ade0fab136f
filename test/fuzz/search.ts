import { createContext, Script } from "node:vm";

/** What one seed gave. `skipped` is an input that proves nothing, such as a program that never ends. */
export type Outcome = "agreed" | "skipped" | Failure;

export interface Failure {
  message: string;
  /** What repeats it, by file name. */
  files: Record<string, string>;
  /** Looks for a smaller input that fails in the same way. */
  shrink?: () => Failure;
}

export interface Search {
  /** How many seeds to try at once, so that they share the start of an outside tool. */
  batch: number;
  run(seeds: number[]): Outcome[];
}

export const seedsFrom = (first: number, count: number) => Array.from({ length: count }, (_, index) => first + index);

const CALL = new Script("action()");
const caller = createContext();

/** Turns a hang into an exception. */
export function withDeadline<T>(seconds: number, action: () => T): T {
  return CALL.runInContext(Object.assign(caller, { action }), { timeout: seconds * 1000 });
}
