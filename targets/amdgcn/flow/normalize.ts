/**
 * Gives a function the shape that running it under lane masks needs: branches have at most two ways, every cycle is a
 * loop with one preheader and one latch of its own, and every path ends in one `ret`.
 */
import { analyzeCfg, keepPhiEntries } from "../../../ir/analysis/cfg.ts";
import { DominatorTree } from "../../../ir/analysis/dominators.ts";
import { LoopForest } from "../../../ir/analysis/loops.ts";
import { Builder } from "../../../ir/builder.ts";
import { constant, TRUE, undef } from "../../../ir/create.ts";
import { addIncoming, incomingValue, makeJump, phisOf, splitEdge, splitPredecessors } from "../../../ir/edges.ts";
import { applyReplacements, replace } from "../../../ir/edit.ts";
import {
  type Block,
  type Constant,
  type Instruction,
  type IrFunction,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../../ir/ir.ts";
import { addBlock } from "../../../ir/passes/lowering/expand.ts";
import { filled } from "../../../ir/tables.ts";
import { I32, type Type, VOID } from "../../../ir/types.ts";

export function normalizeFlow(fn: IrFunction): void {
  const switches = fn.blocks.filter((block) => terminatorOf(block).op === "switch");
  for (const block of switches) lowerSwitch(fn, block);
  const bareReturn = fn.blocks.find(onlyReturns);
  let changed = switches.length > 0;
  for (const block of fn.blocks) {
    const last = terminatorOf(block);
    // Lanes that return early then wait at the exit, not at a block of their own.
    if (last.targets.some((target) => target !== bareReturn && onlyReturns(target))) {
      last.targets = last.targets.map((target) => (onlyReturns(target) ? bareReturn! : target));
      changed = true;
    }
    if (last.op === "condbr" && last.targets[0] === last.targets[1]) makeJump(last, last.targets[0]);
  }
  if (changed) analyzeCfg(fn);
  if (fn.blocks.length === 1 && terminatorOf(fn.blocks[0]).op === "ret") return;

  let dominators = new DominatorTree(fn);
  for (let cycles; (cycles = findIrreducibleCycles(fn, dominators)).length > 0; dominators = new DominatorTree(fn)) {
    for (const entries of cycles) mergeEntries(fn, entries);
    applyReplacements(fn);
    analyzeCfg(fn);
  }
  const blockCount = fn.blockCount;
  const merged = mergeExits(fn, shapeLoops(fn, new LoopForest(fn, dominators)));
  if (merged || fn.blockCount > blockCount) analyzeCfg(fn);
}

function onlyReturns({ instructions: [first] }: Block): boolean {
  return first.op === "ret" && first.operands.length === 0;
}

interface Case {
  value: Constant;
  target: Block;
}

const MAX_CHAINED_CASES = 3;

function lowerSwitch(fn: IrFunction, block: Block): void {
  const { operands, targets, position } = block.instructions.pop()!;
  const cases = targets.slice(1).map((target, index) => ({ value: operands[index + 1] as Constant, target }));
  const builder = new Builder(fn, block);
  builder.position = position;
  const sources = branchByCases(builder, operands[0], cases, targets[0]);
  for (const target of new Set(targets)) {
    const phis = phisOf(target);
    const values = phis.map((phi) => incomingValue(phi, block));
    keepPhiEntries(target, (predecessor) => predecessor !== block);
    phis.forEach((phi, index) => sources.get(target)!.forEach((source) => addIncoming(phi, values[index], source)));
  }
}

/** A binary search. Returns the blocks that branch to each target. */
function branchByCases(builder: Builder, value: Value, cases: Case[], otherwise: Block): Map<Block, Set<Block>> {
  const sources = new Map<Block, Set<Block>>();
  const reach = (target: Block): Block => {
    sources.set(target, (sources.get(target) ?? new Set<Block>()).add(builder.block));
    return target;
  };
  const work = [{ block: builder.block, cases: cases.toSorted((a, b) => (a.value.value < b.value.value ? -1 : 1)) }];
  const searchIn = (rest: Case[]): Block => {
    if (rest.length === 0) return reach(otherwise);
    work.push({ block: addBlock(builder, "case"), cases: rest });
    return work.at(-1)!.block;
  };
  for (const { block, cases: left } of work) {
    builder.block = block;
    if (left.length === 0) builder.jump(reach(otherwise));
    else if (left.length <= MAX_CHAINED_CASES)
      builder.branch(builder.icmp("eq", value, left[0].value), reach(left[0].target), searchIn(left.slice(1)));
    else {
      const middle = left.length >> 1;
      const isLow = builder.icmp("slt", value, left[middle].value);
      builder.branch(isLow, searchIn(left.slice(0, middle)), searchIn(left.slice(middle)));
    }
  }
  return sources;
}

/** The outermost cycles that have several ways in, each as the blocks at which it is entered. */
function findIrreducibleCycles(fn: IrFunction, dominators: DominatorTree): Block[][] {
  const later = new Set(fn.blocks);
  const cycles: Block[][] = [];
  for (const first of fn.blocks) {
    if (later.has(first) && first.predecessors.some((from) => later.has(from) && !dominators.dominates(first, from))) {
      const leadsBack = new Set([first]);
      for (const block of leadsBack) for (const from of block.predecessors) if (later.has(from)) leadsBack.add(from);
      const cycle = new Set([first]);
      for (const block of cycle) for (const next of successorsOf(block)) if (leadsBack.has(next)) cycle.add(next);
      cycles.push([...cycle].filter((block) => block.predecessors.some((from) => !cycle.has(from))));
      for (const block of cycle) later.delete(block);
    }
    later.delete(first);
  }
  return cycles;
}

/** Leads all the ways into a cycle through one new header, which is told where to go on. */
function mergeEntries(fn: IrFunction, entries: Block[]): void {
  const builder = new Builder(fn);
  const header = (builder.block = addBlock(builder, "entries"));
  const edges = entries.flatMap((entry, index) =>
    entry.predecessors.map((from) => ({ index, block: splitEdge(fn, from, entry) })),
  );
  const sources = edges.map(({ block }) => block);
  const choices = edges.map(({ index }) => constant(I32, index));
  mergePhis(builder, entries, sources);
  const choice = builder.phi(I32, choices, sources);
  for (const { block } of edges) successorsOf(block)[0] = header;
  const cases = entries.map((target, index) => ({ value: constant(I32, index), target }));
  branchByCases(builder, choice, cases.slice(1), entries[0]);
}

/** Moves the entries' phis to their header. Control goes on to one entry, so they can all use the same few. */
function mergePhis(builder: Builder, entries: Block[], sources: Block[]): void {
  const places = new Map(sources.map((block, place) => [block, place]));
  const merged = new Map<string, Instruction>();
  for (const entry of entries) {
    const counts = new Map<Type, number>();
    for (const phi of phisOf(entry)) {
      const { type, operands, targets } = phi;
      counts.set(type, (counts.get(type) ?? 0) + 1);
      const key = `${type.name} ${counts.get(type)}`;
      const shared = merged.get(key) ?? builder.phi(type, filled(sources.length, undef(type)), [...sources]);
      merged.set(key, shared);
      targets.forEach((source, at) => (shared.operands[places.get(source)!] = operands[at]));
      replace(phi, shared);
    }
  }
}

/** Returns the latches of the loops that never end. */
function shapeLoops(fn: IrFunction, forest: LoopForest): Block[] {
  const endless = new Set(forest.loops.filter((loop) => forest.exitingBlocks(loop).length === 0));
  const entered = new Set(forest.loops.filter((loop) => forest.preheaderOf(loop)));
  return forest.loops.flatMap((loop) => {
    const { header, latches } = loop;
    if (!entered.has(loop)) {
      const outside = header.predecessors.filter((from) => !forest.contains(loop, from));
      splitPredecessors(fn, header, outside, "preheader");
    }
    const hasOwnLatch = latches.length === 1 && forest.loopOf(latches[0]) === loop;
    const latch = hasOwnLatch ? latches[0] : splitPredecessors(fn, header, latches, "latch");
    return endless.has(loop) ? [latch] : [];
  });
}

/** An endless loop gets a way out that it never takes, so that the exit is the last block in any order. */
function mergeExits(fn: IrFunction, endlessLatches: Block[]): boolean {
  const ends = fn.blocks.filter((block) => successorsOf(block).length === 0);
  if (endlessLatches.length === 0 && ends.length === 1 && terminatorOf(ends[0]).op === "ret") return false;
  const builder = new Builder(fn);
  const exit = ends.find(onlyReturns) ?? addBlock(builder, "exit");
  const sources = [...ends.filter((end) => end !== exit), ...endlessLatches];
  const results = sources.map((block) => {
    const { operands, targets } = block.instructions.pop()!;
    builder.block = block;
    if (targets.length > 0) builder.branch(TRUE, targets[0], exit);
    else builder.jump(exit);
    return operands[0] ?? undef(fn.returnType);
  });
  builder.rebuild(exit);
  builder.emit("ret", VOID, fn.returnType === VOID ? [] : [builder.phi(fn.returnType, results, sources)], undefined);
  return true;
}
