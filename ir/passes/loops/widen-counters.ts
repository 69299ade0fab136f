/**
 * Steps a pointer through a short unrolled loop, in place of a narrow counter that is widened in each round. Machine
 * code does not say that the counter cannot overflow, so an assembler that unrolls the loop further would widen it again
 * in every copy. The copies of a pointer differ by constants, which are free.
 *
 *     do { p = &a[i]; use(p[0] … p[3]); i += 4; } while (…);      =>      do { use(p[0] … p[3]); p += 4; } while (…);
 *
 * It runs once neighbouring addresses are shared, so that one pointer serves all the accesses to an array.
 */
import { applyReplacements } from "../../edit.ts";
import { type Block, type Instruction, type IrFunction, isInstruction, spaceOf } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import type { Pass, PassContext } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { Induction, MAX_POINTERS } from "./induction.ts";

export const widenCounters: Pass = { name: "widen-counters", scope: "function", run: widen };

/** A longer loop is not unrolled further. */
const MAX_INSTRUCTIONS = 64;

function widen(fn: IrFunction, { target }: PassContext): boolean {
  let changed = false;
  for (const block of fn.blocks) {
    if (!isShortUnrolledLoop(block)) continue;
    const induction = new Induction(fn, block, (value) => !isInstruction(value) || value.block !== block);
    const addresses = induction
      .addressesIn([block])
      .filter((address) => target.spaces[spaceOf(address)].pointerBits > 32);
    if (addresses.length > MAX_POINTERS) continue;
    for (const address of addresses) {
      const distance = induction.distanceOf(address);
      if (distance.op === "constant") induction.replaceByPointer(address, distance);
    }
    changed ||= addresses.length > 0;
  }
  if (!changed) return false;
  applyReplacements(fn);
  removeDeadCode(fn);
  return true;
}

function isShortUnrolledLoop(block: Block): boolean {
  const { instructions, predecessors, unroll } = block;
  if (predecessors.length !== 2 || predecessors[1] !== block || unroll === 1) return false;
  return instructions.length <= MAX_INSTRUCTIONS && instructions.some(isLongStep);
}

function isLongStep({ op, operands }: Instruction): boolean {
  return op === "phi" && hasConstant(operands[1], "add") && Math.abs(Number(operands[1].operands[1].value)) > 1;
}
