/** LLVM's text as tokens, and a cursor over them. */
import { SourceError } from "../../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../../support/source.ts";
import { unquote } from "../spelling.ts";

export interface Token {
  /** `group` is `#0`; `metadata` is `!name` or `!0`. */
  kind: "word" | "number" | "string" | "label" | "local" | "global" | "metadata" | "group" | "comdat" | "mark" | "end";
  /** Without sigil, colon or quotes. A string keeps its escapes, since they may stand for any bytes. */
  text: string;
  position: Position;
  startsLine: boolean;
}

const BLANK = /(?:\s+|;[^\r\n]*|\/\*[^]*?\*\/)*/y;
/** A sigil and a name; a name, perhaps a label's; or a mark. `kindOf` tells them apart, which is faster than groups. */
const TOKEN = /\$[-\w$.]*:|[%@#$](?:[-\w$.]+|"[^"]*")|![-\w$.]+|(?:[-+\w$.]+|"[^"]*"):?|[=,*|!(){}<>[\]]/y;
const SIGILS: Record<string, Token["kind"]> = {
  "%": "local",
  "@": "global",
  "!": "metadata",
  "#": "group",
  $: "comdat",
};
export const CLOSERS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Keeps the reader's recursion, which follows brackets, far from the end of the stack. */
const MAX_DEPTH = 32;

function kindOf(spelling: string): Token["kind"] {
  const first = spelling[0];
  if (spelling[spelling.length - 1] === ":") return "label";
  if (first >= "a" && first <= "z") return "word";
  if (spelling.length > 1 && first in SIGILS) return SIGILS[first];
  if (first === '"') return "string";
  if (/^[-+]?\d/.test(spelling)) return "number";
  return /^\w/.test(spelling) ? "word" : "mark";
}

function textOf(kind: Token["kind"], spelling: string): string {
  if (kind === "word" || kind === "number" || kind === "mark") return spelling;
  if (kind === "string") return spelling.slice(1, -1);
  const name = kind === "label" ? spelling.slice(0, -1) : spelling.slice(1);
  return name.startsWith('"') ? unquote(name.slice(1, -1)) : name;
}

/** Most tokens follow one space or none, which needs no pattern. */
function skipBlanks(source: string, from: number): number {
  const at = source[from] === " " ? from + 1 : from;
  const next = source[at];
  if (next > " " && next <= "~" && next !== ";" && next !== "/") return at;
  BLANK.lastIndex = at;
  BLANK.test(source);
  return BLANK.lastIndex;
}

/** Brackets are known to match after this. With `NO_POSITION` as the base, no token has a position. */
function tokenize(source: string, base: Position): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let end = 0, nextLine = 0; ; end = TOKEN.lastIndex) {
    const start = (TOKEN.lastIndex = skipBlanks(source, end));
    const position = base === NO_POSITION ? base : base + start;
    if (start === source.length) {
      const unclosed = open.at(-1);
      if (unclosed) fail(unclosed, `this '${unclosed.text}' is never closed`);
      tokens.push({ kind: "end", text: "", position, startsLine: true });
      return tokens;
    }
    if (!TOKEN.test(source)) {
      const found =
        source[start] === '"' ? "string with no closing quote" : `character ${JSON.stringify(source[start])}`;
      fail({ position }, `unexpected ${found} in IR text`);
    }
    const startsLine = nextLine <= start;
    if (startsLine) nextLine = source.indexOf("\n", start) + 1 || Infinity;
    const spelling = source.slice(start, TOKEN.lastIndex);
    const kind = kindOf(spelling);
    const token = { kind, text: textOf(kind, spelling), position, startsLine };
    tokens.push(token);
    if (kind === "mark") matchBracket(token, open);
  }
}

const isCloser = (mark: string): boolean => ")]}>".includes(mark);

function matchBracket(mark: Token, open: Token[]): void {
  const { text } = mark;
  if (CLOSERS[text] && open.push(mark) > MAX_DEPTH) fail(mark, `brackets are nested more than ${MAX_DEPTH} deep`);
  if (isCloser(text) && CLOSERS[open.pop()?.text ?? ""] !== text) fail(mark, `unmatched '${text}'`);
}

export function fail({ position }: { position: Position }, message: string): never {
  throw new SourceError(position, message);
}

export function unsupported(at: { position: Position }, what: string): never {
  return fail(at, `${what} is not supported in IR text`);
}

export class Cursor {
  private readonly tokens: Token[];
  index = 0;
  /** How many calls of `at` are under way. */
  detours = 0;

  constructor(source: string, base: Position) {
    this.tokens = tokenize(source, base);
  }

  get token(): Token {
    return this.tokens[this.index];
  }

  peek(): Token {
    return this.tokens[this.index + 1] ?? this.token;
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== "end") this.index++;
    return token;
  }

  /** Whether the current token is this word or mark. */
  is(text: string, token = this.token): boolean {
    return token.text === text && (token.kind === "word" || token.kind === "mark");
  }

  accept(text: string): boolean {
    if (!this.is(text)) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.expected(`'${text}'`);
  }

  take(kind: Token["kind"], what: string): Token {
    return this.token.kind === kind ? this.next() : this.expected(what);
  }

  expected(what: string): never {
    const { kind, text } = this.token;
    return fail(this.token, `expected ${what}, but found ${kind === "end" ? "the end of the file" : `'${text}'`}`);
  }

  /** A size, an alignment or an index. */
  count(): number {
    const token = this.take("number", "a number");
    return /^\d{1,15}$/.test(token.text) ? Number(token.text) : fail(token, `'${token.text}' is out of range here`);
  }

  /** Items with commas between them, up to and including `closer`. */
  list<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    if (this.accept(closer)) return items;
    do items.push(read());
    while (this.accept(","));
    this.expect(closer);
    return items;
  }

  parenthesized<Result>(read: () => Result): Result {
    this.expect("(");
    const result = read();
    this.expect(")");
    return result;
  }

  /** Passes one token, or a whole pair of brackets. */
  skip(): void {
    let depth = 0;
    do {
      const { kind, text } = this.next();
      if (kind === "mark" && CLOSERS[text]) depth++;
      else if (kind === "mark" && isCloser(text)) depth--;
    } while (depth > 0);
  }

  /** Passes a name and its arguments. */
  skipCall(): void {
    this.next();
    if (!this.is("(")) this.expected("'('");
    this.skip();
  }

  /** Reads somewhere else, then comes back. */
  at<Result>(index: number, read: () => Result): Result {
    const saved = this.index;
    this.index = index;
    this.detours++;
    const result = read();
    this.detours--;
    this.index = saved;
    return result;
  }
}
