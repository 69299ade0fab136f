/**
 * Computes again, where it is needed, what a few instructions make from a kernel's arguments and its thread's place.
 * Value numbering shares such values throughout a long kernel, and each then holds a register from end to end.
 *
 *     p = &a[blockIdx.x]; use(p); for (…) {…} use(p);      =>      use(&a[blockIdx.x]); for (…) {…} use(&a[blockIdx.x]);
 *
 * The same goes for what is made from values that outlast it anyway, such as `&a[i]` beside `i` or `x * x` beside `x`,
 * if it lies across the places where registers are scarce. Products have been fused by now, so a copy gives the same
 * bits as its original.
 *
 * Nothing enters a loop: the copy goes just before it. Copies cost instructions, so they are kept only in a kernel
 * whose registers cost it warps, and only if they free many.
 */
import { isPlainAccess } from "../../analysis/alias.ts";
import { DominatorTree } from "../../analysis/dominators.ts";
import { LoopForest } from "../../analysis/loops.ts";
import { Pressure } from "../../analysis/pressure.ts";
import { costOf } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import {
  type Block,
  type Instruction,
  instructionsOf,
  type IrFunction,
  isInstruction,
  spaceOf,
  terminatorOf,
  type Value,
} from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import { POINTER } from "../../types.ts";
import { atEndOf } from "../loops/prepare.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "./dead-code.ts";
import { canSink } from "./sink.ts";

export const rematerialize: Pass = { name: "rematerialize", scope: "function", run: recompute };

const MAX_COST = 3;
/** In instructions. A shorter kernel is not worth the time that the estimate takes. */
const MIN_LENGTH = 150;
/** A kernel that is estimated to need no more registers than this gets about the 32 that allow every warp. */
const MAX_HARMLESS_PRESSURE = 44;
/** The step in which a thread is given registers. */
const MIN_FREED = 8;
/** An address frees two registers for one instruction. Other values are worth theirs only where spilling is near. */
const MAX_UNCROWDED_PRESSURE = 128;

function recompute(fn: IrFunction, { target }: PassContext): boolean {
  // On AMD most of these values are in scalar registers, which are plentiful.
  if (target.family !== "nvptx" || !fn.kernel || fn.blocks.length === 1) return false;
  if (fn.blocks.reduce((sum, { instructions }) => sum + instructions.length, 0) < MIN_LENGTH) return false;
  const pressure = new Pressure(fn, target);
  if (pressure.peak <= MAX_HARMLESS_PRESSURE) return false;
  const originals = new Copier(fn, cheapValuesOf(fn, pressure)).run();
  if (new Pressure(fn, target).peak > pressure.peak - MIN_FREED) {
    for (const [user, operands] of originals) user.operands = operands;
  }
  return removeDeadCode(fn) || originals.size > 0;
}

class Copier {
  private readonly fn: IrFunction;
  private readonly cheap: Set<Value>;
  private readonly dominators: DominatorTree;
  private readonly forest: LoopForest;
  private readonly copies: Map<Block, Map<Value, Value>>;

  constructor(fn: IrFunction, cheap: Set<Value>) {
    this.fn = fn;
    this.cheap = cheap;
    this.dominators = new DominatorTree(fn);
    this.forest = new LoopForest(fn, this.dominators);
    this.copies = new Map(fn.blocks.map((block) => [block, new Map<Value, Value>()]));
  }

  /** Gives the operands that each changed instruction had. */
  run(): Map<Instruction, Value[]> {
    const originals = new Map<Instruction, Value[]>();
    const builder = new Builder(this.fn);
    for (const block of this.fn.blocks) {
      for (const user of builder.rebuild(block)) {
        if (user.op !== "phi" && user.operands.some((value) => this.isWantedIn(block, value))) {
          originals.set(user, user.operands);
          builder.position = user.position;
          user.operands = user.operands.map((value) => this.copyNear(builder, value));
        }
        builder.keep(user);
      }
    }
    return originals;
  }

