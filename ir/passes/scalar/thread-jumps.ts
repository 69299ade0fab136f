/**
 * Lets a predecessor that already knows which way a branch will go skip the test.
 *
 *     test: %found = phi [true, %hit], [%c, %miss]
 *           br i1 %found, label %yes, label %no      =>      %hit goes straight to %yes
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { costOfBlocks } from "../../analysis/speculation.ts";
import { Duplicator, isConvergent } from "../../duplicate.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { filled } from "../../tables.ts";
import type { Pass } from "../pass.ts";

export const threadJumps: Pass = { name: "thread-jumps", scope: "function", run: thread };

const MAX_COPIED_COST = 4;
const MAX_PREDECESSORS = 16;

function thread(fn: IrFunction): boolean {
  const candidates = fn.blocks.filter((block) => testedPhi(block)?.operands.some(({ op }) => op === "constant"));
  if (candidates.length === 0) return false;
  const dominators = new DominatorTree(fn);
  const leadsToConvergent = filled(fn.blockCount, false);
  for (const block of fn.blocks.toReversed()) {
    const parent = dominators.parentOf(block);
    if (parent && (leadsToConvergent[block.id] ||= isConvergent(block))) leadsToConvergent[parent.id] = true;
  }
  const isHeader = (block: Block): boolean => block.predecessors.some((from) => dominators.dominates(block, from));
  // Threads come together at the test, so a barrier that only the test leads to must still be reached through it.
  const needsTest = (to: Block): boolean => isHeader(to) || (to.predecessors.length === 1 && leadsToConvergent[to.id]);
  const chosen = candidates.filter(
    (block) => !isHeader(block) && !isConvergent(block) && !successorsOf(block).some(needsTest),
  );
  if (chosen.length === 0) return false;

  const duplicator = new Duplicator(fn);
  for (const block of chosen) {
    const { operands, targets } = testedPhi(block)!;
    for (const from of targets.filter((_, index) => operands[index].op === "constant")) duplicator.peel([block], from);
  }
  duplicator.finish();
  return true;
}

/** The phi that decides the branch of a block that does little else. */
function testedPhi(block: Block): Instruction | undefined {
  const { op, operands } = terminatorOf(block);
  if (op !== "condbr" || block.predecessors.length > MAX_PREDECESSORS) return undefined;
  const tested = hasConstant(operands[0], "icmp") ? operands[0].operands[0] : operands[0];
  if (tested.op !== "phi" || tested.block !== block) return undefined;
  return costOfBlocks([block]) <= MAX_COPIED_COST ? tested : undefined;
}
