/** PTX text to syntax. It checks only what it must: `ptxas` is the judge of what is valid. */
import { convert } from "../../support/arithmetic.ts";
import { SourceError } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import type { Declaration, FunctionSyntax, ModuleSyntax, Operand, SourceLine, Statement } from "./syntax.ts";

/** A comment, or else a token in the first group. */
const TOKEN =
  /\/\/[^\r\n]*|\/\*[^]*?\*\/|("(?:\\.|[^"\\])*"|\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+|[\w$%.](?:[\w$.]|::)*|<<|>>|\S)/gi;
const SPACES = new Set([".reg", ".param", ".local", ".shared", ".global", ".const"]);
const LINKAGES = new Set([".visible", ".extern", ".weak", ".common"]);

const OPERATORS: Record<string, { precedence: number; apply(a: bigint, b: bigint): bigint } | undefined> = {
  "&": { precedence: 1, apply: (a, b) => a & b },
  "<<": { precedence: 2, apply: (a, b) => a << (b & 63n) },
  ">>": { precedence: 2, apply: (a, b) => a >> (b & 63n) },
  "+": { precedence: 3, apply: (a, b) => a + b },
  "-": { precedence: 3, apply: (a, b) => a - b },
  "*": { precedence: 4, apply: (a, b) => a * b },
};

/** `positionOf` turns an offset in the text into a position. */
export class Parser {
  private readonly tokens: { text: string; position: Position }[] = [];
  private next = 0;
  private readonly module: ModuleSyntax = {
    arch: undefined,
    variables: [],
    functions: [],
    files: new Map(),
    lines: new Map(),
  };
  private lines: SourceLine[] | undefined;

  constructor(text: string, positionOf: (offset: number) => Position) {
    for (const match of text.matchAll(TOKEN)) {
      const [, token] = match;
      if (token === undefined) continue;
      // nvcc's headers write `.reg.b32`.
      const words = token.startsWith(".") ? token.split(/(?=\.)/) : [token];
      for (const word of words) this.tokens.push({ text: word, position: positionOf(match.index) });
    }
    this.tokens.push({ text: "", position: positionOf(text.length) });
  }

  parseModule(): ModuleSyntax {
    if (this.peek() !== ".version") this.fail("PTX, which starts with .version");
    while (this.peek() !== "") {
      const word = this.peek();
      if (SPACES.has(word)) this.module.variables.push(...this.declarations());
      else if (word === ".entry" || word === ".func") this.module.functions.push(this.function());
      else this.directive();
    }
    return this.module;
  }

  /** Up to a closing brace or the end. */
  parseStatements(): Statement[] {
    const statements: Statement[] = [];
    while (this.peek() !== "}" && this.peek() !== "") {
      if (this.peek() === "{") statements.push({ kind: "scope", statements: this.body() });
      else if (SPACES.has(this.peek())) statements.push(...this.declarations());
      else if (this.peek().startsWith(".") || this.peek() === ";") this.directive();
      else statements.push(this.peek(1) === ":" ? this.label() : this.instruction());
    }
    return statements;
  }

  private directive(): void {
    const word = this.peek();
    if (word === ";" || LINKAGES.has(word)) this.take();
    else if (this.accept(".version") || this.accept(".address_size")) this.take();
    else if (this.accept(".target")) [this.module.arch] = this.separated(() => this.take());
    else if (this.accept(".pragma") || this.accept(".alias")) this.skipPast(";");
    else if (this.accept(".section")) this.skipPast("}");
    else if (this.accept(".file")) this.module.files.set(this.count(), unquote(this.separated(() => this.take())[0]));
    else if (this.accept(".loc")) this.location();
    else this.fail("a declaration or an instruction");
  }

  private location(): void {
    const line = (): SourceLine => ({ file: this.count(), line: this.count(), column: this.count() });
    this.lines = [line()];
    if (!this.accept(",")) return;
    this.skipPast("inlined_at");
    this.lines.push(line());
  }

  private function(): FunctionSyntax {
    const isKernel = this.take() === ".entry";
    const list = (): Declaration[] =>
      this.accept("(") ? this.list(")", () => this.declarator(this.attributes())) : [];
    const [results, name, parameters] = [list(), this.take(), list()];
    const maxThreads = this.launchBound();
    this.lines = undefined;
    return { name, isKernel, results, parameters, maxThreads, body: this.accept(";") ? undefined : this.body() };
  }

  /** Passes the directives after a function's parameters, of which only this one matters here. */
  private launchBound(): number | undefined {
    let maxThreads;
    while (this.peek().startsWith(".")) {
      if (this.peek() === ".pragma") this.directive();
      else if (this.accept(".maxntid") || this.accept(".reqntid")) {
        maxThreads = this.separated(() => this.count()).reduce((product, size) => product * size);
      } else {
        do this.take();
        while (/^[\d,]/.test(this.peek()));
      }
    }
    return maxThreads;
  }

  private body(): Statement[] {
    this.expect("{");
    const statements = this.parseStatements();
    this.expect("}");
    return statements;
  }

  private declarations(): Declaration[] {
    const attributes = this.attributes();
    const declarations = this.separated(() => this.declarator(attributes));
    this.expect(";");
    return declarations;
  }

  private attributes(): Pick<Declaration, "space" | "type" | "align" | "elements"> {
    const attributes = { space: this.take().slice(1), type: "", align: undefined as number | undefined, elements: 1 };
    let ofPointee = false;
    while (this.peek().startsWith(".")) {
      const word = this.take().slice(1);
      const align = word === "align" ? this.count() : undefined;
      // What follows `.ptr` describes the memory that a parameter points to.
      ofPointee ||= word === "ptr";
      if (ofPointee) continue;
      if (align) attributes.align = align;
      else if (word === "attribute") this.skipPast(")");
      else if (/^v\d$/.test(word)) attributes.elements = Number(word[1]);
      else attributes.type = word;
    }
    return attributes;
  }

