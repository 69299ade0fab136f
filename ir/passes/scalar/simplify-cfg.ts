/**
 * Removes blocks that do nothing, joins blocks that always run together, and turns short branches and switches into
 * selects.
 *
 *     br i1 %c, label %then, label %join
 *     then: %a = add i32 %x, 1                        %a = add i32 %x, 1
 *     join: %r = phi [%a, %then], [%x, %entry]   =>   %r = select i1 %c, i32 %a, i32 %x
 *
 * `a && b` becomes one branch in the same way. Nothing is copied, so barriers stay where they are.
 */
import { analyzeCfg, keepPhiEntries } from "../../analysis/cfg.ts";
import { canSpeculate, costOf } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { FALSE, TRUE } from "../../create.ts";
import { addIncoming, incomingValue, phisOf, renamePredecessor, retarget } from "../../edges.ts";
import { applyReplacements, replace, resolve } from "../../edit.ts";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf, type Value } from "../../ir.ts";
import { filled } from "../../tables.ts";
import { I1 } from "../../types.ts";
import type { Pass } from "../pass.ts";

export const simplifyCfg: Pass = { name: "simplify-cfg", scope: "function", run: simplifyControlFlow };

/** What a thread may be made to run needlessly, selects included. A divergent branch costs about as much. */
const MAX_SPECULATED_COST = 8;
/** What each further way of a switch adds to that, and how many ways it may have. */
const MAX_COST_FOR_A_CASE = 4;
const MAX_WAYS = 9;
/** What may be run needlessly as the second test of `a && b`. */
const MAX_SECOND_TEST_COST = 8;
/** Edits that search a block's predecessors leave alone the join of a very long chain. */
const MAX_PREDECESSORS = 64;
const MAX_SHORT_BLOCK = 32;

export function simplifyControlFlow(fn: IrFunction): boolean {
  return fn.blocks.length > 1 && new Cleaner(fn).run();
}

/** Keeps `predecessors` up to date as it goes, in any order. A block that it removes is left with none. */
class Cleaner {
  private readonly fn: IrFunction;
  private readonly builder: Builder;
  /** By block id: whether a cycle closes there. Such a block holds its loop together, and its `#pragma unroll`. */
  private readonly isHeader: boolean[];
  private changed = false;

  constructor(fn: IrFunction) {
    this.fn = fn;
    this.builder = new Builder(fn);
    this.isHeader = filled(fn.blockCount, false);
    const seen = filled(fn.blockCount, false);
    for (const block of fn.blocks) {
      this.isHeader[block.id] = block.predecessors.some((predecessor) => !seen[predecessor.id]);
      seen[block.id] = true;
    }
  }

  run(): boolean {
    const { fn } = this;
    for (const block of fn.blocks) while (this.isLive(block) && this.absorbSuccessor(block, Infinity));
    // Inner branches first. A long successor is left for the last step, or each block of a chain would copy the rest.
    for (const block of fn.blocks.toReversed()) {
      if (!this.isLive(block)) continue;
      while (this.convertToSelects(block) || this.combineTests(block) || this.absorbSuccessor(block, MAX_SHORT_BLOCK));
    }
    for (const block of fn.blocks) {
      while (this.isLive(block) && this.absorbSuccessor(block, Infinity));
      if (this.isLive(block)) this.bypass(block);
    }
    if (!this.changed) return false;
    analyzeCfg(fn);
    applyReplacements(fn);
    return true;
  }

  private isLive(block: Block): boolean {
    return block.predecessors.length > 0 || block === this.fn.blocks[0];
  }

  private remove(block: Block): true {
    block.predecessors = [];
    return (this.changed = true);
  }

  /** Moves all of `source` but its terminator to the end of `block`. Its phis have one entry. */
  private moveBody(source: Block, block: Block): void {
    this.builder.block = block;
    for (const instruction of source.instructions) {
      if (instruction.op === "phi") replace(instruction, instruction.operands[0]);
      else if (instruction !== terminatorOf(source)) this.builder.keep(instruction);
    }
  }

  private absorbSuccessor(block: Block, maxLength: number): boolean {
    const { op, targets } = terminatorOf(block);
    const [next] = targets;
    if (op !== "br" || next.predecessors.length > 1 || next.instructions.length > maxLength) return false;
    block.instructions.pop();
    this.moveBody(next, block);
    this.builder.keep(terminatorOf(next));
    for (const successor of successorsOf(block)) {
      const index = successor.predecessors.indexOf(next);
      if (index < 0) continue;
      successor.predecessors[index] = block;
      renamePredecessor(successor, next, block);
    }
    return this.remove(next);
  }

  /** Sends the predecessors of a block that only jumps straight to where it jumps. */
  private bypass(block: Block): void {
    const { op, targets } = block.instructions[0];
    const [next] = targets;
    if (op !== "br" || block.predecessors.length === 0 || this.isHeader[block.id]) return;
    // A loop is better off with one way in and one way round, where its threads come together again.
    if (this.isHeader[next.id] || next.predecessors.length > MAX_PREDECESSORS) return;
    const phis = phisOf(next);
    if (phis.length > 0 && block.predecessors.some((from) => next.predecessors.includes(from))) return;
    for (const from of block.predecessors) {
      retarget(from, block, next);
      if (!next.predecessors.includes(from)) next.predecessors.push(from);
      for (const phi of phis) addIncoming(phi, incomingValue(phi, block), from);
    }
    this.dropEdge(block, next);
    this.remove(block);
  }

