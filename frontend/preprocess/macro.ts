/** A macro's definition, parsed once into the form that substitution wants. */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import type { Token } from "../token.ts";
import { tokenize } from "./lexer.ts";

/** One operand of a macro's body. */
export interface Part {
  /** The token itself, the parameter's name, or `__VA_OPT__`. */
  token: Token;
  /** The index of the parameter that it names, or -1. */
  parameter: number;
  /** What `__VA_OPT__` encloses. */
  optional: Part[] | undefined;
  /** The `#` before it. */
  hash: Token | undefined;
  /** Whether `##` stands before it. */
  pasted: boolean;
}

export interface Macro {
  name: string;
  position: Position;
  /** Each one's index, or undefined for an object-like macro. The variadic parameter, if any, is the last. */
  parameters: Map<string, number> | undefined;
  variadic: boolean;
  body: Token[];
  parts: Part[];
}

/** Parses what follows `#define`, the name first. */
export function parseMacro(line: Token[]): Macro {
  const { text: name, position } = line[0];
  const macro: Macro = { name, position, parameters: undefined, variadic: false, body: [], parts: [] };
  const isFunctionLike = line.length > 1 && line[1].text === "(" && !line[1].spaceBefore;
  macro.body = line.slice(isFunctionLike ? parseParameters(macro, line) : 1);
  macro.parts = parseParts(macro, macro.body, macro.variadic);
  return macro;
}

/** Returns the index at which the body starts. */
function parseParameters(macro: Macro, line: Token[]): number {
  const parameters = (macro.parameters = new Map<string, number>());
  if (line[2]?.text === ")") return 3;
  const fail = (at: number, message: string): SourceError =>
    new SourceError((line[at] ?? line.at(-1)).position, message);
  for (let at = 2; ; at++) {
    const name = line[at]?.kind === "identifier" ? line[at++].text : undefined;
    macro.variadic = line[at]?.text === "...";
    if (macro.variadic) at++;
    else if (name === undefined) throw fail(at, "expected a name in the macro's parameter list");
    if (name !== undefined && parameters.has(name)) throw fail(at - 1, `duplicate macro parameter name '${name}'`);
    parameters.set(name ?? "__VA_ARGS__", parameters.size);
    if (line[at]?.text === ")") return at + 1;
    if (macro.variadic || line[at]?.text !== ",") throw fail(at, "missing ')' in macro parameter list");
  }
}

function parseParts(macro: Macro, body: Token[], allowOptional: boolean): Part[] {
  for (const edge of [body[0], body.at(-1)]) {
    if (edge?.text === "##") throw new SourceError(edge.position, "'##' cannot appear at either end of a macro's body");
  }
  const parts: Part[] = [];
  for (let at = 0; at < body.length; at++) {
    if (body[at].text === "##") continue;
    const pasted = at > 0 && body[at - 1].text === "##";
    const hash = macro.parameters && body[at].text === "#" ? body[at++] : undefined;
    const token = body[at] ?? hash;
    const parameter = macro.parameters?.get(token.text) ?? -1;
    let optional: Part[] | undefined;
    if (macro.variadic && token.text === "__VA_OPT__") {
      if (!allowOptional) throw new SourceError(token.position, "__VA_OPT__ cannot be nested");
      const close = closingParenthesis(body, at + 1);
      if (close < 0) throw new SourceError(token.position, "__VA_OPT__ needs its tokens in parentheses");
      optional = parseParts(macro, body.slice(at + 2, close), false);
      at = close;
    }
    if (hash && parameter < 0 && !optional) {
      throw new SourceError(hash.position, "'#' is not followed by a macro parameter");
    }
    parts.push({ token, parameter, optional, hash, pasted });
  }
  return parts;
}

/** The index of the `)` that closes a `(` at `open`, or -1. */
export function closingParenthesis(tokens: readonly Token[], open: number): number {
  if (tokens[open]?.text !== "(") return -1;
  for (let at = open, depth = 0; at < tokens.length; at++) {
    if (tokens[at].text === "(") depth++;
    else if (tokens[at].text === ")" && --depth === 0) return at;
  }
  return -1;
}

/** The tokens as text, with one space wherever the source had any. */
export function spell(tokens: readonly Token[], spellOne = (token: Token): string => token.text): string {
  return tokens.map((token, index) => (index > 0 && token.spaceBefore ? " " : "") + spellOne(token)).join("");
}

export function isSameDefinition(a: Macro, b: Macro): boolean {
  const listOf = ({ parameters }: Macro): string | undefined => parameters && [...parameters.keys()].join();
  return listOf(a) === listOf(b) && spell(a.body) === spell(b.body);
}

/** Built-in definitions by name, each the text that would follow `#define`. */
export type Definitions = ReadonlyMap<string, string>;

/** The lines that `define` gives for each of the words. */
export function forEachWord(words: string, define: (word: string) => string): string {
  return words.split(/\s+/).map(define).join("\n");
}

/** Indexes definitions written one to a line. Their text is lexed only when a program uses them. */
export function definitions(lines: string): Definitions {
  return new Map(Array.from(lines.matchAll(/(\w+).*/g), ([line, name]) => [name, line]));
}

const parsedBuiltIns = new Map<string, Macro>();

export class MacroTable {
  /** Shared by every compile for one target, so it is never changed. */
  private readonly predefined: Definitions;
  /** What has been defined since. Null undefines. */
  private readonly changes = new Map<string, Macro | string | null>();

  constructor(predefined: Definitions) {
    this.predefined = predefined;
  }

  get(name: string): Macro | undefined {
    const entry = this.entryFor(name);
    if (typeof entry !== "string") return entry;
    let macro = parsedBuiltIns.get(entry);
    if (!macro) parsedBuiltIns.set(entry, (macro = parseMacro(tokenize(entry, NO_POSITION))));
    return macro;
  }

  has(name: string): boolean {
    return this.entryFor(name) !== undefined;
  }

  set(name: string, macro: Macro | undefined): void {
    this.changes.set(name, macro ?? null);
  }

  addBuiltIns(builtIns: Definitions): void {
    builtIns.forEach((definition, name) => this.changes.set(name, definition));
  }

  private entryFor(name: string): Macro | string | undefined {
    const change = this.changes.get(name);
    return change === null ? undefined : (change ?? this.predefined.get(name));
  }
}
