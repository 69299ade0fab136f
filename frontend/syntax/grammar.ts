/** Loads the Ohm grammar, and restates its rules as the few kinds of pattern that the parser generator handles. */
import { readFileSync } from "node:fs";
import { type Grammar, grammar, pexprs } from "ohm-js";
import { bug } from "../../support/diagnostics.ts";

export type Pattern =
  | { kind: "terminal"; text: string }
  | { kind: "rule"; name: string; arguments: Pattern[] }
  | { kind: "sequence" | "choice"; parts: Pattern[] }
  | { kind: "optional" | "star" | "plus" | "lookahead" | "not"; part: Pattern };

export function readGrammarText(): string {
  return readFileSync(new URL("cuda.ohm", import.meta.url), "utf8");
}

export function loadGrammar(text = readGrammarText()): Grammar {
  return grammar(text);
}

/** The body of a rule, with its parameters replaced by the arguments of this use. */
export function expand(source: Grammar, name: string, actuals: Pattern[]): Pattern {
  const restate = (expression: unknown): Pattern => {
    if (expression instanceof pexprs.Terminal)
      return { kind: "terminal", text: (expression as unknown as { obj: string }).obj };
    const { factors, terms, expr, ruleName, args, index } = expression as OhmExpression;
    if (factors) return { kind: "sequence", parts: factors.map(restate) };
    if (terms) return { kind: "choice", parts: terms.map(restate) };
    if (ruleName) return { kind: "rule", name: ruleName, arguments: args.map(restate) };
    if (index !== undefined) return actuals[index];
    const kind =
      UNARY_KINDS[(expression as object).constructor.name] ?? bug(`rule ${name} uses more of Ohm than is generated`);
    return { kind, part: restate(expr) };
  };
  return restate(source.rules[name].body);
}

/** The fields of ohm-js's parsing expressions, which its own types leave out. */
interface OhmExpression {
  factors?: unknown[];
  terms?: unknown[];
  expr?: unknown;
  ruleName?: string;
  args: unknown[];
  index?: number;
}

const UNARY_KINDS: Record<string, "optional" | "star" | "plus" | "lookahead" | "not" | undefined> = {
  Opt: "optional",
  Star: "star",
  Plus: "plus",
  Lookahead: "lookahead",
  Not: "not",
};

/** Whether a part of a sequence hands a value to the action. */
export function hasValue(part: Pattern): boolean {
  return part.kind !== "terminal" && part.kind !== "lookahead" && part.kind !== "not";
}
