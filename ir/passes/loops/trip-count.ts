/**
 * Counts a loop's iterations by running its exit tests, and only what they depend on, through the simplifier. That
 * covers every way of counting that `simplify` will later fold in the unrolled copies: `d /= 2`, `p != end`, `i < start
 * + 4`.
 */
import type { Target } from "../../../support/target.ts";
import { underlyingObject } from "../../analysis/address.ts";
import type { Loop } from "../../analysis/loops.ts";
import { Cloner } from "../../clone.ts";
import { createBlock, FALSE, TRUE } from "../../create.ts";
import { incomingValue } from "../../edges.ts";
import { type Instruction, instructionsOf, type IrFunction, terminatorOf, type Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import { conjunctsOf } from "../../patterns.ts";
import { Simplifier } from "../simplify/simplifier.ts";
import { type Loops, preheaderOf } from "./prepare.ts";

/** The loop goes on only while `condition` is `stays`. */
interface Test {
  readonly condition: Value;
  readonly stays: Value;
}

const MAX_SLICE = 32;

export class TripCounter {
  private readonly loops: Loops;
  private readonly simplifier: Simplifier;
  private readonly cloner: Cloner;

  constructor(fn: IrFunction, target: Target, loops: Loops) {
    this.loops = loops;
    this.simplifier = new Simplifier(fn, target);
    this.simplifier.block = createBlock(fn, "scratch");
    this.cloner = new Cloner(fn, fn);
  }

  /** How often the loop goes back to its header at most, if that is known and within the limit. */
  count(loop: Loop, limit: number): number | undefined {
    const { simplifier, cloner } = this;
    const slice = new Set<Value>();
    let tests = this.testsOf(loop).filter(({ condition }) => this.extendSlice(slice, loop, condition));
    if (tests.length === 0) return undefined;
    const instructions = instructionsOf(loop).filter((instruction) => slice.has(instruction));
    const phis = instructions.filter(({ op }) => op === "phi");
    const steps = instructions.slice(phis.length);

    let values = phis.map((phi) => incomingValue(phi, preheaderOf(loop)));
    let count: number | undefined;
    for (let backEdges = 0; backEdges <= limit && tests.length > 0 && count === undefined; backEdges++) {
      phis.forEach((phi, index) => cloner.map(phi, values[index]));
      for (const step of steps) cloner.map(step, simplifier.add(cloner.cloneInstruction(step, simplifier.block)));
      tests = tests.filter(({ condition }) => cloner.copyOf(condition).op === "constant");
      if (tests.some(({ condition, stays }) => cloner.copyOf(condition) !== stays)) count = backEdges;
      values = phis.map((phi) => cloner.copyOf(incomingValue(phi, loop.latches[0])));
    }
    cloner.forget(loop.blocks);
    return count;
  }

  /** The tests that every iteration meets, in order. */
  private testsOf(loop: Loop): Test[] {
    const { forest, dominators } = this.loops;
    const tests: Test[] = [];
    for (const block of loop.blocks) {
      const { op, operands, targets } = terminatorOf(block);
      if (op !== "condbr" || targets.every((target) => forest.contains(loop, target))) continue;
      if (!dominators.dominates(block, loop.latches[0])) continue;
      const outcome = forest.contains(loop, targets[0]);
      const conditions = [operands[0]];
      for (const condition of conditions) {
        const parts = conditions.length < MAX_SLICE ? conjunctsOf(condition, outcome) : undefined;
        if (parts) conditions.push(...parts);
        else tests.push({ condition, stays: outcome ? TRUE : FALSE });
      }
    }
    return tests;
  }

  /** Adds all that the value depends on, unless that includes memory that may change, or a branch within the loop. */
  private extendSlice(slice: Set<Value>, loop: Loop, root: Value): boolean {
    const needed = new Set([root]);
    for (const value of needed) {
      if (this.loops.forest.isInvariant(loop, value)) continue;
      const instruction = value as Instruction;
      const isComputable =
        instruction.op === "phi"
          ? instruction.block === loop.header
          : isPure(instruction) || readsTable(instruction, loop);
      if (!isComputable || needed.size > MAX_SLICE) return false;
      for (const operand of instruction.operands) needed.add(operand);
    }
    for (const value of needed) slice.add(value);
    return true;
  }
}

/** As a walk to the end of a string literal does. */
function readsTable({ op, operands }: Instruction, loop: Loop): boolean {
  if (op !== "load") return false;
  let object = underlyingObject(operands[0]);
  if (object.op === "phi" && object.block === loop.header)
    object = underlyingObject(incomingValue(object, preheaderOf(loop)));
  return object.op === "global" && object.immutable;
}
