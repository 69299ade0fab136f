/**
 * Gives one edge its own copy of the blocks that it leads into. Peeling and unrolling a loop, rotating one, and
 * threading a jump are all this one edit, which is right whatever the blocks compute; the passes only choose where it
 * pays, and leave it to `simplify` to fold the branches of the copies.
 */
import { analyzeCfg, keepPhiEntries } from "./analysis/cfg.ts";
import { Cloner } from "./clone.ts";
import { addIncoming, incomingValue, phisOf, retarget } from "./edges.ts";
import { Effect } from "./intrinsics.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, successorsOf, type Value } from "./ir.ts";
import { effectsOf } from "./opcodes.ts";
import { SsaBuilder, type Variable } from "./ssa.ts";
import { emptyTable } from "./tables.ts";

/** Threads that reach copies of a barrier or a warp operation by different paths would no longer meet. */
export function isConvergent({ instructions }: Block): boolean {
  return instructions.some((instruction) => effectsOf(instruction) & Effect.Convergent);
}

interface Use {
  readonly value: Value;
  readonly user: Instruction;
  readonly index: number;
}

/** Call `peel` for any number of regions that do not overlap, then `finish`. */
export class Duplicator {
  private readonly fn: IrFunction;
  private readonly cloner: Cloner;
  /** By block id: the first block of the region that it was copied with. */
  private readonly regions: (Block | undefined)[];
  private readonly copied: { original: Block; copy: Block }[] = [];

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.cloner = new Cloner(fn, fn);
    this.regions = emptyTable(fn.blockCount);
  }

  /**
   * `region` is in reverse postorder and is entered only at its first block. `from` now goes to the copy instead, and
   * where the region branched back to its start, the copy goes on to the original. Returns the copies.
   */
  peel(region: readonly Block[], from: Block): Block[] {
    const [start] = region;
    const copies = this.cloner.cloneBlocks(region);
    phisOf(start).forEach((phi, index) => {
      Object.assign(copies[0].instructions[index], { operands: [incomingValue(phi, from)], targets: [from] });
    });
    keepPhiEntries(start, (predecessor) => predecessor !== from);
    retarget(from, start, copies[0]);
    copies[0].unroll = undefined;
    for (const copy of copies) retarget(copy, copies[0], start);
    return this.link(region, copies, start);
  }

  /**
   * Copies a whole loop. Its header's phis have entries for the same way in, and the caller makes that branch to both.
   */
  fork(loop: readonly Block[]): Block[] {
    return this.link(loop, this.cloner.cloneBlocks(loop), undefined);
  }

  /** Tells the phis where the copies lead: outside the region, and at its `start` if they go back to it. */
  private link(region: readonly Block[], copies: Block[], start: Block | undefined): Block[] {
    const { cloner } = this;
    region.forEach((original, index) => {
      const copy = copies[index];
      for (const successor of successorsOf(original)) {
        if (successor !== start && cloner.copyOfBlock(successor) !== successor) continue;
        for (const phi of phisOf(successor)) {
          if (phi.targets.at(-1) !== copy) addIncoming(phi, cloner.copyOf(incomingValue(phi, original)), copy);
        }
      }
      this.regions[original.id] = region[0];
      this.copied.push({ original, copy });
      this.fn.blocks.push(copy);
    });
    cloner.forget(region);
    return copies;
  }

  /** A value that is used outside its region now has several definitions: each use gets the one that reaches it. */
  finish(): void {
    const { fn } = this;
    analyzeCfg(fn);
    const uses = this.outsideUses();
    if (uses.size === 0) return;
    const ssa = new SsaBuilder(fn);
    const variables = emptyTable<Variable>(fn.valueCount);
    for (const list of uses.values()) for (const { value } of list) variables[value.id] ??= ssa.declare(value.type);

    // Copies keep the order of their originals, so a definition is known by its place.
    const originals = emptyTable<Instruction[]>(fn.blockCount);
    for (const { original, copy } of this.copied) originals[copy.id] = originals[original.id] = original.instructions;
    for (const block of fn.blocks) {
      for (const { id } of originals[block.id] ?? []) {
        const variable = variables[id];
        if (!variable) continue;
        variable.writers.push(block);
        variable.scope = ssa.dominators.commonDominator(variable.scope ?? block, block);
      }
    }
    ssa.rename((block) => {
      originals[block.id]?.forEach(({ id }, place) => {
        if (variables[id]) ssa.write(variables[id], block.instructions[place]);
      });
      for (const { value, user, index } of uses.get(block) ?? []) user.operands[index] = variables[value.id]!.value;
    });
  }

  /** By the block of the use, which for a phi is the predecessor. */
  private outsideUses(): Map<Block, Use[]> {
    const uses = new Map<Block, Use[]>();
    for (const block of this.fn.blocks) {
      for (const user of block.instructions) {
        for (let index = 0; index < user.operands.length; index++) {
          const operand = user.operands[index];
          const region = isInstruction(operand) ? this.regions[operand.block.id] : undefined;
          const place = user.op === "phi" ? user.targets[index] : block;
          if (!region || this.regions[place.id] === region) continue;
          if (!uses.has(place)) uses.set(place, []);
          uses.get(place)!.push({ value: operand, user, index });
        }
      }
    }
    return uses;
  }
}
