/**
 * Text to preprocessing tokens, as C++ divides it: `>>` is one token, and `<<<` is `<<` followed by `<`.
 *
 * Line splices are removed from the whole text first, so that nothing below needs to expect one in the middle of a
 * token or a comment's delimiter. A list of where they stood takes offsets back to the text as it was written.
 */
import { SourceError } from "../../support/diagnostics.ts";
import { lastAtOrBefore, NO_POSITION, type Position } from "../../support/source.ts";
import { createToken, type Token, type TokenKind } from "../token.ts";

const NEWLINE = 0x0a;
const CARRIAGE_RETURN = 0x0d;
/** Some DOS editors end a file with this. */
const END_OF_FILE = 0x1a;
const SPACE = 0x20;
const QUOTE = 0x22;
const APOSTROPHE = 0x27;
const STAR = 0x2a;
const DOT = 0x2e;
const SLASH = 0x2f;
const BACKSLASH = 0x5c;
const NO_BREAK_SPACE = 0xa0;

const SPLICE = /\\[ \t]*\r?\n/g;
const NUMBER = /\.?\d[\w.]*(?:(?:(?<=[eEpP])[+-]|'\w)[\w.]*)*/y;
const SUFFIX = /_\w*/y;
const RAW_STRING = /"([^\s()\\]{0,16})\([^]*?\)\1"(?:_\w*)?/y;
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;

const PUNCTUATORS = `<<= >>= ... ->* ## :: .* -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^=
  { } [ ] ( ) ; : , . ? ~ ! + - * / % ^ & | = < > #`.split(/\s+/);
const DIGRAPHS = { "%:%:": "##", "%:": "#", "<%": "{", "%>": "}", "<:": "[", ":>": "]" };

/** For each first character, the spellings to try, longest first. */
const PUNCTUATORS_BY_START = Array.from({ length: 128 }, (): { spelling: string; text: string }[] => []);
for (const [spelling, text] of [...Object.entries(DIGRAPHS), ...PUNCTUATORS.map((same) => [same, same])]) {
  PUNCTUATORS_BY_START[spelling.charCodeAt(0)].push({ spelling, text });
}

const IS_WORD_CHARACTER = new Uint8Array(128);
for (const [first, last] of ["az", "AZ", "09", "__", "$$"]) {
  IS_WORD_CHARACTER.fill(1, first.charCodeAt(0), last.charCodeAt(0) + 1);
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** From `offset` on, the spliced text is `removed` characters behind the written one. */
interface Splice {
  offset: number;
  removed: number;
}

export class Lexer {
  private readonly written: string;
  private readonly text: string;
  private readonly base: Position;
  private readonly splices: Splice[] = [];
  private offset = 0;
  private spaceBefore = true;
  private startsLine = true;
  /** The last punctuator scanned. Taking it from the table spares a new string, and translates digraphs. */
  private punctuator = "";

  constructor(written: string, base: Position) {
    this.written = written;
    this.base = base;
    let removed = 0;
    this.text = written.replace(SPLICE, (splice: string, at: number) => {
      this.splices.push({ offset: at - removed, removed: (removed += splice.length) });
      return "";
    });
  }

  /** Where the lexer stands. */
  get position(): Position {
    return this.positionAt(this.offset);
  }

  next(): Token | undefined {
    return this.skipBlanks(true) ? this.read() : undefined;
  }

  nextInLine(): Token | undefined {
    return this.skipBlanks(false) ? this.read() : undefined;
  }

  restOfLine(): Token[] {
    const tokens: Token[] = [];
    while (this.skipBlanks(false)) tokens.push(this.read());
    return tokens;
  }

  /** Moves past the next `#` that starts a line, making no tokens on the way. False at the end of the text. */
  skipToDirective(): boolean {
    while (this.skipBlanks(true)) {
      const { startsLine } = this;
      this.startsLine = false;
      if (this.scan() === "punctuator" && startsLine && this.punctuator === "#") return true;
    }
    return false;
  }

  private read(): Token {
    const start = this.offset;
    const kind = this.scan();
    const text = kind === "punctuator" ? this.punctuator : this.spelling(kind, start);
    const token = createToken(kind, text, this.positionAt(start), this.spaceBefore, this.startsLine);
    if (kind === "other") refuseInvisible(token);
    this.spaceBefore = this.startsLine = false;
    return token;
  }

  private spelling(kind: TokenKind, start: number): string {
    const text = this.text.slice(start, this.offset);
    const keepsSplices = kind === "string" && /^\w*R"/.test(text);
    return keepsSplices ? this.written.slice(this.writtenOffset(start), this.writtenOffset(this.offset - 1) + 1) : text;
  }

  /** Skips white space and comments, and says whether a token follows. */
  private skipBlanks(crossLines: boolean): boolean {
    const { text } = this;
    let at = this.offset;
    let found = false;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE) {
        if (!crossLines) break;
        this.startsLine = true;
        at++;
      } else if (code === SPACE || code <= CARRIAGE_RETURN || code === END_OF_FILE || code === NO_BREAK_SPACE) {
        at++;
      } else if (code === SLASH && text.charCodeAt(at + 1) === SLASH) {
        const end = text.indexOf("\n", at);
        at = end < 0 ? text.length : end;
      } else if (code === SLASH && text.charCodeAt(at + 1) === STAR) {
        const end = text.indexOf("*/", at + 2);
        if (end < 0) throw new SourceError(this.positionAt(at), "unterminated /* comment");
        at = end + 2;
      } else {
        found = true;
        break;
      }
    }
    if (at > this.offset) this.spaceBefore = true;
    this.offset = at;
    return found;
  }

  /** Moves past one token. */
  private scan(): TokenKind {
    const { text, offset } = this;
    const code = text.charCodeAt(offset);
    if (isDigit(code) || (code === DOT && isDigit(text.charCodeAt(offset + 1)))) {
      this.accept(NUMBER);
      return "number";
    }
    if (code < 128 ? IS_WORD_CHARACTER[code] : this.acceptUnicodeLetters()) return this.scanWord(offset);
    if (code === QUOTE || code === APOSTROPHE) return this.scanQuoted(code);
    if (code < 128 && this.scanPunctuator(code)) return "punctuator";
    this.offset += text.codePointAt(offset) === code ? 1 : 2;
    return "other";
  }

  /** An identifier, or a literal if the word turns out to be its prefix. */
  private scanWord(start: number): TokenKind {
    const { text } = this;
    let code = 0;
    do {
      let at = this.offset;
      while (at < text.length && (code = text.charCodeAt(at)) < 128 && IS_WORD_CHARACTER[code]) at++;
      this.offset = at;
    } while (code >= 128 && this.acceptUnicodeLetters());

    if (code !== QUOTE && code !== APOSTROPHE) return "identifier";
    const prefix = text.slice(start, this.offset);
    if (!LITERAL_PREFIX.test(prefix)) return "identifier";
    if (!prefix.endsWith("R")) return this.scanQuoted(code);
    if (code === APOSTROPHE) return "identifier";
    if (this.accept(RAW_STRING)) return "string";
    throw new SourceError(this.positionAt(start), "unterminated raw string");
  }

  /** An unclosed quote takes the rest of its line, as in `#error don't`. */
  private scanQuoted(quote: number): TokenKind {
    const { text } = this;
    let at = this.offset + 1;
    for (let code = text.charCodeAt(at); code !== quote; code = text.charCodeAt(at)) {
      if (at >= text.length || code === NEWLINE) {
        this.offset = Math.min(at, text.length);
        return "other";
      }
      at += code === BACKSLASH ? 2 : 1;
    }
    this.offset = at + 1;
    this.accept(SUFFIX);
    return quote === QUOTE ? "string" : "character";
  }

  private scanPunctuator(code: number): boolean {
    const { text, offset } = this;
    for (const candidate of PUNCTUATORS_BY_START[code]) {
      const { spelling } = candidate;
      if (spelling.length > 1) {
        if (text.charCodeAt(offset + 1) !== spelling.charCodeAt(1) || !text.startsWith(spelling, offset)) continue;
        // `vector<::T>` opens template arguments, not a bracket.
        if (spelling === "<:" && /^:[^:>]/.test(text.slice(offset + 2, offset + 4))) continue;
      }
      this.offset += spelling.length;
      this.punctuator = candidate.text;
      return true;
    }
    return false;
  }

  /** The pattern stands here because building it takes long, and few files need it. */
  private acceptUnicodeLetters(): boolean {
    return this.accept(/\p{ID_Continue}+/uy);
  }

  private accept(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    if (!pattern.test(this.text)) return false;
    this.offset = pattern.lastIndex;
    return true;
  }

  private writtenOffset(offset: number): number {
    const index = this.splices.length === 0 ? -1 : lastAtOrBefore(this.splices, offset, spliceOffset);
    return index < 0 ? offset : offset + this.splices[index].removed;
  }

  private positionAt(offset: number): Position {
    return this.base === NO_POSITION ? NO_POSITION : this.base + this.writtenOffset(offset);
  }
}

/** Any later message about such a character would point at nothing. */
function refuseInvisible({ text, position }: Token): void {
  if (!/^[\p{Cc}\p{Cf}\p{Z}]/u.test(text)) return;
  const code = text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  throw new SourceError(position, `the invisible character U+${code} is not allowed outside comments and literals`);
}

function spliceOffset(splice: Splice): number {
  return splice.offset;
}

/** All the tokens of `text`, whose first character is at `base`. With `NO_POSITION`, no token has a position. */
export function tokenize(text: string, base: Position): Token[] {
  const lexer = new Lexer(text, base);
  const tokens: Token[] = [];
  for (let token = lexer.next(); token; token = lexer.next()) tokens.push(token);
  return tokens;
}
