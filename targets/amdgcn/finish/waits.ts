/**
 * Inserts `s_waitcnt` wherever a register is used or overwritten while a load into it is under way.
 *
 * The hardware does not track such registers. It only counts the accesses that have not finished, and `vmcnt(N)` stalls
 * until at most N are left. Accesses on one counter finish in order, so the wait for a load is the number of younger
 * ones, and where paths meet, the least such number:
 *
 *     global_load_b32 v0, ...
 *     global_load_b32 v1, ...
 *     s_waitcnt vmcnt(1)
 *     v_not_b32 v0, v0
 *
 * Scalar loads and flat accesses break the order, and while one is open, only 0 is safe. Nothing but stores on their
 * own counter stays open across a call or a return.
 */
import type { Chip } from "../isa/chips.ts";
import { highestCounts, packCounts, unpackCounts } from "../isa/counters.ts";
import {
  type Constant,
  constant,
  instruction as make,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  Pending,
  type Register,
  sgpr,
  Special,
} from "../isa/machine.ts";
import { type Opcode, opcodeOf, Trait } from "../isa/opcodes.ts";
import { leavesFunction, rewriteForward, targetOf } from "./flow.ts";
import { touches } from "./operands.ts";

/** What may be under way, as bits. The first three are the counters. */
const Open = { Vm: 1, Vs: 2, Lgkm: 4, FlatOnVm: 8, FlatOnLgkm: 16, Unordered: 32 } as const;

const COUNTERS = Open.Vm | Open.Vs | Open.Lgkm;
const FLAT = Open.FlatOnVm | Open.FlatOnLgkm;

interface Load {
  register: Register;
  counter: typeof Open.Vm | typeof Open.Lgkm;
  /** The fewest accesses on its counter that any path has issued since. */
  younger: number;
}

interface State {
  open: number;
  loads: Load[];
}

function openedBy(chip: Chip, { unit, format, traits, defs }: Opcode): number {
  if (unit === "smem" || traits & Trait.message) return Open.Lgkm | Open.Unordered;
  if (unit === "lds") return Open.Lgkm;
  if (unit !== "vmem" || !(traits & (Trait.loads | Trait.stores))) return 0;
  const counter = chip.countsStoresApart && defs.length === 0 ? Open.Vs : Open.Vm;
  return format === "flat"
    ? counter | Open.Lgkm | Open.FlatOnLgkm | (counter === Open.Vm ? Open.FlatOnVm : 0)
    : counter;
}

function countersFor(chip: Chip, pending: number): number {
  const stores = chip.countsStoresApart ? Open.Vs : Open.Vm;
  return (
    (pending & Pending.Loads ? Open.Vm : 0) |
    (pending & Pending.Stores ? stores : 0) |
    (pending & Pending.Lgkm ? Open.Lgkm : 0)
  );
}

/** The counters that must be at 0, whatever registers the instruction uses. */
function drainedBefore(instruction: MachineInstruction, { open }: State): number {
  const { format, traits } = instruction.opcode;
  if (leavesFunction(instruction) || traits & Trait.relative) return Open.Vm | Open.Lgkm;
  // A load that ended after an invalidation could bring a stale line back.
  if (format === "mubuf") return traits & Trait.stores ? 0 : Open.Vm;
  // A store could overtake a scalar load of the same address.
  const storesGlobally = traits & Trait.stores && (format === "global" || format === "flat");
  return storesGlobally && open & Open.Unordered ? Open.Lgkm : 0;
}

function loopHeadersOf({ blocks }: MachineFunction): Set<MachineBlock> {
  const [seen, headers] = [new Set<MachineBlock>(), new Set<MachineBlock>()];
  for (const block of blocks) {
    seen.add(block);
    for (const instruction of block.instructions) {
      const target = targetOf(instruction);
      if (target && seen.has(target)) headers.add(target);
    }
  }
  return headers;
}

function join(into: State, from: State): boolean {
  let changed = (from.open & ~into.open) !== 0;
  into.open |= from.open;
  for (const load of from.loads) {
    const known = into.loads.find((each) => each.register === load.register && each.counter === load.counter);
    if (known && known.younger <= load.younger) continue;
    if (known) known.younger = load.younger;
    else into.loads.push({ ...load });
    changed = true;
  }
  return changed;
}

