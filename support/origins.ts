/**
 * Where each line of output came from. The printers build text from pieces and do not count its lines, so on request
 * they put a mark inside each instruction's line, and the marks are taken out of the finished text.
 */
import type { Location, Position, SourceMap } from "./source.ts";
import type { AddressSpace } from "./target.ts";

export interface Origin {
  /** Undefined for code that the compiler made up. */
  location: Location | undefined;
  /** The space that the instruction accesses, if it is a load, a store or an atomic. */
  space: AddressSpace | undefined;
}

export interface Listing {
  code: string;
  /** One for each line of the code. A line that is no instruction has none. */
  origins: (Origin | undefined)[];
}

const MARK = /<\0(-?\d+) (\w*)>/;

export function markOrigin(position: Position, space: AddressSpace | undefined): string {
  return `<\0${position} ${space ?? ""}>`;
}

export function takeOrigins(marked: string, sources: SourceMap): Listing {
  const lines = marked.split("\n");
  const origins = lines.map((line) => {
    const [, position, space] = MARK.exec(line) ?? [];
    if (position === undefined) return undefined;
    return { location: sources.locate(Number(position)), space: (space || undefined) as AddressSpace | undefined };
  });
  return { code: lines.map((line) => line.replace(MARK, "")).join("\n"), origins };
}