  private dropEdge(from: Block, to: Block): void {
    to.predecessors = to.predecessors.filter((other) => other !== from);
    keepPhiEntries(to, (other) => other !== from);
  }

  /** Every way out of `block` leads to one join, through a cheap arm or none. */
  private convertToSelects(block: Block): boolean {
    const branch = terminatorOf(block);
    const { op, targets } = branch;
    if ((op !== "condbr" && op !== "switch") || targets.length < 2 || targets.length > MAX_WAYS) return false;
    const join = armEnd(targets[1]) === targets[0] ? targets[0] : (armEnd(targets[0]) ?? targets[0]);
    if (join.predecessors.length > MAX_PREDECESSORS || targets.some((way) => way !== join && armEnd(way) !== join))
      return false;
    const arms = [...new Set(targets)].filter((target) => target !== join);
    if (arms.length === 0) return false;

    // The last way is taken if no other is: for a switch, the default.
    const ways = op === "condbr" ? targets : [...targets.slice(1), targets[0]];
    const sources = ways.map((way) => (way === join ? block : way));
    const phis = phisOf(join);
    const choices = phis.map((phi) => sources.map((source) => resolve(incomingValue(phi, source))));
    const selects = choices.reduce((cost, values) => cost + costOfChoice(values), 0);
    const allowed = MAX_SPECULATED_COST + MAX_COST_FOR_A_CASE * (ways.length - 2);
    if (arms.reduce((cost, arm) => cost + speculationCost(arm), selects) > allowed) return false;

    block.instructions.pop();
    for (const arm of arms) this.moveBody(arm, block);
    const builder = this.builderAt(block, branch);
    const [tested, ...cases] = branch.operands;
    const conditions = op === "condbr" ? [tested] : cases.map((value) => builder.icmp("eq", tested, value));
    for (const from of sources) this.dropEdge(from, join);
    phis.forEach((phi, index) => {
      const values = choices[index];
      const choose = (rest: Value, condition: Value, way: number): Value =>
        values[way] === values.at(-1) ? rest : builder.select(condition, values[way], rest);
      addIncoming(phi, conditions.reduce(choose, values.at(-1)!), block);
    });
    builder.jump(join);
    join.predecessors.push(block);
    for (const arm of arms) this.remove(arm);
    return (this.changed = true);
  }

  /** `block` goes to `shared` or to a cheap second test, which goes to `shared` too or elsewhere. */
  private combineTests(block: Block): boolean {
    const branch = terminatorOf(block);
    if (branch.op !== "condbr") return false;
    for (let side = 0; side < 2; side++) {
      const [test, shared] = [branch.targets[side], branch.targets[1 - side]];
      const second = terminatorOf(test);
      if (test === shared || test.predecessors.length > 1 || second.op !== "condbr") continue;
      const other = second.targets[second.targets[0] === shared ? 1 : 0];
      if (!second.targets.includes(shared) || other === shared || shared.predecessors.length > MAX_PREDECESSORS)
        continue;
      if (speculationCost(test) > MAX_SECOND_TEST_COST) continue;
      const agrees = (phi: Instruction): boolean =>
        resolve(incomingValue(phi, block)) === resolve(incomingValue(phi, test));
      if (!phisOf(shared).every(agrees)) continue;

      block.instructions.pop();
      this.moveBody(test, block);
      const builder = this.builderAt(block, branch);
      const [condition] = second.operands;
      const inner = second.targets[side] === other ? condition : builder.binary("xor", condition, TRUE);
      const [outer] = branch.operands;
      branch.operands[0] = side === 0 ? builder.select(outer, inner, FALSE) : builder.select(outer, TRUE, inner);
      branch.targets[side] = other;
      builder.keep(branch);
      this.dropEdge(test, shared);
      other.predecessors[other.predecessors.indexOf(test)] = block;
      renamePredecessor(other, test, block);
      return this.remove(test);
    }
    return false;
  }

  private builderAt(block: Block, { position }: Instruction): Builder {
    this.builder.block = block;
    this.builder.position = position;
    return this.builder;
  }
}

/** Where a block with one way in and one way out leads. */
function armEnd(block: Block): Block | undefined {
  const { op, targets } = terminatorOf(block);
  return op === "br" && block.predecessors.length === 1 ? targets[0] : undefined;
}

/** Of running all of a block but its terminator. */
function speculationCost({ instructions }: Block): number {
  if (instructions.length > MAX_SHORT_BLOCK) return Infinity;
  let cost = 0;
  for (let index = 0; index < instructions.length - 1; index++) {
    if (!canSpeculate(instructions[index])) return Infinity;
    // A comparison takes in another's outcome for nothing.
    if (instructions[index].operands[0]?.type !== I1 || instructions[index].type !== I1)
      cost += costOf(instructions[index]);
  }
  return cost;
}

function costOfChoice(values: Value[]): number {
  const { kind } = values[0].type;
  const selects = values.filter((value) => value !== values.at(-1)).length;
  return selects > 0 && (kind === "struct" || kind === "array" || kind === "vector") ? Infinity : selects;
}
