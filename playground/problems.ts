import type { Diagnostic } from "../driver/api.ts";
import { FILE_NAME, type Side } from "./state.ts";

export interface Problem extends Diagnostic {
  /** In a comparison: the side that has it, unless both do. */
  side?: Side;
}

export function plainError(message: string): Problem {
  return { severity: "error", message, location: undefined, notes: [] };
}

/** Its place in the user's source. An error inside a built-in header has a note that leads back there. */
export function placeOf(problem: Diagnostic): Diagnostic["location"] {
  return [problem, ...problem.notes].find(({ location }) => location?.file === FILE_NAME)?.location;
}
