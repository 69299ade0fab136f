/**
 * A guess at which values differ among the lanes of a warp. It serves costs only: no transformation is right by it.
 *
 * Lanes agree on what is computed from loop counters, a kernel's arguments and the block's place in the grid. They are
 * taken to agree on a count that branches add to, such as the top of a stack: they drift apart, but few of them are
 * active at a time.
 */
import { type Instruction, type IrFunction, isLocal, spaceOf, type Value } from "../ir.ts";
import { filled } from "../tables.ts";
import { Users } from "./users.ts";

export class Lanes {
  private readonly differing: boolean[];

  constructor(fn: IrFunction) {
    const users = new Users(fn);
    // The pointers that a function is given mostly name a whole table.
    const pending: Value[] = fn.kernel ? [] : fn.parameters.filter(({ type }) => type.kind !== "pointer");
    for (const { instructions } of fn.blocks) for (const each of instructions) if (isOwn(each)) pending.push(each);
    this.differing = filled(fn.valueCount, false);
    for (const value of pending) {
      if (this.differing[value.id]) continue;
      this.differing[value.id] = true;
      for (const user of users.of(value)) pending.push(user);
    }
  }

  differOn(value: Value): boolean {
    return isLocal(value) && this.differing[value.id];
  }
}

/** Whether each lane may get its own result from the same operands. */
function isOwn(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (instruction.op === "intrinsic") return /^(?:thread|lane|shuffle)\./.test(instruction.detail.name);
  if (op === "load") return spaceOf(operands[0]) === "private" || spaceOf(operands[0]) === "generic";
  if (op === "phi") return operands.every((operand) => operand.op === "constant");
  return op === "call" || op === "asm" || op === "atomicrmw" || op === "cmpxchg";
}
