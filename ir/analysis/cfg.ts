import { type Block, type IrFunction, successorsOf } from "../ir.ts";
import { emptyTable } from "../tables.ts";

/**
 * Puts `fn.blocks` in reverse postorder, drops the unreachable ones with their entries in phis, and sets every
 * block's predecessors. After this, a walk over `fn.blocks` meets each value before its uses, other than phis.
 */
export function analyzeCfg(fn: IrFunction): void {
  const reached = emptyTable<boolean>(fn.blockCount);
  const postorder: Block[] = [];
  const stack = [fn.blocks[0]];
  // Successors are taken last to first, which keeps the result close to the order of the source.
  const remaining = [successorsOf(fn.blocks[0]).length];
  reached[fn.blocks[0].id] = true;
  while (stack.length > 0) {
    const top = stack.length - 1;
    if (remaining[top] === 0) {
      stack[top].predecessors = [];
      postorder.push(stack[top]);
      stack.pop();
      remaining.pop();
      continue;
    }
    const next = successorsOf(stack[top])[--remaining[top]];
    if (reached[next.id]) continue;
    reached[next.id] = true;
    stack.push(next);
    remaining.push(successorsOf(next).length);
  }

  const lostBlocks = postorder.length < fn.blocks.length;
  fn.blocks = postorder.toReversed();
  for (const block of fn.blocks) {
    for (const next of successorsOf(block)) {
      // A first `push` would make room for seventeen.
      if (next.predecessors.length === 0) next.predecessors = [block];
      else if (next.predecessors.at(-1) !== block) next.predecessors.push(block);
    }
    if (lostBlocks) keepPhiEntries(block, (predecessor) => reached[predecessor.id] === true);
  }
}

/** Drops from the phis of `block` the entries for predecessors that fail the test. */
export function keepPhiEntries(block: Block, test: (predecessor: Block) => boolean): void {
  for (const phi of block.instructions) {
    if (phi.op !== "phi") break;
    phi.operands = phi.operands.filter((_, index) => test(phi.targets[index]));
    phi.targets = phi.targets.filter(test);
  }
}
