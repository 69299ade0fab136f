/**
 * Macro expansion.
 *
 * A macro's replacement is pushed on a stack of frames, and reading goes on from the top frame, then from the file.
 * That is the standard's "rescanning with the rest of the source", with no recursion and no copying of the rest.
 * A macro is active while its frame is on the stack, and a frame is popped only when a token beyond it is wanted.
 * A name read while its macro is active is painted, and never expands afterwards, wherever it is carried.
 *
 * Arguments and directives must expand in isolation. Their frame is sealed: it reads as the end of the input.
 */
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import { createToken, type Token } from "../token.ts";
import { tokenize } from "./lexer.ts";
import { formatLimit, LIMITS } from "./limits.ts";
import { type Macro, type MacroTable, type Part, spell } from "./macro.ts";

export interface ExpanderHost {
  /** The next token of the files, with directives obeyed. */
  read(): Token | undefined;
  /** Told of each expansion. It may supply the replacement, as for `__LINE__`. */
  expanding(macro: Macro, use: Token, args: readonly Token[][]): Token[] | undefined;
}

interface Frame {
  tokens: readonly Token[];
  index: number;
  macro: Macro | undefined;
  sealed: boolean;
  /** A space stood before something that expanded to nothing, and goes to the next token. `#` can tell. */
  spaceOwed: boolean;
}

interface Call {
  macro: Macro;
  position: Position;
  args: Token[][];
  /** The arguments fully expanded, each when it is first needed. */
  expanded: (Token[] | undefined)[];
  spaceOwed: boolean;
}

/** Stands for an empty operand of `##` until substitution ends. */
const PLACEMARKER = createToken("other", "", NO_POSITION);

/** Variadic arguments that a call leaves out, as `F(a)` does and `F(a,)` does not. */
const OMITTED: Token[] = [];

export class Expander {
  private readonly macros: MacroTable;
  private readonly host: ExpanderHost;
  private readonly frames: Frame[] = [];
  private readonly active = new Set<Macro>();
  private readonly painted = new Set<Token>();
  private nesting = 0;
  private expandedTokens = 0;
  private joinedCharacters = 0;

  constructor(macros: MacroTable, host: ExpanderHost) {
    this.macros = macros;
    this.host = host;
  }

  /** The next token, with macros expanded. */
  next(): Token | undefined {
    for (;;) {
      const token = this.nextUnexpanded();
      if (!token) return undefined;
      const macro = token.kind === "identifier" ? this.macros.get(token.text) : undefined;
      if (!macro || this.painted.has(token)) return token;
      if (this.active.has(macro)) return this.paint(token);
      if (macro.parameters && !this.acceptOpeningParenthesis()) return token;
      this.expand(macro, token);
    }
  }

  nextUnexpanded(): Token | undefined {
    const { frames } = this;
    let spaceOwed = false;
    let frame = frames.at(-1);
    for (; frame && frame.index === frame.tokens.length; frame = frames.at(-1)) {
      if (frame.sealed) return undefined;
      spaceOwed ||= frame.spaceOwed;
      this.pop();
    }
    const token = frame ? frame.tokens[frame.index++] : this.host.read();
    return token && spaceOwed ? this.respace(token, true, token.startsLine) : token;
  }

  /** Makes `tokens` the next to be read. */
  insert(tokens: readonly Token[]): void {
    this.frames.push({ tokens, index: 0, macro: undefined, sealed: false, spaceOwed: false });
  }

  /** Runs `action` with `tokens` as all the input that there is. */
  isolate<T>(tokens: readonly Token[], action: () => T): T {
    const depth = this.frames.length;
    this.frames.push({ tokens, index: 0, macro: undefined, sealed: true, spaceOwed: false });
    try {
      if (++this.nesting > LIMITS.nesting) {
        throw new SourceError(tokens[0]?.position ?? NO_POSITION, `macro calls nest more than ${LIMITS.nesting} deep`);
      }
      return action();
    } finally {
      this.nesting--;
      while (this.frames.length > depth) this.pop();
    }
  }

  expandAll(tokens: Token[]): Token[] {
    if (!tokens.some((token) => token.kind === "identifier" && this.macros.has(token.text))) return tokens;
    return this.isolate(tokens, () => {
      const expanded: Token[] = [];
      for (let token = this.next(); token; token = this.next()) expanded.push(token);
      return expanded;
    });
  }

  private pop(): void {
    const macro = this.frames.pop()?.macro;
    if (macro) this.active.delete(macro);
  }

  private acceptOpeningParenthesis(): boolean {
    const token = this.nextUnexpanded();
    if (token?.text === "(") return true;
    if (token) this.insert([token]);
    return false;
  }

  private expand(macro: Macro, use: Token): void {
    const args = macro.parameters ? this.readArguments(macro, macro.parameters.size, use) : [];
    const call: Call = { macro, position: use.position, args, expanded: [], spaceOwed: false };
    let tokens = this.host.expanding(macro, use, args) ?? this.substitute(macro.parts, call);
    if (tokens.includes(PLACEMARKER)) tokens = tokens.filter((token) => token !== PLACEMARKER);
    if (tokens.length > 0) tokens[0] = this.respace(tokens[0], use.spaceBefore, use.startsLine);
    const spaceOwed = tokens.length > 0 ? call.spaceOwed : use.spaceBefore;
    this.frames.push({ tokens, index: 0, macro, sealed: false, spaceOwed });
    this.active.add(macro);
  }

