/**
 * Compiles the grammar to a recursive-descent parser, at build time. Each rule becomes a function, once for each list
 * of arguments that it is used with; a choice becomes a switch on the next token; left recursion becomes a loop. The
 * output is TypeScript, so the compiler checks every action against the rule that calls it.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Grammar } from "ohm-js";
import { bug } from "../../support/diagnostics.ts";
import { actions } from "./actions.ts";
import { expand, hasValue, loadGrammar, type Pattern } from "./grammar.ts";

type Use = Pattern & { kind: "rule" };

/** The tokens that a pattern can begin with, or undefined for any. */
type First = Set<number> | undefined;

const ENTRY_RULES = ["TranslationUnit", "Declaration", "Expression"];
const MARKS: Record<string, string> = { typeName: "type", typeTemplateName: "typeTemplate", templateName: "template" };
/** Rules whose function is called through one of the cursor's methods. */
const GUARDS: Record<string, string> = {
  Qualifier: "tryQualifier",
  TemplateArguments: "remember",
  Unary: "nest",
  Assignment: "nest",
  Statement: "nestStatement",
  Declaration: "nest",
  AngledExpression: "nest",
  TemplateParameter: "nest",
  TypeId: "nest",
};
const MAX_TESTED_TOKENS = 2;
const INTERLEAVING: Record<string, string> = { Later: "later", Rest: "rest", Each: "each" };

class Generator {
  readonly terminals = ["‹end›", "‹name›", "‹other›"];
  readonly functions: string[] = [];
  private readonly grammar: Grammar = loadGrammar();
  private readonly names = new Map<string, string>();

  /** The name of a function that matches `pattern`. */
  functionFor(pattern: Pattern, hint: string): string {
    const key = JSON.stringify(pattern);
    let name = this.names.get(key);
    if (name) return name;
    const isPlainRule = pattern.kind === "rule" && pattern.arguments.length === 0;
    const stem = pattern.kind === "rule" ? pattern.name : hint;
    name = isPlainRule ? `parse${stem}` : `parse${stem}_${this.names.size}`;
    this.names.set(key, name);
    const isRule = pattern.kind === "rule" && !this.primitive(pattern, hint);
    const body = isRule ? this.ruleBody(pattern) : this.body(pattern, hint);
    const result = isRule ? this.resultType(pattern) : "";
    const isEntry = isPlainRule && ENTRY_RULES.includes(stem);
    this.functions.push(`${isEntry ? "export " : ""}function ${name}(p: Cursor)${result} {\n${body}\n}`);
    return name;
  }

  /** Stating the results of actions lets TypeScript infer the rest, in spite of recursion. */
  private resultType({ name }: Use): string {
    const stated = this.growingCases(name)[0]?.name ?? name;
    return stated in actions && stated !== "List" ? `: ReturnType<typeof actions.${stated}> | undefined` : "";
  }

  private ruleBody(use: Use): string {
    const body = expand(this.grammar, use.name, use.arguments);
    const growing = this.growingCases(use.name);
    if (body.kind === "choice" && growing.length > 0)
      return this.leftRecursion(use.name, growing, body.parts.slice(growing.length));
    return use.name in actions ? this.sequence(partsOf(body), use.name, use.name) : this.body(body, use.name);
  }

  private body(pattern: Pattern, hint: string): string {
    if (pattern.kind === "choice") return this.choice(pattern.parts, hint);
    if (pattern.kind === "sequence" || pattern.kind === "plus") return this.sequence(partsOf(pattern), hint);
    return `return ${this.match(pattern, hint)};`;
  }

  /** An expression that matches `pattern`. */
  private match(pattern: Pattern, hint: string): string {
    switch (pattern.kind) {
      case "terminal":
        return `p.accept(${this.terminal(pattern.text)})`;
      case "rule": {
        const guard = GUARDS[pattern.name];
        return (
          this.primitive(pattern, hint) ??
          (guard ? `p.${guard}(${this.functionFor(pattern, hint)})` : `${this.functionFor(pattern, hint)}(p)`)
        );
      }
      case "optional":
        return this.ifItCanBegin(pattern.part, this.match(pattern.part, hint));
      case "star":
      case "plus":
        return `p.repeat(${this.functionFor(pattern.part, hint)})`;
      case "lookahead":
      case "not":
        return `p.sees(${this.functionFor(pattern.part, hint)})`;
      default:
        return `${this.functionFor(pattern, hint)}(p)`;
    }
  }

