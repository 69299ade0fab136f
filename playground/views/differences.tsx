/** What differs between two texts: side by side, or in one column. */
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Listing } from "../editor/listing.tsx";
import { column, type Hunk, unified } from "../lines.ts";

export function OneColumn({ hunks }: { hunks: Hunk[] }): JSX.Element {
  return <Listing label="Differences" lines={useMemo(() => unified(hunks), [hunks])} wraps />;
}

/** The lines do not wrap, so that each stays level with its counterpart. */
export function TwoColumns({ hunks }: { hunks: Hunk[] }): JSX.Element {
  const [before, after] = useMemo(() => [column(hunks, "before"), column(hunks, "after")], [hunks]);
  return (
    <div class="columns" onScrollCapture={scrollTogether}>
      <Listing label="Output A" lines={before} />
      <Listing label="Output B" lines={after} />
    </div>
  );
}

function scrollTogether({ target, currentTarget }: Event): void {
  const { scrollTop } = target as Element;
  for (const scroller of (currentTarget as Element).querySelectorAll(".cm-scroller")) {
    if (Math.abs(scroller.scrollTop - scrollTop) >= 1) scroller.scrollTop = scrollTop;
  }
}
