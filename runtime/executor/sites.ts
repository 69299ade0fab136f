/** Puts a function's instructions in the order in which hardware brings diverged lanes together again. */
import { type Loop, LoopForest } from "../../ir/analysis/loops.ts";
import { type Block, type Instruction, type IrFunction, successorsOf } from "../../ir/ir.ts";
import { NO_POSITION, type Position } from "../../support/source.ts";
import type { Site } from "../cpu/thread.ts";

/** More than any block has instructions. */
const BLOCK_SPAN = 2 ** 24;

class BlockSite implements Site {
  readonly position: Position;
  readonly order: number;
  private readonly block: Block;
  private reached: Set<Block> | undefined;

  constructor(block: Block, position: Position, order: number) {
    this.block = block;
    this.position = position;
    this.order = order;
  }

  leadsTo(other: BlockSite): boolean {
    if (!this.reached) {
      this.reached = new Set(successorsOf(this.block));
      for (const block of this.reached) for (const next of successorsOf(block)) this.reached.add(next);
    }
    return this.reached.has(other.block) || (other.block === this.block && other.order > this.order);
  }
}

/** Needs the blocks as `analyzeCfg` leaves them. */
export class Sites {
  /** Reverse postorder, but with each loop in one piece. */
  readonly blocks: Block[] = [];
  readonly forest: LoopForest;
  private readonly ranks = new Map<Block, number>();
  private readonly ends = new Map<Loop, Site>();

  constructor(fn: IrFunction) {
    this.forest = new LoopForest(fn);
    this.place(fn.blocks, undefined);
  }

  rankOf(block: Block): number {
    return this.ranks.get(block)!;
  }

  of({ block, position }: Instruction, index: number): Site {
    return new BlockSite(block, position, this.rankOf(block) * BLOCK_SPAN + index);
  }

  /** Where lanes wait for each other before they go round again. */
  endOf(loop: Loop): Site {
    return this.ends.get(loop)!;
  }

  private place(blocks: Block[], around: Loop | undefined): void {
    for (const block of blocks) {
      const loop = this.forest.loopOf(block);
      if (loop === around) this.ranks.set(block, this.blocks.push(block) - 1);
      else if (loop?.header === block && loop.parent === around) {
        this.place(loop.blocks, loop);
        this.ends.set(loop, new BlockSite(block, NO_POSITION, this.blocks.length * BLOCK_SPAN - loop.depth));
      }
    }
  }
}
