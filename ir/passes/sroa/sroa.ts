/**
 * Scalar replacement of aggregates: turns allocas into SSA values.
 *
 *     %v = alloca [8 x i8]                        %x = load float, ptr %p
 *     memcpy %v, %p, 8                    =>      %y = load float, ptr (gep %p, 4)
 *     %y = load float, ptr (gep %v, 4)            store float %x, ptr %q
 *     memcpy %q, %v, 8                            store float %y, ptr (gep %q, 4)
 *
 * An alloca is bytes, and only its accesses say where its fields are. One use that needs a real address keeps all of it
 * in memory; splitting such an alloca by its members is a choice of strategy, and is left to the ABI passes.
 */
import type { IrFunction } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { type Layout, layOut } from "./layout.ts";
import { Rewriter } from "./rewrite.ts";
import { SlotUses } from "./slots.ts";

export const sroa: Pass = { name: "sroa", scope: "function", run: splitAllocas };

/** Each round sees through one more level of pointers to pointers. */
const MAX_ROUNDS = 8;

export function splitAllocas(fn: IrFunction, { target }: PassContext): boolean {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const uses = new SlotUses(fn, target);
    const layouts = layOut(uses.slots);
    if (layouts.size === 0) return round > 0;
    // An address that was kept in a variable pins its alloca only until that variable is a register.
    const holders = uses.slots.some((slot) => slot.pinned) ? [...layouts.values()].filter(holdsPointer) : [];
    if (holders.some((layout) => !layout.guessed)) {
      // The allocas that this round frees may tell what the guessed bytes are.
      for (const layout of layouts.values()) if (layout.guessed) layouts.delete(layout.slot);
    }
    new Rewriter(fn, target, uses, layouts).run();
    if (holders.length === 0) break;
  }
  return true;
}

function holdsPointer({ pieces }: Layout): boolean {
  return pieces.some(({ type }) => type?.kind === "pointer");
}
