/**
 * A cast between address spaces must take null to null, but the hardware's only moves an address into or out of a
 * window. Where address 0 of that window is valid and the pointer may be null, this adds the test.
 *
 *                                                   %moved = addrspacecast nonnull %p to ptr
 *     %q = addrspacecast shared* %p to ptr    =>    %q = select (%p == null), ptr null, ptr %moved
 */
import { zero } from "../../create.ts";
import { Flag, type Instruction, spaceOf } from "../../ir.ts";
import type { Pass } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const guardCasts: Pass = {
  name: "guard-casts",
  scope: "function",
  run(fn, { target: { spaces } }) {
    const needsGuard = (cast: Instruction): boolean =>
      cast.op === "addrspacecast" &&
      !(cast.flags & Flag.NonNull) &&
      spaces[spaceOf(cast)].nullValue !== spaces[spaceOf(cast.operands[0])].nullValue;
    return expandEach(fn, needsGuard, (builder, cast) => {
      const [pointer] = cast.operands;
      if (pointer.op === "constant") return zero(cast.type);
      const moved = builder.addressIn(spaceOf(cast), pointer);
      return builder.select(builder.icmp("eq", pointer, zero(pointer.type)), zero(cast.type), moved);
    });
  },
};
