/** Bounds that turn runaway input into a prompt error. docs/preprocessor.md states them. */
export const LIMITS = {
  includeDepth: 200,
  inclusions: 100_000,
  /** A file counts each time that it is read. */
  includedCharacters: 100_000_000,
  /** Macro calls inside one another's arguments, and brackets and operators inside one another in `#if`. */
  nesting: 512,
  /** All the tokens that macros take and produce, those that expand further included. */
  expandedTokens: 8_000_000,
  outputTokens: 5_000_000,
  /** All the characters that `#` and `##` produce. */
  joinedCharacters: 100_000_000,
} as const;

export function formatLimit(limit: number): string {
  return limit.toLocaleString("en-US");
}
