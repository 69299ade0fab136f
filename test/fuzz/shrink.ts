/**
 * Shrinking that keeps a program valid. A generator marks each «statement» that may go and each ‹number› that may be
 * any other, and the shrinker changes nothing else: it drops a marked part, or puts one from inside it in its place.
 * A step that loses a declaration no longer compiles, and so is not taken.
 */
export const optional = (text: string) => `«${text}»`;
export const replaceable = (text: string) => `‹${text}›`;
export const unmarked = (text: string) => text.replace(/[«»‹›]/g, "").replace(/\n\s*\n/g, "\n");

/** Where each marked part starts and ends, outer ones first. */
function partsOf(text: string): { start: number; end: number }[] {
  const parts = [];
  const open = [];
  for (const { 0: mark, index } of text.matchAll(/[«»‹›]/g)) {
    if ("«‹".includes(mark)) open.push(parts.push({ start: index, end: index }) - 1);
    else parts[open.pop()!].end = index + 1;
  }
  return parts;
}

function simplerThan(part: string): string[] {
  const inside = part.slice(1, -1);
  const children = [];
  let reached = 0;
  for (const { start, end } of partsOf(inside)) {
    if (start < reached || inside[start] !== part[0]) continue;
    children.push(inside.slice(start, end));
    reached = end;
  }
  if (part[0] === "‹") return ["1", ...children];
  return children.length > 0 ? ["", children.join("\n")] : [""];
}

export function shrink(marked: string, stillFails: (source: string) => boolean): string {
  for (let before = ""; before !== marked;) {
    before = marked;
    for (const kind of "«‹") {
      // From the end, so that uses go before their declarations, but each part before those inside it.
      for (let limit = marked.length; ;) {
        const next = partsOf(marked).filter(({ start, end }) => marked[start] === kind && end <= limit);
        if (next.length === 0) break;
        const { start, end } = next.reduce((last, part) => (part.end > last.end ? part : last));
        const replace = (part: string) => marked.slice(0, start) + part + marked.slice(end);
        const simpler = simplerThan(marked.slice(start, end)).find((part) => stillFails(unmarked(replace(part))));
        if (simpler !== undefined) marked = replace(simpler);
        limit = simpler === undefined ? end - 1 : start + simpler.length;
      }
    }
  }
  return unmarked(marked);
}
