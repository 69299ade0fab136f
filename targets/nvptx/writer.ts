import { type Instruction, type IrFunction, isLocal, type Local, type Value } from "../../ir/ir.ts";
import { isComposite, leavesOf } from "../../ir/leaves.ts";
import { emptyTable } from "../../ir/tables.ts";
import type { Type } from "../../ir/types.ts";
import { markOrigin } from "../../support/origins.ts";
import { NO_POSITION } from "../../support/source.ts";
import type { AddressSpace, Target } from "../../support/target.ts";
import { coalescePhis, type Web } from "./coalesce.ts";
import type { ModuleContext } from "./context.ts";
import { NameScope } from "./names.ts";
import { type Matches, matchPatterns } from "./patterns.ts";
import { classOf, immediateOf, isRegister, REGISTER_PREFIXES, type RegisterClass, zeroOf } from "./registers.ts";

/** By length of opcode: the spaces that line up the operands. */
const PADDING = Array.from({ length: 20 }, (_, length) => " ".repeat(20 - length));

function format(opcode: string, operands: string | undefined): string {
  return operands === undefined ? `  ${opcode};\n` : `  ${opcode}${PADDING[opcode.length] ?? " "}${operands};\n`;
}

const SPACES: Record<string, AddressSpace> = {
  global: "global",
  shared: "shared",
  const: "constant",
  local: "private",
  param: "parameter",
};

function spaceAccessedBy(line: string): AddressSpace | undefined {
  const opcode = /^\s*(?:@\S+\s+)?((?:ldu?|st|atom|red)\.\S*)/.exec(line)?.[1];
  if (opcode === undefined) return undefined;
  return SPACES[/\.(global|shared|const|local|param)\b/.exec(opcode)?.[1] ?? ""] ?? "generic";
}

/**
 * The text of one function's body, and where each of its values is. An operand is a register or an immediate.
 *
 * A result may share its register with one of the instruction's own operands (coalesce.ts), so code that takes several
 * lines must not read an operand after it has written the result.
 */
export class Writer {
  readonly fn: IrFunction;
  readonly context: ModuleContext;
  readonly target: Target;
  readonly scope = new NameScope();
  /** Puts the addresses of variables into registers. `ptxas` does not always see that two of these are the same. */
  prologue = "";
  body = "";
  /** That of the instruction being written. */
  position = NO_POSITION;
  private readonly matches: Matches;
  private readonly webs: (Web | undefined)[];
  private readonly registerCounts: Record<RegisterClass, number> = { pred: 0, b16: 0, b32: 0, b64: 0, f32: 0, f64: 0 };
  /** By value id. A scalar has an operand, a composite one for each leaf, and a variable's address a symbol. */
  private readonly operands: (string | undefined)[];
  private readonly leafLists: (readonly string[] | undefined)[];
  private readonly symbols: (string | undefined)[];
  /** By symbol: the register that the prologue puts its address in. */
  private readonly addresses = new Map<string, string>();

  constructor(fn: IrFunction, context: ModuleContext) {
    this.fn = fn;
    this.context = context;
    this.target = context.target;
    this.matches = matchPatterns(fn);
    this.webs = coalescePhis(fn, this.matches.absorbed, context.target);
    this.operands = emptyTable(fn.valueCount);
    this.leafLists = emptyTable(fn.valueCount);
    this.symbols = emptyTable(fn.valueCount);
  }

  /** `operands` are joined with commas already. */
  emit(opcode: string, operands?: string): void {
    this.body += this.marked(format(opcode, operands));
  }

  line(text: string): void {
    this.body += this.marked(`  ${text}\n`);
  }

  private marked(line: string): string {
    return this.context.marksOrigins ? markOrigin(this.position, spaceAccessedBy(line)) + line : line;
  }

  label(name: string): void {
    this.body += `${name}:\n`;
  }

  /** Emits an instruction whose result goes to a new register. */
  compute(kind: RegisterClass, opcode: string, sources: string): string {
    const register = this.newRegister(kind);
    this.emit(opcode, `${register}, ${sources}`);
    return register;
  }

