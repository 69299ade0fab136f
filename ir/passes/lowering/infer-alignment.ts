/**
 * Raises the alignment of each access to what its address is known to have: that of the variable or kernel argument it
 * points into, less what the offsets on the way spoil. Wider accesses follow from it. A private array can lie wherever
 * we like, so one that is a whole number of the widest accesses is aligned to them.
 *
 *     %a = alloca [8 x i32], align 4                 %a = alloca [8 x i32], align 16
 *     load (%a + 8 * %i), align 4            =>      load (%a + 8 * %i), align 8
 */
import { Facts, trailingZeros } from "../../analysis/facts.ts";
import { type Instruction, type IrFunction, isLocal, type Value } from "../../ir.ts";
import { filled } from "../../tables.ts";
import type { Pass, PassContext } from "../pass.ts";

export const inferAlignment: Pass = { name: "infer-alignment", scope: "function", run: raiseAlignments };

function raiseAlignments(fn: IrFunction, { target }: PassContext): boolean {
  const widest = target.maxAccessBytes;
  const facts = new Facts(fn, target);
  const known = filled(fn.valueCount, 1);
  for (const { id, inPlace } of fn.parameters) known[id] = inPlace?.align ?? 1;
  const alignOf = (pointer: Value): number =>
    Math.min(isLocal(pointer) ? known[pointer.id] : pointer.op === "global" ? pointer.align : 1, widest);

  let changed = false;
  const raise = <Detail extends { align: number }>(access: { detail: Readonly<Detail> }, align: number): void => {
    if (align <= access.detail.align) return;
    access.detail = { ...access.detail, align };
    changed = true;
  };
  const visit = (instruction: Instruction): void => {
    const { id, operands } = instruction;
    switch (instruction.op) {
      case "alloca":
        if (instruction.detail.size % widest === 0) raise(instruction, widest);
        known[id] = instruction.detail.align;
        return;
      case "addrspacecast":
        known[id] = alignOf(operands[0]);
        return;
      case "select":
        known[id] = Math.min(alignOf(operands[1]), alignOf(operands[2]));
        return;
      case "gep": {
        const base = alignOf(operands[0]);
        if (base === 1) return;
        const zeros = trailingZeros(instruction.detail.stride | 0) + trailingZeros(facts.of(operands[1]).bits);
        known[id] = Math.min(base, 2 ** zeros);
        return;
      }
      case "memcpy":
        if (alignOf(operands[1]) > instruction.detail.sourceAlign) {
          instruction.detail = { ...instruction.detail, sourceAlign: alignOf(operands[1]) };
          changed = true;
        }
        return raise(instruction, alignOf(operands[0]));
      case "load":
      case "store":
      case "memset":
        return raise(instruction, alignOf(operands[0]));
    }
  };
  for (const block of fn.blocks) block.instructions.forEach(visit);
  return changed;
}
