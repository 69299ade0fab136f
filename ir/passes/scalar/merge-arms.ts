/**
 * What both arms of a branch compute moves before it, and a store that they both end with moves after it. A warp that
 * diverges would otherwise do that work twice, and what is left of the arms is often small enough for a select.
 *
 *     if (c) out[i] = in[i]; else out[i] = -in[i];      =>      x = in[i]; out[i] = c ? x : -x;
 */
import { isPlainAccess } from "../../analysis/alias.ts";
import { Builder } from "../../builder.ts";
import { phisOf } from "../../edges.ts";
import { applyReplacements, replace, resolveOperands } from "../../edit.ts";
import { Effect } from "../../intrinsics.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, terminatorOf } from "../../ir.ts";
import { isComposite } from "../../leaves.ts";
import { effectsOf } from "../../opcodes.ts";
import type { Pass } from "../pass.ts";
import { areSame } from "../simplify/value-table.ts";

export const mergeArms: Pass = { name: "merge-arms", scope: "function", run: merge };

/** How much of each arm is searched. */
const MAX_SEARCHED = 32;

function merge(fn: IrFunction): boolean {
  let changed = false;
  for (const block of fn.blocks.toReversed()) changed = hoistCommon(block) || changed;
  if (changed) applyReplacements(fn);
  for (const block of fn.blocks) while (sinkStore(fn, block)) changed = true;
  return changed;
}

function hoistCommon(block: Block): boolean {
  const { op, targets } = terminatorOf(block);
  const [first, second] = targets;
  if (op !== "condbr" || first === second || first.predecessors.length > 1 || second.predecessors.length > 1)
    return false;
  const others = movable(second);
  const hoisted: Instruction[] = [];
  for (const instruction of movable(first)) {
    resolveOperands(instruction);
    if (instruction.operands.some((operand) => isInstruction(operand) && operand.block === first)) continue;
    for (const other of others) resolveOperands(other);
    const twin = others.find((other) => !other.replacement && isTwin(instruction, other));
    if (!twin) continue;
    replace(twin, instruction);
    instruction.block = block;
    hoisted.push(instruction);
  }
  if (hoisted.length === 0) return false;
  first.instructions = first.instructions.filter((instruction) => instruction.block === first);
  block.instructions.splice(-1, 0, ...hoisted);
  return true;
}

/** What an arm does before its first effect. A product stays beside the sum that it may fuse with. */
function movable({ instructions }: Block): Instruction[] {
  const found: Instruction[] = [];
  for (const instruction of instructions) {
    if (found.length === MAX_SEARCHED || effectsOf(instruction) & ~(Effect.Reads | Effect.Partial)) break;
    const { op, replacement } = instruction;
    if (op !== "phi" && op !== "asm" && op !== "fmul" && !replacement) found.push(instruction);
  }
  return found;
}

function isTwin(first: Instruction, second: Instruction): boolean {
  if (first.op !== "load" || second.op !== "load") return areSame(first, second);
  const isSameAccess = first.operands[0] === second.operands[0] && first.type === second.type;
  return isSameAccess && first.flags === second.flags && first.detail.align <= second.detail.align;
}

/** The store that is the last access of a block that leads to one place. */
function lastStore({ instructions }: Block): Instruction<"store"> | undefined {
  if (instructions.at(-1)!.op !== "br") return undefined;
  const last = instructions.slice(-MAX_SEARCHED, -1).findLast(effectsOf);
  return last?.op === "store" && isPlainAccess(last) ? last : undefined;
}

function sinkStore(fn: IrFunction, join: Block): boolean {
  const { predecessors } = join;
  const model = predecessors.length > 1 ? lastStore(predecessors[0]) : undefined;
  if (!model || isComposite(model.operands[1].type)) return false;
  const [pointer, { type }] = model.operands;
  const stores = predecessors.map(lastStore);
  const matches = (store?: Instruction<"store">): store is Instruction<"store"> =>
    store?.operands[0] === pointer && store.operands[1].type === type;
  if (!stores.every(matches) || predecessors.includes(join)) return false;

  for (const store of stores) store.block.instructions.splice(store.block.instructions.lastIndexOf(store), 1);
  const phis = phisOf(join);
  const builder = new Builder(fn);
  const rest = builder.rebuild(join).slice(phis.length);
  builder.position = model.position;
  for (const phi of phis) builder.keep(phi);
  const value = builder.phi(
    type,
    stores.map(({ operands }) => operands[1]),
    [...predecessors],
  );
  builder.store(
    pointer,
    value,
    stores.reduce((least, { detail }) => Math.min(least, detail.align), Infinity),
  );
  join.instructions = join.instructions.concat(rest);
  return true;
}
