/** Edits to the edges between blocks that keep phis right. Call `analyzeCfg` when the last edit is made. */
import { keepPhiEntries } from "./analysis/cfg.ts";
import { Builder } from "./builder.ts";
import { createBlock } from "./create.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf, type Value } from "./ir.ts";
import { OPCODES } from "./opcodes.ts";

export function phisOf({ instructions }: Block): Instruction<"phi">[] {
  let count = 0;
  while (instructions[count].op === "phi") count++;
  return instructions.slice(0, count) as Instruction<"phi">[];
}

/** What a phi gives when control comes from `predecessor`. */
export function incomingValue(phi: Instruction, predecessor: Block): Value {
  return phi.operands[phi.targets.indexOf(predecessor)];
}

export function addIncoming(phi: Instruction, value: Value, predecessor: Block): void {
  phi.operands.push(value);
  phi.targets.push(predecessor);
}

/** Makes every branch from `block` to `from` go to `to`. The phis of both are the caller's to mend. */
export function retarget(block: Block, from: Block, to: Block): void {
  const targets = successorsOf(block);
  for (let index = 0; index < targets.length; index++) if (targets[index] === from) targets[index] = to;
}

/** Tells the phis of `block` that what came from `from` now comes from `to`. */
export function renamePredecessor(block: Block, from: Block, to: Block): void {
  for (const phi of block.instructions) {
    if (phi.op !== "phi") break;
    const index = phi.targets.indexOf(from);
    if (index >= 0) phi.targets[index] = to;
  }
}

/** Turns a block's terminator into a jump to one of its successors. */
export function keepOnlySuccessor(block: Block, kept: Block): void {
  const terminator = terminatorOf(block);
  for (const successor of new Set(terminator.targets)) {
    if (successor !== kept) keepPhiEntries(successor, (predecessor) => predecessor !== block);
  }
  makeJump(terminator, kept);
}

/** The phis of the successors that the terminator loses are the caller's to mend. */
export function makeJump(terminator: Instruction, target: Block): void {
  Object.assign(terminator, { op: "br", row: OPCODES.br, operands: [], targets: [target] });
}

/** Puts a new block on the edge, at the end of `fn.blocks`. */
export function splitEdge(fn: IrFunction, from: Block, to: Block): Block {
  const middle = createBlock(fn, "edge");
  const builder = new Builder(fn, middle);
  builder.position = terminatorOf(from).position;
  builder.jump(to);
  retarget(from, to, middle);
  renamePredecessor(to, from, middle);
  fn.blocks.push(middle);
  return middle;
}

/** Makes some predecessors of `block` reach it through one new block, at the end of `fn.blocks`. */
export function splitPredecessors(fn: IrFunction, block: Block, predecessors: readonly Block[], name: string): Block {
  const middle = createBlock(fn, name);
  const builder = new Builder(fn, middle);
  builder.position = terminatorOf(predecessors[0]).position;
  const moved = new Set(predecessors);
  const phis = phisOf(block);
  const merged = phis.map(({ type, operands, targets }) => {
    const values = operands.filter((_, index) => moved.has(targets[index]));
    const sources = targets.filter((target) => moved.has(target));
    return values.every((value) => value === values[0]) ? values[0] : builder.phi(type, values, sources);
  });
  builder.jump(block);
  keepPhiEntries(block, (predecessor) => !moved.has(predecessor));
  phis.forEach((phi, index) => addIncoming(phi, merged[index], middle));
  for (const predecessor of predecessors) retarget(predecessor, block, middle);
  fn.blocks.push(middle);
  return middle;
}
