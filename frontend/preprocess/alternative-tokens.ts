import { createToken, type Token } from "../token.ts";

const OPERATORS = new Map([
  ["and", "&&"],
  ["and_eq", "&="],
  ["bitand", "&"],
  ["bitor", "|"],
  ["compl", "~"],
  ["not", "!"],
  ["not_eq", "!="],
  ["or", "||"],
  ["or_eq", "|="],
  ["xor", "^"],
  ["xor_eq", "^="],
]);

/** C++'s words for operators stay words until expansion is over, because macros paste them: `atomic_##and`. */
export function translateAlternative(token: Token): Token {
  const operator = token.kind === "identifier" && token.text.length <= 6 ? OPERATORS.get(token.text) : undefined;
  return operator ? createToken("punctuator", operator, token.position, token.spaceBefore, token.startsLine) : token;
}
