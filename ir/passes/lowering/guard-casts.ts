/**
 * A cast between address spaces must take null to null, but the hardware's only moves an address into or out of a
 * window. Where address 0 of that window is valid and the pointer may be null, this adds the test.
 *
 *                                                   %moved = addrspacecast nonnull %p to ptr
 *     %q = addrspacecast shared* %p to ptr    =>    %q = select (%p == null), ptr null, ptr %moved
 *
 * Nor can the hardware's take a narrow address that lies below the window, as `tile - origin` may, to be indexed back
 * into it later. Such a pointer is cast by way of one that lies inside, and the distance is added afterwards.
 */
import { decomposeAddress } from "../../analysis/address.ts";
import { AliasAnalysis } from "../../analysis/alias.ts";
import { Facts } from "../../analysis/facts.ts";
import type { Builder } from "../../builder.ts";
import { zero } from "../../create.ts";
import { Flag, type Instruction, instructionsOf, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { I32, sizeOf } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const guardCasts: Pass = { name: "guard-casts", scope: "function", run: guard };

function guard(fn: IrFunction, context: PassContext): boolean {
  const { spaces } = context.target;
  const origins = castsFromBelow(fn, context);
  const mayBeNull = (cast: Instruction): boolean =>
    !(cast.flags & Flag.NonNull) && spaces[spaceOf(cast)].nullValue !== spaces[spaceOf(cast.operands[0])].nullValue;
  const needsGuard = (cast: Instruction): boolean =>
    cast.op === "addrspacecast" && (mayBeNull(cast) || origins.has(cast));
  return expandEach(fn, needsGuard, (builder, cast) => {
    const [pointer] = cast.operands;
    if (pointer.op === "constant") return zero(cast.type);
    const moved = origins.has(cast)
      ? widenFromInside(builder, pointer, origins.get(cast))
      : builder.addressIn(spaceOf(cast), pointer);
    if (!mayBeNull(cast)) return moved;
    return builder.select(builder.icmp("eq", pointer, zero(pointer.type)), zero(cast.type), moved);
  });
}

/** The casts of narrow pointers that may lie below their window, each with its pointer's origin. */
function castsFromBelow(fn: IrFunction, { target }: PassContext): Map<Instruction, Value | undefined> {
  const origins = new Map<Instruction, Value | undefined>();
  let aliases: AliasAnalysis | undefined;
  let facts: Facts | undefined;
  const neverFalls = (index: Value, stride: number): boolean =>
    stride >= 0 && (facts ??= new Facts(fn, target)).isNonNegative(index);
  for (const cast of instructionsOf(fn)) {
    const [pointer] = cast.operands;
    if (cast.op !== "addrspacecast" || sizeOf(pointer.type, target) >= sizeOf(cast.type, target)) continue;
    const { base, offset, indices } = decomposeAddress(pointer);
    const startsInside = isVariable(base) || (base.op === "parameter" && fn.kernel);
    if (startsInside && offset >= 0 && indices.every(({ index, stride }) => neverFalls(index, stride))) continue;
    origins.set(cast, (aliases ??= new AliasAnalysis(fn, target)).originOf(pointer));
  }
  return origins;
}

/** Goes by way of the pointer's variable. Failing that, one that lies below the window goes by way of its start. */
function widenFromInside(builder: Builder, pointer: Value, origin: Value | undefined): Value {
  const address = builder.cast("ptrtoint", pointer, I32);
  if (origin && isVariable(origin) && origin.type === pointer.type) {
    const distance = builder.binary("sub", address, builder.cast("ptrtoint", origin, I32));
    return builder.gep(builder.addressIn("generic", origin), distance, 1);
  }
  const shortfall = builder.intrinsic("smin", I32, [address, zero(I32)]);
  const inside = builder.gep(pointer, builder.binary("sub", zero(I32), shortfall), 1);
  return builder.gep(builder.addressIn("generic", inside), shortfall, 1);
}

function isVariable({ op }: Value): boolean {
  return op === "global" || op === "alloca";
}
