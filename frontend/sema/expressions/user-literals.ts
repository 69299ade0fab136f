/** Literals with a suffix of the user's, such as `2.5_km`, which are calls of `operator""_km`. */
import { constant } from "../../ast/build.ts";
import { sameTypes } from "../../ast/compare.ts";
import type { Expression } from "../../ast/tree.ts";
import { ARITHMETIC_TYPES, CHAR, isFloating, SIZE, UNSIGNED_LONG_LONG } from "../../ast/types.ts";
import { readQuoted } from "../../literals.ts";
import { plainName } from "../../syntax/syntax.ts";
import type { Token } from "../../token.ts";
import { convertTo } from "../initialization/values.ts";
import { fail, type Scope } from "../scope.ts";
import { call } from "./calls.ts";
import { checkLiteral, stringLiteral } from "./literals.ts";
import type { OverloadSet } from "./operand.ts";
import { checkName } from "./references.ts";

const SUFFIX = /_\w*$/;

function withoutSuffix(token: Token): Token {
  return { ...token, text: token.text.replace(SUFFIX, "") };
}

function literalOperator({ text, position }: Token, scope: Scope): OverloadSet {
  const name = `operator""${SUFFIX.exec(text)![0]}`;
  const found = checkName(plainName(name, position), scope);
  return found.kind === "overloads" ? found : fail(position, `'${name}' is not a function`);
}

export function checkToken(token: Token, scope: Scope): Expression {
  if (!SUFFIX.test(token.text)) return checkLiteral(token);
  const { position } = token;
  const callee = literalOperator(token, scope);
  const bare = withoutSuffix(token);
  const value = checkLiteral(bare);
  if (token.kind === "character") return call(callee, [value], position, scope);
  // A number goes as its value if an operator takes that, and otherwise as its characters.
  const type = isFloating(value.type) ? ARITHMETIC_TYPES.get("long double")! : UNSIGNED_LONG_LONG;
  const routines = callee.candidates.filter((each) => each.kind === "routine");
  if (routines.some(({ type: { parameters } }) => sameTypes(parameters, [type])))
    return call(callee, [convertTo(value, type)], position, scope);
  const characters = new TextEncoder().encode(bare.text);
  if (routines.some(({ type: { parameters } }) => parameters.length === 1 && parameters[0].kind === "pointer"))
    return call(callee, [stringLiteral(characters, position)], position, scope);
  const templateArguments = Array.from(
    characters,
    (code) => ({ kind: "value", value: constant(CHAR, code, position) }) as const,
  );
  return call({ ...callee, templateArguments }, [], position, scope);
}

export function checkStrings(tokens: Token[], scope: Scope): Expression {
  const { position } = tokens[0];
  const bytes = tokens.map(withoutSuffix).flatMap(readQuoted);
  const string = stringLiteral(bytes, position);
  const suffixed = tokens.find(({ text }) => SUFFIX.test(text));
  return suffixed
    ? call(literalOperator(suffixed, scope), [string, constant(SIZE, bytes.length, position)], position, scope)
    : string;
}
