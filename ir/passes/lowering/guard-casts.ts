/**
 * A cast between address spaces must take null to null, but the hardware's only moves an address into or out of a
 * window. Where address 0 of that window is valid and the pointer may be null, this adds the test.
 *
 *                                                   %moved = addrspacecast nonnull %p to ptr
 *     %q = addrspacecast shared* %p to ptr    =>    %q = select (%p == null), ptr null, ptr %moved
 *
 * Nor can the hardware's take an address below the window, as `tile - origin` may be, which is indexed back into it
 * later. Such a pointer is cast by way of its variable, and its distance from that is added afterwards.
 */
import type { Target } from "../../../support/target.ts";
import { decomposeAddress } from "../../analysis/address.ts";
import { AliasAnalysis } from "../../analysis/alias.ts";
import { Facts } from "../../analysis/facts.ts";
import type { Builder } from "../../builder.ts";
import { zero } from "../../create.ts";
import {
  Flag,
  type Instruction,
  instructionsOf,
  type IrFunction,
  isInstruction,
  spaceOf,
  type Value,
} from "../../ir.ts";
import { I32, POINTER } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const guardCasts: Pass = { name: "guard-casts", scope: "function", run: guard };

function guard(fn: IrFunction, { target }: PassContext): boolean {
  const { spaces } = target;
  const origins = originsAbove(fn, target);
  const mayBeNull = (cast: Instruction): boolean =>
    !(cast.flags & Flag.NonNull) && spaces[spaceOf(cast)].nullValue !== spaces[spaceOf(cast.operands[0])].nullValue;
  const needsGuard = (cast: Instruction): boolean =>
    cast.op === "addrspacecast" && (mayBeNull(cast) || origins.has(cast));
  return expandEach(fn, needsGuard, (builder, cast) => {
    const [pointer] = cast.operands;
    if (pointer.op === "constant") return zero(cast.type);
    const origin = origins.get(cast);
    const start = builder.addressIn(spaceOf(cast), origin ?? pointer);
    const moved = origin ? builder.gep(start, distance(builder, origin, pointer), 1) : start;
    if (!mayBeNull(cast)) return moved;
    return builder.select(builder.icmp("eq", pointer, zero(pointer.type)), zero(cast.type), moved);
  });
}

/** For each cast of a shared pointer that may lie below the variable or the parameter that it comes from: that one. */
function originsAbove(fn: IrFunction, target: Target): Map<Instruction, Value> {
  const origins = new Map<Instruction, Value>();
  let aliases: AliasAnalysis | undefined;
  let facts: Facts | undefined;
  for (const cast of instructionsOf(fn)) {
    const [pointer] = cast.operands;
    if (cast.op !== "addrspacecast" || pointer.type !== POINTER.shared || !isInstruction(pointer)) continue;
    const origin = (aliases ??= new AliasAnalysis(fn, target)).originOf(pointer);
    if (origin?.type !== pointer.type || (origin.op !== "global" && origin.op !== "parameter")) continue;
    const { base, offset, indices } = decomposeAddress(pointer);
    const rises = offset >= 0 && indices.every(({ index }) => (facts ??= new Facts(fn, target)).isNonNegative(index));
    if (base !== origin || !rises) origins.set(cast, origin);
  }
  return origins;
}

function distance(builder: Builder, from: Value, to: Value): Value {
  return builder.binary("sub", builder.cast("ptrtoint", to, I32), builder.cast("ptrtoint", from, I32));
}
