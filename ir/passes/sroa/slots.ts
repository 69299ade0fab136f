/** The first step of SROA: how each alloca is used. */
import type { Target } from "../../../support/target.ts";
import { smallConstant } from "../../analysis/address.ts";
import { type Block, Flag, type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { isComposite, leavesOf } from "../../leaves.ts";
import { emptyTable } from "../../tables.ts";
import { sizeOf, type Type } from "../../types.ts";

/** Bytes of an alloca. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Access extends Range {
  readonly block: Block;
  readonly writes: boolean;
  /** A scalar or a pointer; absent for `memcpy` and `memset`, which can be cut anywhere. */
  readonly type: Type | undefined;
}

export interface Slot {
  readonly alloca: Instruction<"alloca">;
  /** In the function's order. */
  readonly accesses: Access[];
  /** It has to stay in memory, because it is indexed dynamically or its address is used. */
  pinned: boolean;
  /** Each `memcpy` from or to another slot, where byte `n` of this one is byte `n + shift` of that. */
  readonly copies: (Range & { other: Slot; shift: number })[];
}

/** What a pointer is known to point at. */
export interface Place {
  readonly slot: Slot;
  readonly offset: number;
}

export class SlotUses {
  readonly slots: Slot[] = [];
  private readonly places: (Place | undefined)[];
  private readonly target: Target;

  constructor(fn: IrFunction, target: Target) {
    this.places = emptyTable(fn.valueCount);
    this.target = target;
    const phis: Instruction[] = [];
    for (const block of fn.blocks) {
      for (const instruction of block.instructions) {
        if (instruction.op === "alloca") this.addSlot(instruction);
        else if (instruction.op === "phi") phis.push(instruction);
        else this.visitOperands(instruction);
      }
      if (this.slots.length === 0) return;
    }
    for (const phi of phis) this.visitOperands(phi);
  }

  placeOf({ id }: Value): Place | undefined {
    return id >= 0 ? this.places[id] : undefined;
  }

  private addSlot(alloca: Instruction<"alloca">): void {
    const slot: Slot = { alloca, accesses: [], pinned: false, copies: [] };
    this.slots.push(slot);
    this.places[alloca.id] = { slot, offset: 0 };
  }

  /** Last to first, so that a `memcpy` reads before it writes. */
  private visitOperands(user: Instruction): void {
    for (let index = user.operands.length - 1; index >= 0; index--) {
      const place = this.placeOf(user.operands[index]);
      if (place && !this.follow(user, index, place)) place.slot.pinned = true;
    }
  }

  /** Records a use, unless it is one that needs a real address. */
  private follow(user: Instruction, index: number, { slot, offset }: Place): boolean {
    if (!isSplittable(user)) return false;
    const { operands, block } = user;
    switch (user.op) {
      case "addrspacecast":
        this.places[user.id] = { slot, offset };
        return true;
      case "gep":
        this.places[user.id] = { slot, offset: offset + smallConstant(operands[1])! * user.detail.stride };
        return true;
      case "load":
        this.addAccesses(slot, offset, user.type, block, false);
        return true;
      case "store":
        if (index === 1) return false;
        this.addAccesses(slot, offset, operands[1].type, block, true);
        return true;
      case "lifetime":
        return true;
      default: {
        const end = offset + smallConstant(operands[2])!;
        slot.accesses.push({ start: offset, end, block, writes: index === 0, type: undefined });
        if (user.op === "memset") return true;
        const other = this.placeOf(operands[1 - index]);
        if (other) slot.copies.push({ start: offset, end, other: other.slot, shift: other.offset - offset });
        return true;
      }
    }
  }

  private addAccesses(slot: Slot, start: number, type: Type, block: Block, writes: boolean): void {
    if (!isComposite(type)) slot.accesses.push({ start, end: start + sizeOf(type, this.target), block, writes, type });
    else
      for (const leaf of leavesOf(type, this.target, start))
        this.addAccesses(slot, leaf.offset, leaf.type, block, writes);
  }
}

/** Whether SROA can do without the address that the instruction uses. */
export function isSplittable({ op, operands, flags }: Instruction): boolean {
  // If nothing else can reach the bytes, only a volatile write can be there for its own sake, as in a delay loop.
  if (flags & Flag.Volatile && op !== "load") return false;
  switch (op) {
    case "load":
    case "store":
    case "addrspacecast":
    case "lifetime":
      return true;
    case "gep":
      return smallConstant(operands[1]) !== undefined;
    case "memcpy":
      return smallConstant(operands[2]) !== undefined;
    case "memset":
      return smallConstant(operands[2]) !== undefined && operands[1].op === "constant";
    default:
      return false;
  }
}
