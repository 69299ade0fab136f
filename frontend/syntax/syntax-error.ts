/** Puts a failed parse into words. */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION } from "../../support/source.ts";
import type { Token } from "../token.ts";

const TYPE_WORD = /^(void|bool|char|short|int|long|signed|unsigned|float|double|auto)$/;

/** The parser got as far as the token `at`. `expectation` is what it wanted there, if that has a name. */
export function syntaxError(tokens: Token[], at: number, expectation: string): SourceError {
  const [found, before, earlier] = [tokens[at], tokens[at - 1], tokens[at - 2]];
  const stray = [before, found].find((token) => token?.kind === "other" && token.text);
  if (stray) return unclosedQuote(stray) ?? new SourceError(stray.position, `unexpected character '${stray.text}'`);
  if (!expectation)
    return new SourceError(found.position, found.text ? `unexpected '${found.text}'` : "unexpected end of file");
  if (expectation === "';'" && TYPE_WORD.test(before.text))
    return new SourceError(found.position, `expected a name after '${before.text}'`);
  if (expectation === "an expression" && TYPE_WORD.test(found.text) && before?.text === "<")
    return new SourceError(earlier.position, `'${earlier.text}' is not a template`);
  // What ends a construct belongs to the token before, which may be on another line.
  const follows = /^'[;:]'/.test(expectation) && before.position !== NO_POSITION && before.position < found.position;
  return new SourceError(follows ? before.position + before.text.length : found.position, `expected ${expectation}`);
}

/** The lexer makes one token of such a quote and the rest of its line. */
export function unclosedQuote({ kind, text, position }: Token): SourceError | undefined {
  const quote = kind === "other" ? /["']/.exec(text)?.[0] : undefined;
  return quote === undefined ? undefined : new SourceError(position, `missing terminating ${quote} character`);
}
