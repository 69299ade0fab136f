/** Reads the library as the build stored it, in the form that packing.ts describes. */
import { NO_POSITION } from "../../support/source.ts";
import { tokenize } from "../preprocess/lexer.ts";
import type { Token } from "../token.ts";
import { DECLARATIONS, INDEX, WORDS } from "./index.generated.ts";
import { bucketOf, CONDITIONS, unpackNumbers } from "./packing.ts";

/** The numbers of the declarations of `a::b::name`. A namespace has none, and a name that is not there has no list. */
export function findDeclarations(qualifiedName: string): number[] | undefined {
  const bucket = INDEX[bucketOf(qualifiedName)];
  const found = bucket.indexOf(` ${qualifiedName} `);
  if (found < 0) return undefined;
  const start = found + qualifiedName.length + 2;
  return unpackNumbers(bucket.slice(start, bucket.indexOf("\t", start)));
}

export function qualifiedNames(): string[] {
  return INDEX.join("").match(/(?<= )\S*(?= )/g)!;
}

/** The dialect or the family of targets that a declaration is for; empty if it is for all. */
export function conditionOf(declaration: number): string {
  return CONDITIONS[unpackNumbers(DECLARATIONS[declaration][0])[0]];
}

/** The library's tokens have no positions, so one serves for every use of a word. */
const tokens = new Map<number, Token>();

export function tokensOf(declaration: number): Token[] {
  return unpackNumbers(DECLARATIONS[declaration].slice(1)).map((word) => {
    let token = tokens.get(word);
    if (!token) tokens.set(word, (token = tokenize(WORDS[word], NO_POSITION)[0]));
    return token;
  });
}
