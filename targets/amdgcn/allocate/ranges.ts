/** Sets of positions in the code, as flat sorted lists of `start, end, content`, with the end outside. */
export type Ranges = number[];

/** The content of a range that may share its register with nothing. */
export const UNIQUE = -1;

/** The index of the first range that ends after `position`. */
function firstAfter(ranges: Ranges, position: number): number {
  let [low, high] = [0, ranges.length / 3];
  if (high === 0 || ranges[ranges.length - 2] <= position) return ranges.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ranges[3 * middle + 1] > position) high = middle;
    else low = middle + 1;
  }
  return 3 * low;
}

function clashesWith(ranges: Ranges, start: number, end: number, content: number): boolean {
  for (let at = firstAfter(ranges, start); at < ranges.length && ranges[at] < end; at += 3)
    if (content === UNIQUE || ranges[at + 2] !== content) return true;
  return false;
}

/** Whether one register could not hold both: they overlap somewhere with different contents. */
export function clash(first: Ranges, second: Ranges): boolean {
  if (first.length < second.length) return clash(second, first);
  for (let at = 0; at < second.length; at += 3)
    if (clashesWith(first, second[at], second[at + 1], second[at + 2])) return true;
  return false;
}

/** Adds a range, and joins it with those that it overlaps. */
export function addRange(ranges: Ranges, start: number, end: number, content: number): void {
  const from = firstAfter(ranges, start);
  if (from === ranges.length) return void ranges.push(start, end, content);
  let to = from;
  for (; to < ranges.length && ranges[to] < end; to += 3) {
    start = Math.min(start, ranges[to]);
    end = Math.max(end, ranges[to + 1]);
  }
  ranges.splice(from, to - from, start, end, content);
}

export function addRanges(ranges: Ranges, more: Ranges): void {
  for (let at = 0; at < more.length; at += 3) addRange(ranges, more[at], more[at + 1], more[at + 2]);
}

const PAGE_BITS = 12;

/** Ranges that come in any order. Each is entered on every page of positions that it touches, so no list grows long. */
export class Timeline {
  private readonly pages: (Ranges | undefined)[] = [];

  clashes(ranges: Ranges): boolean {
    for (let at = 0; at < ranges.length; at += 3) {
      for (let page = ranges[at] >> PAGE_BITS; page << PAGE_BITS < ranges[at + 1]; page++) {
        const known = this.pages[page];
        if (known && clashesWith(known, ranges[at], ranges[at + 1], ranges[at + 2])) return true;
      }
    }
    return false;
  }

  add(ranges: Ranges): void {
    for (let at = 0; at < ranges.length; at += 3) {
      for (let page = ranges[at] >> PAGE_BITS; page << PAGE_BITS < ranges[at + 1]; page++)
        addRange((this.pages[page] ??= []), ranges[at], ranges[at + 1], ranges[at + 2]);
    }
  }
}
