/** A function as text. Parameters, variables and blocks keep their names; other values are numbered afresh. */
import { markOrigin } from "../../support/origins.ts";
import type { Position } from "../../support/source.ts";
import {
  type Block,
  Flag,
  type Instruction,
  type IrFunction,
  type LaunchBounds,
  type MemoryScope,
  type Parameter,
  spaceOf,
  successorsOf,
  type Value,
} from "../ir.ts";
import { filled } from "../tables.ts";
import { I1, POINTER, sizeOf, structType, type Type, VOID } from "../types.ts";
import {
  castDetour,
  isObjectAddress,
  needsOpaqueNull,
  OPAQUE_NULL,
  PARAMETER_ADDRESS,
  readDetour,
  strideRanks,
} from "./detours.ts";
import type { Dialect } from "./dialect.ts";
import { needsSpaceMark, PARAMETER_MARK } from "./parameter-space.ts";
import { FLAG_KEYWORDS, FLAG_METADATA, quote, spellConstant, spellName, spellType } from "./spelling.ts";
import { HELPER_PREFIX, variantOf } from "./variants.ts";

/** What the functions refer to, for the module to define after them. */
export interface Needs {
  /** Symbols, each with a place that calls it. */
  helpers: Map<string, Position>;
  metadata: string[];
}

export interface Style {
  /** Otherwise it is a dump, without what LLVM alone needs. */
  isForLlvm: boolean;
  /** Mark each instruction for `takeOrigins`. */
  marksOrigins: boolean;
}

export class FunctionPrinter {
  private readonly fn: IrFunction;
  private readonly dialect: Dialect;
  private readonly needs: Needs;
  private readonly marksOrigins: boolean;
  private readonly strideRanks: Map<Instruction, number> | undefined;
  private readonly valueNames: string[] = [];
  private readonly blockNames: string[] = [];
  /** Each name taken, and the last suffix that made a twin of it unique. */
  private readonly taken = new Map<string, number>();
  /** Their names before the cast. */
  private readonly genericAllocas = new Map<Value, string>();
  private nextNumber = 0;
  private opaqueNull: Value | undefined;
  /** The lines of the block being printed. One instruction may need several. */
  private lines: string[] = [];
  /** The loop hints of the headers printed so far, so a branch to one of these is a back edge. */
  private readonly loopHints = new Map<Block, number>();
  private readonly edgeCounts = new Map<Block, Map<Block, number>>();

  constructor(fn: IrFunction, dialect: Dialect, needs: Needs, { isForLlvm, marksOrigins }: Style) {
    this.fn = fn;
    this.dialect = isForLlvm ? dialect : { ...dialect, needsDetours: false };
    this.strideRanks = isForLlvm ? strideRanks(fn) : undefined;
    this.needs = needs;
    this.marksOrigins = marksOrigins;
  }

  print(): string {
    this.nameEverything();
    const head = this.head();
    if (this.dialect.needsDetours && needsOpaqueNull(this.fn, this.dialect.target)) {
      const call = this.call(POINTER.generic, this.helper(OPAQUE_NULL, this.fn), []);
      this.opaqueNull = this.temporary("null", POINTER.generic, call);
    }
    const blocks = this.fn.blocks.map((block) => this.block(block));
    return `${head} {\n${blocks.join("\n\n")}\n}`;
  }

  private nameEverything(): void {
    for (const { id, name } of this.fn.parameters) this.valueNames[id] = this.fresh(name);
    for (const [index, block] of this.fn.blocks.entries()) {
      this.blockNames[block.id] = this.fresh(block.name.replace(/^\d*$/, index === 0 ? "entry" : "block"));
      for (const instruction of block.instructions) {
        const name = instruction.op === "alloca" ? instruction.detail.name : "";
        if (instruction.type !== VOID) this.valueNames[instruction.id] = this.fresh(name);
      }
    }
  }

  private fresh(wish: string): string {
    if (/^\d*$/.test(wish)) return String(this.nextNumber++);
    let name = wish;
    let suffix = this.taken.get(wish) ?? 0;
    while (this.taken.has(name)) name = `${wish}.${++suffix}`;
    this.taken.set(name, 0).set(wish, suffix);
    return name;
  }

