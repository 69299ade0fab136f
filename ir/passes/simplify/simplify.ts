/**
 * Constant folding, algebraic rules, value numbering and dead code, in one walk down the dominator tree.
 *
 *     %a = mul i32 %x, 8
 *     %b = shl i32 %x, 3
 *     %c = icmp eq i32 %a, %b          =>      br label %same
 *     br i1 %c, label %same, label %other
 *
 * A branch that folds takes its edge out of the walk at once, so constants flow through the phis beyond it. That is
 * what collapses an unrolled loop in one pass.
 */
import { analyzeCfg, keepPhiEntries } from "../../analysis/cfg.ts";
import { DominatorTree } from "../../analysis/dominators.ts";
import { createInstruction, FALSE, TRUE, undef } from "../../create.ts";
import { makeJump } from "../../edges.ts";
import { applyReplacements, replace, resolve, resolveOperands } from "../../edit.ts";
import {
  type Block,
  Flag,
  type Instruction,
  type IrFunction,
  isInstruction,
  isLocal,
  terminatorOf,
  type Value,
} from "../../ir.ts";
import { complemented, conjunctsOf, isNumber } from "../../patterns.ts";
import { emptyTable } from "../../tables.ts";
import { I1 } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { KnownMemory } from "./known-memory.ts";
import { Simplifier } from "./simplifier.ts";

export const simplify: Pass = { name: "simplify", scope: "function", run: simplifyFunction };

/** The same, and a load is replaced by what was last loaded from or stored to its address. */
export const numberValues: Pass = {
  name: "number-values",
  scope: "function",
  run: (fn, context) => simplifyFunction(fn, context, new KnownMemory(fn, context.target)),
};

export function simplifyFunction(fn: IrFunction, context: PassContext, memory?: KnownMemory): boolean {
  const changed = new Walk(fn, context, memory).run();
  return removeDeadCode(fn) || changed;
}

/** How far into `a && b && …` a branch's outcome is followed. */
const MAX_ASSUMPTION_DEPTH = 4;
/** Each sweep removes the useless phis of one more level of loops. */
const MAX_PHI_SWEEPS = 4;

class Walk {
  private readonly fn: IrFunction;
  private readonly dominators: DominatorTree;
  private readonly simplifier: Simplifier;
  /** By block id, once the walk has been there. A `folded` block has lost successors. */
  private readonly states: ("dead" | "live" | "folded" | undefined)[];
  /** By the id of a condition: its value in the blocks that one block dominates. */
  private readonly assumptions: ({ block: Block; value: Value } | undefined)[];
  private readonly memory: KnownMemory | undefined;
  private phis: Instruction[] = [];
  private changed = false;
  private lostEdges = false;

  constructor(fn: IrFunction, { target }: PassContext, memory: KnownMemory | undefined) {
    this.fn = fn;
    this.memory = memory;
    this.dominators = new DominatorTree(fn);
    this.simplifier = new Simplifier(fn, target, this.dominators);
    this.states = emptyTable(fn.blockCount);
    this.assumptions = emptyTable(fn.valueCount);
  }

  run(): boolean {
    for (const block of this.dominators.preorder()) {
      if (this.enter(block)) this.visit(block);
      else this.states[block.id] = "dead";
    }
    if (this.lostEdges) analyzeCfg(this.fn);
    if (this.sweepPhis()) applyReplacements(this.fn);
    return this.changed;
  }

  /** Drops the block's dead edges, and returns whether any is left. */
  private enter(block: Block): boolean {
    const { predecessors } = block;
    if (this.lostEdges && predecessors.length > 0) {
      const isLive = (from: Block): boolean =>
        this.states[from.id] === "folded" ? terminatorOf(from).targets[0] === block : this.states[from.id] !== "dead";
      block.predecessors = predecessors.filter(isLive);
      if (block.predecessors.every((from) => this.dominators.dominates(block, from))) return false;
      if (block.predecessors.length < predecessors.length) keepPhiEntries(block, isLive);
    }
    if (block.predecessors.length === 1) {
      const { op, operands, targets } = terminatorOf(block.predecessors[0]);
      if (op === "condbr" && targets[0] !== targets[1]) this.assume(block, operands[0], targets[0] === block, 0);
    }
    return true;
  }

  private assume(block: Block, condition: Value, outcome: boolean, depth: number): void {
    if (!isLocal(condition)) return;
    this.assumptions[condition.id] = { block, value: outcome ? TRUE : FALSE };
    if (depth === MAX_ASSUMPTION_DEPTH) return;
    for (const part of conjunctsOf(condition, outcome) ?? []) this.assume(block, part, outcome, depth + 1);
  }

