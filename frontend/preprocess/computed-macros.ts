/** The built-in macros whose replacement no `#define` could express. */
import type { SourceMap } from "../../support/source.ts";
import { createToken, type Token } from "../token.ts";
import { closingParenthesis, definitions } from "./macro.ts";

/** Each is declared with an empty body, so that `defined` and `#undef` treat it as any other. */
export const COMPUTED_MACROS = definitions(`
  __LINE__
  __FILE__
  __FILE_NAME__
  __BASE_FILE__
  __COUNTER__
  __INCLUDE_LEVEL__
  __hiplet_unparenthesize(...)
`);

export interface MacroEnvironment {
  sources: SourceMap;
  counter: number;
  includeLevel(): number;
}

export function computeMacro(use: Token, args: readonly Token[][], environment: MacroEnvironment): Token[] | undefined {
  const { sources } = environment;
  const number = (value: number): Token[] => [createToken("number", String(value), use.position)];
  const string = (text: string): Token[] => [
    createToken("string", `"${text.replace(/["\\]/g, "\\$&")}"`, use.position),
  ];
  switch (use.text) {
    case "__LINE__":
      return number(sources.locate(use.position)?.line ?? 0);
    case "__FILE__":
      return string(sources.locate(use.position)?.file ?? "");
    case "__FILE_NAME__":
      return string(sources.locate(use.position)?.file.replace(/^.*[/\\]/, "") ?? "");
    case "__BASE_FILE__":
      return string(sources.files[0].name);
    case "__COUNTER__":
      return number(environment.counter++);
    case "__INCLUDE_LEVEL__":
      return number(environment.includeLevel());
    case "__hiplet_unparenthesize": {
      const [tokens] = args;
      return closingParenthesis(tokens, 0) === tokens.length - 1 ? tokens.slice(1, -1) : [...tokens];
    }
    default:
      return undefined;
  }
}
