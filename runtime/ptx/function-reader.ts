/** The statements of a PTX function, or of inline PTX, as IR: names, labels, guards, and registers as SSA values. */
import { analyzeCfg } from "../../ir/analysis/cfg.ts";
import { Builder } from "../../ir/builder.ts";
import { createBlock, createInstruction } from "../../ir/create.ts";
import { applyReplacements, replace } from "../../ir/edit.ts";
import type { Block, Instruction, IrFunction, Module, Value } from "../../ir/ir.ts";
import { SsaBuilder, type Variable } from "../../ir/ssa.ts";
import { POINTER, type Type, VOID } from "../../ir/types.ts";
import { SourceError } from "../../support/diagnostics.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import { Fault } from "../cpu/fault.ts";
import type { Declaration, InstructionSyntax, Operand, Statement } from "./syntax.ts";
import { PTX_TYPES, storageOf } from "./types.ts";
import { declareVariable, shapeOf } from "./variables.ts";

/** Until `finish`, it is an `alloca` in no block, which is loaded and stored. */
export interface Register {
  readonly op: "register";
  readonly type: Type;
  readonly slot: Instruction;
}

export interface Label {
  readonly op: "label";
  readonly block: Block;
  /** Of a `.branchtargets` list. */
  readonly targets: Operand[] | undefined;
}

/** A value is the address of a variable or of a function. */
export type Named = Register | Label | Value;

export interface ModuleContext {
  module: Module;
  symbols: Map<string, Value>;
  /** Emits the IR for one instruction, its guard apart. */
  readInstruction(syntax: InstructionSyntax, reader: FunctionReader): void;
  /** The position to report for an instruction's own. */
  positionOf(position: Position): Position;
  weights: Map<Block, number>;
}

export class FunctionReader {
  readonly fn: IrFunction;
  readonly builder: Builder;
  /** The flag that `add.cc` sets and `addc` takes. */
  readonly carry: Register;
  /** What holds the function's result, unless its caller has a place for it. */
  result: Named | undefined;
  /** Whether it reads inline PTX into a function of the compiler's. */
  readonly isInline: boolean;
  private readonly context: ModuleContext;
  /** Innermost last. `%r<4>` is kept as `%r<>`, with its type, and each register is made when it is first named. */
  private readonly scopes: Map<string, Named>[] = [new Map()];
  private readonly registers: Register[] = [];
  private readonly allocas = new Map<unknown, Instruction>();

  constructor(fn: IrFunction, context: ModuleContext) {
    this.fn = fn;
    this.context = context;
    this.isInline = fn.blocks[0].instructions.length > 0;
    this.builder = new Builder(fn);
    this.carry = this.createRegister(storageOf(PTX_TYPES.get("pred")!));
  }

  bind(name: string, named: Named): void {
    this.scopes.at(-1)!.set(name, named);
  }

  find(name: string): Named | undefined {
    const family = `${name.replace(/\d+$/, "")}<>`;
    for (const scope of this.scopes.toReversed()) {
      const model = scope.get(family) as Register | undefined;
      if (model && !scope.has(name)) scope.set(name, this.createRegister(model.type));
      if (scope.has(name)) return scope.get(name);
    }
    return this.context.symbols.get(name);
  }

  createRegister(type: Type): Register {
    const register: Register = { op: "register", type, slot: this.createAlloca(0, 1, "") };
    this.registers.push(register);
    return register;
  }

  read({ type, slot }: Register): Value {
    return this.builder.load(type, slot, 1);
  }

  write({ slot }: Register, value: Value): void {
    this.builder.store(slot, value, 1);
  }

  addBlock(): Block {
    const block = createBlock(this.fn, "");
    this.fn.blocks.push(block);
    this.context.weights.set(block, 0);
    return block;
  }