/** `forceAll` waits for every access as soon as it is issued, which tells a fault in this pass from any other. */
export function insertWaits(chip: Chip, routine: MachineFunction, forceAll: boolean): void {
  const highest = highestCounts(chip);
  const headers = loopHeadersOf(routine);
  const leftByOthers = chip.countsStoresApart ? Open.Vs : 0;

  /** Waits for the loads that `isNeeded` picks, and for everything on the counters in `drained`. */
  const wait = (state: State, out: MachineInstruction[], drained: number, isNeeded?: (load: Load) => boolean): void => {
    drained &= state.open;
    let vmcnt = drained & Open.Vm ? 0 : highest.vmcnt;
    let lgkmcnt = drained & Open.Lgkm ? 0 : highest.lgkmcnt;
    for (const load of state.loads) {
      if (!isNeeded?.(load)) continue;
      // The highest count means no wait at all.
      if (load.counter === Open.Vm) vmcnt = Math.min(vmcnt, state.open & FLAT ? 0 : load.younger, highest.vmcnt - 1);
      else lgkmcnt = Math.min(lgkmcnt, state.open & (FLAT | Open.Unordered) ? 0 : load.younger, highest.lgkmcnt - 1);
    }
    if (vmcnt < highest.vmcnt || lgkmcnt < highest.lgkmcnt) {
      // Two waits in a row become one.
      const last = out.length - (out.at(-1)?.opcode.mnemonic === "s_waitcnt_vscnt" ? 2 : 1);
      if (out[last]?.opcode.mnemonic === "s_waitcnt") {
        const earlier = unpackCounts(chip, (out.splice(last, 1)[0].uses[0] as Constant).low);
        [vmcnt, lgkmcnt] = [Math.min(vmcnt, earlier.vmcnt), Math.min(lgkmcnt, earlier.lgkmcnt)];
      }
      out.push(make(opcodeOf(chip, "s_waitcnt"), [], [constant(packCounts(chip, { vmcnt, lgkmcnt }))]));
      const isOpen = ({ counter, younger }: Load): boolean =>
        counter === Open.Vm
          ? vmcnt === highest.vmcnt || younger < vmcnt
          : lgkmcnt === highest.lgkmcnt || younger < lgkmcnt;
      state.loads = state.loads.filter(isOpen);
      if (vmcnt === 0) state.open &= ~(Open.Vm | Open.FlatOnVm);
      if (lgkmcnt === 0) state.open &= ~(Open.Lgkm | Open.FlatOnLgkm | Open.Unordered);
    }
    if (drained & Open.Vs) {
      out.push(make(opcodeOf(chip, "s_waitcnt_vscnt"), [], [sgpr(Special.Null), constant(0)]));
      state.open &= ~Open.Vs;
    }
  };

  const issue = (state: State, { opcode, defs }: MachineInstruction, opened: number): void => {
    state.open |= opened;
    // A cache control may finish at any time, so it cannot vouch for older loads.
    if (opcode.format === "mubuf") return;
    for (const load of state.loads) if (opened & load.counter) load.younger++;
    if (opcode.defs.length === 0) return;
    for (const counter of [Open.Vm, Open.Lgkm]) {
      if (opened & counter) state.loads.push({ register: defs[0] as Register, counter, younger: 0 });
    }
  };

  rewriteForward<State>(routine, {
    entry: { open: routine.resources ? 0 : leftByOthers, loads: [] },
    copy: ({ open, loads }) => ({ open, loads: loads.map((load) => ({ ...load })) }),
    join,
    step(state, instruction, out) {
      const { opcode, uses } = instruction;
      if (opcode.mnemonic === "p_wait") return wait(state, out, countersFor(chip, (uses[0] as Constant).low));
      const drained = drainedBefore(instruction, state);
      if (drained || state.loads.length > 0)
        wait(state, out, drained, ({ register }) => touches(instruction, register));
      out.push(instruction);
      if (opcode.traits & Trait.calls) state.open |= leftByOthers;
      const opened = openedBy(chip, opcode);
      if (opened) issue(state, instruction, opened);
      if (opened && forceAll) wait(state, out, COUNTERS);
    },
    // A wait inside a loop for a load before it would run on every turn.
    leave(state, next, out) {
      const counters = state.loads.reduce((bits, load) => bits | load.counter, 0);
      if (headers.has(next)) wait(state, out, counters);
    },
  });
}