  private head(): string {
    const { kernel, returnType, symbol, parameters, inline } = this.fn;
    const words = [
      "define",
      kernel ? this.dialect.kernelConvention : "internal",
      this.type(returnType),
      `@${spellName(symbol)}(${parameters.map((parameter) => this.parameter(parameter)).join(", ")})`,
    ];
    if (inline !== "default") words.push(inline === "always" ? "alwaysinline" : "noinline");
    for (const [bound, [attribute, prefix]] of Object.entries(this.dialect.launchBounds)) {
      const limit = kernel?.[bound as keyof LaunchBounds];
      if (limit !== undefined) words.push(`"${attribute}"="${prefix}${limit}"`);
    }
    return `${words.join(" ")} #0`;
  }

  private parameter(parameter: Parameter): string {
    const { type, noAlias, inPlace } = parameter;
    const { inPlaceAttribute, needsDetours } = this.dialect;
    const name = this.value(parameter);
    const bytes = inPlace ? ` ${inPlaceAttribute}([${inPlace.size} x i8]) align ${inPlace.align}` : "";
    const attributes = `${noAlias ? " noalias" : ""}${bytes}`;
    if (!inPlace || !needsDetours) return `${this.type(type)}${attributes} ${name}`;
    const cast = this.castFromGeneric(parameter, "bytes");
    this.lines.push(`${this.value(parameter)} = ${cast}`);
    return `ptr${attributes} "nvvm.grid_constant" ${name}`;
  }

  private block(block: Block): string {
    if (block.unroll !== undefined) {
      const { metadata } = this.needs;
      this.loopHints.set(block, metadata.length);
      metadata.push(`distinct !{!${metadata.length}, !{${spellUnroll(block.unroll)}}}`);
    }
    for (const instruction of block.instructions) {
      const operation = (this.detour(instruction) ?? this.operation(instruction)) + this.attachments(instruction);
      const line = instruction.type === VOID ? operation : `${this.value(instruction)} = ${operation}`;
      this.lines.push(this.marksOrigins ? markOf(instruction) + line : line);
    }
    const text = `${spellLocal(this.blockNames[block.id])}:\n  ${this.lines.join("\n  ")}`;
    this.lines = [];
    return text;
  }

  /** Adds a line that the IR has no instruction for, and gives its result. */
  private temporary(wish: string, type: Type, operation: string): Value {
    const result = { op: "phi", id: this.valueNames.push(this.fresh(wish)) - 1, type } as Value;
    this.lines.push(`${this.value(result)} = ${operation}`);
    return result;
  }

  /** For an object that has been printed as generic. From here on, its name is that of the cast. */
  private castFromGeneric(object: Value, suffix: string): string {
    const cast = `addrspacecast ptr ${this.value(object)} to ${this.type(object.type)}`;
    this.valueNames[object.id] = this.fresh(`${this.valueNames[object.id].replace(/^\d+$/, "unnamed")}.${suffix}`);
    return cast;
  }

  private detour(instruction: Instruction): string | undefined {
    if (!this.dialect.needsDetours) return undefined;
    if (instruction.op === "alloca") {
      this.lines.push(`${this.value(instruction)} = ${spellAlloca(instruction)}`);
      this.genericAllocas.set(instruction, this.value(instruction));
      return this.castFromGeneric(instruction, "private");
    }
    if (instruction.op === "lifetime")
      return `call void @llvm.lifetime.${instruction.detail}.p0(ptr ${this.genericAllocas.get(instruction.operands[0])})`;
    const cast = castDetour(instruction, this.fn, this.dialect.target);
    if (cast) return this.call(instruction.type, this.helper(cast, instruction), instruction.operands);
    const source = readDetour(instruction, this.fn);
    if (!source) return undefined;
    const call = this.call(POINTER.generic, this.helper(PARAMETER_ADDRESS, instruction), [source]);
    const address = this.temporary("address", POINTER.generic, call);
    const operands = instruction.operands.map((operand) => (operand === source ? address : operand));
    return this.operation({ ...instruction, operands });
  }

