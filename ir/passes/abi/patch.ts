/** Edits scattered through a function: they are collected first, and then made in one sweep. */
import { NO_POSITION } from "../../../support/source.ts";
import { Builder } from "../../builder.ts";
import { applyReplacements } from "../../edit.ts";
import { type Instruction, type IrFunction, type Local, terminatorOf } from "../../ir.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";

export class Patch {
  readonly fn: IrFunction;
  private readonly start: Builder;
  private readonly ahead = new Map<Instruction, Builder>();
  private readonly behind = new Map<Instruction, Builder>();
  private readonly removed = new Set<Instruction>();

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.start = this.detachedBuilder(NO_POSITION);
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
    this.removed.add(instruction);
  }

  /** Also makes the pending replacements, and drops the code that all this has left unused. */
  apply(): void {
    this.insert();
    applyReplacements(this.fn);
    removeDeadCode(this.fn);
  }

  insert(): void {
    const builder = new Builder(this.fn);
    const keepAll = (added: Builder | undefined): void => added?.block.instructions.forEach(builder.keep, builder);
    for (const block of this.fn.blocks) {
      const instructions = builder.rebuild(block);
      const phiCount = instructions.findIndex(({ op }) => op !== "phi");
      if (block === this.fn.blocks[0]) keepAll(this.start);
      instructions.forEach((instruction, index) => {
        if (index === phiCount) for (let phi = 0; phi < phiCount; phi++) keepAll(this.behind.get(instructions[phi]));
        keepAll(this.ahead.get(instruction));
        if (!this.removed.has(instruction)) builder.keep(instruction);
        if (index >= phiCount) keepAll(this.behind.get(instruction));
      });
    }
  }

  private builderIn(builders: Map<Instruction, Builder>, anchor: Instruction): Builder {
    let builder = builders.get(anchor);
    if (!builder) builders.set(anchor, (builder = this.detachedBuilder(anchor.position)));
    return builder;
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
