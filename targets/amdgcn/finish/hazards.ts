/**
 * Keeps apart the instructions that the hardware does not interlock. Each rule says which registers one instruction
 * leaves unsettled, for how long, and what may not happen to them meanwhile:
 *
 *     v_cmp_lt_f32 vcc, v0, v1
 *     s_nop 1
 *     v_cndmask_b32 v0, v0, v1, vcc
 *
 * Nothing stays unsettled across a call or a return.
 */
import type { Chip, Family } from "../isa/chips.ts";
import { highSelectors } from "../isa/encode.ts";
import {
  constant,
  instruction as make,
  isRegister,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
  overlap,
  type Register,
  Special,
  vgpr,
} from "../isa/machine.ts";
import { Implicit, opcodeOf, Trait } from "../isa/opcodes.ts";
import { leavesFunction, rewriteForward } from "./flow.ts";
import { EXEC, reads, touches, VCC, writes } from "./operands.ts";

interface Rule {
  /** What the first instruction leaves unsettled, if it starts this hazard. */
  unsettles(first: MachineInstruction): Operand | undefined;
  /** How far behind it `next` must stay. */
  distance(next: MachineInstruction, register: Register): number;
  /** The most that `distance` gives. */
  longest: number;
  /** What makes up for the missing distance, if not `s_nop`. */
  remedy?(chip: Chip): MachineInstruction;
}

interface Hazards {
  rules: Rule[];
  /** How much one instruction adds to a distance. */
  span(instruction: MachineInstruction): number;
}

const isValu = ({ opcode }: MachineInstruction): boolean => opcode.unit === "valu";
const has = ({ opcode }: MachineInstruction, trait: number): boolean => (opcode.traits & trait) !== 0;
const immediateOf = ({ uses }: MachineInstruction): number => (uses[0].kind === "constant" ? uses[0].low : 0);

function nops(chip: Chip, count: number): MachineInstruction {
  return make(opcodeOf(chip, "s_nop"), [], [constant(count - 1)]);
}

function vectorResult(first: MachineInstruction): Operand | undefined {
  return isValu(first) ? first.defs.findLast(({ kind }) => kind !== "sgpr") : undefined;
}

function writesExec(first: MachineInstruction): Operand | undefined {
  return isValu(first) && writes(first, EXEC) ? EXEC : undefined;
}

/** Packed math whose first source gives the high half counts too, as it does for LLVM. */
function writesPart(first: MachineInstruction): boolean {
  const { opcode, modifiers } = first;
  if (opcode.format === "vop3p") return has(first, Trait.mixed) || (highSelectors(first) & 1) !== 0;
  return (modifiers.sdwa !== undefined && modifiers.sdwa.dst !== 6) || ((modifiers.opSel ?? 0) & 8) !== 0;
}

/** On gfx9 every instruction is a wait state, and `s_nop N` is N + 1 of them. */
const gfx9 = (): Hazards => ({
  span: (each) => (each.opcode.mnemonic === "s_nop" ? immediateOf(each) + 1 : 1),
  rules: [
    {
      unsettles: (first) => (isValu(first) ? first.defs.find((def) => def.kind === "sgpr") : undefined),
      distance(next, register) {
        if (!reads(next, register)) return 0;
        if (next.opcode.unit === "vmem") return 5;
        if (!isValu(next)) return 0;
        const selectsLane = has(next, Trait.lanes) && next.uses.length > 1 && overlap(register, next.uses[1]);
        const scalesQuotient = next.opcode.reads & Implicit.vcc && register.index >> 1 === Special.Vcc >> 1;
        return selectsLane || scalesQuotient ? 4 : 2;
      },
      longest: 5,
    },
    {
      unsettles: writesExec,
      distance(next) {
        if (next.modifiers.dpp || next.opcode.unit === "vmem") return 5;
        return has(next, Trait.lanes) ? 4 : isValu(next) && reads(next, EXEC) ? 2 : 0;
      },
      longest: 5,
    },
    {
      unsettles: vectorResult,
      distance(next, register) {
        if (next.modifiers.dpp) return touches(next, register) ? 2 : 0;
        return has(next, Trait.lanes) && overlap(register, next.uses[0]) ? 1 : 0;
      },
      longest: 2,
    },
    {
      unsettles: (first) => (has(first, Trait.transcendental) ? first.defs[0] : undefined),
      distance: (next, register) => Number(isValu(next) && !has(next, Trait.transcendental) && reads(next, register)),
      longest: 1,
    },
    {
      unsettles: (first) => (isValu(first) && writesPart(first) ? vectorResult(first) : undefined),
      distance: (next, register) => Number(isValu(next) && touches(next, register)),
      longest: 1,
    },
    {
      unsettles: (first) => (has(first, Trait.dot) ? first.defs[0] : undefined),
      distance: (next, register) => (touches(next, register) ? 3 : 0),
      longest: 3,
    },
    {
      // A store reads data wider than 64 bits late.
      unsettles: ({ opcode, uses }) => (opcode.unit === "vmem" && opcode.uses[1]?.words > 2 ? uses[1] : undefined),
      distance: (next, register) => (isValu(next) && writes(next, register) ? 2 : 0),
      longest: 2,
    },
    {
      unsettles: ({ opcode, defs }) =>
        opcode.unit === "salu" && defs[0]?.kind === "sgpr" && defs[0].index === Special.M0 ? defs[0] : undefined,
      distance: (next) => Number(has(next, Trait.relative | Trait.message)),
      longest: 1,
    },
    {
      // Hardware registers are no operands, so EXEC stands for them all.
      unsettles: (first) => (has(first, Trait.hardware) && first.defs.length === 0 ? EXEC : undefined),
      distance: (next) => (has(next, Trait.hardware) ? 2 : 0),
      longest: 2,
    },
  ],
});