  /** Declares into the current scope. A label may be named before its place. */
  readStatements(statements: Statement[]): void {
    const { builder } = this;
    for (const label of statements.filter((statement) => statement.kind === "label")) {
      this.bind(label.name, {
        op: "label",
        block: label.targets ? builder.block : this.addBlock(),
        targets: label.targets,
      });
    }
    for (const statement of statements) {
      if (statement.kind === "instruction") this.readGuarded(statement);
      else if (statement.kind === "declaration") this.declare(statement);
      else if (statement.kind === "scope") {
        this.scopes.push(new Map());
        this.readStatements(statement.statements);
        this.scopes.pop();
      } else if (!statement.targets) this.continueIn((this.find(statement.name) as Label).block);
    }
  }

  /** Turns the registers into SSA values. */
  finish(): void {
    const { fn } = this;
    fn.blocks[0].instructions.unshift(...this.allocas.values());
    analyzeCfg(fn);
    const ssa = new SsaBuilder(fn);
    const variables = new Map<Value, Variable>(this.registers.map(({ slot, type }) => [slot, ssa.declare(type)]));
    for (const block of fn.blocks) {
      for (const { op, operands } of block.instructions) {
        const variable = variables.get(operands[0]);
        if (variable) ssa[op === "load" ? "noteRead" : "noteWrite"](variable, block);
      }
    }
    ssa.rename((block) => {
      block.instructions = block.instructions.filter((instruction) => {
        const variable = variables.get(instruction.operands[0]);
        if (variable && instruction.op === "load") replace(instruction, variable.value);
        else if (variable) ssa.write(variable, instruction.operands[1]);
        return !variable;
      });
    });
    applyReplacements(fn);
  }

  private continueIn(block: Block): void {
    this.builder.jump(block);
    this.builder.block = block;
  }

  private readGuarded(syntax: InstructionSyntax): void {
    const { builder, context } = this;
    const { guard, position } = syntax;
    builder.position = context.positionOf(position);
    context.weights.set(builder.block, (context.weights.get(builder.block) ?? 0) + 1);
    if (!guard) return this.readOrDefer(syntax);
    const predicate = guard.kind === "name" && this.find(guard.name);
    if (!predicate || predicate.op !== "register") throw new SourceError(position, "the guard is not a predicate");
    const [guarded, after] = [this.addBlock(), this.addBlock()];
    builder.branch(this.read(predicate), guard.negated ? after : guarded, guard.negated ? guarded : after);
    builder.block = guarded;
    this.readOrDefer(syntax);
    this.continueIn(after);
  }

  /** What cannot be read stops only a thread that reaches it, since the rest of the file may be all that is wanted. */
  private readOrDefer(syntax: InstructionSyntax): void {
    try {
      this.context.readInstruction(syntax, this);
    } catch (thrown) {
      if (!(thrown instanceof SourceError)) throw thrown;
      const message = `cannot run '${syntax.name}' on the CPU: ${thrown.message}`;
      const fault = new Fault("unsupported", this.builder.position, message);
      const compute = (): never => {
        throw fault;
      };
      const detail = { text: syntax.name, constraints: "", native: { compute } };
      this.builder.emit("asm", VOID, [], detail);
    }
  }

  private declare(declaration: Declaration): void {
    const { space, name, numbered } = declaration;
    const { type, size, align } = shapeOf(declaration);
    if (space === "reg") return this.bind(numbered ? `${name}<>` : name, this.createRegister(storageOf(type)));
    if (space !== "local" && space !== "param")
      return this.bind(name, declareVariable(declaration, this.context.module));
    // Calls never overlap, so they share the places of their arguments, each of which is read as 64 bits or more.
    const key = space === "param" ? `${name} ${size}` : declaration;
    const bytes = space === "param" ? Math.max(size, 8) : size;
    if (!this.allocas.has(key)) this.allocas.set(key, this.createAlloca(bytes, align, name.replace(/^\$/, "")));
    this.bind(name, this.allocas.get(key)!);
  }

  private createAlloca(size: number, align: number, name: string): Instruction {
    const { fn } = this;
    return createInstruction(fn, fn.blocks[0], "alloca", POINTER.private, [], { size, align, name }, NO_POSITION);
  }
}