  private copyNear(builder: Builder, value: Value): Value {
    const { block } = builder;
    if (!this.isWantedIn(block, value)) return value;
    let home = block;
    for (let loop = this.forest.loopOf(block); loop && !this.forest.contains(loop, value.block); loop = loop.parent) {
      home = this.dominators.parentOf(loop.header)!;
    }
    if (home === block) return this.copy(builder, value);
    const outside = new Builder(this.fn);
    return atEndOf(outside, home, () => this.copy(outside, value));
  }

  private copy(builder: Builder, value: Value): Value {
    if (!this.isWantedIn(builder.block, value)) return value;
    const copies = this.copies.get(builder.block)!;
    if (!copies.has(value)) {
      const operands = value.operands.map((operand) => this.copy(builder, operand));
      const copy = builder.emit(value.op, value.type, operands, value.detail, value.flags);
      copies.set(value, copy);
      this.cheap.add(copy);
    }
    return copies.get(value)!;
  }

  private isWantedIn(block: Block, value: Value): value is Instruction {
    return isInstruction(value) && value.block !== block && this.cheap.has(value);
  }
}

/** How a value can be computed again: with so many instructions, from values that are in registers up to some place. */
interface Recipe {
  readonly cost: number;
  readonly lasts: number;
}

const ALWAYS_THERE: Recipe = { cost: 0, lasts: Infinity };

/** The values to compute again, with the steps on the way to them. */
function cheapValuesOf(fn: IrFunction, pressure: Pressure): Set<Value> {
  const recipes = recipesOf(instructionsOf(fn), pressure);
  const [isAddressInTheWay, isNumberInTheWay] = [MAX_HARMLESS_PRESSURE, MAX_UNCROWDED_PRESSURE].map((limit) =>
    pressure.livesAcrossMoreThan(limit),
  );
  const cheap = new Set<Value>();
  for (const [value, { lasts }] of [...recipes].reverse()) {
    const isInTheWay = value.type.kind === "pointer" ? isAddressInTheWay : isNumberInTheWay;
    if (lasts !== Infinity && !cheap.has(value) && !isInTheWay(value)) continue;
    cheap.add(value);
    for (const step of value.operands.filter(isInstruction)) {
      if (recipes.has(step) && pressure.lastUseOf(step) < pressure.lastUseOf(value)) cheap.add(step);
    }
  }
  return cheap;
}

/** For each value whose ingredients last as long as it does. One that reaches a block counts for all of that block. */
function recipesOf(instructions: Instruction[], pressure: Pressure): Map<Instruction, Recipe> {
  const recipes = new Map<Instruction, Recipe>();
  const recipeFor = (value: Value): Recipe => {
    if (!isInstruction(value)) return ALWAYS_THERE;
    const { block } = instructions[pressure.lastUseOf(value)];
    return recipes.get(value) ?? { cost: 0, lasts: pressure.placeOf(terminatorOf(block)) };
  };
  for (const instruction of instructions) {
    if (!isGiven(instruction) && !canSink(instruction) && instruction.op !== "icmp") continue;
    let cost = isGiven(instruction) ? 0 : Math.max(costOf(instruction), 1);
    let lasts = Infinity;
    for (const recipe of instruction.operands.map(recipeFor)) {
      cost += recipe.cost;
      lasts = Math.min(lasts, recipe.lasts);
    }
    if (cost <= MAX_COST && lasts >= pressure.lastUseOf(instruction)) recipes.set(instruction, { cost, lasts });
  }
  return recipes;
}

/** A part of an argument, or a special register. */
function isGiven(instruction: Instruction): boolean {
  const { op, type, operands } = instruction;
  if (op === "load") return spaceOf(operands[0]) === "parameter" && isPlainAccess(instruction);
  if (op === "gep") return type === POINTER.parameter && !operands.some(isInstruction);
  return op === "intrinsic" && operands.length === 0 && isPure(instruction);
}
