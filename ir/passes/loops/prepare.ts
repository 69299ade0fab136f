/**
 * The form that loop passes start from: one way into each loop, from a block that leads nowhere else, and one latch.
 */
import { analyzeCfg } from "../../analysis/cfg.ts";
import { DominatorTree } from "../../analysis/dominators.ts";
import { type Loop, LoopForest } from "../../analysis/loops.ts";
import type { Builder } from "../../builder.ts";
import { splitPredecessors } from "../../edges.ts";
import type { Block, Instruction, IrFunction } from "../../ir.ts";
import { filled } from "../../tables.ts";

export interface Loops {
  readonly dominators: DominatorTree;
  readonly forest: LoopForest;
  /** Whether blocks had to be added. */
  readonly changed: boolean;
}

/** Gives nothing for a function with no cycle. */
export function prepareLoops(fn: IrFunction, changed = false): Loops | undefined {
  if (!hasCycle(fn)) return undefined;
  const dominators = new DominatorTree(fn);
  const forest = new LoopForest(fn, dominators);
  const before = fn.blocks.length;
  for (const loop of forest.loops) {
    const { header, latches } = loop;
    if (!forest.preheaderOf(loop)) {
      const entries = header.predecessors.filter((from) => !dominators.dominates(header, from));
      splitPredecessors(fn, header, entries, "preheader");
    }
    // The latch must belong to this loop, or copying an inner loop would copy it too.
    if (latches.length > 1 || forest.loopOf(latches[0]) !== loop) splitPredecessors(fn, header, latches, "latch");
  }
  if (fn.blocks.length === before) return { dominators, forest, changed };
  analyzeCfg(fn);
  return prepareLoops(fn, true);
}

function hasCycle(fn: IrFunction): boolean {
  const seen = filled(fn.blockCount, false);
  for (const block of fn.blocks) {
    for (const predecessor of block.predecessors) if (!seen[predecessor.id]) return true;
    seen[block.id] = true;
  }
  return false;
}

export function preheaderOf({ header }: Loop): Block {
  return header.predecessors[0];
}

/** Takes the terminator off a block, and sets the builder to append to it. */
export function reopen(builder: Builder, block: Block): Instruction {
  const terminator = block.instructions.pop()!;
  builder.block = block;
  builder.position = terminator.position;
  return terminator;
}

/** Runs `emit` with the builder just before the terminator of a block. */
export function atEndOf<T>(builder: Builder, block: Block, emit: () => T): T {
  const terminator = reopen(builder, block);
  const result = emit();
  builder.keep(terminator);
  return result;
}

/** Applies `edit` to loops from the inside out, passing over any loop that holds one that was edited. */
export function editDisjointLoops(forest: LoopForest, edit: (loop: Loop) => boolean): boolean {
  const stale = new Set<Loop | undefined>();
  for (const loop of forest.loops) if (stale.has(loop) || edit(loop)) stale.add(loop.parent);
  return stale.size > 0;
}
