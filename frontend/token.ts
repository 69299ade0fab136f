import type { Position } from "../support/source.ts";

/** Keywords are identifiers until the parser sees them. `other` is a stray character or an unclosed quote. */
export type TokenKind = "identifier" | "number" | "character" | "string" | "punctuator" | "other";

export interface Token {
  readonly kind: TokenKind;
  /** The spelling, with prefix, quotes and suffix, and without line splices. */
  readonly text: string;
  /** Where the user wrote it: a token from a macro's body is placed at the use of that macro. */
  readonly position: Position;
  readonly spaceBefore: boolean;
  readonly startsLine: boolean;
}

export function createToken(
  kind: TokenKind,
  text: string,
  position: Position,
  spaceBefore = true,
  startsLine = false,
): Token {
  return { kind, text, position, spaceBefore, startsLine };
}
