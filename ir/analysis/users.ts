import { type Instruction, type IrFunction, isLocal, type Value } from "../ir.ts";
import { emptyTable, filled } from "../tables.ts";

const NO_USERS: readonly Instruction[] = [];

/** The instructions that use each value, as they were when the table was made. */
export class Users {
  private readonly locals: (Instruction[] | undefined)[];
  private readonly globals = new Map<Value, Instruction[]>();

  constructor(fn: IrFunction) {
    this.locals = emptyTable(fn.valueCount);
    for (const block of fn.blocks) {
      for (const user of block.instructions) for (const operand of user.operands) this.add(operand, user);
    }
  }

  /** Each user once, in the function's order. Constants have none. */
  of(value: Value): readonly Instruction[] {
    return (isLocal(value) ? this.locals[value.id] : this.globals.get(value)) ?? NO_USERS;
  }

  add(value: Value, user: Instruction): void {
    if (value.op === "constant" || value.op === "undef") return;
    const users = isLocal(value) ? this.locals[value.id] : this.globals.get(value);
    if (users) {
      if (users[users.length - 1] !== user) users.push(user);
    } else if (isLocal(value)) this.locals[value.id] = [user];
    else this.globals.set(value, [user]);
  }
}

/** By value id: how many operands name it. Much cheaper than a table of users. */
export function countUses(fn: IrFunction): number[] {
  const counts = filled(fn.valueCount, 0);
  for (const block of fn.blocks) {
    for (const { operands } of block.instructions) for (const { id } of operands) if (id >= 0) counts[id]++;
  }
  return counts;
}