  private declarator(attributes: ReturnType<Parser["attributes"]>): Declaration {
    const { position } = this.tokens[this.next];
    const name = this.take();
    const numbered = this.accept("<");
    if (numbered) this.skipPast(">");
    let { elements } = attributes;
    while (this.accept("[")) {
      elements = this.peek() === "]" ? undefined : (elements ?? 0) * this.count();
      this.expect("]");
    }
    const flatten = (item: Operand): Operand[] => (item.kind === "vector" ? item.items.flatMap(flatten) : [item]);
    const initializer = this.accept("=") ? flatten(this.operand()) : undefined;
    return {
      kind: "declaration",
      ...attributes,
      name,
      numbered,
      elements: elements ?? initializer?.length,
      initializer,
      position,
    };
  }

  private label(): Statement {
    const name = this.take();
    this.take();
    if (this.accept(".branchtargets")) return { kind: "label", name, targets: this.list(";", () => this.operand()) };
    if (!this.accept(".callprototype") && !this.accept(".calltargets")) return { kind: "label", name };
    this.skipPast(";");
    return { kind: "label", name, targets: [] };
  }

  private instruction(): Statement {
    const guard = this.accept("@") ? this.operand() : undefined;
    const { position } = this.tokens[this.next];
    if (!/^[a-z]/.test(this.peek())) this.fail("an instruction");
    if (this.lines) this.module.lines.set(position, this.lines);
    let name = this.take();
    while (this.peek().startsWith(".")) name += this.take();
    const operands = this.list(";", (): Operand => {
      const first = this.accept("(")
        ? { kind: "arguments" as const, items: this.list(")", () => this.operand()) }
        : this.operand();
      return this.accept("|") ? { kind: "pair", items: [first, this.operand()] } : first;
    });
    return { kind: "instruction", guard, name, operands, position };
  }

  private operand(): Operand {
    if (this.accept("[")) return { kind: "address", items: this.list("]", () => this.operand()) };
    if (this.accept("{")) return { kind: "vector", items: this.list("}", () => this.operand()) };
    const float = this.float();
    if (float) return float;
    if (/^[\d(~-]/.test(this.peek())) {
      const value = this.integer();
      return this.accept("(")
        ? { kind: "byte", mask: value, of: this.list(")", () => this.operand())[0] }
        : { kind: "integer", value };
    }
    const negated = this.accept("!");
    if (!/^[\w$%]/.test(this.peek())) this.fail("an operand");
    let name = this.take();
    // Global and constant variables have the same address in their own space and in the generic one.
    if (name === "generic" && this.accept("(")) [name] = this.list(")", () => this.take());
    return { kind: "name", name, negated, offset: this.accept("+") || this.peek() === "-" ? this.integer() : 0n };
  }

  private float(): Operand | undefined {
    const negative = this.peek() === "-";
    const text = this.peek(negative ? 1 : 0);
    if (!/^(0f[\da-f]{8}|0d[\da-f]{16}|\d+\.\d*(e[-+]?\d+)?|\d+e[-+]?\d+)$/i.test(text)) return undefined;
    this.next += negative ? 2 : 1;
    const width = /^0f/i.test(text) ? 32 : 64;
    const bits = /^0[fd]/i.test(text)
      ? BigInt(`0x${text.slice(2)}`)
      : BigInt(convert("bitcast", "f64", "i64", Number(text)));
    return { kind: "float", width, bits: negative ? bits ^ (1n << BigInt(width - 1)) : bits };
  }

  /** A constant expression, of the operators whose precedence is above this one. */
  private integer(above = 0): bigint {
    let value = this.unary();
    for (let row = OPERATORS[this.peek()]; row && row.precedence > above; row = OPERATORS[this.peek()]) {
      this.take();
      value = row.apply(value, this.integer(row.precedence));
    }
    return value;
  }

  private unary(): bigint {
    if (this.accept("-")) return -this.unary();
    if (this.accept("~")) return ~this.unary();
    if (this.accept("(")) {
      const value = this.integer();
      this.expect(")");
      return value;
    }
    if (!/^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)u?$/i.test(this.peek())) this.fail("a number");
    const digits = this.take().replace(/u$/i, "");
    return BigInt(digits.replace(/^0(?=\d)/, "0o"));
  }

  private count(): number {
    return Number(this.unary());
  }

  private separated<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  private list<T>(end: string, item: () => T): T[] {
    const items = this.peek() === end ? [] : this.separated(item);
    this.expect(end);
    return items;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.next + ahead]?.text ?? "";
  }

  private take(): string {
    return this.peek() === "" ? this.fail("more") : this.tokens[this.next++].text;
  }

  private accept(text: string): boolean {
    if (this.peek() !== text) return false;
    this.next++;
    return true;
  }

  private expect(text: string): void {
    if (!this.accept(text)) this.fail(`'${text}'`);
  }

  private skipPast(text: string): void {
    while (this.take() !== text);
  }

  private fail(wanted: string): never {
    const { text, position } = this.tokens[this.next];
    throw new SourceError(position, `expected ${wanted}, found ${text === "" ? "the end of the PTX" : `'${text}'`}`);
  }
}

/** Bytes outside ASCII are written as octal escapes. */
function unquote(quoted: string): string {
  const octets = (run: string): string =>
    new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), (digits) => parseInt(digits, 8)));
  return quoted.slice(1, -1).replace(/\\(\D)|(?:\\[0-7]{3})+/g, (run, plain) => plain ?? octets(run));
}
