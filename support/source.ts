/**
 * A position is one number: an offset into all of a compile's files laid end to end. Tokens, syntax and
 * instructions carry one for free, and only a diagnostic pays for finding its line.
 */
export type Position = number;

/** The position of what no user wrote: built-in headers, and code that the compiler made up. */
export const NO_POSITION: Position = -1;

export interface Location {
  file: string;
  line: number;
  column: number;
  lineText: string;
}

/** `#line`: the line that holds `offset` is called `line` of `name`. */
interface Renumbering {
  offset: number;
  line: number;
  name: string;
}

export class SourceFile {
  readonly name: string;
  readonly text: string;
  /** The position of the first character. */
  readonly base: Position;
  readonly renumberings: Renumbering[] = [];
  private lineStarts: number[] | undefined;

  constructor(name: string, text: string, base: Position) {
    this.name = name;
    this.text = text;
    this.base = base;
  }

  locate(offset: number): Location {
    const starts = (this.lineStarts ??= lineStartsIn(this.text));
    const lineIndexOf = (at: number): number => lastAtOrBefore(starts, at, (start) => start);
    const index = lineIndexOf(offset);
    const renumbering = this.renumberings[lastAtOrBefore(this.renumberings, offset, (entry) => entry.offset)];
    return {
      file: renumbering?.name ?? this.name,
      line: renumbering ? renumbering.line + index - lineIndexOf(renumbering.offset) : index + 1,
      column: offset - starts[index] + 1,
      lineText: this.text.slice(starts[index], starts[index + 1]).trimEnd(),
    };
  }
}

function lineStartsIn(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) starts.push(end + 1);
  return starts;
}

export class SourceMap {
  readonly files: SourceFile[] = [];
  private nextBase: Position = 0;

  add(name: string, text: string): SourceFile {
    const file = new SourceFile(name, text, this.nextBase);
    this.files.push(file);
    // One more, so that the end of a file is a position in that file.
    this.nextBase += text.length + 1;
    return file;
  }

  locate(position: Position): Location | undefined {
    const file = this.files[lastAtOrBefore(this.files, position, (candidate) => candidate.base)];
    return file?.locate(position - file.base);
  }
}

/** The index of the last item of a sorted list whose key is at most `limit`, or -1. */
export function lastAtOrBefore<T>(items: readonly T[], limit: number, key: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
