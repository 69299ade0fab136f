/** The temporaries that the full expression being emitted must destroy. */
import type { Expression } from "../frontend/ast/tree.ts";
import { constant, createInstruction, zero } from "../ir/create.ts";
import * as ir from "../ir/types.ts";
import type { Position } from "../support/source.ts";
import type { FunctionEmitter, Place } from "./emitter.ts";

/** A temporary's destructor. `flag` says whether the temporary was made, if it is in a branch of its expression. */
export interface Cleanup {
  destroy: Expression;
  flag: Place | undefined;
}

export class Temporaries {
  private readonly emitter: FunctionEmitter;
  private readonly evaluate: (expression: Expression) => void;
  private cleanups: Cleanup[] = [];
  private branchDepth = 0;

  constructor(emitter: FunctionEmitter, evaluate: (expression: Expression) => void) {
    this.emitter = emitter;
    this.evaluate = evaluate;
  }

  /** Notes that a temporary has just been made. */
  add(destroy: Expression, position: Position): void {
    const { emitter } = this;
    const { builder } = emitter;
    const flag = this.branchDepth > 0 ? emitter.allocate(1, 1, "", position) : undefined;
    if (flag) {
      // The flag is clear until the temporary is made, and again once it is destroyed.
      const { fn } = builder;
      emitter.prologue.push(
        createInstruction(fn, fn.blocks[0], "store", ir.VOID, [flag.pointer, zero(ir.I8)], { align: 1 }, position),
      );
      builder.store(flag.pointer, constant(ir.I8, 1), 1);
    }
    this.cleanups.push({ destroy, flag });
  }

  /** For a part of an expression that may not run. */
  inBranch<T>(emit: () => T): T {
    this.branchDepth++;
    const result = emit();
    this.branchDepth--;
    return result;
  }

  collect<T>(emit: () => T): { result: T; cleanups: Cleanup[] } {
    const { cleanups: outer, branchDepth } = this;
    const cleanups: Cleanup[] = (this.cleanups = []);
    this.branchDepth = 0;
    const result = emit();
    [this.cleanups, this.branchDepth] = [outer, branchDepth];
    return { result, cleanups };
  }

  destroy(cleanups: Cleanup[]): void {
    const { emitter } = this;
    const { builder } = emitter;
    for (const { destroy, flag } of cleanups.toReversed()) {
      if (!flag) {
        this.evaluate(destroy);
        continue;
      }
      const [made, end] = [emitter.createBlock("destroy"), emitter.createBlock("destroyed")];
      builder.branch(builder.icmp("ne", builder.load(ir.I8, flag.pointer, 1), zero(ir.I8)), made, end);
      emitter.start(made);
      builder.store(flag.pointer, zero(ir.I8), 1);
      this.evaluate(destroy);
      emitter.fallInto(end);
    }
  }
}
