/** The immediate of `s_waitcnt`: how many accesses of each kind may still be under way. */
import type { Chip } from "./chips.ts";
import { readField, writeField } from "./layouts.ts";

export interface Counts {
  vmcnt: number;
  expcnt: number;
  lgkmcnt: number;
}

const FIELDS = {
  gfx11: { vmcnt: [10, 6], expcnt: [0, 3], lgkmcnt: [4, 6] },
  gfx9: { vmcnt: [0, 4, 14, 2], expcnt: [4, 3], lgkmcnt: [8, 4] },
};

export function unpackCounts(chip: Chip, immediate: number): Counts {
  const { vmcnt, expcnt, lgkmcnt } = FIELDS[chip.family];
  const words = [immediate];
  return {
    vmcnt: readField(words, 0, vmcnt),
    expcnt: readField(words, 0, expcnt),
    lgkmcnt: readField(words, 0, lgkmcnt),
  };
}

/** The counts that wait for nothing. */
export function highestCounts(chip: Chip): Counts {
  return unpackCounts(chip, 0xffff);
}

/** An absent count waits for nothing. */
export function packCounts(chip: Chip, { vmcnt = -1, expcnt = -1, lgkmcnt = -1 }: Partial<Counts>): number {
  const fields = FIELDS[chip.family];
  const words = [0];
  writeField(words, 0, fields.vmcnt, vmcnt);
  writeField(words, 0, fields.expcnt, expcnt);
  writeField(words, 0, fields.lgkmcnt, lgkmcnt);
  return words[0];
}
