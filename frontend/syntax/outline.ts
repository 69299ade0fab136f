/**
 * Finds where a declaration ends and what it declares, from its tokens and brackets alone. This is how host code is
 * skipped: it may use any library and any C++, and is parsed only if device code looks up one of these names. A name
 * too many costs a needless parse, nothing more.
 */
import { CONSTRUCTOR, CONVERSION, DESTRUCTOR } from "./syntax.ts";
import { IDENTIFIER, type TokenStream } from "./token-stream.ts";

export interface Outline {
  /** The index of the final `;`, or the one after a function's or namespace's `}`. */
  end: number;
  names: string[];
  /** The declared name has a qualifier, as in `void A::f() {}`. */
  isQualified: boolean;
  isFunction: boolean;
  /** The keywords outside brackets, before any initialiser. */
  keywords: string[];
}

/** Their parentheses hold no parameters. */
const TAKES_OPERAND = new Set([
  "__attribute__",
  "__declspec",
  "alignas",
  "__align__",
  "__launch_bounds__",
  "decltype",
  "__typeof__",
  "__underlying_type",
  "noexcept",
  "throw",
  "static_assert",
  "asm",
]);
const ENDS_DECLARATOR = new Set([
  "(",
  "[",
  "=",
  ",",
  ";",
  "{",
  ":",
  ")",
  "__attribute__",
  "alignas",
  "__align__",
  "...",
]);
const TAGS = new Set(["struct", "class", "union", "enum"]);
const ACCESS = new Set(["public", "protected", "private"]);

export function outline(stream: TokenStream, start: number): Outline {
  let known = stream.outlines.get(start);
  if (!known) stream.outlines.set(start, (known = findOutline(stream, start)));
  return known;
}

function findOutline(stream: TokenStream, start: number): Outline {
  const { tokens, closers } = stream;
  const result: Outline = { end: start, names: [], isQualified: false, isFunction: false, keywords: [] };
  if (ACCESS.has(tokens[start].text) && tokens[start + 1].text === ":") return { ...result, end: start + 2 };

  // What the tokens at hand belong to. Only a head declares a name.
  let part: "head" | "bases" | "function" | "memberInitializers" | "initializer" = "head";
  let previous = "";
  let at = start;
  for (; ; at = closers[at] + 1) {
    const { text, kind } = tokens[at];
    if (text === ";" || text === "}" || text === ")" || text === "]" || text === "") break;
    if (text === "," && part !== "memberInitializers" && part !== "bases") part = "head";
    // Only a missing `;` puts this in an initialiser, and the kernel must not vanish with it.
    if (part === "initializer" && text !== "__global__") continue;

    if (stream.kinds[at] === IDENTIFIER || text === "operator") {
      const last = text === "operator" ? endOfOperator(stream, at) : endOfTemplateId(stream, at);
      if (part === "head" && isDeclared(stream, start, at, last + 1))
        addName(result, stream, at, last, text === previous);
      previous = text;
      at = last;
    } else if (kind === "identifier") {
      result.keywords.push(text);
      if (text === "template") at = endOfTemplateId(stream, at);
      else if (TAKES_OPERAND.has(text) && tokens[at + 1].text === "(") at++;
    } else if (text === "(" && part === "head") {
      const nested = nestedName(stream, at);
      if (nested !== undefined) addName(result, stream, nested, nested);
      result.isFunction ||= nested === undefined || tokens[nested + 1].text === "(";
      part = "function";
    } else if (text === "=") {
      part = "initializer";
    } else if (text === ":") {
      part = part === "function" ? "memberInitializers" : "bases";
    } else if (text === "{") {
      const isBody = part === "function" || (part === "memberInitializers" && /^[)}.]/.test(tokens[at - 1].text));
      const isBlock = result.keywords.includes("namespace") || (at > start && tokens[at - 1].kind === "string");
      if (isBody || isBlock) {
        at = closers[at] + 1;
        break;
      }
      if (result.keywords.at(-1) !== "class" && result.keywords.includes("enum")) addEnumerators(result, stream, at);
      if (part === "bases") part = "head";
    }
  }
  result.end = at;
  return result;
}

function isDeclared(stream: TokenStream, start: number, first: number, next: number): boolean {
  const { tokens } = stream;
  if (tokens[next].text === "(") return !isPointer(tokens[next + 1].text) && nestedName(stream, next) === undefined;
  return ENDS_DECLARATOR.has(tokens[next].text) || (first > start && TAGS.has(tokens[first - 1].text));
}

function isPointer(text: string): boolean {
  return text === "*" || text === "&";
}

function addName(result: Outline, { tokens }: TokenStream, first: number, last: number, isRepeated = false): void {
  const isDestructor = tokens[first - 1]?.text === "~";
  let name = isDestructor ? DESTRUCTOR : tokens[first].text;
  if (name === "operator") {
    const symbols = tokens.slice(first + 1, last + 1);
    const isConversion = symbols[0]?.kind === "identifier" && !/^(new|delete)$/.test(symbols[0].text);
    name = isConversion ? CONVERSION : name + symbols.map((symbol) => symbol.text).join("");
  }
  const isQualified = tokens[first - (isDestructor ? 2 : 1)]?.text === "::" && !result.keywords.includes("using");
  result.names.push(isQualified && isRepeated && !isDestructor ? CONSTRUCTOR : name);
  result.isQualified ||= isQualified;
}

function addEnumerators(result: Outline, { tokens, closers }: TokenStream, open: number): void {
  for (let at = open + 1; at < closers[open]; at = closers[at] + 1) {
    if (at === open + 1 || tokens[at - 1].text === ",") result.names.push(tokens[at].text);
  }
}

/** The name in `(*name)`, `(*name[2])` or `(*name(int))`, if the parentheses at `open` hold such a declarator. */
function nestedName(stream: TokenStream, open: number): number | undefined {
  let star = open + 1;
  while (stream.textAt(endOfTemplateId(stream, star) + 1) === "::") star = endOfTemplateId(stream, star) + 2;
  if (!isPointer(stream.textAt(star))) return undefined;
  for (let at = star; at < stream.closers[open]; at++) if (stream.kinds[at] === IDENTIFIER) return at;
  return undefined;
}

function endOfOperator(stream: TokenStream, keyword: number): number {
  let at = stream.textAt(keyword + 1) === "(" ? keyword + 2 : keyword;
  while (!/^[(;{}]?$/.test(stream.textAt(at + 1))) at++;
  return at;
}

/**
 * The `>` that closes the list after `name`, or `name` itself if none follows. Without sema, `N < 3` inside the list
 * looks like the start of another; the last `>` before the declaration runs out is then the best guess.
 */
function endOfTemplateId(stream: TokenStream, name: number): number {
  if (stream.textAt(name + 1) !== "<") return name;
  let depth = 1;
  let lastCloser = name;
  for (let at = name + 2; depth > 0; at = stream.closers[at] + 1) {
    const text = stream.textAt(at);
    const startsBody = text === "{" && stream.textAt(at + 1) !== "}";
    if (startsBody || /^[;)\]}]?$/.test(text)) break;
    if (text === "<" && stream.tokens[at - 1].kind === "identifier") depth++;
    if (text === ">") {
      depth--;
      lastCloser = at;
    }
  }
  return lastCloser;
}
