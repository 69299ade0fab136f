/**
 * Whether code waits for its loads. The emulator performs each at once, but holds its registers to be in flight until
 * an s_waitcnt proves otherwise.
 *
 * A counter says only how many accesses are under way. Those that end in order form a queue, so waiting until N are
 * left ends all but the last N of the queue. The others (scalar loads, and on gfx9 flat accesses) end only at zero.
 */
import type { Chip } from "../../../targets/amdgcn/isa/chips.ts";
import { highestCounts, unpackCounts } from "../../../targets/amdgcn/isa/counters.ts";
import { Trait } from "../../../targets/amdgcn/isa/opcodes.ts";
import { fail } from "../fail.ts";
import { constantOf } from "../operands.ts";
import { type Footprint, nameOf, REGISTERS } from "./footprint.ts";

const [VM, VM_UNORDERED, LGKM, LGKM_UNORDERED] = [0, 1, 2, 3];

/** What one instruction means to the counters. */
export interface Counting {
  footprint: Footprint;
  queues: number[];
  /** For each queue, how many it leaves under way. */
  leaves: number[] | undefined;
  writesShared: boolean;
}

function queuesOf(chip: Chip, { opcode, writes }: Footprint): number[] {
  if (opcode.unit === "smem" || (opcode.traits & Trait.message && writes.length > 0)) return [LGKM_UNORDERED];
  if (opcode.unit === "lds") return [LGKM];
  if (opcode.unit !== "vmem" || !(opcode.traits & (Trait.loads | Trait.stores))) return [];
  const isCounted = writes.length > 0 || !chip.countsStoresApart;
  if (opcode.format !== "flat") return isCounted ? [VM] : [];
  if (chip.family === "gfx9") return [VM_UNORDERED, LGKM_UNORDERED];
  return isCounted ? [VM, LGKM] : [LGKM];
}

function leftBy(chip: Chip, immediate: number): number[] {
  const [counts, highest] = [unpackCounts(chip, immediate), highestCounts(chip)];
  return (["vmcnt", "lgkmcnt"] as const).flatMap((counter) => {
    const count = counts[counter] === highest[counter] ? Infinity : counts[counter];
    return [count, count === 0 ? 0 : Infinity];
  });
}

export function countingOf(chip: Chip, footprint: Footprint): Counting {
  const { opcode, instruction } = footprint;
  return {
    footprint,
    queues: queuesOf(chip, footprint),
    leaves: opcode.mnemonic === "s_waitcnt" ? leftBy(chip, constantOf(instruction.uses[0])) : undefined,
    writesShared: opcode.unit === "lds" && (opcode.traits & Trait.stores) !== 0,
  };
}

interface Issued {
  counting: Counting;
  /** Its number in each of its queues. */
  tickets: number[];
}

export class WaitChecker {
  private readonly issued = [0, 0, 0, 0];
  private readonly ended = [0, 0, 0, 0];
  /** By register: the last load into it, until that is seen to have ended. */
  private readonly loads = Array.from<Issued | undefined>({ length: REGISTERS });
  private sharedWrite: Issued | undefined;

  reset(): void {
    this.issued.forEach((count, queue) => (this.ended[queue] = count));
  }

  pass(counting: Counting): void {
    const { loads, issued, ended } = this;
    const { footprint, queues, leaves } = counting;
    for (const register of footprint.reads) if (loads[register]) this.check(register, "read", []);
    for (const register of footprint.writes) if (loads[register]) this.check(register, "overwritten", queues);
    if (leaves) leaves.forEach((left, queue) => (ended[queue] = Math.max(ended[queue], issued[queue] - left)));
    if (queues.length === 0) return;
    const access = { counting, tickets: queues.map((queue) => ++issued[queue]) };
    for (const register of footprint.writes) loads[register] = access;
    if (counting.writesShared) this.sharedWrite = access;
  }

  /** The barrier does not wait by itself, so another wave could go on to read what is not written yet. */
  passBarrier(): void {
    if (!this.sharedWrite || this.pendingQueues(this.sharedWrite).length === 0) return;
    fail(
      "missing-wait",
      `missing wait: the barrier comes before lgkmcnt covers ${this.sharedWrite.counting.footprint.describe()}`,
    );
  }

  private pendingQueues({ counting, tickets }: Issued): number[] {
    return counting.queues.filter((queue, index) => tickets[index] > this.ended[queue]);
  }

  /** `queues` are those of a load that overwrites the register, which is safe behind another in an ordered one. */
  private check(register: number, action: string, queues: number[]): void {
    const load = this.loads[register]!;
    const isBehind = (queue: number): boolean =>
      queues.length === 1 && queues[0] === queue && (queue === VM || queue === LGKM);
    const pending = this.pendingQueues(load).filter((queue) => !isBehind(queue));
    this.loads[register] = undefined;
    if (pending.length === 0) return;
    const counter = pending[0] < LGKM ? "vmcnt" : "lgkmcnt";
    const problem = `${nameOf(register)} is ${action} before ${counter} covers ${load.counting.footprint.describe()}`;
    fail("missing-wait", `missing wait: ${problem}`);
  }
}