/** `s_waitcnt_depctr` with `va_vdst` 0: every VALU result has been written. */
const VALU_DONE = 0x0fff;

/** On gfx11 only VALU instructions count. */
const gfx11 = (): Hazards => ({
  span(each) {
    if (each.opcode.mnemonic === "s_waitcnt_depctr") return immediateOf(each) <= VALU_DONE ? Infinity : 0;
    return Number(isValu(each) && each.opcode.mnemonic !== "v_nop");
  },
  rules: [
    {
      unsettles: (first) => (has(first, Trait.transcendental) ? first.defs[0] : undefined),
      distance: (next, register) => (isValu(next) && reads(next, register) ? 6 : 0),
      longest: 6,
      remedy: (chip) => make(opcodeOf(chip, "s_waitcnt_depctr"), [], [constant(VALU_DONE)]),
    },
    {
      unsettles: writesExec,
      distance: (next) => Number(has(next, Trait.permutes)),
      longest: 1,
      remedy: (chip) => make(opcodeOf(chip, "v_mov_b32"), [vgpr(0)], [vgpr(0)]),
    },
  ],
});

const HAZARDS: Record<Family, () => Hazards> = { gfx9, gfx11 };

interface Unsettled {
  rule: Rule;
  register: Register;
  /** The least distance from its cause on any path. */
  age: number;
}

interface State {
  unsettled: Unsettled[];
}

function join(into: State, from: State): boolean {
  let changed = false;
  for (const entry of from.unsettled) {
    const known = into.unsettled.find(({ rule, register }) => rule === entry.rule && register === entry.register);
    if (known && known.age <= entry.age) continue;
    if (known) known.age = entry.age;
    else into.unsettled.push({ ...entry });
    changed = true;
  }
  return changed;
}

export function avoidHazards(chip: Chip, routine: MachineFunction): void {
  const { rules, span } = HAZARDS[chip.family]();

  const emit = (state: State, instruction: MachineInstruction, out: MachineInstruction[]): void => {
    out.push(instruction);
    const passed = span(instruction);
    if (state.unsettled.length > 0) {
      state.unsettled = state.unsettled.filter((entry) => (entry.age += passed) < entry.rule.longest);
    }
    for (const rule of rules) {
      const register = rule.unsettles(instruction);
      if (register && isRegister(register)) state.unsettled.push({ rule, register, age: 0 });
    }
  };

  /** The remedy for the hazard that is furthest from settled. */
  const remedyFor = (state: State, next: MachineInstruction): MachineInstruction | undefined => {
    let worst: Rule | undefined;
    let most = 0;
    for (const { rule, register, age } of state.unsettled) {
      const missing = (leavesFunction(next) ? rule.longest - span(next) : rule.distance(next, register)) - age;
      if (missing > most) [worst, most] = [rule, missing];
    }
    return worst && (worst.remedy?.(chip) ?? nops(chip, most));
  };

  rewriteForward<State>(routine, {
    entry: { unsettled: [] },
    copy: ({ unsettled }) => ({ unsettled: unsettled.map((entry) => ({ ...entry })) }),
    join,
    step(state, instruction, out) {
      for (let remedy; (remedy = remedyFor(state, instruction));) emit(state, remedy, out);
      emit(state, instruction, out);
    },
  });
  if (chip.replaysMemory) breakReplayedRuns(chip, routine);
  if (chip.family === "gfx9") refreshVccZero(chip, routine);
}

/** A branch on VCC tests a flag that follows only writes of the whole pair. */
function refreshVccZero(chip: Chip, { blocks }: MachineFunction): void {
  for (const block of blocks) {
    let isFresh = false;
    const out: MachineInstruction[] = [];
    for (const each of block.instructions) {
      if (has(each, Trait.branches)) {
        if (!isFresh && reads(each, VCC)) out.push(make(opcodeOf(chip, "s_mov_b64"), [VCC], [VCC]));
        isFresh = false;
      } else if (writes(each, VCC))
        isFresh = each.defs.some((def) => overlap(VCC, def) && (def as Register).count === 2);
      out.push(each);
    }
    block.instructions = out;
  }
}

/** No counter goes higher, so a break here costs nothing, and it bounds the search. */
const LONGEST_RUN = 64;

/**
 * After a page fault, a whole run of scalar or of vector accesses starts again. So none may overwrite what any of them
 * reads, and no store may follow a load that might see it.
 */
function breakReplayedRuns(chip: Chip, { blocks }: MachineFunction): void {
  let run: MachineInstruction[] = [];
  const clobbers = ({ defs }: MachineInstruction, other: MachineInstruction): boolean =>
    defs.length > 0 && reads(other, defs[0] as Register);
  for (const block of blocks) {
    const out: MachineInstruction[] = [];
    for (const next of block.instructions) {
      const { unit } = next.opcode;
      if (run.length > 0 && run[0].opcode.unit !== unit) run = [];
      const isUnsafe = (earlier: MachineInstruction): boolean =>
        (earlier.defs.length > 0 && has(next, Trait.stores)) ||
        [earlier, next].some((each) => clobbers(each, earlier) || clobbers(each, next));
      if (run.length === LONGEST_RUN || run.some(isUnsafe)) {
        out.push(nops(chip, 1));
        run = [];
      }
      out.push(next);
      if (unit === "smem" || unit === "vmem") run.push(next);
    }
    block.instructions = out;
  }
}
