/** The expression of an `#if`, in which every integer has 64 bits. */
import { SourceError } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import { readCharacter, readNumber } from "../literals.ts";
import { PRECEDENCE } from "../syntax/precedence.ts";
import type { Token } from "../token.ts";
import { translateAlternative } from "./alternative-tokens.ts";
import type { Expander } from "./expander.ts";
import { LIMITS } from "./limits.ts";

export interface ConditionHost {
  isDefined(name: string): boolean;
  /** Told of each name that the result depends on, be it undefined or the operand of `defined`. */
  tested(name: Token): void;
  /** Answers `__has_include(operand)` and its kin. */
  query(name: string): ((operand: Token[], position: Position) => number) | undefined;
}

interface Value {
  value: bigint;
  unsigned: boolean;
}

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | boolean> = {
  "||": (a, b) => a !== 0n || b !== 0n,
  "&&": (a, b) => a !== 0n && b !== 0n,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "<<": (a, b) => a << clampShift(b),
  ">>": (a, b) => a >> clampShift(b),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

function clampShift(count: bigint): bigint {
  return count < 0n || count > 64n ? 64n : count;
}

function integer(value: bigint | boolean | number, unsigned = false): Value {
  return { value: unsigned ? BigInt.asUintN(64, BigInt(value)) : BigInt.asIntN(64, BigInt(value)), unsigned };
}

/** Evaluates the tokens that follow `directive`. */
export function evaluateCondition(directive: Token, line: Token[], expander: Expander, host: ConditionHost): boolean {
  return expander.isolate(line, () => new ConditionParser(directive, expander, host).parse());
}

/** Every method takes `live`, which is false in an operand that `&&`, `||` or `?:` does not evaluate. */
class ConditionParser {
  private readonly expander: Expander;
  private readonly host: ConditionHost;
  private token: Token | undefined;
  /** Of the current token, or of the last one at the end of the line. */
  private position: Position;
  private depth = 0;

  constructor(directive: Token, expander: Expander, host: ConditionHost) {
    this.expander = expander;
    this.host = host;
    this.position = directive.position;
  }

  parse(): boolean {
    this.advance();
    const { value } = this.conditional(true);
    if (this.token) throw this.error(`expected an operator before '${this.token.text}' in preprocessor expression`);
    return value !== 0n;
  }

  private conditional(live: boolean): Value {
    const condition = this.binary(0, live);
    if (!this.accept("?")) return condition;
    const holds = condition.value !== 0n;
    const ifTrue = this.nested(() => this.conditional(live && holds));
    this.expect(":");
    const ifFalse = this.nested(() => this.conditional(live && !holds));
    return integer((holds ? ifTrue : ifFalse).value, ifTrue.unsigned || ifFalse.unsigned);
  }

  private binary(minimum: number, live: boolean): Value {
    let left = this.unary(live);
    for (;;) {
      const operator = this.token;
      const precedence = operator && OPERATIONS[operator.text] && PRECEDENCE.get(operator.text);
      if (!operator || precedence === undefined || precedence < minimum) return left;
      this.advance();
      const decided = operator.text === (left.value === 0n ? "&&" : "||");
      left = apply(operator, left, this.binary(precedence + 1, live && !decided), live);
    }
  }

  private unary(live: boolean): Value {
    const operator = ["(", "+", "-", "~", "!"].find((text) => this.accept(text));
    if (!operator) return this.primary(live);
    const { value, unsigned } = this.nested(() => (operator === "(" ? this.conditional(live) : this.unary(live)));
    if (operator === "(") this.expect(")");
    if (operator === "!") return integer(value === 0n);
    if (operator === "~") return integer(~value, unsigned);
    return integer(operator === "-" ? -value : value, unsigned);
  }

  private primary(live: boolean): Value {
    const { token } = this;
    let value: Value;
    if (token?.kind === "identifier") value = integer(this.name(token, live));
    else if (token?.kind === "number") value = integerValue(token);
    else if (token?.kind === "character") value = integer(readCharacter(token).value);
    else throw this.error(`expected a value${token ? ` before '${token.text}'` : ""} in preprocessor expression`);
    this.advance();
    if (token.kind === "identifier" && this.token?.text === "(") {
      throw new SourceError(token.position, `function-like macro '${token.text}' is not defined`);
    }
    return value;
  }

  private name(token: Token, live: boolean): number | boolean {
    if (token.text === "defined") {
      const first = this.expander.nextUnexpanded();
      const [name, extra] = first?.text === "(" ? this.untilClosing() : [first];
      if (name?.kind !== "identifier" || extra) throw this.error("'defined' needs the name of a macro");
      if (live) this.host.tested(name);
      return this.host.isDefined(name.text);
    }
    const query = this.host.query(token.text);
    if (query) {
      if (this.expander.nextUnexpanded()?.text !== "(") throw this.error(`missing '(' after '${token.text}'`);
      return query(this.untilClosing(), token.position);
    }
    if (live) this.host.tested(token);
    return token.text === "true";
  }

  private untilClosing(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.expander.nextUnexpanded(); token; token = this.expander.nextUnexpanded()) {
      if (token.text === ")") return tokens;
      tokens.push(token);
    }
    throw this.error("expected ')' in preprocessor expression");
  }

  private nested(parse: () => Value): Value {
    if (++this.depth > LIMITS.nesting) throw this.error(`this expression nests more than ${LIMITS.nesting} deep`);
    const value = parse();
    this.depth--;
    return value;
  }

  private advance(): void {
    const token = this.expander.next();
    this.token = token && translateAlternative(token);
    this.position = token?.position ?? this.position;
  }

  private accept(text: string): boolean {
    if (this.token?.text !== text) return false;
    this.advance();
    return true;
  }

  private expect(text: string): void {
    if (!this.accept(text)) throw this.error(`expected '${text}' in preprocessor expression`);
  }

  private error(message: string): SourceError {
    return new SourceError(this.position, message);
  }
}

function apply({ text, position }: Token, left: Value, right: Value, live: boolean): Value {
  const isShift = text === "<<" || text === ">>";
  const unsigned = left.unsigned || (right.unsigned && !isShift);
  if ((text === "/" || text === "%") && right.value === 0n) {
    if (live) throw new SourceError(position, "division by zero in preprocessor expression");
    return integer(0, unsigned);
  }
  const result = OPERATIONS[text](integer(left.value, unsigned).value, integer(right.value, unsigned).value);
  return integer(result, unsigned && typeof result === "bigint");
}

function integerValue(token: Token): Value {
  const literal = readNumber(token);
  if (literal.kind === "float") throw new SourceError(token.position, "a preprocessor expression cannot have a float");
  return integer(literal.value, literal.isUnsigned || literal.value >= 2n ** 63n);
}
