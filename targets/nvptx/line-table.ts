import type { Position, SourceMap } from "../../support/source.ts";

/** The `.file` and `.loc` directives, by which profilers and sanitizers name source lines. */
export class LineTable {
  private readonly sources: SourceMap;
  private readonly fileNumbers = new Map<string, number>();

  constructor(sources: SourceMap) {
    this.sources = sources;
  }

  locate(position: Position): string | undefined {
    const location = this.sources.locate(position);
    if (!location) return undefined;
    if (!this.fileNumbers.has(location.file)) this.fileNumbers.set(location.file, this.fileNumbers.size + 1);
    return `.loc ${this.fileNumbers.get(location.file)} ${location.line} ${location.column}`;
  }

  fileDirectives(): string[] {
    return Array.from(this.fileNumbers, ([name, number]) => `.file ${number} "${escapeName(name)}"`);
  }
}

/** PTX is ASCII, and its strings take C's octal escapes. */
function escapeName(name: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, "0")}`;
  return name.replace(/[^ -~]|["\\]/gu, (odd) => Array.from(new TextEncoder().encode(odd), octal).join(""));
}
