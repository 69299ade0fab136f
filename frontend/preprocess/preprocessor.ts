/** Reads the files, obeys their directives, and collects the expanded tokens. */
import { type Diagnostics, SourceError } from "../../support/diagnostics.ts";
import type { Language } from "../../support/options.ts";
import { NO_POSITION, type Position, type SourceFile } from "../../support/source.ts";
import type { Token } from "../token.ts";
import { translateAlternative } from "./alternative-tokens.ts";
import { computeMacro, type MacroEnvironment } from "./computed-macros.ts";
import { type ConditionHost, evaluateCondition } from "./condition.ts";
import { Doubts } from "./doubts.ts";
import { Expander, type ExpanderHost } from "./expander.ts";
import { FEATURE_QUERIES } from "./features.ts";
import type { Files } from "./files.ts";
import { UNKNOWN_HEADER } from "./headers.ts";
import { Includes, parseHeaderName } from "./includes.ts";
import { tokenize } from "./lexer.ts";
import { formatLimit, LIMITS } from "./limits.ts";
import { type Definitions, isSameDefinition, type Macro, MacroTable, parseMacro, spell } from "./macro.ts";
import { type Conditional, CONTINUES_CONDITIONAL, OPENS_CONDITIONAL } from "./open-file.ts";
import { PackStack, unrollTokens } from "./pragmas.ts";

/** Thrown when a file that was taken for CUDA turns out to be HIP. */
export class HipHeaderIncluded extends Error {}

export class Preprocessor implements ExpanderHost, ConditionHost {
  readonly includes: Includes;
  readonly packing = new PackStack();
  readonly doubts = new Doubts();
  private readonly macros: MacroTable;
  private readonly expander: Expander;
  private readonly language: Language;
  private readonly diagnostics: Diagnostics;
  private readonly environment: MacroEnvironment;
  private readonly output: Token[] = [];
  private readonly pushedMacros = new Map<string, (Macro | undefined)[]>();
  /** The conditional whose expression is being evaluated. */
  private deciding: Conditional | undefined;
  /** The doubt about the group that is being read. */
  private doubt: SourceError | undefined;

  constructor(files: Files, language: Language, predefined: Definitions, diagnostics: Diagnostics) {
    this.macros = new MacroTable(predefined);
    this.expander = new Expander(this.macros, this);
    this.includes = new Includes(files, this.macros);
    this.language = language;
    this.diagnostics = diagnostics;
    this.environment = { sources: diagnostics.sources, counter: 0, includeLevel: () => this.includes.depth - 1 };
  }

  run(files: SourceFile[]): Token[] {
    for (const file of files) {
      this.includes.open(file);
      for (let token = this.expander.next(); token; token = this.expander.next()) this.emit(token);
      this.includes.close();
    }
    return this.output;
  }

  private emit(token: Token): void {
    if (token.kind === "identifier" && token.text === "_Pragma") return this.pragmaOperator(token);
    if (this.doubt && token.text === ";") this.doubts.record(this.output.length, this.doubt);
    if (this.output.push(this.language === "cl" ? token : translateAlternative(token)) > LIMITS.outputTokens) {
      throw new SourceError(token.position, `the program has more than ${formatLimit(LIMITS.outputTokens)} tokens`);
    }
  }

  read(): Token | undefined {
    const { includes } = this;
    for (;;) {
      const { current } = includes;
      const token = current.next();
      if (!token) {
        if (includes.depth === 1) return undefined;
        includes.close();
      } else if (token.startsLine && token.text === "#") {
        const name = current.lexer.nextInLine();
        // A pragma may leave tokens in its place.
        if (name && this.directive(name, current.lexer.restOfLine())) return this.expander.nextUnexpanded();
      } else {
        return token;
      }
    }
  }

  expanding(macro: Macro, use: Token, args: readonly Token[][]): Token[] | undefined {
    this.raise(this.doubts.aboutMacro(macro));
    return macro.position === NO_POSITION ? computeMacro(use, args, this.environment) : undefined;
  }

