/**
 * SSA construction, after Cytron et al., "Efficiently Computing Static Single Assignment Form and the Control
 * Dependence Graph". A variable needs a phi wherever the reach of one of its writes ends (their iterated dominance
 * frontier). One walk down the dominator tree then knows the value of every variable at every point.
 *
 * Liveness is not computed. A variable's `scope` rules out most useless phis, and the rest are dead code.
 */
import { NO_POSITION } from "../support/source.ts";
import { DominatorTree } from "./analysis/dominators.ts";
import { createInstruction, undef } from "./create.ts";
import { addIncoming } from "./edges.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, type Value } from "./ir.ts";
import { emptyTable, filled } from "./tables.ts";
import type { Type } from "./types.ts";

export interface Variable {
  readonly type: Type;
  readonly writers: Block[];
  /** A block that dominates every access, and on entry to which the variable holds nothing of use. */
  scope: Block | undefined;
  /** During `rename`, its value at the point that the walk has reached. */
  value: Value;
}

interface PlacedPhi {
  readonly variable: Variable;
  readonly phi: Instruction;
}

/** Declare the variables, note each access in the function's order, then `rename`. */
export class SsaBuilder {
  readonly dominators: DominatorTree;
  private readonly fn: IrFunction;
  private readonly variables: Variable[] = [];
  /** What each write hid, to be put back when the walk leaves the blocks that the write dominates. */
  private readonly overwritten: { variable: Variable; value: Value }[] = [];

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.dominators = new DominatorTree(fn);
  }

  declare(type: Type): Variable {
    const variable: Variable = { type, writers: [], scope: undefined, value: undef(type) };
    this.variables.push(variable);
    return variable;
  }

  noteRead(variable: Variable, block: Block): void {
    if (!variable.scope || !this.dominators.dominates(variable.scope, block)) variable.scope = this.fn.blocks[0];
  }

  noteWrite(variable: Variable, block: Block): void {
    variable.scope ??= block;
    this.noteRead(variable, block);
    if (variable.writers.at(-1) !== block) variable.writers.push(block);
  }

  write(variable: Variable, value: Value): void {
    this.overwritten.push({ variable, value: variable.value });
    variable.value = value;
  }

  /** Calls `visit` on each block, which reads `value` and calls `write` as it meets the accesses. */
  rename(visit: (block: Block) => void): void {
    const placed = this.placePhis();
    const path: { block: Block; writes: number }[] = [];
    for (const block of this.dominators.preorder()) {
      const parent = this.dominators.parentOf(block);
      while (path.length > 0 && path[path.length - 1].block !== parent) this.undoWrites(path.pop()!.writes);
      path.push({ block, writes: this.overwritten.length });

      const phis = placed[block.id];
      if (phis) for (const { variable, phi } of phis) this.write(variable, phi);
      visit(block);
      if (phis) block.instructions = [...phis.map(({ phi }) => phi), ...block.instructions];

      for (const successor of successorsOf(block)) {
        const waiting = placed[successor.id];
        if (!waiting || waiting[0].phi.targets.at(-1) === block) continue;
        for (const { variable, phi } of waiting) addIncoming(phi, variable.value, block);
      }
    }
  }

  private undoWrites(kept: number): void {
    while (this.overwritten.length > kept) {
      const { variable, value } = this.overwritten.pop()!;
      variable.value = value;
    }
  }

  /** By block id. */
  private placePhis(): (PlacedPhi[] | undefined)[] {
    const { fn, dominators } = this;
    const placed = emptyTable<PlacedPhi[]>(fn.blockCount);
    const frontiers = this.dominanceFrontiers();
    for (const variable of this.variables) {
      const { type, scope, writers: worklist } = variable;
      for (let writer = worklist.pop(); writer; writer = worklist.pop()) {
        for (const join of frontiers[writer.id]) {
          if (join === scope || !dominators.dominates(scope!, join)) continue;
          const phis = (placed[join.id] ??= []);
          if (phis.at(-1)?.variable === variable) continue;
          phis.push({ variable, phi: createInstruction(fn, join, "phi", type, [], undefined, NO_POSITION) });
          worklist.push(join);
        }
      }
    }
    return placed;
  }

  /** By block id: the joins that it reaches but does not strictly dominate. */
  private dominanceFrontiers(): Block[][] {
    const none: Block[] = [];
    const frontiers = filled(this.fn.blockCount, none);
    for (const join of this.fn.blocks) {
      if (join.predecessors.length < 2) continue;
      const parent = this.dominators.parentOf(join);
      for (let block of join.predecessors) {
        for (; block !== parent && frontiers[block.id].at(-1) !== join; block = this.dominators.parentOf(block)!) {
          if (frontiers[block.id] === none) frontiers[block.id] = [join];
          else frontiers[block.id].push(join);
        }
      }
    }
    return frontiers;
  }
}
