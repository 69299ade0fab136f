/** What the generated parser runs on: a place in the tokens, the questions to sema, and the parts that wait for it. */
import { SourceError } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import type { Token } from "../token.ts";
import { outline } from "./outline.ts";
import { syntaxError } from "./syntax-error.ts";
import type { Expression, Name } from "./syntax.ts";
import { TERMINALS } from "./terminals.generated.ts";
import { END, IDENTIFIER, type Mark, terminalId, type TokenStream } from "./token-stream.ts";

/** Gives a value and moves past what it matched, or gives undefined and stays. */
export type Rule<T> = (cursor: Cursor) => T | undefined;

export interface Question {
  token: Token;
  next: Token;
  /** The `A::` or the `x.` that the name follows. */
  qualifier: Name | undefined;
  object: { value: Expression; arrow: boolean } | undefined;
}

/** Sema, as the parser sees it. */
export interface Oracle {
  /** A name that nothing declares gives the error to report, should the parse fail for want of it. */
  classify(question: Question): Mark | (() => SourceError);
}

const LESS = terminalId("<");
const SCOPE = terminalId("::");
const SEMICOLON = terminalId(";");
const OPENING_BRACE = terminalId("{");
const CLOSING_BRACE = terminalId("}");
const CLOSERS = [END, terminalId(")"), terminalId("]"), CLOSING_BRACE];
const MAX_NESTING = 1024;
const MAX_STATEMENT_DEPTH = 256;

/** A run of tokens that is parsed when sema reaches it, and only once: a template is the same syntax checked again. */
export class Later<T> {
  readonly stream: TokenStream;
  readonly start: number;
  readonly end: number;
  readonly rule: Rule<T>;
  parsed: T | undefined = undefined;

  constructor(stream: TokenStream, start: number, end: number, rule: Rule<T>) {
    this.stream = stream;
    this.start = start;
    this.end = end;
    this.rule = rule;
  }

  get position(): Position {
    return this.stream.tokens[this.start].position;
  }

  get tokens(): Token[] {
    return this.stream.tokens.slice(this.start, this.end);
  }

  parse(oracle: Oracle): T {
    if (this.parsed !== undefined) return this.parsed;
    const cursor = new Cursor(this.stream, this.start, this.end, oracle);
    const parsed = this.rule(cursor);
    if (parsed !== undefined && cursor.at === this.end) return (this.parsed = parsed);
    const closer = this.stream.textAt(this.end);
    cursor.expected(parsed === undefined ? "" : `'${closer.length === 1 ? closer : ";"}'`);
    // The answers may have been given in a scope that a failed substitution made.
    this.stream.marks.fill(undefined, this.start, this.end);
    throw cursor.error();
  }
}

export class Cursor {
  readonly stream: TokenStream;
  readonly kinds: number[];
  at: number;
  /** What a left-recursive rule has matched so far, and where that ends: the qualifier or object of the next name. */
  left: unknown = undefined;
  leftEnd = -1;
  depth = 0;
  private readonly end: number;
  private readonly oracle: Oracle;
  private statementDepth = 0;

  private memos: Map<number, { value: unknown; end: number }> | undefined = undefined;
  private farthest = -1;
  private expectation = "";
  private undeclared: (() => SourceError) | undefined = undefined;

  constructor(stream: TokenStream, start: number, end: number, oracle: Oracle) {
    this.stream = stream;
    this.kinds = stream.kinds;
    this.at = start;
    this.end = end;
    this.oracle = oracle;
  }

  positionOf(index: number): Position {
    return this.stream.tokens[index].position;
  }

  take(): Token {
    return this.stream.tokens[this.at++];
  }

  accept(kind: number): Token | undefined {
    return this.kinds[this.at] === kind ? this.take() : undefined;
  }

  acceptMarked(mark: Mark): Token | undefined {
    const { at, kinds } = this;
    if (kinds[at] !== IDENTIFIER || (mark !== "type" && kinds[at + 1] !== LESS)) return undefined;
    return (this.stream.marks[at] ??= this.ask()) === mark ? this.take() : undefined;
  }

  sees(rule: Rule<unknown>): boolean {
    const { at } = this;
    const matches = rule(this) !== undefined;
    this.at = at;
    return matches;
  }

  repeat<T>(rule: Rule<T>): T[] {
    const values: T[] = [];
    for (let value = rule(this); value !== undefined; value = rule(this)) values.push(value);
    return values;
  }

