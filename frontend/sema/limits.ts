/** What stops templates, and all else that multiplies code, from running away. docs/language.md states these limits. */
import { NO_POSITION, type Position } from "../../support/source.ts";
import { formatLimit } from "../preprocess/limits.ts";
import type { Scope, Sema } from "./scope.ts";

/** Beyond one step for each token of the file. An expression, an initialised part or a template argument is a step. */
export const MAX_WORK = 1_000_000;
export const INSTANTIATION_WORK = 10;

export function spend(sema: Sema, position: Position, work = 1): void {
  if (position !== NO_POSITION) sema.position = position;
  if ((sema.budget -= work) < 0)
    stop(
      sema,
      `templates, default arguments and implied code expand to more than ${formatLimit(MAX_WORK)} steps of work`,
    );
}

/** Reported at once, since a failed substitution would hide it and try again. */
function stop({ diagnostics, position }: Sema, message: string): void {
  diagnostics.report("error", position, message);
  diagnostics.throwIfFailed();
}

const MAX_DEFINITION_DEPTH = 200;
const CATCH_UP_DEPTH = 32;

/**
 * Works out a definition that another is waiting for. Only templates should nest deeply. A long chain of constants,
 * each defined by the one before, would too, so it is cut short by working from its start.
 */
export function defining<T>({ sema, horizon }: Scope, position: Position, action: () => T): T {
  spend(sema, position);
  if (sema.depth >= MAX_DEFINITION_DEPTH)
    stop(sema, `template instantiation is nested more than ${MAX_DEFINITION_DEPTH} deep`);
  try {
    if (++sema.depth === CATCH_UP_DEPTH) sema.catchUp(horizon);
    return action();
  } finally {
    sema.depth--;
  }
}
