/** A file that is being read, with its open conditionals. */
import { SourceError } from "../../support/diagnostics.ts";
import type { Position, SourceFile } from "../../support/source.ts";
import type { Token } from "../token.ts";
import { Lexer } from "./lexer.ts";
import { spell } from "./macro.ts";

export interface Conditional {
  position: Position;
  /** Whether one of its groups has been chosen. */
  taken: boolean;
  seenElse: boolean;
  /** Set if the choice, or that of a conditional around it, may not be a real build's. */
  doubt: SourceError | undefined;
  /** The doubt about the group that it stands in. */
  readonly outerDoubt: SourceError | undefined;
}

export const OPENS_CONDITIONAL = new Set(["if", "ifdef", "ifndef"]);
export const CONTINUES_CONDITIONAL = new Set(["elif", "elifdef", "elifndef", "else", "endif"]);

/** `ifndef X`, `if !defined X` or `if !defined(X)`. */
const GUARD_TEST = /^(?:ifndef |if ! ?defined ?\(? ?)(\w+) ?\)?$/;

export class OpenFile {
  readonly file: SourceFile;
  readonly lexer: Lexer;
  /** The include path at which `#include_next` goes on. */
  readonly nextPath: number;
  readonly conditionals: Conditional[] = [];
  /** The macro of an `#ifndef` that has enclosed all that was read so far. */
  guard: string | undefined;
  private atStart = true;

  constructor(file: SourceFile, nextPath: number) {
    this.file = file;
    this.lexer = new Lexer(file.text, file.base);
    this.nextPath = nextPath;
  }

  /** The next token. If it is the `#` of a directive, the caller reads the rest of the line. */
  next(): Token | undefined {
    const token = this.lexer.next();
    if (token && this.conditionals.length === 0) {
      this.guard = undefined;
      if (token.text !== "#") this.atStart = false;
    }
    return token;
  }

  /** Watches each directive for the pattern of an include guard. */
  noteDirective(name: string, line: Token[]): void {
    if (this.atStart) {
      this.atStart = false;
      this.guard = GUARD_TEST.exec(`${name} ${spell(line)}`)?.[1];
    } else if (this.conditionals.length === 1 && name.startsWith("el")) {
      this.guard = undefined;
    }
  }

  /** Skips a group that was not chosen, and returns the name of the directive that ends it. */
  skipGroup(): Token {
    for (let depth = 0; this.lexer.skipToDirective();) {
      const name = this.lexer.nextInLine();
      if (!name) continue;
      if (OPENS_CONDITIONAL.has(name.text)) depth++;
      else if (depth === 0 && CONTINUES_CONDITIONAL.has(name.text)) return name;
      else if (name.text === "endif") depth--;
    }
    throw this.unterminated();
  }

  unterminated(): SourceError {
    return new SourceError(this.conditionals[this.conditionals.length - 1].position, "this conditional has no #endif");
  }

  /** The text between two positions. */
  slice(start: Position, end: Position): string {
    return this.file.text.slice(start - this.file.base, end - this.file.base);
  }

  /** `#line`: calls the next line `line` of `name`. */
  renumber(line: number, name: string | undefined): void {
    const { renumberings, base } = this.file;
    const offset = this.lexer.position - base + 1;
    const last = renumberings.at(-1);
    // A file that is read a second time has its entries already.
    if (!last || last.offset < offset) renumberings.push({ offset, line, name: name ?? last?.name ?? this.file.name });
  }
}
