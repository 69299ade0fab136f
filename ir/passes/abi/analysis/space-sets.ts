/** Sets of address spaces, as bits. */
import type { AddressSpace } from "../../../../support/target.ts";

export type SpaceSet = number;

export const SPACE_BIT: Record<AddressSpace, SpaceSet> = {
  global: 1,
  shared: 2,
  constant: 4,
  private: 8,
  parameter: 16,
  generic: 31,
};

export const ALL_SPACES = SPACE_BIT.generic;
export const NULL = 32;
/** It may have been moved down, as far as below its window. */
export const LOWERED = 64;
/** It may have been moved by an odd number of bytes. */
export const ODD = 128;
export const ANYWHERE = ALL_SPACES | NULL | LOWERED | ODD;

/** Of an integer: it may be an ordinary number. */
export const NUMBER = 256;
/** Of an integer: it was made from addresses in a way that is not understood. */
export const SCRAMBLED = 512;

const SPECIFIC_SPACES = ["global", "shared", "constant", "private", "parameter"] as const;
const SOLE_SPACES = new Map<SpaceSet, AddressSpace>(SPECIFIC_SPACES.map((space) => [SPACE_BIT[space], space]));

/** The one space in the set. Null is in every space, so it does not count, as long as it can be told apart there. */
export function soleSpace(set: SpaceSet): AddressSpace | undefined {
  return confusesNull(set) ? undefined : SOLE_SPACES.get(set & ALL_SPACES);
}

/** Null has the address -1 in a window, and so has `bytes - 1` for the first array there. */
export function confusesNull(set: SpaceSet): boolean {
  return (~set & (NULL | LOWERED | ODD)) === 0 && (set & SPACE_BIT.global) === 0;
}

/** What a move by so many bytes may do. NaN stands for any number. */
export function movedBy(bytes: number): SpaceSet {
  return (bytes >= 0 ? 0 : LOWERED) | (bytes % 2 === 0 ? 0 : ODD);
}

export function listSpaces(set: SpaceSet): AddressSpace[] {
  return SPECIFIC_SPACES.filter((space) => set & SPACE_BIT[space]);
}