  /** Says whether it inserted tokens. */
  private directive(name: Token, line: Token[]): boolean {
    this.includes.current.noteDirective(name.text, line);
    if (name.text === "pragma") return this.pragma(line);
    if (name.text === "error") throw new SourceError(name.position, `#error ${spell(line)}`.trimEnd());
    if (OPENS_CONDITIONAL.has(name.text)) this.openConditional(name, line);
    else if (CONTINUES_CONDITIONAL.has(name.text)) this.chooseGroup(name, line);
    else if (name.text === "include" || name.text === "include_next") this.include(name, line);
    else this.diagnostics.recover(() => this.simpleDirective(name, line));
    return false;
  }

  /** The directives after whose failure the rest of the file still makes sense. */
  private simpleDirective(name: Token, line: Token[]): void {
    switch (name.text) {
      case "define":
        return this.define(name, line);
      case "undef":
        this.doubts.settle(macroName(name, line).text);
        return this.macros.set(line[0].text, undefined);
      case "warning":
        return this.diagnostics.report("warning", name.position, `#warning ${spell(line)}`.trimEnd());
      case "line":
        return this.renumber(name, this.expander.expandAll(line));
      case "ident":
        return;
      default:
        // `# 12 "file"` is how preprocessors write #line.
        if (name.kind === "number") return this.renumber(name, [name, ...line]);
        throw new SourceError(name.position, `invalid preprocessing directive '#${name.text}'`);
    }
  }

  private define(directive: Token, line: Token[]): void {
    const { text, position } = macroName(directive, line);
    if (text === "defined") throw new SourceError(position, "'defined' cannot be the name of a macro");
    const macro = parseMacro(line);
    const previous = this.macros.get(text);
    if (previous && previous.position !== NO_POSITION && !isSameDefinition(previous, macro)) {
      const note = { position: previous.position, message: "previous definition is here" };
      this.diagnostics.report("warning", position, `'${text}' macro redefined`, [note]);
    }
    this.macros.set(text, macro);
    if (this.doubt) this.doubts.taint(macro, this.doubt);
  }

  private renumber(directive: Token, [number, name]: (Token | undefined)[]): void {
    if (!number || !/^\d+$/.test(number.text) || (name && !name.text.startsWith('"'))) {
      throw new SourceError(directive.position, "#line needs a line number, and may have a file name in quotes");
    }
    this.includes.current.renumber(Number(number.text), name && destringize(name));
  }

  private include(directive: Token, line: Token[]): void {
    const header = parseHeaderName(line, directive.position, this.expander);
    const found = directive.text === "include" ? this.includes.find(header) : this.includes.findNext(header);
    if (found && "file" in found) return this.includes.enter(found, line[0].position);
    if (!found && !header.angled) {
      throw new SourceError(line[0].position, `'${header.name}' file not found; give its folder with -I`);
    }
    if (found?.hip && this.language === "cuda") throw new HipHeaderIncluded();
    if (!found) this.doubts.skipLibrary(header.name);
    this.includes.enterBuiltIn(header.name, found ?? UNKNOWN_HEADER);
  }

  private openConditional(directive: Token, line: Token[]): void {
    const { position } = directive;
    const { doubt } = this;
    this.includes.current.conditionals.push({ position, taken: false, seenElse: false, doubt, outerDoubt: doubt });
    this.chooseGroup(directive, line);
  }

  /** Obeys one directive of a conditional, and skips groups until one is chosen or the conditional ends. */
  private chooseGroup(directive: Token, line: Token[]): void {
    const { current } = this.includes;
    const conditional = current.conditionals.at(-1);
    if (!conditional) throw new SourceError(directive.position, `#${directive.text} without #if`);
    while (directive.text !== "endif") {
      if (conditional.seenElse) throw new SourceError(directive.position, `#${directive.text} after #else`);
      conditional.seenElse = directive.text === "else";
      if (!conditional.taken && (conditional.seenElse || this.decide(conditional, directive, line))) {
        conditional.taken = true;
        this.doubt = conditional.doubt;
        return;
      }
      const start = current.lexer.position;
      directive = current.skipGroup();
      // A kernel that is left out has no tokens for a doubt to stand on.
      if (conditional.doubt && current.slice(start, directive.position).includes("__global__")) throw conditional.doubt;
      line = current.lexer.restOfLine();
      current.noteDirective(directive.text, line);
    }
    current.conditionals.pop();
    this.doubt = conditional.outerDoubt;
  }