  private readArguments(macro: Macro, count: number, use: Token): Token[][] {
    const args: Token[][] = [[]];
    let length = 0;
    for (let depth = 0; ; length++) {
      const token = this.nextUnexpanded();
      if (!token) throw new SourceError(use.position, `unterminated call of macro '${macro.name}'`);
      if (token.kind === "punctuator") {
        if (token.text === "(") depth++;
        else if (token.text === ")" && depth-- === 0) break;
        else if (token.text === "," && depth === 0 && !(macro.variadic && args.length === count)) {
          args.push([]);
          continue;
        }
      }
      // The call may run past the end of an active macro's frame, and then it would be too late to paint.
      const mentioned = token.kind === "identifier" && this.active.size > 0 ? this.macros.get(token.text) : undefined;
      args[args.length - 1].push(mentioned && this.active.has(mentioned) ? this.paint(token) : token);
    }

    this.charge(length, use);
    const named = macro.variadic ? count - 1 : count;
    if (named === 0 && args.length === 1 && args[0].length === 0) args.pop();
    if (macro.variadic && args.length === named) args.push(OMITTED);
    if (args.length === count) return args;
    const message = `too ${args.length < count ? "few" : "many"} arguments provided to macro '${macro.name}'`;
    const notes = macro.position === NO_POSITION ? [] : [{ position: macro.position, message: "it is defined here" }];
    throw new SourceError(use.position, message, notes);
  }

  private substitute(parts: readonly Part[], call: Call): Token[] {
    const result: Token[] = [];
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      const touchesPaste = part.pasted || (index + 1 < parts.length && parts[index + 1].pasted);
      const operand = this.operand(part, call, touchesPaste);
      this.charge(Math.max(operand.length, 1), call);
      const last = result.length - 1;
      if (part.pasted && isVariadic(part, call.macro) && parts[index - 1].token.text === ",") {
        // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
        if (operand === OMITTED) result[last] = PLACEMARKER;
        else result.push(operand[0] ?? PLACEMARKER);
      } else if (!part.pasted) {
        call.spaceOwed ||= (part.hash ?? part.token).spaceBefore;
        if (operand.length > 0) result.push(this.payOwedSpace(operand[0], call));
        else if (touchesPaste) result.push(PLACEMARKER);
      } else if (operand.length > 0) {
        const left = result[last];
        result[last] = left === PLACEMARKER ? this.payOwedSpace(operand[0], call) : this.paste(left, operand[0], call);
      }
      for (let rest = 1; rest < operand.length; rest++) result.push(operand[rest]);
    }
    return result;
  }

  private operand({ token, parameter, optional, hash }: Part, call: Call, touchesPaste: boolean): Token[] {
    let tokens: Token[];
    if (optional) {
      tokens = this.expandedArgument(call, call.args.length - 1).length > 0 ? this.substitute(optional, call) : [];
    } else if (parameter >= 0) {
      tokens = hash || touchesPaste ? call.args[parameter] : this.expandedArgument(call, parameter);
    } else {
      return [createToken(token.kind, token.text, call.position, token.spaceBefore)];
    }
    return hash ? [this.stringize(tokens, call)] : tokens;
  }

  private expandedArgument(call: Call, index: number): Token[] {
    return (call.expanded[index] ??= this.expandAll(call.args[index]));
  }

  private stringize(tokens: Token[], call: Call): Token {
    const escape = ({ kind, text }: Token): string =>
      kind === "string" || kind === "character" ? text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n") : text;
    const present = tokens.filter((token) => token !== PLACEMARKER);
    return createToken("string", this.joined(`"${spell(present, escape)}"`, call), call.position);
  }

  private paste(left: Token, right: Token, call: Call): Token {
    if (right === PLACEMARKER) return left;
    const text = this.joined(left.text + right.text, call);
    const tokens = text.startsWith("/*") ? [] : tokenize(text, NO_POSITION);
    if (tokens.length !== 1) {
      throw new SourceError(call.position, `pasting formed '${text}', an invalid preprocessing token`);
    }
    return createToken(tokens[0].kind, tokens[0].text, call.position, left.spaceBefore);
  }

  private paint(token: Token): Token {
    const copy = createToken(token.kind, token.text, token.position, token.spaceBefore, token.startsLine);
    this.painted.add(copy);
    return copy;
  }

  private payOwedSpace(token: Token, call: Call): Token {
    const spaced = this.respace(token, call.spaceOwed, false);
    call.spaceOwed = false;
    return spaced;
  }

  private respace(token: Token, spaceBefore: boolean, startsLine: boolean): Token {
    if (token === PLACEMARKER || (token.spaceBefore === spaceBefore && (token.startsLine || !startsLine))) return token;
    const copy = createToken(token.kind, token.text, token.position, spaceBefore, startsLine);
    if (this.painted.has(token)) this.painted.add(copy);
    return copy;
  }

  private charge(tokens: number, { position }: Call | Token): void {
    if ((this.expandedTokens += tokens) <= LIMITS.expandedTokens) return;
    throw new SourceError(position, `macros expand to more than ${formatLimit(LIMITS.expandedTokens)} tokens`);
  }

  private joined(text: string, { position }: Call): string {
    if ((this.joinedCharacters += text.length) <= LIMITS.joinedCharacters) return text;
    throw new SourceError(position, `'#' and '##' make more than ${formatLimit(LIMITS.joinedCharacters)} characters`);
  }
}

function isVariadic(part: Part, macro: Macro): boolean {
  return macro.variadic && !part.hash && part.parameter + 1 === macro.parameters?.size;
}