  private operation(instruction: Instruction): string {
    const { op, operands, targets, type } = instruction;
    const [first, second] = operands;
    const opcode = op + spellFlags(instruction.flags);
    switch (instruction.op) {
      case "icmp":
      case "fcmp":
        return `${op} ${instruction.detail} ${this.typed(first)}, ${this.value(second)}`;
      case "fneg":
      case "select":
      case "extractelement":
      case "insertelement":
        return `${op} ${this.list(operands)}`;
      case "extractvalue":
      case "insertvalue":
        return `${op} ${this.list(operands)}, ${instruction.detail}`;
      case "phi":
        return `phi ${this.type(type)} ${this.incoming(instruction).join(", ")}`;
      case "gep": {
        const rank = this.strideRanks?.get(instruction) ?? 0;
        const element = "[0 x ".repeat(rank) + spellBytes(instruction.detail.stride) + "]".repeat(rank);
        return `getelementptr ${element}, ${this.typed(first)}, ${"i32 0, ".repeat(rank)}${this.typed(second)}`;
      }
      case "alloca": {
        const { number } = this.dialect.target.spaces.private;
        return spellAlloca(instruction) + (number === 0 ? "" : `, addrspace(${number})`);
      }
      case "load":
        return `${opcode} ${this.type(type)}, ${this.typed(first)}, align ${instruction.detail.align}`;
      case "store":
        return `${opcode} ${this.list([second, first])}, align ${instruction.detail.align}`;
      case "atomicrmw": {
        const { operator, scope } = instruction.detail;
        return `${opcode} ${operator} ${this.list(operands)}${this.scope(scope)} monotonic, ${this.naturally(type)}`;
      }
      case "cmpxchg": {
        const ordering = `${this.scope(instruction.detail.scope)} monotonic monotonic`;
        const exchange = `${opcode} ${this.list(operands)}${ordering}, ${this.naturally(type)}`;
        return `extractvalue ${this.typed(this.temporary("pair", structType([type, I1]), exchange))}, 0`;
      }
      case "fence":
        return `fence${this.scope(instruction.detail.scope)} seq_cst`;
      case "memcpy":
        return this.memoryCall(instruction, [instruction.detail.align, instruction.detail.sourceAlign]);
      case "memset":
        return this.memoryCall(instruction, [instruction.detail.align]);
      case "lifetime": {
        const { number } = this.dialect.target.spaces.private;
        return this.call(VOID, `@llvm.lifetime.${instruction.detail}.p${number}`, operands);
      }
      case "call": {
        const call = this.call(type, this.value(first), operands.slice(1));
        return first.op === "function" ? call : `${call} convergent`;
      }
      case "intrinsic": {
        const variant = variantOf(instruction);
        const native = this.dialect.native[variant];
        return this.call(type, native ? `@${native}` : this.helper(HELPER_PREFIX + variant, instruction), operands);
      }
      case "asm": {
        const template = `${quote(instruction.detail.text)}, ${quote(instruction.detail.constraints)}`;
        if (instruction.flags & Flag.Volatile)
          return `${this.call(type, `asm sideeffect ${template}`, operands)} convergent`;
        return `${this.call(type, `asm ${template}`, operands)} memory(none)`;
      }
      case "br":
        return `br ${this.label(targets[0])}`;
      case "condbr":
        return `br ${this.typed(first)}, ${this.label(targets[0])}, ${this.label(targets[1])}`;
      case "switch": {
        const cases = operands
          .slice(1)
          .map((value, index) => `    ${this.typed(value)}, ${this.label(targets[index + 1])}\n`);
        return `switch ${this.typed(first)}, ${this.label(targets[0])} [\n${cases.join("")}  ]`;
      }
      case "ret":
        return `ret ${first ? this.typed(first) : "void"}`;
      case "unreachable":
        return op;
      default:
        if (instruction.row.group === "cast") return `${op} ${this.typed(first)} to ${this.type(type)}`;
        return `${opcode} ${this.typed(first)}, ${this.value(second)}`;
    }
  }

