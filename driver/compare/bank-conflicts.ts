/** An estimate of how often the lanes of a warp must take turns at one bank of shared memory. */
import { decomposeAddress } from "../../ir/analysis/address.ts";
import { type Instruction, spaceOf, type Value } from "../../ir/ir.ts";

const BANKS = 32;
const BANK_BYTES = 4;

/** The turns beyond the first, over all the accesses whose address moves by a known stride from lane to lane. */
export function countBankConflicts(instructions: Instruction[]): number {
  let conflicts = 0;
  for (const access of instructions) {
    if ((access.op !== "load" && access.op !== "store") || spaceOf(access.operands[0]) !== "shared") continue;
    const { indices } = decomposeAddress(access.operands[0]);
    const stride = indices.reduce((sum, { index, stride }) => sum + (countsLanes(index) ? stride : 0), 0);
    // A wide access fills several banks, and so needs as many turns anyway.
    const unit = Math.max(BANK_BYTES, access.detail.align);
    if (stride <= 0 || stride % unit !== 0) continue;
    // As many lanes meet in a bank as the largest power of two that divides the step between them.
    const step = stride / unit;
    conflicts += Math.min(step & -step, BANKS) - 1;
  }
  return conflicts;
}

/** Whether it is `threadIdx.x`, alone or as a term of a sum. */
function countsLanes(index: Value): boolean {
  const terms = index.op === "add" ? index.operands : [index];
  return terms.some((term) => term.op === "intrinsic" && term.detail.name === "thread.id.x");
}
