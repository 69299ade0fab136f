export type Language = "cuda" | "hip" | "cl";

/** The ABI strategies that users can compare. docs/strategies.md explains each. */
export const STRATEGIES = {
  coerce: ["none", "backend", "frontend"],
  structArgs: ["direct", "copy", "in-place", "split"],
  arrays: ["memory", "registers", "shared", "auto"],
  addressMap: ["generic-zero", "private-zero"],
} as const;

export type Strategies = { [Choice in keyof typeof STRATEGIES]: (typeof STRATEGIES)[Choice][number] };

export const DEFAULT_STRATEGIES: Strategies = {
  coerce: "frontend",
  structArgs: "split",
  arrays: "auto",
  addressMap: "generic-zero",
};

/** The options that shape the code, with every default filled in. */
export interface CodeOptions extends Strategies {
  optimize: 0 | 1 | 2 | 3;
  /** Approximate division, square root and library functions in single precision, with denormals flushed. */
  fastMath: boolean;
  /** Whether a multiplication and an addition may fuse. */
  contract: boolean;
}