  private decide(conditional: Conditional, directive: Token, line: Token[]): boolean {
    this.deciding = conditional;
    const holds = this.diagnostics.recover(() => {
      if (!directive.text.endsWith("def")) return evaluateCondition(directive, line, this.expander, this);
      const name = macroName(directive, line);
      this.tested(name);
      return this.isDefined(name.text) !== directive.text.endsWith("ndef");
    });
    this.deciding = undefined;
    return holds ?? false;
  }

  isDefined(name: string): boolean {
    return this.macros.has(name) || this.query(name) !== undefined;
  }

  tested(name: Token): void {
    const macro = this.macros.get(name.text);
    this.raise(macro ? this.doubts.aboutMacro(macro) : this.doubts.aboutUndefined(name));
  }

  query(name: string): ((operand: Token[], position: Position) => number) | undefined {
    if (name !== "__has_include" && name !== "__has_include_next") return FEATURE_QUERIES.get(name);
    return (operand, position) => {
      const header = parseHeaderName(operand, position, this.expander);
      const found = name === "__has_include" ? this.includes.find(header) : this.includes.findNext(header);
      // A program that asks for HIP's headers under CUDA should not become HIP by the answer.
      const isHidden = found && !("file" in found) && found.hip && this.language !== "hip";
      return Number(found !== undefined && !isHidden);
    };
  }

  private raise(doubt: SourceError | undefined): void {
    if (!doubt) return;
    this.doubts.record(this.output.length, doubt);
    if (this.deciding) this.deciding.doubt ??= doubt;
  }

  private pragmaOperator({ position }: Token): void {
    const [open, string, close] = [this.expander.next(), this.expander.next(), this.expander.next()];
    if (open?.text !== "(" || string?.kind !== "string" || close?.text !== ")") {
      throw new SourceError(position, "_Pragma takes a string literal in parentheses");
    }
    this.pragma(tokenize(destringize(string), NO_POSITION).map((token) => ({ ...token, position })));
  }

  /** Says whether it inserted tokens. */
  private pragma(line: Token[]): boolean {
    const [name, ...operand] = line[0]?.text === "GCC" ? line.slice(1) : line;
    switch (name?.text) {
      case "unroll":
      case "nounroll":
        this.expander.insert(unrollTokens(name, operand));
        return true;
      case "once":
        this.includes.markOnceOnly();
        break;
      case "pack":
        this.packing.apply(name, this.expander.expandAll(operand), this.output.length);
        break;
      case "push_macro":
      case "pop_macro":
        this.pushOrPopMacro(name, operand);
        break;
      case "error":
        throw new SourceError(name.position, `#pragma ${spell(line)}`);
    }
    return false;
  }

  private pushOrPopMacro({ text, position }: Token, [, quoted]: (Token | undefined)[]): void {
    if (quoted?.kind !== "string") throw new SourceError(position, `${text} takes ("NAME")`);
    const name = destringize(quoted);
    const saved = this.pushedMacros.get(name) ?? [];
    this.pushedMacros.set(name, saved);
    if (text === "push_macro") saved.push(this.macros.get(name));
    else if (saved.length > 0) this.macros.set(name, saved.pop());
  }
}

function macroName(directive: Token, [name]: (Token | undefined)[]): Token {
  if (name?.kind === "identifier") return name;
  throw new SourceError((name ?? directive).position, `#${directive.text} needs the name of a macro`);
}

function destringize({ text }: Token): string {
  return text.slice(text.indexOf('"') + 1, text.lastIndexOf('"')).replace(/\\(["\\])/g, "$1");
}