  /** Most optional parts are absent, and a look at the next token spares the call. */
  private ifItCanBegin(pattern: Pattern, call: string): string {
    const first = pattern.kind === "terminal" ? undefined : this.first(pattern);
    if (!first || first.size > MAX_TESTED_TOKENS) return call;
    return `(${[...first].map((token) => `p.kinds[p.at] === ${token}`).join(" || ")} ? ${call} : undefined)`;
  }

  private primitive({ name, arguments: [part, stop] }: Use, hint: string): string | undefined {
    if (name === "identifier") return `p.accept(${this.terminal("‹name›")})`;
    if (name in MARKS) return `p.acceptMarked("${MARKS[name]}")`;
    if (!(name in INTERLEAVING)) return undefined;
    const rule = this.functionFor(part, hint);
    const operands = stop?.kind === "terminal" ? [rule, this.terminal(stop.text)] : [rule];
    return `p.${INTERLEAVING[name]}(${operands.join(", ")})`;
  }

  /** With `left`, the first part has been matched already, and is in that variable. */
  private sequence(parts: Pattern[], hint: string, action?: string, left?: string): string {
    const lines = ["const start = p.at;"];
    const values = left ? [left] : [];
    for (const part of parts) {
      const value = hasValue(part) ? `v${values.length}` : this.match(part, hint);
      if (hasValue(part)) {
        lines.push(`const ${value} = ${this.match(part, hint)};`);
        values.push(value);
      }
      if (part.kind === "optional" || part.kind === "star") continue;
      const fails = failureOf(part, value);
      lines.push(`if (${fails}) return p.backtrack(start, ${JSON.stringify(this.describe(part))});`);
    }
    if (!action && values.length !== 1) bug(`rule ${hint} has ${values.length} values and no action`);
    const position = `p.positionOf(${left ? "first" : "start"})`;
    const takesValues = action && actions[action as keyof typeof actions].length > 0;
    const operands = takesValues ? [position, ...values] : [];
    lines.push(action ? `return actions.${action}(${operands.join(", ")});` : `return ${values[0]};`);
    return lines.join("\n");
  }

  private choice(
    parts: Pattern[],
    hint: string,
    match = (part: Pattern): string => this.match(part, hint),
    first = (part: Pattern): First => this.first(part),
  ): string {
    const firsts = parts.map(first);
    const attempt = (token: number): string => {
      const viable = parts.filter((_, index) => firsts[index]?.has(token) ?? true);
      return viable[0]?.kind === "terminal" ? "p.take()" : viable.map(match).join(" ?? ") || "undefined";
    };
    const cases = new Map<string, string>();
    for (const token of new Set(firsts.flatMap((tokens) => [...(tokens ?? [])]))) {
      cases.set(attempt(token), `${cases.get(attempt(token)) ?? ""}case ${token}: `);
    }
    const arms = [...cases].map(([code, labels]) => `${labels}return ${code};`);
    return ["switch (p.kinds[p.at]) {", ...arms, `default: return ${attempt(-1)};`, "}"].join("\n");
  }

  /** The alternatives of a rule that begin with the rule itself. They come first. */
  private growingCases(name: string): Use[] {
    const body = this.grammar.rules[name].formals.length > 0 ? undefined : expand(this.grammar, name, []);
    return (body?.kind === "choice" ? body.parts : []).filter((part): part is Use => {
      if (part.kind !== "rule" || !part.name.startsWith(`${name}_`)) return false;
      const [head] = partsOf(expand(this.grammar, part.name, []));
      return head.kind === "rule" && head.name === name;
    });
  }

