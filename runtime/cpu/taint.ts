/**
 * Uninitialised values. Reading one is no fault, since structs are copied with their padding and optimised code
 * computes what it may not need. So a value travels with a taint, which says which of its bits are unknown, and the
 * fault comes when those bits decide a branch or an address, or are computed into a result. The report then names the
 * first computation that took them. A value that is wholly known has no taint, so all of this is off the fast path.
 */
import { NO_POSITION, type Position } from "../../support/source.ts";
import { Fault } from "./fault.ts";

export interface Taint {
  /** A set bit for each unknown bit of the value, as it would lie in memory. Never zero. */
  readonly bits: bigint;
  /** Completes "use of ...". */
  readonly what: string;
  readonly readAt: Position;
  /** Undefined while it has only been copied. */
  readonly usedAt: Position | undefined;
}

export type MaybeTaint = Taint | undefined;

export const allBits = (width: number): bigint => (1n << BigInt(width)) - 1n;

export function unknownValue(width: number, what: string, readAt = NO_POSITION): Taint {
  return { bits: allBits(width), what, readAt, usedAt: undefined };
}

export function withBits(taint: MaybeTaint, bits: bigint): MaybeTaint {
  return taint && bits !== 0n ? { ...taint, bits } : undefined;
}

/** The taint of a result that was computed from a tainted operand. */
export function computedFrom(taint: Taint, width: number, position: Position): Taint {
  return { ...taint, bits: allBits(width), usedAt: taint.usedAt ?? position };
}

export function extractTaint(whole: Taint, start: number, width: number): MaybeTaint {
  return withBits(whole, (whole.bits >> BigInt(start)) & allBits(width));
}

export function insertTaint(whole: MaybeTaint, part: MaybeTaint, start: number, width: number): MaybeTaint {
  const kept = (whole?.bits ?? 0n) & ~(allBits(width) << BigInt(start));
  return withBits(part ?? whole, kept | ((part?.bits ?? 0n) << BigInt(start)));
}

export function useOf({ what, readAt, usedAt }: Taint, position: Position): Fault {
  const first = usedAt === undefined || usedAt === NO_POSITION ? position : usedAt;
  const notes = readAt === NO_POSITION ? [] : [{ position: readAt, message: "it comes from here" }];
  return new Fault("uninitialized", first, `use of ${what}`, notes);
}
