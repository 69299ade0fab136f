/** Edits scattered through a function: they are collected first, and then made in one sweep. */
import { NO_POSITION } from "../../../support/source.ts";
import { Builder } from "../../builder.ts";
import { applyReplacements } from "../../edit.ts";
import { type Instruction, type IrFunction, type Local, terminatorOf } from "../../ir.ts";
import { emptyTable } from "../../tables.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";

export class Patch {
  readonly fn: IrFunction;
  private readonly start: Builder;
  /** By the id of an instruction. */
  private readonly ahead: (Builder | undefined)[];
  private readonly behind: (Builder | undefined)[];
  private readonly removed: (boolean | undefined)[];

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.start = this.detachedBuilder(NO_POSITION);
    this.ahead = emptyTable(fn.valueCount);
    this.behind = emptyTable(fn.valueCount);
    this.removed = emptyTable(fn.valueCount);
  }

  atEntry(): Builder {
    return this.start;
  }

  before(anchor: Instruction): Builder {
    return this.builderIn(this.ahead, anchor);
  }

  /** The first place where `value` can be used. */
  after(value: Local): Builder {
    return value.op === "parameter" ? this.start : this.builderIn(this.behind, value);
  }

  /** The last place where a new operand for `user` can be computed. */
  beforeUse(user: Instruction, operand: number): Builder {
    return this.before(user.op === "phi" ? terminatorOf(user.targets[operand]) : user);
  }

  remove(instruction: Instruction): void {
    this.removed[instruction.id] = true;
  }

  /** Also makes the pending replacements, and drops the code that all this has left unused. */
  apply(): void {
    this.insert();
    applyReplacements(this.fn);
    removeDeadCode(this.fn);
  }

  insert(): void {
    const builder = new Builder(this.fn);
    const keepAll = (added: Builder | undefined): void => {
      if (added) for (const instruction of added.block.instructions) builder.keep(instruction);
    };
    for (const block of this.fn.blocks) {
      const instructions = builder.rebuild(block);
      const phiCount = instructions.findIndex(({ op }) => op !== "phi");
      if (block === this.fn.blocks[0]) keepAll(this.start);
      for (let index = 0; index < instructions.length; index++) {
        const instruction = instructions[index];
        if (index === phiCount) for (let phi = 0; phi < phiCount; phi++) keepAll(this.behind[instructions[phi].id]);
        keepAll(this.ahead[instruction.id]);
        if (!this.removed[instruction.id]) builder.keep(instruction);
        if (index >= phiCount) keepAll(this.behind[instruction.id]);
      }
    }
  }

  private builderIn(builders: (Builder | undefined)[], { id, position }: Instruction): Builder {
    return (builders[id] ??= this.detachedBuilder(position));
  }

  private detachedBuilder(position: number): Builder {
    const builder = new Builder(this.fn, { id: -1, name: "", instructions: [], predecessors: [], unroll: undefined });
    builder.position = position;
    return builder;
  }
}

/** Makes one edit for each item, and returns whether there was any. */
export function patchEach<Item>(fn: IrFunction, items: Item[], edit: (item: Item, patch: Patch) => void): boolean {
  if (items.length === 0) return false;
  const patch = new Patch(fn);
  for (const item of items) edit(item, patch);
  patch.apply();
  return true;
}

/** For a pass that edits callers as it goes through their callees: each function is swept once, however many change. */
export class Patches {
  private readonly open = new Map<IrFunction, Patch>();

  of(fn: IrFunction): Patch {
    let patch = this.open.get(fn);
    if (!patch) this.open.set(fn, (patch = new Patch(fn)));
    return patch;
  }

  applyTo(fn: IrFunction): void {
    this.open.get(fn)?.apply();
    this.open.delete(fn);
  }

  /** Returns whether any was left. */
  applyAll(): boolean {
    for (const patch of this.open.values()) patch.apply();
    return this.open.size > 0;
  }
}
