/**
 * Moves arithmetic down to the block that needs it, just before its first use there. Paths that do not need it no
 * longer run it, and an address that is taken early and used late holds no registers in between.
 *
 *     p = &out[i]; t = x / y; for (…) {…} if (c) *p = t;      =>      for (…) {…} if (c) out[i] = x / y;
 *
 * Nothing enters or leaves a loop. Where every path needs a value, it moves only if it is an address or has one operand
 * that varies, since otherwise its operands would take more registers than it does.
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { LoopForest } from "../../analysis/loops.ts";
import { Builder } from "../../builder.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, successorsOf } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import { emptyTable } from "../../tables.ts";
import type { Pass } from "../pass.ts";

export const sink: Pass = { name: "sink", scope: "function", run: sinkValues };

function sinkValues(fn: IrFunction): boolean {
  if (fn.blocks.length === 1) return false;
  const dominators = new DominatorTree(fn);
  const forest = new LoopForest(fn, dominators);
  /** By value id: the last block that all its uses come after. */
  const needs = emptyTable<Block>(fn.valueCount);
  const noteUse = (value: Instruction, block: Block): void => {
    const known = needs[value.id];
    if (known === value.block || known === block) return;
    needs[value.id] = known ? dominators.commonDominator(known, block) : block;
  };
  for (const { instructions } of fn.blocks) {
    for (let place = 0; instructions[place].op === "phi"; place++) {
      const { operands, targets } = instructions[place];
      operands.forEach((operand, index) => isInstruction(operand) && noteUse(operand, targets[index]));
    }
  }

  const arrivals = new Map<Block, Set<Instruction>>();
  const sources = new Set<Block>();
  for (const block of fn.blocks.toReversed()) {
    const { instructions } = block;
    for (let place = instructions.length - 1; place >= 0 && instructions[place].op !== "phi"; place--) {
      const instruction = instructions[place];
      const need = needs[instruction.id] ?? block;
      const home = need !== block && canSink(instruction) ? homeFor(instruction, need, dominators, forest) : block;
      for (const operand of instruction.operands) if (isInstruction(operand)) noteUse(operand, home);
      if (home === block) continue;
      instruction.block = home;
      arrivals.set(home, (arrivals.get(home) ?? new Set<Instruction>()).add(instruction));
      sources.add(block);
    }
  }
  for (const block of sources) block.instructions = block.instructions.filter((kept) => kept.block === block);
  for (const [block, waiting] of arrivals) settle(new Builder(fn), block, waiting);
  return arrivals.size > 0;
}

export function canSink(instruction: Instruction): boolean {
  const { op } = instruction;
  const isArithmetic = instruction.row.group !== "other" || op === "gep" || op === "select" || op === "intrinsic";
  return isArithmetic && instruction.operands.length > 0 && isPure(instruction);
}

function homeFor(instruction: Instruction, need: Block, dominators: DominatorTree, forest: LoopForest): Block {
  const { block, op, operands } = instruction;
  const loop = forest.loopOf(block);
  let home = need;
  for (let inner = forest.loopOf(home); inner !== loop; inner = forest.loopOf(home)) {
    if (!inner || forest.contains(inner, block)) return block;
    home = dominators.parentOf(inner.header)!;
  }
  const [from, other] = home.predecessors;
  const isArm = from && !other && successorsOf(from).length > 1 && forest.loopOf(from) === loop;
  return isArm || op === "gep" || operands.filter(isInstruction).length <= 1 ? home : block;
}

/** Puts each waiting instruction before its first use. */
function settle(builder: Builder, block: Block, waiting: Set<Instruction>): void {
  const place = (root: Instruction): void => {
    for (const stack = [root]; stack.length > 0;) {
      const next = stack.at(-1)!.operands.find((operand) => waiting.delete(operand as Instruction));
      if (next) stack.push(next as Instruction);
      else builder.keep(stack.pop()!);
    }
  };
  for (const instruction of builder.rebuild(block)) {
    if (instruction.op === "phi") {
      builder.keep(instruction);
      continue;
    }
    if (instruction.row.group === "terminator") for (const rest of waiting) if (waiting.delete(rest)) place(rest);
    place(instruction);
  }
}