  /** Emits the instruction that gives `value`. */
  define(value: Local, opcode: string, sources: string): void {
    this.emit(opcode, `${this.resultOf(value)}, ${sources}`);
  }

  newRegister(kind: RegisterClass): string {
    return REGISTER_PREFIXES[kind] + ++this.registerCounts[kind];
  }

  declareRegisters(): string {
    const used = (Object.entries(this.registerCounts) as [RegisterClass, number][]).filter(([, count]) => count > 0);
    return used.map(([kind, count]) => `  .reg .${kind} ${REGISTER_PREFIXES[kind]}<${count + 1}>;\n`).join("");
  }

  classOf(type: Type): RegisterClass {
    return classOf(type, this.target);
  }

  /** The register to write a scalar to. */
  resultOf(value: Local): string {
    const known = this.operands[value.id];
    if (known !== undefined) return known;
    const web = this.webs[value.id];
    const register = web?.register ?? this.newRegister(this.classOf(value.type));
    if (web) web.register = register;
    return (this.operands[value.id] = register);
  }

  /** The registers to write each leaf to. */
  resultsOf(value: Local): readonly string[] {
    if (!isComposite(value.type)) return value.type.kind === "void" ? [] : [this.resultOf(value)];
    return (this.leafLists[value.id] ??= this.leafTypes(value.type).map((type) =>
      this.newRegister(this.classOf(type)),
    ));
  }

  /**
   * Says where the leaves of a value are. That takes no code, unless the value is to share a phi's register: a copy on
   * a loop's backward edge would need a block of its own, and `ptxas` does not unroll such a loop.
   */
  bind(value: Local, leaves: readonly string[]): void {
    if (isComposite(value.type)) this.leafLists[value.id] = leaves;
    else if ((this.webs[value.id]?.members.length ?? 0) < 2) this.operands[value.id] = leaves[0];
    else this.define(value, `mov.${this.classOf(value.type)}`, leaves[0]);
  }

  /** Says that a value is the address of a variable. */
  bindSymbol(value: Local, symbol: string): void {
    this.symbols[value.id] = symbol;
  }

  symbolOf(value: Value): string | undefined {
    if (isLocal(value)) return this.symbols[value.id];
    return value.op === "global" || value.op === "function" ? this.context.nameOf(value) : undefined;
  }

  operand(value: Value): string {
    if (value.op === "constant" || value.op === "undef") return immediateOf(value, this.target);
    const symbol = this.symbolOf(value);
    if (symbol === undefined) return this.resultOf(value as Local);
    let address = this.addresses.get(symbol);
    if (address === undefined) {
      const kind = this.classOf(value.type);
      this.addresses.set(symbol, (address = this.newRegister(kind)));
      this.prologue += format(`mov.u${kind.slice(1)}`, `${address}, ${symbol}`);
    }
    return address;
  }

  /** For where PTX takes no immediate. */
  register(value: Value): string {
    const operand = this.operand(value);
    const kind = this.classOf(value.type);
    return isRegister(operand) ? operand : this.compute(kind, `mov.${kind}`, operand);
  }

  leaves(value: Value): readonly string[] {
    if (!isComposite(value.type)) return [this.operand(value)];
    return isLocal(value) ? this.resultsOf(value) : this.leafTypes(value.type).map(zeroOf);
  }

  leafTypes(type: Type): Type[] {
    return leavesOf(type, this.target).map((leaf) => leaf.type);
  }

  isRead({ id }: Local): boolean {
    return this.matches.isRead[id];
  }

  isSignedLoad(value: Value): boolean {
    return isLocal(value) && this.matches.isSignedLoad[value.id];
  }

  /** The operand at `index`, if the instruction is to compute it itself. */
  absorbed({ id, operands }: Instruction, index: 0 | 1): Instruction | undefined {
    return (this.matches.absorbed[id] >> index) & 1 ? (operands[index] as Instruction) : undefined;
  }
}
