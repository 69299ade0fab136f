/**
 * Value numbering for what a branch computes. Where two branches take the same ways on the same conditions, a phi
 * after the second that gets the same values as one after the first is that phi.
 *
 *     a = fabs(x) < 700 ? fast(x) : slow(x);
 *     b = fabs(x) < 700 ? fast(x) : slow(x);      =>      b = a;
 *
 * That is what two calls of `exp(x)` leave once they are inlined. Numbering their straight parts alone does harm: all
 * that the branch needs then stays in registers from the one call to the other, in place of its one result.
 */
import { DominatorTree } from "../../analysis/dominators.ts";
import { incomingValue, phisOf } from "../../edges.ts";
import { applyReplacements, replace } from "../../edit.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, terminatorOf, type Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { areSame } from "../simplify/value-table.ts";

export const reuseBranches: Pass = { name: "reuse-branches", scope: "function", run };

/** Each round sees through one more level of calls, as in `exp(a * exp(b))`. */
const MAX_ROUNDS = 4;
/** How many earlier branches on the same condition each is compared with. */
const MAX_CANDIDATES = 4;
/** How many blocks and values one comparison may look at. This ends it on a loop, too. */
const MAX_STEPS = 400;

/** The blocks from a conditional branch to a join that it dominates. */
interface Branch {
  readonly fork: Block;
  readonly join: Block;
}

function run(fn: IrFunction, context: PassContext): boolean {
  let rounds = 0;
  for (; rounds < MAX_ROUNDS && testsTwice(fn) && reuse(fn); rounds++) simplifyFunction(fn, context);
  return rounds > 0;
}

function testsTwice({ blocks }: IrFunction): boolean {
  const tests = blocks.map(terminatorOf).filter(({ op }) => op === "condbr");
  return new Set(tests.map(({ operands }) => operands[0])).size < tests.length;
}

function reuse(fn: IrFunction): boolean {
  const dominators = new DominatorTree(fn);
  const byCondition = new Map<Value, Branch[]>();
  let changed = false;
  for (const join of fn.blocks) {
    const fork = join.instructions[0].op === "phi" ? dominators.parentOf(join) : undefined;
    if (!fork || terminatorOf(fork).op !== "condbr") continue;
    const [condition] = terminatorOf(fork).operands;
    const candidates = byCondition.get(condition) ?? [];
    for (const earlier of candidates) {
      if (!dominators.dominates(earlier.join, fork)) continue;
      if (new Likeness(earlier, { fork, join }, dominators).replacePhis()) changed = true;
    }
    if (phisOf(join).every(({ replacement }) => replacement)) continue;
    byCondition.set(condition, [{ fork, join }, ...candidates].slice(0, MAX_CANDIDATES));
  }
  if (changed) applyReplacements(fn);
  return changed;
}

class Likeness {
  private readonly earlier: Branch;
  private readonly later: Branch;
  private readonly dominators: DominatorTree;
  /** For the blocks and the values of the later branch, their twins in the earlier. */
  private readonly blocks = new Map<Block, Block>();
  private readonly values = new Map<Value, Value>();
  private steps = 0;

  constructor(earlier: Branch, later: Branch, dominators: DominatorTree) {
    this.earlier = earlier;
    this.later = later;
    this.dominators = dominators;
  }

  replacePhis(): boolean {
    if (!this.pairBlocks() || !this.takeSameWays()) return false;
    const models = phisOf(this.earlier.join);
    let changed = false;
    for (const phi of phisOf(this.later.join)) {
      const twin = phi.replacement ? undefined : models.find((model) => this.areEqual(model, phi));
      if (twin) replace(phi, twin);
      changed ||= twin !== undefined;
    }
    return changed;
  }

  /** Whether both have the same shape, and stay below their forks on the way to their joins. */
  private pairBlocks(): boolean {
    const { earlier, later, blocks } = this;
    const isBelow = ({ fork }: Branch, block: Block): boolean =>
      block !== fork && this.dominators.dominates(fork, block);
    blocks.set(later.join, earlier.join).set(later.fork, earlier.fork);
    for (const [block, twin] of blocks) {
      if (block === later.join) continue;
      const [ways, twinWays] = [terminatorOf(block).targets, terminatorOf(twin).targets];
      if (++this.steps > MAX_STEPS || twin === earlier.join || ways.length !== twinWays.length) return false;
      for (const [index, way] of ways.entries()) {
        if (!blocks.has(way)) blocks.set(way, twinWays[index]);
        if (blocks.get(way) !== twinWays[index] || !isBelow(later, way) || !isBelow(earlier, twinWays[index]))
          return false;
      }
    }
    return new Set(blocks.values()).size === blocks.size && this.haveNoOtherWayIn();
  }

  /** One from a join or beyond would close a loop, whose phis do not depend on the branch alone. */
  private haveNoOtherWayIn(): boolean {
    const { later, blocks } = this;
    const isInside = (from: Block): boolean => from !== later.join && blocks.has(from);
    return [...blocks].every(
      ([block, twin]) =>
        block === later.fork ||
        (block.predecessors.every(isInside) && block.predecessors.length === twin.predecessors.length),
    );
  }

  private takeSameWays(): boolean {
    return [...this.blocks].every(([block, twin]) => {
      const [test, model] = [terminatorOf(block), terminatorOf(twin)];
      return block === this.later.join || (test.op === model.op && this.haveEqualOperands(model, test));
    });
  }

  private areEqual(model: Value, value: Value): boolean {
    if (model === value || this.values.get(value) === model) return true;
    if (!isInstruction(model) || !isInstruction(value) || ++this.steps > MAX_STEPS) return false;
    if (value.block === this.later.fork || this.blocks.get(value.block) !== model.block) return false;
    const isEqual =
      value.op === "phi" && model.op === "phi"
        ? value.type === model.type &&
          value.targets.every((from, index) =>
            this.areEqual(incomingValue(model, this.blocks.get(from)!), value.operands[index]),
          )
        : isPure(value) &&
          areSame(model, { ...value, operands: model.operands }) &&
          this.haveEqualOperands(model, value);
    if (isEqual) this.values.set(value, model);
    return isEqual;
  }

  private haveEqualOperands(model: Instruction, { operands }: Instruction): boolean {
    return (
      model.operands.length === operands.length &&
      operands.every((operand, index) => this.areEqual(model.operands[index], operand))
    );
  }
}
