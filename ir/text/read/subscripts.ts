/**
 * Extents for clang's unoptimised IR. The types in a `getelementptr` only give strides, and LLVM's optimiser freely
 * indexes from one member into the next, so in general they promise nothing. But a function that is still `optnone`
 * is the source word for word: `s.table[i]` is one instruction that finds the member and one that subscripts it, and
 * the language keeps that inside the array. The mark stays only if nothing but members and subscripts of the element
 * follow, and then a load or a store, since a cast leaves no trace in the text.
 */
import { Users } from "../../analysis/users.ts";
import { applyReplacements, replace } from "../../edit.ts";
import type { Instruction, IrFunction, Value } from "../../ir.ts";
import type { Type } from "../../types.ts";

export class Subscripts {
  /** By the name of its address, the type of each member or element that has been selected. */
  readonly parts = new Map<string, Type>();
  /** The `gep`s that select a part of a part. */
  readonly selections = new Set<Value>();
  readonly marks: Instruction[] = [];

  dropDoubtfulMarks(fn: IrFunction): void {
    if (this.marks.length === 0) return;
    const users = new Users(fn);
    for (const mark of this.marks) if (!this.isOnlyAccessed(mark, users)) replace(mark, mark.operands[0]);
    applyReplacements(fn);
  }

  private isOnlyAccessed(mark: Instruction, users: Users): boolean {
    const pointers = [mark];
    for (const pointer of pointers) {
      for (const user of users.of(pointer)) {
        if (this.selections.has(user)) pointers.push(user);
        else if (user.op !== "load" && !(user.op === "store" && user.operands[1] !== pointer)) return false;
      }
    }
    return true;
  }
}