  private attachments(instruction: Instruction): string {
    const implied = instruction.op === "addrspacecast" && isObjectAddress(instruction.operands[0]) ? Flag.NonNull : 0;
    let text = "";
    for (const [name, flag] of FLAG_METADATA) if (instruction.flags & ~implied & flag) text += `, !${name} !{}`;
    if (needsSpaceMark(instruction, this.dialect.target)) text += `, !${PARAMETER_MARK} !{}`;
    if (instruction.op === "gep" && instruction.detail.extent !== undefined) {
      text += `, !hiplet.extent !{i64 ${instruction.detail.extent}}`;
    }
    const header =
      instruction.op === "phi" ? undefined : instruction.targets.find((block) => this.loopHints.has(block));
    return header ? `${text}, !llvm.loop !${this.loopHints.get(header)}` : text;
  }

  /** LLVM wants an entry for each edge, where the IR has one for each predecessor. */
  private incoming({ operands, targets, block }: Instruction<"phi">): string[] {
    return targets.flatMap((from, index) => {
      const entry = `[ ${this.value(operands[index])}, %${spellLocal(this.blockNames[from.id])} ]`;
      return filled(this.edgesFrom(from).get(block) ?? 1, entry);
    });
  }

  private edgesFrom(block: Block): Map<Block, number> {
    let counts = this.edgeCounts.get(block);
    if (!counts) {
      this.edgeCounts.set(block, (counts = new Map()));
      for (const successor of successorsOf(block)) counts.set(successor, (counts.get(successor) ?? 0) + 1);
    }
    return counts;
  }

  private helper(symbol: string, { position }: Instruction | IrFunction): string {
    this.needs.helpers.set(symbol, position);
    return `@${symbol}`;
  }

  private memoryCall({ op, operands, flags }: Instruction, aligns: number[]): string {
    const { spaces } = this.dialect.target;
    const overloads = operands.map(({ type }) => (type.kind === "pointer" ? `.p${spaces[type.space].number}` : ""));
    const values = operands.map((operand, index) =>
      index in aligns
        ? `${this.type(operand.type)} align ${aligns[index]} ${this.value(operand)}`
        : this.typed(operand),
    );
    return `call void @llvm.${op}${overloads.join("")}.i64(${values.join(", ")}, i1 ${(flags & Flag.Volatile) !== 0})`;
  }

  private call(result: Type, callee: string, values: Value[]): string {
    return `call ${this.type(result)} ${callee}(${this.list(values)})`;
  }

  private scope(scope: MemoryScope): string {
    const name = this.dialect.scopes[scope];
    return name && ` syncscope("${name}")`;
  }

  private naturally(type: Type): string {
    return `align ${sizeOf(type, this.dialect.target)}`;
  }

  private label(block: Block): string {
    return `label %${spellLocal(this.blockNames[block.id])}`;
  }

  private list(values: Value[]): string {
    return values.map((value) => this.typed(value)).join(", ");
  }

  private typed(value: Value): string {
    return `${this.type(value.type)} ${this.value(value)}`;
  }

  private type(type: Type): string {
    return spellType(type, this.dialect.target);
  }

  private value(value: Value): string {
    if (value.op === "constant" && value.type === POINTER.generic && this.opaqueNull)
      return this.value(this.opaqueNull);
    if (value.op === "constant") return spellConstant(value, this.dialect.target);
    if (value.op === "undef") return "undef";
    if (value.op === "global" || value.op === "function") return `@${spellName(value.symbol)}`;
    // Dumps of broken IR are the ones most needed.
    return `%${spellLocal(this.valueNames[value.id] ?? "missing")}`;
  }
}

function spellLocal(name: string): string {
  return /^\d+$/.test(name) ? name : spellName(name);
}

function spellAlloca({ detail }: Instruction<"alloca">): string {
  return `alloca ${spellBytes(detail.size)}, align ${detail.align}`;
}

function spellFlags(flags: number): string {
  let text = "";
  for (const [keyword, flag] of FLAG_KEYWORDS) if (flags & flag) text += ` ${keyword}`;
  return text;
}

function spellBytes(count: number): string {
  return count === 1 ? "i8" : `[${count} x i8]`;
}

function spellUnroll(unroll: number | "full"): string {
  if (unroll === "full") return '!"llvm.loop.unroll.full"';
  return unroll === 1 ? '!"llvm.loop.unroll.disable"' : `!"llvm.loop.unroll.count", i32 ${unroll}`;
}

function markOf({ row, operands, position }: Instruction): string {
  return markOrigin(position, row.group === "memory" ? spaceOf(operands[0]) : undefined);
}
