/**
 * Gives each group of one bank the lowest registers that are free over all its ranges. Those that ask for a certain
 * register go first, then tuples, which are hard to fit, and then the rest in order of their starts, which packs
 * tightly. If that does not fit, the groups go in order of what it would cost to spill them, and those that are left
 * over are spilled.
 */
import { bug } from "../../../support/diagnostics.ts";
import { Special } from "../isa/machine.ts";
import type { Bank, VirtualCode } from "../virtual-code.ts";
import type { Group } from "./groups.ts";
import { type Ranges, Timeline } from "./ranges.ts";

/** A mask that lives no longer than this is offered VCC. */
const SHORT_LIFE = 40;
const MAX_TRIED_SLOTS = 128;

interface Candidate {
  readonly group: Group;
  readonly start: number;
  readonly end: number;
  readonly length: number;
}

function describe(group: Group): Candidate {
  let [start, end, length] = [2 ** 30, 0, 0];
  for (const ranges of group.ranges) {
    for (let at = 0; at < ranges.length; at += 3) {
      start = Math.min(start, ranges[at]);
      end = Math.max(end, ranges[at + 1]);
      length += ranges[at + 1] - ranges[at];
    }
  }
  return { group, start, end, length };
}

const rankOf = ({ hint, ranges }: Group): number => (hint === undefined ? ranges.length : 2 ** 30);
const tightly = (a: Candidate, b: Candidate): number => rankOf(b.group) - rankOf(a.group) || a.start - b.start;

function byCost(a: Candidate, b: Candidate): number {
  if (a.group.isTemporary || b.group.isTemporary)
    return Number(b.group.isTemporary) - Number(a.group.isTemporary) || tightly(a, b);
  return b.group.weight / b.length - a.group.weight / a.length;
}

class RegisterFile {
  private readonly taken: Timeline[] = [];

  constructor(fixed: readonly Ranges[] = []) {
    fixed.forEach((ranges, register) => (this.taken[register] = new Timeline()).add(ranges));
  }

  /** Takes the registers from `first` on, if they are free. */
  tryToPlace(group: Group, first: number): boolean {
    const { taken } = this;
    const { ranges } = group;
    for (let word = 0; word < ranges.length; word++) if (taken[first + word]?.clashes(ranges[word])) return false;
    for (let word = 0; word < ranges.length; word++) (taken[first + word] ??= new Timeline()).add(ranges[word]);
    group.place = first;
    return true;
  }

  placeLowest(group: Group, start: number, step: number, limit: number): boolean {
    for (let first = start; first + group.ranges.length <= limit; first += step)
      if (this.tryToPlace(group, first)) return true;
    return false;
  }
}

/** Returns how many slots the spilled groups take. */
export function assign(
  code: VirtualCode,
  bank: Bank,
  groups: Group[],
  fixed: readonly Ranges[],
  limit: number,
): number {
  const place = (file: RegisterFile, { group, start, end }: Candidate): boolean => {
    const { hint, isMask, ranges } = group;
    const step = code.alignmentOf(bank, ranges.length);
    if (isMask && end - start <= SHORT_LIFE && file.tryToPlace(group, Special.Vcc)) return true;
    const followsHint = hint !== undefined && hint >= 0 && hint % step === 0 && hint + ranges.length <= limit;
    return (followsHint && file.tryToPlace(group, hint)) || file.placeLowest(group, 0, step, limit);
  };

  const candidates = groups.map(describe);
  const tight = new RegisterFile(fixed);
  if (candidates.sort(tightly).every((candidate) => place(tight, candidate))) return 0;

  const file = new RegisterFile(fixed);
  const spilled = candidates.sort(byCost).filter((candidate) => !place(file, candidate));
  const slots = new RegisterFile();
  let slotCount = 0;
  for (const { group } of spilled.sort(tightly)) {
    if (group.isTemporary) bug(`one instruction needs more than ${limit} ${bank}s`);
    group.isSpilled = true;
    slots.placeLowest(group, Math.max(slotCount - MAX_TRIED_SLOTS, 0), 1, Infinity);
    slotCount = Math.max(slotCount, group.place + group.ranges.length);
  }
  return slotCount;
}
