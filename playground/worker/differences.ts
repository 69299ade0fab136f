import { diffArrays } from "diff";
import type { Hunk, Line } from "../lines.ts";

/** Past this many edits the search takes seconds, and its result would show nothing but change. */
const MAX_EDITS = 2000;

/** The numbers in registers, values and labels. One more instruction shifts all that follow it. */
const NUMBERING =
  /(?<=%[a-z]*<?|[\s|-][vs])\d+\b|(?<=\b[vs]\[)\d+:\d+|(?<=\.LBB)\d+_\d+|(?<=\$L_\w+)_\d+|(?<=%\w+|^\w+)\.\d+/g;

/** Lines that differ only in their numbering count as equal, unless that is all the difference there is. */
export function findDifferences(before: Line[], after: Line[]): Hunk[] {
  const loose = align(before, after, ({ text }) => text.replace(NUMBERING, ""));
  return loose.some(({ changed }) => changed) ? loose : align(before, after, ({ text }) => text);
}

function align(before: Line[], after: Line[], keyOf: (line: Line) => string): Hunk[] {
  const edits = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDITS }) ?? [
    { added: false, removed: true, count: before.length },
    { added: true, removed: false, count: after.length },
  ];
  const [olds, news] = [before.values(), after.values()];
  const hunks: Hunk[] = [];
  for (const { added, removed, count } of edits) {
    const changed = added || removed;
    if (hunks.at(-1)?.changed !== changed) hunks.push({ changed, before: [], after: [] });
    const hunk = hunks.at(-1)!;
    for (let index = 0; index < count; index++) {
      if (!added) hunk.before.push({ ...olds.next().value!, kind: changed ? "removed" : undefined });
      if (!removed) hunk.after.push({ ...news.next().value!, kind: changed ? "added" : undefined });
    }
  }
  return hunks;
}
