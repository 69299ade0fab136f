/**
 * Coalescing. Registers that a move connects join one group, and so get the same physical registers, unless their live
 * ranges clash. A narrow register may join a tuple at any word, which is how values come to be computed in place.
 */
import { emptyTable, filled } from "../../../ir/tables.ts";
import type { Register, Virtual } from "../isa/machine.ts";
import type { Bank, VirtualCode } from "../virtual-code.ts";
import type { Liveness } from "./liveness.ts";
import { addRanges, clash, type Ranges } from "./ranges.ts";

export interface Group {
  readonly bank: Bank;
  /** For each word. */
  readonly ranges: Ranges[];
  members: number[];
  weight: number;
  readonly isMask: boolean;
  readonly isTemporary: boolean;
  /** A physical register that it is moved from or to. */
  hint: number | undefined;
  /** Its first register, or its first slot if it is spilled. */
  place: number;
  isSpilled: boolean;
}

/** By width and number: one operand serves every mention of a register. */
const PHYSICAL: Record<Bank, Register[][]> = { sgpr: [], vgpr: [] };

export class Groups {
  /** By register: its group, and the word of the group at which it starts. */
  readonly groups: (Group | undefined)[];
  readonly offsets: number[];
  private readonly code: VirtualCode;

  constructor(code: VirtualCode, { firstWords, ranges, weights, moves }: Liveness) {
    this.code = code;
    this.groups = emptyTable(code.registers.length);
    this.offsets = filled(code.registers.length, 0);
    code.registers.forEach(({ bank, count, role, isMask }, id) => {
      if (weights[id] === 0) return;
      this.groups[id] = {
        bank,
        ranges: ranges.slice(firstWords[id], firstWords[id] + count),
        members: [id],
        weight: weights[id],
        isMask,
        isTemporary: role === "temporary",
        hint: undefined,
        place: -1,
        isSpilled: false,
      };
    });
    for (const { to, from } of moves.toSorted((a, b) => b.loopDepth - a.loopDepth))
      if (to.kind === "virtual" && from.kind === "virtual") this.join(to, from);
    for (const { to, from } of moves) {
      const [virtual, physical] = to.kind === "virtual" ? [to, from] : [from, to];
      const group = virtual.kind === "virtual" ? this.groups[virtual.id]! : undefined;
      if (group && physical.kind === group.bank) group.hint ??= physical.index - this.wordInGroup(virtual as Virtual);
    }
  }

  of(bank: Bank): Group[] {
    return this.groups.filter((group, id): group is Group => group?.bank === bank && group.members[0] === id);
  }

  wordInGroup({ id, offset }: Virtual): number {
    return this.offsets[id] + offset;
  }

  /** Once the groups have their places. */
  registerOf(virtual: Virtual): Register {
    const { bank, place } = this.groups[virtual.id]!;
    const [index, { count }] = [place + this.wordInGroup(virtual), virtual];
    return ((PHYSICAL[bank][count] ??= [])[index] ??= { kind: bank, index, count });
  }

  private join(first: Virtual, second: Virtual): void {
    const [host, guest] = [this.groups[first.id]!, this.groups[second.id]!];
    if (host === guest || host.bank !== guest.bank || host.isTemporary || guest.isTemporary) return;
    if ((host.ranges.length - guest.ranges.length || host.members.length - guest.members.length) < 0)
      return this.join(second, first);
    const shift = this.wordInGroup(first) - this.wordInGroup(second);
    const width = guest.ranges.length;
    if (shift < 0 || shift + width > host.ranges.length || shift % this.code.alignmentOf(guest.bank, width) !== 0)
      return;
    if (guest.ranges.some((ranges, word) => clash(host.ranges[shift + word], ranges))) return;
    guest.ranges.forEach((ranges, word) => {
      if (host.ranges[shift + word].length === 0) host.ranges[shift + word] = ranges;
      else addRanges(host.ranges[shift + word], ranges);
    });
    host.weight += guest.weight;
    for (const id of guest.members) {
      this.groups[id] = host;
      this.offsets[id] += shift;
      host.members.push(id);
    }
  }
}
