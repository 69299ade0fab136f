/** Moving private objects, or fields of them, by giving their ports new pointers. */
import type { Builder } from "../../builder.ts";
import { undef, zero } from "../../create.ts";
import { replace } from "../../edit.ts";
import { spaceOf, type Value } from "../../ir.ts";
import { POINTER } from "../../types.ts";
import { spanOf } from "./analysis/fields.ts";
import type { Group, Port } from "./analysis/objects.ts";
import type { Patch } from "./patch.ts";

/** Points a port into `home`, whose first byte stands for the one at `origin`. An extent records what it can reach. */
export function rebase(port: Port, home: Value, origin: number, patch: Patch): void {
  const { user, operand, offset } = port;
  const { start, end } = spanOf(port);
  const builder = patch.beforeUse(user, operand);
  const space = spaceOf(user.operands[operand]);
  const base = space === spaceOf(home) ? home : builder.addressIn(space, builder.addressIn("generic", home));
  const isAccess = operand === 0 && (user.op === "load" || user.op === "store");
  user.operands[operand] = builder.offset(
    builder.offset(base, start - origin, isAccess ? undefined : end - start),
    offset - start,
  );
}

/**
 * Gives each port the generic pointer that `addressOf` builds, or leaves it alone if there is none. The webs become
 * generic, and inference finds their new space.
 */
export function relocate(
  { webs }: Group,
  patch: Patch,
  addressOf: (port: Port, builder: Builder) => Value | undefined,
): void {
  for (const { ports, members } of webs) {
    for (const port of ports) {
      const { user, operand } = port;
      user.operands[operand] = addressOf(port, patch.beforeUse(user, operand)) ?? user.operands[operand];
    }
    for (const member of members) {
      if (member.type.kind === "pointer") member.type = POINTER.generic;
      if (member.op === "addrspacecast") replace(member, member.operands[0]);
      if (member.op !== "call") member.operands = member.operands.map(withGenericConstants);
    }
  }
}

function withGenericConstants(value: Value): Value {
  if (value.type.kind !== "pointer") return value;
  return value.op === "constant" ? zero(POINTER.generic) : value.op === "undef" ? undef(POINTER.generic) : value;
}
