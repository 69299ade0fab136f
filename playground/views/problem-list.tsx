import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { Pointing } from "../editor/pointing.tsx";
import { placeOf, type Problem } from "../problems.ts";
import { SideBadge } from "./strategies.tsx";

const MOST_SHOWN = 100;
/** A browser would break the line at its hyphens. */
const FLAG = /(?<=^| )(--[a-z][\w-]*)/;

/** Each entry leads to its place in the source. */
export function ProblemList({ problems, label }: { problems: Problem[]; label: string }): JSX.Element {
  const { point } = useContext(Pointing);
  const entries = problems.slice(0, MOST_SHOWN).flatMap((problem): Problem[] => [problem, ...problem.notes]);
  return (
    <ul class="problems" aria-label={label}>
      {entries.map((problem) => {
        const { severity, message, side } = problem;
        const place = placeOf(problem);
        return (
          <li data-severity={severity}>
            <button disabled={!place} onClick={() => point({ line: place!.line, column: place!.column })}>
              <b class="severity">{severity}</b>
              <span>
                {side !== undefined && <SideBadge side={side} />}
                {message.split(FLAG).map((part, index) => (index % 2 ? <code>{part}</code> : part))}
              </span>
              {place && <small>line {place.line}</small>}
            </button>
          </li>
        );
      })}
      {problems.length > MOST_SHOWN && <li class="more">and {problems.length - MOST_SHOWN} more</li>}
    </ul>
  );
}
