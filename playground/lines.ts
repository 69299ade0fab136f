/** Lines of output as the page shows them, alone or set against another text's. */
import type { Origin } from "../driver/api.ts";

export type Space = NonNullable<Origin["space"]>;

export interface Line {
  text: string;
  number?: number;
  /** The number of the source line that it came from. */
  source?: number;
  space?: Space;
  /** A `filler` faces a line that only the other side has, and a `gap` stands for lines that are left out. */
  kind?: "removed" | "added" | "filler" | "gap";
}

/** A run of lines that two texts share, or in which they differ. */
export interface Hunk {
  changed: boolean;
  before: Line[];
  after: Line[];
}

const CONTEXT = 3;

/** Leaves out the shared lines that are not near a change. */
export function onlyChanges(hunks: Hunk[]): Hunk[] {
  if (!hunks.some(({ changed }) => changed)) return hunks;
  return hunks.map((hunk, index) => {
    const head = index === 0 ? 0 : CONTEXT;
    const hidden = hunk.after.length - head - (index === hunks.length - 1 ? 0 : CONTEXT);
    if (hunk.changed || hidden < 2) return hunk;
    const gap: Line = { text: `${hidden} lines unchanged`, kind: "gap" };
    return {
      ...hunk,
      before: hunk.before.toSpliced(head, hidden, gap),
      after: hunk.after.toSpliced(head, hidden, gap),
    };
  });
}

/** One of two columns of the same length. */
export function column(hunks: Hunk[], side: "before" | "after"): Line[] {
  return hunks.flatMap((hunk) => {
    const length = Math.max(hunk.before.length, hunk.after.length);
    return Array.from({ length }, (_, index): Line => hunk[side][index] ?? { text: "", kind: "filler" });
  });
}

/** One column, numbered as the later text is. */
export function unified(hunks: Hunk[]): Line[] {
  return hunks.flatMap(({ changed, before, after }) =>
    changed ? [...before.map((line) => ({ ...line, number: undefined })), ...after] : after,
  );
}

export function linesIn(hunks: Hunk[]): Line[] {
  return hunks.flatMap(({ before, after }) => [...before, ...after]);
}