  private leftRecursion(name: string, growing: Use[], seeds: Pattern[]): string {
    const type = `ReturnType<typeof actions.${growing[0].name}>`;
    const tail = (use: Pattern): Pattern[] => partsOf(expand(this.grammar, (use as Use).name, [])).slice(1);
    const declare = (label: string, body: string): void => {
      this.functions.push(
        `function grow${label}(p: Cursor, first: number, left: ${type}): ${type} | undefined {\n${body}\n}`,
      );
    };
    for (const use of growing) declare(use.name, this.sequence(tail(use), name, use.name, "left"));
    declare(
      name,
      this.choice(
        growing,
        name,
        (use) => `grow${(use as Use).name}(p, first, left)`,
        (use) => this.first({ kind: "sequence", parts: tail(use) }),
      ),
    );
    return [
      "const { at: first, depth } = p;",
      `let left: ${type} | undefined;`,
      `for (let next: typeof left = ${this.match(seeds.length > 1 ? { kind: "choice", parts: seeds } : seeds[0], name)}; next; next = grow${name}(p, first, next)) {`,
      "p.left = left = next;",
      "p.leftEnd = p.at;",
      "p.deepen();",
      "}",
      "p.depth = depth;",
      "return left;",
    ].join("\n");
  }

  private first(pattern: Pattern, within: string[] = []): First {
    switch (pattern.kind) {
      case "terminal":
        return new Set([this.terminal(pattern.text)]);
      case "rule":
        if (pattern.name === "identifier" || pattern.name in MARKS) return new Set([this.terminal("‹name›")]);
        if (pattern.name in INTERLEAVING) return undefined;
        if (within.includes(pattern.name)) return new Set();
        return this.first(expand(this.grammar, pattern.name, pattern.arguments), [...within, pattern.name]);
      case "choice":
        return union(pattern.parts.map((part) => this.first(part, within)));
      case "sequence": {
        const required = pattern.parts.findIndex((part) => !["optional", "star", "not"].includes(part.kind));
        return required < 0
          ? undefined
          : union(pattern.parts.slice(0, required + 1).map((part) => this.first(part, within)));
      }
      case "not":
        return new Set();
      default:
        return this.first(pattern.part, within);
    }
  }

  /** What to tell the user was expected, or nothing if that would be in the grammar's terms. */
  private describe(pattern: Pattern): string {
    switch (pattern.kind) {
      case "terminal":
        return pattern.text === "::" ? "" : `'${pattern.text}'`;
      case "rule": {
        const { description, source } = this.grammar.rules[pattern.name];
        // Ohm makes a description up for a rule that has none.
        const isWritten = new RegExp(`^\\s*${pattern.name}\\s*\\(`).test(source.contents);
        if (isWritten) return description;
        return this.describe(
          pattern.name in INTERLEAVING ? pattern.arguments[0] : expand(this.grammar, pattern.name, pattern.arguments),
        );
      }
      case "sequence":
        return this.describe(
          pattern.parts.find((part) => part.kind !== "optional" && part.kind !== "star") ?? pattern.parts[0],
        );
      case "choice":
        return pattern.parts[0].kind === "rule" && !pattern.parts[0].name.includes("_")
          ? this.describe(pattern.parts[0])
          : "";
      case "not":
        return "";
      default:
        return this.describe(pattern.part);
    }
  }

  private terminal(text: string): number {
    if (!this.terminals.includes(text)) this.terminals.push(text);
    return this.terminals.indexOf(text);
  }
}

/** The condition under which a part has failed, given the code for its value. */
function failureOf({ kind }: Pattern, value: string): string {
  if (kind === "not") return value;
  return kind === "plus" ? `${value}.length === 0` : `!${value}`;
}

function partsOf(pattern: Pattern): Pattern[] {
  return pattern.kind === "sequence" ? pattern.parts : [pattern];
}

function union(sets: First[]): First {
  return sets.includes(undefined) ? undefined : new Set(sets.flatMap((set) => [...set!]));
}

export function generate(): void {
  const generator = new Generator();
  for (const name of ENTRY_RULES) generator.functionFor({ kind: "rule", name, arguments: [] }, name);
  writeGenerated(new URL("terminals.generated.ts", import.meta.url), [
    `export const TERMINALS = ${JSON.stringify(generator.terminals)};`,
  ]);
  writeGenerated(new URL("parser.generated.ts", import.meta.url), [
    'import { actions } from "./actions.ts";',
    'import type { Cursor } from "./cursor.ts";',
    ...generator.functions,
  ]);
}

export function writeGenerated(file: URL, lines: string[]): void {
  const text = ["// Generated by the build.", ...lines, ""].join("\n");
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
}
