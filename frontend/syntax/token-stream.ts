/** The preprocessor's tokens as the parser wants them: numbered by terminal, with every bracket matched. */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION } from "../../support/source.ts";
import { createToken, type Token } from "../token.ts";
import type { Outline } from "./outline.ts";
import { unclosedQuote } from "./syntax-error.ts";
import { TERMINALS } from "./terminals.generated.ts";

/** What a name means where it stands. Only a name followed by `<` is ever marked as a template. */
export type Mark = "name" | "type" | "typeTemplate" | "template";

const TERMINAL_IDS = new Map(TERMINALS.map((text, id) => [text, id]));

export function terminalId(text: string): number {
  return TERMINAL_IDS.get(text)!;
}

export const END = terminalId("‹end›");
export const IDENTIFIER = terminalId("‹name›");
export const HALF_SHIFT = terminalId("‹>›");
const OTHER = terminalId("‹other›");
const LITERALS = {
  number: terminalId("‹number›"),
  character: terminalId("‹character›"),
  string: terminalId("‹string›"),
  other: OTHER,
};

const SYNONYMS = new Map([
  ["__restrict", "__restrict__"],
  ["__inline", "inline"],
  ["__inline__", "inline"],
  ["__asm", "asm"],
  ["__asm__", "asm"],
  ["__volatile", "volatile"],
  ["__volatile__", "volatile"],
  ["__const", "const"],
  ["__const__", "const"],
  ["__signed__", "signed"],
  ["__attribute", "__attribute__"],
  ["__alignof", "alignof"],
  ["__alignof__", "alignof"],
  ["__typeof", "__typeof__"],
  ["typeof", "__typeof__"],
  ["_Static_assert", "static_assert"],
]);
for (const [synonym, keyword] of SYNONYMS) TERMINAL_IDS.set(synonym, terminalId(keyword));

/** OpenCL C has C's keywords, so it may use the rest of C++'s as names. */
const C_TERMINAL_IDS = new Map([...TERMINAL_IDS, ["restrict", terminalId("__restrict__")]]);
const CPP_ONLY =
  "class new delete this template typename namespace using operator friend public protected private virtual explicit mutable try catch throw";
for (const keyword of CPP_ONLY.split(" ")) C_TERMINAL_IDS.delete(keyword);

const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };
const MAX_BRACKET_DEPTH = 256;

export class TokenStream {
  /** Ends with a token of kind `END`. */
  readonly tokens: Token[] = [];
  readonly kinds: number[] = [];
  /** For an opening bracket, the index of its partner; for any other token, its own. */
  readonly closers: number[] = [];
  readonly marks: (Mark | undefined)[];
  /** By their first tokens, those that have been asked for. The library's serve every compile. */
  readonly outlines = new Map<number, Outline>();
  /** Where the first half of each `>>` went, to find a token by its index in the preprocessor's output. */
  private readonly splits: number[] = [];

  constructor(input: readonly Token[], isC = false) {
    const keywords = isC ? C_TERMINAL_IDS : TERMINAL_IDS;
    const open: number[] = [];
    for (const token of input) {
      if (token.kind === "identifier") this.pushWord(token, keywords.get(token.text) ?? IDENTIFIER);
      else if (token.kind === "punctuator") this.pushPunctuator(token, open);
      else this.push(token, LITERALS[token.kind]);
    }
    const last = input.at(-1);
    const end = last && last.position !== NO_POSITION ? last.position + last.text.length : NO_POSITION;
    this.push(createToken("other", "", end), END);
    if (open.length > 0) this.failUnclosed(open.pop()!, this.tokens.at(-1)!);
    this.marks = Array<Mark | undefined>(this.kinds.length);
  }

  /** The index here of the preprocessor's token number `index`. */
  indexOf(index: number): number {
    return this.splits.reduce((shifted, split) => (split < shifted ? shifted + 1 : shifted), index);
  }

  /** Past the end it is empty, as the last token's is. */
  textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  private push(token: Token, kind: number): void {
    this.closers.push(this.tokens.length);
    this.tokens.push(token);
    this.kinds.push(kind);
  }

  private pushWord(token: Token, kind: number): void {
    const isSynonym = kind !== IDENTIFIER && TERMINALS[kind] !== token.text;
    this.push(isSynonym ? { ...token, text: TERMINALS[kind] } : token, kind);
  }

  private pushPunctuator(token: Token, open: number[]): void {
    if (token.text === "{" || token.text === ":") this.reserveFinal(this.tokens.length - 1);
    switch (token.text) {
      case ">>": {
        const half = { ...token, text: ">" };
        this.splits.push(this.tokens.length);
        this.push(half, HALF_SHIFT);
        return this.push(half, terminalId(">"));
      }
      case ";":
        if (open.length > 0 && this.startsList(open.at(-1)!)) this.failUnclosed(open.at(-1)!, token);
        break;
      case "(":
      case "[":
      case "{":
        if (open.push(this.tokens.length) > MAX_BRACKET_DEPTH) {
          throw new SourceError(token.position, `brackets are nested more than ${MAX_BRACKET_DEPTH} deep`);
        }
        break;
      case ")":
      case "]":
      case "}": {
        const opener = open.pop();
        if (opener === undefined || (token.text !== "}" && this.textAt(opener) === "{" && !this.startsList(opener)))
          throw new SourceError(token.position, `extraneous closing '${token.text}'`);
        if (CLOSERS[this.textAt(opener)] !== token.text) this.failUnclosed(opener, token);
        this.closers[opener] = this.tokens.length;
      }
    }
    this.push(token, TERMINAL_IDS.get(token.text) ?? OTHER);
  }

  /** `final` is reserved only after the name of a class that is being defined. */
  private reserveFinal(word: number): void {
    if (this.tokens[word]?.text !== "final") return;
    const followsName =
      this.tokens[word - 1]?.text === ">" || /^(struct|class|union|\))$/.test(this.tokens[word - 2]?.text);
    if (followsName) this.kinds[word] = terminalId("‹final›");
  }

  private startsList(opener: number): boolean {
    return this.textAt(opener) === "{" && this.tokens[opener - 1]?.text === "=";
  }

  private failUnclosed(opener: number, found: Token): never {
    // A string that lacks its quote has swallowed the brackets on its line.
    const swallower = this.tokens.slice(opener).map(unclosedQuote).find(Boolean);
    if (swallower) throw swallower;
    const { text, position } = this.tokens[opener];
    const ends = text === "{" ? [] : signsOfLostBracket(this.tokens[opener - 1]?.text, found);
    let stop = opener + 1;
    while (stop < this.tokens.length && !ends.includes(this.textAt(stop))) stop = this.closers[stop] + 1;
    const at = this.tokens[stop] ?? found;
    throw new SourceError(at.position, `expected '${CLOSERS[text]}'`, [
      { position, message: `to match this '${text}'` },
    ]);
  }
}

/** A statement that has lost its `)` shows it at its own `;` or its body, not at the end of the block. */
function signsOfLostBracket(wordBefore: string, found: Token): string[] {
  if (wordBefore === "for") return ["{"];
  return /^(if|while|switch)$/.test(wordBefore) || found.text === "" ? [";", "{"] : [";"];
}
