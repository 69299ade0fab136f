import type { DominatorTree } from "../../../ir/analysis/dominators.ts";
import type { LoopForest } from "../../../ir/analysis/loops.ts";
import type { Block, IrFunction } from "../../../ir/ir.ts";
import { emptyTable } from "../../../ir/tables.ts";

/**
 * An order in which only a loop's back edge goes backwards, a loop's blocks stand together with its latch last, and
 * the blocks that one dominates follow it as closely as loops allow. It is a walk over the dominator tree, in which a
 * block that is reached by leaving a loop hangs from that loop's header, after the body.
 */
export function orderBlocks(fn: IrFunction, dominators: DominatorTree, forest: LoopForest): Block[] {
  const inside = emptyTable<Block[]>(fn.blockCount);
  const after = emptyTable<Block[]>(fn.blockCount);
  for (const block of fn.blocks.slice(1).reverse()) {
    let parent = dominators.parentOf(block)!;
    let children = inside;
    for (let loop = forest.loopOf(parent); loop && !forest.contains(loop, block); loop = loop.parent) {
      parent = loop.header;
      children = after;
    }
    (children[parent.id] ??= []).push(block);
  }
  const order: Block[] = [];
  const stack = [fn.blocks[0]];
  for (let block = stack.pop(); block; block = stack.pop()) {
    order.push(block);
    for (const child of after[block.id] ?? []) stack.push(child);
    for (const child of inside[block.id] ?? []) stack.push(child);
  }
  return order;
}
