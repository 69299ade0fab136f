/**
 * Which values may differ between the lanes of a wave. Divergence starts at thread ids and the like, and follows uses.
 * Control flow adds two more sources, which plan.ts reports as it finds them: a phi where lanes meet again, and a use
 * outside a loop that lanes leave at different times, even of a value that was the same in all of them inside it.
 */
import type { Loop, LoopForest } from "../../../ir/analysis/loops.ts";
import { Users } from "../../../ir/analysis/users.ts";
import { type Instruction, type IrFunction, isLocal, type Local, spaceOf, type Value } from "../../../ir/ir.ts";
import { filled } from "../../../ir/tables.ts";
import { nativeOf } from "../legalize/formula.ts";

export class Uniformity {
  /** How many branches have been found divergent. */
  divergentBranches = 0;
  readonly users: Users;
  private readonly divergent: boolean[];
  private readonly escaping: boolean[];

  constructor(fn: IrFunction) {
    this.users = new Users(fn);
    this.divergent = filled(fn.valueCount, false);
    this.escaping = filled(fn.valueCount, false);
    if (!fn.kernel) for (const parameter of fn.parameters) this.markDivergent(parameter);
    for (const { instructions } of fn.blocks)
      for (const instruction of instructions) if (isSource(instruction)) this.markDivergent(instruction);
  }

  /** Of a branch: whether all lanes go the same way. */
  isUniform(value: Value): boolean {
    return !isLocal(value) || !this.divergent[value.id];
  }

  /** Whether the value is used outside a loop that holds it, and that lanes leave at different times. */
  escapes(value: Local): boolean {
    return this.escaping[value.id];
  }

  markDivergent(start: Local): void {
    const work = [start];
    for (let value = work.pop(); value; value = work.pop()) {
      if (this.divergent[value.id] || isAlwaysUniform(value)) continue;
      this.divergent[value.id] = true;
      if (value.op === "condbr") this.divergentBranches++;
      for (const user of this.users.of(value)) work.push(user);
    }
  }

  markDivergentExits(loop: Loop, forest: LoopForest): void {
    for (const { instructions } of loop.blocks) {
      for (const value of instructions) {
        for (const user of this.users.of(value)) {
          if (forest.contains(loop, user.block)) continue;
          this.escaping[value.id] = true;
          this.markDivergent(user);
        }
      }
    }
  }
}

function isSource(instruction: Instruction): boolean {
  switch (instruction.op) {
    case "atomicrmw":
    case "cmpxchg":
    case "call":
      return true;
    case "load":
      // One address names a different cell in each lane's private memory.
      return spaceOf(instruction.operands[0]) === "private" || spaceOf(instruction.operands[0]) === "generic";
    case "intrinsic":
      return instruction.detail.name.startsWith("thread.id");
    case "asm":
      // The user's own assembly may do anything.
      return !nativeOf(instruction) || /^(v_mbcnt|ds_)/.test(instruction.detail.text);
    default:
      return false;
  }
}

function isAlwaysUniform(value: Local): boolean {
  if (value.op === "intrinsic") return value.detail.name === "warp.ballot";
  if (value.op !== "asm") return false;
  const outputs = value.detail.constraints.split(",").filter((constraint) => constraint.startsWith("="));
  return nativeOf(value) === "v_readfirstlane_b32" || /^=&?s$/.test(outputs.join());
}
