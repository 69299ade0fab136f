/** Finding and loading the files of one compile. */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type SourceFile, type SourceMap } from "../../support/source.ts";
import { findBuiltInHeader, type BuiltInHeader } from "./headers.ts";

/** A file's text, or undefined if there is no such file. */
export type ReadFile = (path: string) => string | undefined;

export interface HeaderName {
  name: string;
  angled: boolean;
}

export interface FoundFile {
  file: SourceFile;
  /** The index of the include path after the one that held it, where `#include_next` goes on. */
  nextPath: number;
}

export class Files {
  private readonly sources: SourceMap;
  private readonly includePaths: readonly string[];
  private readonly readFile: ReadFile | undefined;
  private readonly byPath = new Map<string, SourceFile | undefined>();

  constructor(sources: SourceMap, includePaths: readonly string[], readFile: ReadFile | undefined) {
    this.sources = sources;
    this.includePaths = includePaths;
    this.readFile = readFile;
  }

  /** Takes a file's text as people save it, and leaves one kind of line end and no byte-order mark. */
  add(path: string, text: string): SourceFile {
    // Read as UTF-8, the first character of such a file comes with a zero byte.
    if (text.slice(0, 4).includes("\0")) {
      throw new SourceError(NO_POSITION, `'${path}' is encoded as UTF-16, or is not text; save it as UTF-8`);
    }
    const file = this.sources.add(path, text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
    this.byPath.set(path, file);
    return file;
  }

  /** Looks beside `includer`, if there is one, then in the include paths from `firstPath`, then at what is built in. */
  find(
    { name, angled }: HeaderName,
    includer: string | undefined,
    firstPath: number,
  ): FoundFile | BuiltInHeader | undefined {
    const isAbsolute = /^(?:[a-z]:)?[/\\]/i.test(name);
    if (isAbsolute || (!angled && includer !== undefined)) {
      const file = this.load(isAbsolute ? name : join(includer?.replace(/[^/\\]*$/, "") ?? "", name));
      if (file) return { file, nextPath: 0 };
    }
    // Builds often name the toolkit's own folder with -I, but its headers are written for its own compiler.
    const builtIn = findBuiltInHeader(name);
    if (builtIn?.fromToolkit || isAbsolute) return builtIn;
    for (let index = firstPath; index < this.includePaths.length; index++) {
      const file = this.load(join(this.includePaths[index], name));
      if (file) return { file, nextPath: index + 1 };
    }
    return builtIn;
  }

  private load(path: string): SourceFile | undefined {
    if (this.byPath.has(path)) return this.byPath.get(path);
    const text = this.readFile?.(path);
    if (text !== undefined) return this.add(path, text);
    this.byPath.set(path, undefined);
    return undefined;
  }
}

function join(folder: string, name: string): string {
  return folder === "" || /[/\\]$/.test(folder) ? folder + name : `${folder}/${name}`;
}

/** What `#pragma once` goes by. Name and content recognise a file through any link or spelling of its path. */
export function identityOf(file: SourceFile): string {
  return `${file.name.replace(/^.*[/\\]/, "")}\n${file.text}`;
}