  /** For a rule that several alternatives begin with, which nesting would otherwise parse exponentially often. */
  remember<T>(rule: Rule<T>): T | undefined {
    const { at } = this;
    let memo = (this.memos ??= new Map()).get(at);
    if (!memo) this.memos.set(at, (memo = { value: rule(this), end: this.at }));
    this.at = memo.end;
    return memo.value as T | undefined;
  }

  /** Every name is tried as a qualifier, several times over, and for most the next token rules that out. */
  tryQualifier<T>(rule: Rule<T>): T | undefined {
    const { at, kinds } = this;
    return kinds[at] === IDENTIFIER && kinds[at + 1] !== SCOPE && kinds[at + 1] !== LESS ? undefined : rule(this);
  }

  /** For a rule that can hold itself with no bracket between. */
  nest<T>(rule: Rule<T>): T | undefined {
    this.deepen();
    const value = rule(this);
    this.depth--;
    return value;
  }

  /** Sema takes far more stack for a statement than for an operator. A block is counted as a bracket. */
  nestStatement<T>(rule: Rule<T>): T | undefined {
    if (this.kinds[this.at] === OPENING_BRACE) return rule(this);
    if (++this.statementDepth > MAX_STATEMENT_DEPTH)
      throw new SourceError(this.positionOf(this.at), `statements are nested more than ${MAX_STATEMENT_DEPTH} deep`);
    const value = rule(this);
    this.statementDepth--;
    return value;
  }

  /** Each link of `a.b.c` or `f(x)[i]` holds all that is before it, so it too is a level. */
  deepen(): void {
    if (++this.depth > MAX_NESTING)
      throw new SourceError(this.positionOf(this.at), `code is nested more than ${MAX_NESTING} deep`);
  }

  later<T>(rule: Rule<T>, stop: number): Later<T> | undefined {
    const { kinds, stream } = this;
    let end = this.at;
    for (; kinds[end] !== stop; end = stream.closers[end] + 1) {
      if ((kinds[end] !== SEMICOLON || stop === CLOSING_BRACE) && !CLOSERS.includes(kinds[end])) continue;
      if (end > this.at) this.expected(`'${TERMINALS[stop]}'`, end);
      return undefined;
    }
    return this.defer(rule, end);
  }

  rest<T>(rule: Rule<T>): Later<T> | undefined {
    return this.defer(rule, this.end);
  }

  each<T>(rule: Rule<T>): Later<T>[] {
    const parts: Later<T>[] = [];
    while (!CLOSERS.includes(this.kinds[this.at])) {
      if (!this.accept(SEMICOLON)) parts.push(this.defer(rule, outline(this.stream, this.at).end)!);
    }
    return parts;
  }

  /** Gives up on a sequence that began at `start`, having failed to find `expectation` here, if it has a name. */
  backtrack(start: number, expectation: string): undefined {
    if (this.at > start && expectation) this.expected(expectation);
    this.at = start;
    return undefined;
  }

  /** The failure that got farthest is reported; among those, that of the outermost rule, which fails last. */
  expected(expectation: string, at = this.at): void {
    if (at < this.farthest || (at === this.farthest && !expectation)) return;
    this.farthest = at;
    this.expectation = expectation;
  }

  error(): SourceError {
    return this.undeclared?.() ?? syntaxError(this.stream.tokens, this.farthest, this.expectation);
  }

  private defer<T>(rule: Rule<T>, end: number): Later<T> | undefined {
    const start = this.at;
    if (start >= end) return undefined;
    this.at = end;
    return new Later(this.stream, start, end, rule);
  }

  private ask(): Mark {
    const { tokens } = this.stream;
    const before = tokens[this.at - 1]?.text;
    const isMember = before === "." || before === "->";
    // `->` also introduces a trailing return type, which follows no expression.
    const follows = this.leftEnd === (isMember ? this.at - 1 : this.at);
    const answer = this.oracle.classify({
      token: tokens[this.at],
      next: tokens[this.at + 1],
      qualifier: follows && before === "::" ? (this.left as Name) : undefined,
      object: follows && isMember ? { value: this.left as Expression, arrow: before === "->" } : undefined,
    });
    if (typeof answer === "string") return answer;
    this.undeclared ??= answer;
    return "name";
  }
}
