/** `#include`: the stack of open files, and what need not or cannot be read. */
import { SourceError } from "../../support/diagnostics.ts";
import type { Position, SourceFile } from "../../support/source.ts";
import type { Token } from "../token.ts";
import type { Expander } from "./expander.ts";
import { type Files, type FoundFile, type HeaderName, identityOf } from "./files.ts";
import { ASSERT_DISABLED, ASSERT_ENABLED } from "./header-macros.ts";
import type { BuiltInHeader } from "./headers.ts";
import { formatLimit, LIMITS } from "./limits.ts";
import { type Definitions, type MacroTable, spell } from "./macro.ts";
import { OpenFile } from "./open-file.ts";

export function parseHeaderName(line: Token[], position: Position, expander: Expander): HeaderName {
  const tokens = line[0]?.kind === "identifier" ? expander.expandAll(line) : line;
  const match = /^(?:"([^"]+)"|< ?([^>]+?) ?>)/.exec(spell(tokens));
  if (!match) throw new SourceError(line[0]?.position ?? position, 'expected "FILENAME" or <FILENAME>');
  return { name: match[1] ?? match[2], angled: match[1] === undefined };
}

export class Includes {
  readonly skipped = new Set<string>();
  readonly dependencies = new Set<string>();
  private readonly stack: OpenFile[] = [];
  private readonly files: Files;
  private readonly macros: MacroTable;
  private readonly guards = new Map<SourceFile, string>();
  private readonly onceOnly = new Set<string>();
  private readonly definedAlready = new Set<Definitions>();
  private inclusions = 0;
  private includedCharacters = 0;

  constructor(files: Files, macros: MacroTable) {
    this.files = files;
    this.macros = macros;
  }

  get current(): OpenFile {
    return this.stack[this.stack.length - 1];
  }

  get depth(): number {
    return this.stack.length;
  }

  open(file: SourceFile, nextPath = 0): void {
    this.stack.push(new OpenFile(file, nextPath));
  }

  close(): void {
    const { current } = this;
    if (current.conditionals.length > 0) throw current.unterminated();
    if (current.guard !== undefined) this.guards.set(current.file, current.guard);
    this.stack.pop();
  }

  markOnceOnly(): void {
    this.onceOnly.add(identityOf(this.current.file));
  }

  find(header: HeaderName): FoundFile | BuiltInHeader | undefined {
    return this.files.find(header, this.current.file.name, 0);
  }

  /** For `#include_next`. */
  findNext(header: HeaderName): FoundFile | BuiltInHeader | undefined {
    return this.files.find(header, undefined, this.current.nextPath);
  }

  enter({ file, nextPath }: FoundFile, position: Position): void {
    this.dependencies.add(file.name);
    const guard = this.guards.get(file);
    if (guard !== undefined && this.macros.has(guard)) return;
    if (this.onceOnly.size > 0 && this.onceOnly.has(identityOf(file))) return;
    if (this.depth > LIMITS.includeDepth) {
      throw new SourceError(position, `#include nests more than ${LIMITS.includeDepth} deep`);
    }
    if (++this.inclusions > LIMITS.inclusions) {
      throw new SourceError(position, `files are included more than ${formatLimit(LIMITS.inclusions)} times`);
    }
    if ((this.includedCharacters += file.text.length) > LIMITS.includedCharacters) {
      throw new SourceError(
        position,
        `included files come to more than ${formatLimit(LIMITS.includedCharacters)} characters`,
      );
    }
    this.open(file, nextPath);
  }

  /** A built-in header has only macros to give: its declarations are the library's, and always visible. */
  enterBuiltIn(name: string, header: BuiltInHeader): void {
    if (header.absent) this.skipped.add(name);
    for (const definitions of header.macros) {
      if (!this.definedAlready.has(definitions)) this.macros.addBuiltIns(definitions);
      this.definedAlready.add(definitions);
    }
    // The standard asks that this one be read afresh each time.
    if (name === "assert.h" || name === "cassert")
      this.macros.addBuiltIns(this.macros.has("NDEBUG") ? ASSERT_DISABLED : ASSERT_ENABLED);
  }
}
