/**
 * Removes blocks that do nothing, joins blocks that always run together, and turns short branches into selects.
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
import type { Pass } from "../pass.ts";

export const simplifyCfg: Pass = { name: "simplify-cfg", scope: "function", run: simplifyControlFlow };

/** What a thread may be made to run needlessly, selects included. A divergent branch costs about as much. */
const MAX_SPECULATED_COST = 8;
/** The same for the second test of `a && b`. */
const MAX_SECOND_TEST_COST = 4;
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

  /** `block` branches two ways, and both lead to one join through a cheap arm or none. */
  private convertToSelects(block: Block): boolean {
    const branch = terminatorOf(block);
    if (branch.op !== "condbr") return false;
    const [first, second] = branch.targets;
    const join = armEnd(second) === first ? first : armEnd(first);
    if (!join || first === second || join.predecessors.length > MAX_PREDECESSORS) return false;
    const arms = branch.targets.filter((target) => target !== join);
    if (arms.some((arm) => armEnd(arm) !== join)) return false;

    const [ifTrue, ifFalse] = branch.targets.map((target) => (target === join ? block : target));
    const phis = phisOf(join);
    const choices = phis.map((phi) => [resolve(incomingValue(phi, ifTrue)), resolve(incomingValue(phi, ifFalse))]);
    const selects = choices.reduce((cost, [left, right]) => cost + costOfChoice(left, right), 0);
    if (arms.reduce((cost, arm) => cost + speculationCost(arm), selects) > MAX_SPECULATED_COST) return false;

    block.instructions.pop();
    for (const arm of arms) this.moveBody(arm, block);
    const builder = this.builderAt(block, branch);
    for (const from of [ifTrue, ifFalse]) this.dropEdge(from, join);
    phis.forEach((phi, index) => {
      const [left, right] = choices[index];
      addIncoming(phi, left === right ? left : builder.select(branch.operands[0], left, right), block);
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
    cost += costOf(instructions[index]);
  }
  return cost;
}

function costOfChoice(left: Value, right: Value): number {
  const { kind } = left.type;
  return left === right ? 0 : kind === "struct" || kind === "array" || kind === "vector" ? Infinity : 1;
}
