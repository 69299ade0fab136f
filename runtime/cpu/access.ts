/** Loads and stores, and what to say of one that fails. */
import type { Position } from "../../support/source.ts";
import type { AddressSpace } from "../../support/target.ts";
import { formatAddress, isInWindow, type Pointer, WINDOW_BYTES } from "./addresses.ts";
import { Fault } from "./fault.ts";
import type { Region } from "./region.ts";

/** All that is fixed about one load or store in the code. */
export interface Access {
  readonly space: AddressSpace;
  readonly size: number;
  readonly align: number;
  /** Atomic or volatile. */
  readonly relaxed: boolean;
  /** A load that may go through the read-only cache. */
  readonly invariant?: boolean;
  readonly position: Position;
}

/** The region whose slot holds an address. */
type Find = (space: AddressSpace, pointer: Pointer) => { region: Region; offset: number } | undefined;

/** An offset from null that a field or an element may have. */
const NEAR_NULL = 2 ** 30;
/** How far before a shared or private variable an address is still taken to mean it. */
const NEAR_START = 2 ** 16;

export function explainAccess(access: Access, pointer: Pointer, action: string, find: Find): Fault {
  const { space, size, align, position } = access;
  const what = `${action} of ${size} byte${size === 1 ? "" : "s"}`;
  const address = Number(pointer);
  const window = (["shared", "private"] as const).find(
    (each) => space === each || (space === "generic" && isInWindow(each, address + NEAR_START)),
  );
  const isNull = window ? space === window && (address | 0) === -1 : Math.abs(address) < NEAR_NULL;
  if (isNull) return new Fault("null", position, `${what} through a null pointer`);

  const meant = space === "generic" ? undefined : find("generic", pointer)?.region;
  if (meant && meant.space !== space) {
    return new Fault(
      "invalid-access",
      position,
      `${space} ${action} of ${meant.name}, which is in ${meant.space} memory`,
    );
  }

  let found = find(space, pointer);
  // A negative index falls at the far end of the slot before.
  const next = window && find(window, (address + NEAR_START) % WINDOW_BYTES);
  if (next && next.offset < NEAR_START) found = { region: next.region, offset: next.offset - NEAR_START };
  if (!found) {
    const where = `${window ?? space} address ${formatAddress(window ? address >>> 0 : pointer)}`;
    return new Fault("out-of-bounds", position, `out-of-bounds ${what} at ${where}, where there is no object`);
  }

  const { region, offset } = found;
  if (region.freed) return new Fault("out-of-bounds", position, `${what} in ${region.name}, which has been freed`);
  const where = `${what} at offset ${offset} of ${region.name}`;
  return offset >= 0 && offset + size <= region.size
    ? new Fault("misaligned", position, `misaligned ${where}: the address must be a multiple of ${align}`)
    : new Fault("out-of-bounds", position, `out-of-bounds ${where}, which has ${region.size} bytes`);
}
