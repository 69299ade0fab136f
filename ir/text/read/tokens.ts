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

const NAME = String.raw`[-\w$.]+|"[^"]*"`;
const TOKEN = new RegExp(
  [
    String.raw`(?<blank>\s+|;.*|/\*[^]*?\*/)`,
    `(?<sigil>[%@#$]|!(?!"))(?<name>${NAME})`,
    `(?<label>${NAME}):`,
    `"(?<string>[^"]*)"`,
    String.raw`(?<number>0x[\dA-Za-z]+|[-+]?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)`,
    String.raw`(?<word>[a-zA-Z_][\w.]*)`,
    String.raw`\.\.\.|[=,*|!(){}<>[\]]`,
  ].join("|"),
  "y",
);
const SIGILS: Record<string, Token["kind"]> = {
  "%": "local",
  "@": "global",
  "!": "metadata",
  "#": "group",
  $: "comdat",
};
const CLOSERS: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}", "<": ">" };

/** Keeps the reader's recursion, which follows brackets, far from the end of the stack. */
const MAX_DEPTH = 32;

const nameOf = (spelling: string): string => (spelling.startsWith('"') ? unquote(spelling.slice(1, -1)) : spelling);

function classify(whole: string, groups: Record<string, string | undefined>): [Token["kind"], string] {
  if (groups.sigil) return [SIGILS[groups.sigil], nameOf(groups.name ?? "")];
  if (groups.label) return ["label", nameOf(groups.label)];
  if (groups.string !== undefined) return ["string", groups.string];
  return [groups.number ? "number" : groups.word ? "word" : "mark", whole];
}

/** Brackets are known to match after this. With `NO_POSITION` as the base, no token has a position. */
function tokenize(source: string, base: Position): Token[] {
  const positionAt = (offset: number): Position => (base === NO_POSITION ? base : base + offset);
  const tokens: Token[] = [];
  const open: Token[] = [];
  let startsLine = true;
  for (let offset = 0; offset < source.length; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(source);
    const position = positionAt(offset);
    if (!match?.groups) {
      const found =
        source[offset] === '"' ? "string with no closing quote" : `character ${JSON.stringify(source[offset])}`;
      throw new SourceError(position, `unexpected ${found} in IR text`);
    }
    if (match.groups.blank) {
      startsLine ||= match[0].includes("\n");
      continue;
    }
    const [kind, text] = classify(match[0], match.groups);
    const token = { kind, text, position, startsLine };
    tokens.push(token);
    startsLine = false;
    if (kind !== "mark") continue;
    if (CLOSERS[text] && open.push(token) > MAX_DEPTH) fail(token, `brackets are nested more than ${MAX_DEPTH} deep`);
    if (")]}>".includes(text) && CLOSERS[open.pop()?.text ?? ""] !== text) fail(token, `unmatched '${text}'`);
  }
  for (const token of open.slice(-1)) fail(token, `this '${token.text}' is never closed`);
  tokens.push({ kind: "end", text: "", position: positionAt(source.length), startsLine: true });
  return tokens;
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
    return this.is(text) && this.next() !== undefined;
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
      if (kind === "mark") depth += CLOSERS[text] ? 1 : ")]}>".includes(text) ? -1 : 0;
    } while (depth > 0);
  }

  /** Passes the rest of an instruction. */
  skipLine(): void {
    do this.skip();
    while (!this.token.startsLine && !this.is("}"));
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
