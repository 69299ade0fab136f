/**
 * Issues the loads of a loop's body together, ahead of the stores that cannot touch them. An unrolled loop then waits
 * for memory once a round, and not once in each copy. An assembler knows nothing of `__restrict__`.
 *
 *     x = in[i]; out[i] = f(x);                     x = in[i]; y = in[i + n];
 *     y = in[i + n]; out[i + n] = f(y);      =>     out[i] = f(x); out[i + n] = f(y);
 */
import { AliasAnalysis, isPlainAccess, isPlainGlobalLoad } from "../../analysis/alias.ts";
import { canSpeculate } from "../../analysis/speculation.ts";
import { Effect } from "../../intrinsics.ts";
import { Flag, type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import type { Pass, PassContext } from "../pass.ts";

export const groupLoads: Pass = { name: "group-loads", scope: "function", run: group };

/** What the loads may hold in registers at once. */
const MAX_BYTES = 96;
const MAX_INSTRUCTIONS = 256;

function group(fn: IrFunction, { target }: PassContext): boolean {
  let aliases: AliasAnalysis | undefined;
  let changed = false;
  for (const block of fn.blocks) {
    const { instructions, predecessors } = block;
    if (!predecessors.includes(block) || instructions.length > MAX_INSTRUCTIONS) continue;
    const firstStore = instructions.findIndex(({ op }) => op === "store");
    if (firstStore < 0 || instructions.findLastIndex(isPlainGlobalLoad) < firstStore) continue;
    const early = earlyPart(instructions, (aliases ??= new AliasAnalysis(fn, target)));
    if (!instructions.slice(firstStore).some((instruction) => early.has(instruction))) continue;
    block.instructions = [
      ...instructions.filter((each) => early.has(each)),
      ...instructions.filter((each) => !early.has(each)),
    ];
    changed = true;
  }
  return changed;
}

/** The phis, the loads that can go first, and what their addresses are computed from. */
function earlyPart(instructions: Instruction[], aliases: AliasAnalysis): Set<Value> {
  const early = new Set<Value>();
  /** What must stay behind the stores, and with it all that uses it. */
  const stuck = new Set<Value>();
  const stores: Instruction[] = [];
  let bytes = 0;
  for (const instruction of instructions) {
    if (!isPlainAccess(instruction) && effectsOf(instruction) & ~Effect.Partial) break;
    const isFree = !instruction.operands.some((operand) => stuck.has(operand));
    if (instruction.op === "phi") early.add(instruction);
    else if (instruction.op === "store") stores.push(instruction);
    else if (isFree && isPlainGlobalLoad(instruction)) {
      const location = aliases.locationOf(instruction);
      const isClear = instruction.flags & Flag.Invariant || !stores.some((store) => aliases.mayWrite(store, location));
      if (isClear && (bytes += location.size) <= MAX_BYTES) early.add(instruction);
      else stuck.add(instruction);
    } else if (!isFree || !canSpeculate(instruction)) stuck.add(instruction);
  }
  for (const instruction of instructions.toReversed()) {
    if (instruction.op !== "phi" && early.has(instruction))
      for (const operand of instruction.operands) early.add(operand);
  }
  return early;
}
