/**
 * Natural loops: a header, and the blocks that it dominates and that lead back to it. A cycle with two ways in
 * (irreducible, made with `goto`) is no loop here, so "in no loop" does not mean "runs at most once".
 */
import { type Block, type IrFunction, isInstruction, successorsOf, type Value } from "../ir.ts";
import { emptyTable } from "../tables.ts";
import { DominatorTree } from "./dominators.ts";

export interface Loop {
  readonly header: Block;
  /** The blocks that branch back to the header. */
  readonly latches: Block[];
  /** In reverse postorder, so the header is first. Includes those of inner loops. */
  readonly blocks: Block[];
  readonly children: Loop[];
  parent: Loop | undefined;
  /** 1 for an outermost loop. */
  depth: number;
}

/** Needs the blocks as `analyzeCfg` leaves them. */
export class LoopForest {
  /** Inner loops come before those around them. */
  readonly loops: Loop[] = [];
  private readonly innermost: (Loop | undefined)[];

  constructor(fn: IrFunction, dominators = new DominatorTree(fn)) {
    this.innermost = emptyTable(fn.blockCount);
    for (let place = fn.blocks.length - 1; place > 0; place--) {
      const header = fn.blocks[place];
      if (header.predecessors.length < 2) continue;
      const latches = header.predecessors.filter((predecessor) => dominators.dominates(header, predecessor));
      if (latches.length > 0) this.discover({ header, latches, blocks: [], children: [], parent: undefined, depth: 1 });
    }
    for (const loop of this.loops.toReversed()) if (loop.parent) loop.depth = loop.parent.depth + 1;
    for (const block of fn.blocks)
      for (let loop = this.loopOf(block); loop; loop = loop.parent) loop.blocks.push(block);
  }

  /** The innermost loop that holds the block. */
  loopOf(block: Block): Loop | undefined {
    return this.innermost[block.id];
  }

  contains(loop: Loop, block: Block): boolean {
    let around = this.loopOf(block);
    while (around && around.depth > loop.depth) around = around.parent;
    return around === loop;
  }

  /** Whether the value is defined outside the loop. */
  isInvariant(loop: Loop, value: Value): boolean {
    return !isInstruction(value) || !this.contains(loop, value.block);
  }

  /** The loop's blocks that can branch out of it. */
  exitingBlocks(loop: Loop): Block[] {
    return loop.blocks.filter((block) => successorsOf(block).some((successor) => !this.contains(loop, successor)));
  }

  /** The blocks outside the loop that it branches to, each once. */
  exitBlocks(loop: Loop): Block[] {
    const exits = new Set<Block>();
    for (const block of loop.blocks) for (const to of successorsOf(block)) if (!this.contains(loop, to)) exits.add(to);
    return [...exits];
  }

  /** The one block that enters the loop, if it leads nowhere else. */
  preheaderOf({ header, latches }: Loop): Block | undefined {
    // The back edges come from blocks later in reverse postorder, so the way in is the first predecessor.
    const [first] = header.predecessors;
    return header.predecessors.length === latches.length + 1 && successorsOf(first).length === 1 ? first : undefined;
  }

  /** Walks backwards from the latches, taking each loop that was found earlier in one step. */
  private discover(loop: Loop): void {
    this.loops.push(loop);
    this.innermost[loop.header.id] = loop;
    const worklist = loop.latches.slice();
    for (let block = worklist.pop(); block; block = worklist.pop()) {
      let inner = this.loopOf(block);
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner) {
        inner.parent = loop;
        loop.children.push(inner);
      } else this.innermost[block.id] = loop;
      for (const predecessor of (inner?.header ?? block).predecessors) worklist.push(predecessor);
    }
  }
}
