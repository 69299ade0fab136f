/** The state of one function while it is being emitted: its blocks, and the places of its variables. */
import { alignOf, sizeOf } from "../frontend/ast/demand.ts";
import type { Field, Variable } from "../frontend/ast/entities.ts";
import type { Expression } from "../frontend/ast/tree.ts";
import { isAggregate, type Type } from "../frontend/ast/types.ts";
import { analyzeCfg } from "../ir/analysis/cfg.ts";
import { Builder } from "../ir/builder.ts";
import { createBlock, createInstruction } from "../ir/create.ts";
import type { Block, Instruction, IrFunction, Value } from "../ir/ir.ts";
import { POINTER } from "../ir/types.ts";
import type { CodeOptions } from "../support/options.ts";
import { NO_POSITION, type Position } from "../support/source.ts";
import type { Target } from "../support/target.ts";
import type { Symbols } from "./symbols.ts";

/** Where an object is. The pointer is in the object's real space for as long as that is known. */
export interface Place {
  readonly pointer: Value;
  readonly align: number;
  readonly bits?: Field["bits"];
}

export interface CodegenOptions extends CodeOptions {
  /** For the CPU's checks of uninitialised reads: marks every variable's start, and not only where that saves memory. */
  marksLifetimes?: boolean;
}

export interface ModuleContext {
  readonly symbols: Symbols;
  readonly target: Target;
  readonly options: CodegenOptions;
}

export class FunctionEmitter implements ModuleContext {
  readonly symbols: Symbols;
  readonly target: Target;
  readonly options: CodegenOptions;
  readonly builder: Builder;
  /** What goes before everything else in the entry block. */
  readonly prologue: Instruction[] = [];
  loopDepth = 0;
  private readonly places = new Map<Variable, Place>();

  constructor(fn: IrFunction, { symbols, target, options }: ModuleContext) {
    this.symbols = symbols;
    this.target = target;
    this.options = options;
    fn.blocks.push(createBlock(fn, "entry"));
    this.builder = new Builder(fn);
    this.builder.position = fn.position;
  }

  /** The builder, about to emit for `expression`. */
  at({ position }: Expression): Builder {
    if (position !== NO_POSITION) this.builder.position = position;
    return this.builder;
  }

  createBlock(name: string): Block {
    return createBlock(this.builder.fn, name);
  }

  /** Goes on in `block`. The current one has its terminator already. */
  start(block: Block): void {
    this.builder.fn.blocks.push(block);
    this.builder.block = block;
  }

  fallInto(block: Block): void {
    this.builder.jump(block);
    this.start(block);
  }

  /** After a jump or a return: whatever follows is dropped at the end, unless a label leads into it. */
  startUnreachable(): void {
    this.start(this.createBlock("dead"));
  }

  allocate(size: number, align: number, name: string, position: Position): Place {
    const { fn } = this.builder;
    const pointer = createInstruction(fn, fn.blocks[0], "alloca", POINTER.private, [], { size, align, name }, position);
    this.prologue.push(pointer);
    return { pointer, align };
  }

  allocateTemporary(type: Type, name: string, position: Position): Place {
    return this.beginLife(this.allocate(sizeOf(type), alignOf(type), name, position), isAggregate(type));
  }

  declare(variable: Variable): Place {
    const place = this.placeOf(variable);
    return variable.storage === "local" ? this.beginLife(place, isAggregate(variable.type)) : place;
  }

  /**
   * Only a mark shows that a variable in a loop carries nothing from round to round, and so can share its bytes.
   * The variable that a function returns may lie in its caller's memory, which is not ours to mark.
   */
  beginLife(place: Place, mayStayInMemory: boolean): Place {
    const isWanted = this.options.marksLifetimes || (this.loopDepth > 0 && mayStayInMemory);
    if (isWanted && place.pointer.op === "alloca") this.builder.mark("start", place.pointer);
    return place;
  }

  placeOf(variable: Variable): Place {
    if (variable.storage !== "local") {
      const global = this.symbols.globalFor(variable);
      return { pointer: global, align: global.align };
    }
    const { type, name, position, align = 1 } = variable;
    return (
      this.places.get(variable) ??
      this.bind(variable, this.allocate(sizeOf(type), Math.max(alignOf(type), align), name, position))
    );
  }

  bind(variable: Variable, place: Place): Place {
    this.places.set(variable, place);
    return place;
  }

  finish(): void {
    const { fn } = this.builder;
    fn.blocks[0].instructions = [...this.prologue, ...fn.blocks[0].instructions];
    analyzeCfg(fn);
  }
}