  private visit(block: Block): void {
    const { simplifier } = this;
    const widenings: Instruction[] = [];
    for (const instruction of simplifier.rebuild(block)) {
      if (instruction.op === "phi") {
        this.visitPhi(instruction, widenings);
        continue;
      }
      while (widenings.length > 0) simplifier.keep(widenings.pop()!);
      simplifier.position = instruction.position;
      this.updateOperands(instruction);
      if (instruction.targets.length > 0) this.visitBranch(instruction);
      else if (hasNoEffect(instruction)) this.changed = true;
      else this.standFor(instruction, this.memory?.visit(instruction, simplifier) ?? simplifier.add(instruction));
    }
    this.states[block.id] ??= "live";
  }

  private standFor(instruction: Instruction, value: Value): void {
    if (value === instruction) return;
    replace(instruction, value);
    this.changed = true;
  }

  private updateOperands({ operands }: Instruction): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = (operands[index] = resolve(operands[index]));
      const assumption = operand.type === I1 && isLocal(operand) ? this.assumptions[operand.id] : undefined;
      if (!assumption || !this.simplifier.comesAfter(assumption.block)) continue;
      operands[index] = assumption.value;
      this.changed = true;
    }
  }

  private visitPhi(phi: Instruction, widenings: Instruction[]): void {
    resolveOperands(phi);
    const only = this.onlyValue(phi);
    if (only) return this.standFor(phi, only);

    // A `bool` variable is a byte in memory, but a phi of truth values can be a predicate.
    if (phi.type !== I1 && phi.operands.some(isWidenedTruth) && phi.operands.every((value) => truthIn(value))) {
      const { fn, block } = this.simplifier;
      const operands = phi.operands.map((value) => truthIn(value)!);
      const narrow = createInstruction(fn, block, "phi", I1, operands, undefined, phi.position, 0, phi.targets);
      const widening = createInstruction(fn, block, "zext", phi.type, [narrow], undefined, phi.position);
      this.simplifier.keep(narrow);
      this.phis.push(narrow);
      widenings.push(widening);
      return this.standFor(phi, widening);
    }
    this.standFor(phi, this.simplifier.add(phi));
    if (!phi.replacement) this.phis.push(phi);
  }

  /** The one value that a phi can give, if it is there already when the phi's block starts. */
  private onlyValue(phi: Instruction): Value | undefined {
    let only: Value | undefined;
    let isPartlyUndefined = false;
    for (const operand of phi.operands) {
      if (operand.op === "undef") isPartlyUndefined = true;
      else if (operand !== phi && only && operand !== only) return undefined;
      else if (operand !== phi) only = operand;
    }
    if (!only || !isInstruction(only)) return only ?? undef(phi.type);
    if (only.block === phi.block || !this.states[only.block.id]) return undefined;
    return !isPartlyUndefined || this.dominators.dominates(only.block, phi.block) ? only : undefined;
  }

  private visitBranch(branch: Instruction): void {
    const { block, operands, targets } = branch;
    this.simplifier.keep(branch);
    if (branch.op === "br") return;
    const opposite = branch.op === "condbr" && complemented(operands[0]);
    if (opposite) {
      operands[0] = opposite;
      targets.reverse();
      this.changed = true;
    }
    const taken = takenTarget(branch);
    if (!taken) return;
    // Blocks that the walk has yet to reach drop the edge when it does.
    for (const target of targets) {
      if (target !== taken && (target === block || this.states[target.id]))
        keepPhiEntries(target, (from) => from !== block);
    }
    makeJump(branch, taken);
    this.states[block.id] = "folded";
    this.changed = this.lostEdges = true;
  }

  /** Only now are the values that come along back edges final. Returns whether it replaced any phi. */
  private sweepPhis(): boolean {
    const before = this.phis.length;
    for (let sweep = 0, count = -1; sweep < MAX_PHI_SWEEPS && count !== this.phis.length; sweep++) {
      count = this.phis.length;
      this.phis = this.phis.filter((phi) => {
        resolveOperands(phi);
        this.standFor(phi, this.onlyValue(phi) ?? phi);
        return !phi.replacement;
      });
    }
    return this.phis.length < before;
  }
}

function isWidenedTruth(value: Value): value is Instruction {
  return value.op === "zext" && value.operands[0].type === I1;
}

/** The truth value that an integer stands for, if it is 0 or 1. */
function truthIn(value: Value): Value | undefined {
  if (isWidenedTruth(value)) return value.operands[0];
  return isNumber(value, 1) ? TRUE : isNumber(value, 0) || value.op === "undef" ? FALSE : undefined;
}

function takenTarget({ op, operands, targets }: Instruction): Block | undefined {
  const [tested] = operands;
  if (tested.op === "undef" || targets.every((target) => target === targets[0])) return targets[0];
  if (tested.op !== "constant") return undefined;
  return op === "condbr" ? targets[tested === TRUE ? 0 : 1] : targets[Math.max(operands.indexOf(tested, 1), 0)];
}

function hasNoEffect({ op, operands, flags }: Instruction): boolean {
  if (flags & Flag.Volatile) return false;
  if ((op === "store" || op === "memset") && operands[1].op === "undef") return true;
  return (op === "memcpy" || op === "memset") && (isNumber(operands[2], 0) || operands[0] === operands[1]);
}
