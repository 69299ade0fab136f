/** Instructions that move values between lanes. */
import type { Dpp, MachineInstruction } from "../../../targets/amdgcn/isa/machine.ts";
import { laneNumbers, mapInto, type Words, wordsOf } from "../columns.ts";
import { fail } from "../fail.ts";
import { indexOf, scalarWord } from "../operands.ts";
import type { Action, Semantics, Table } from "../table.ts";
import type { Wave } from "../wave.ts";
import { bitMask, countOnes, reverseBits } from "./bits.ts";

const NO_LANE = -1;

/** The lane that a DPP control has `lane` read. A row is 16 lanes. */
function dppSource(control: number, lane: number): number {
  const [row, column, amount] = [lane & ~15, lane & 15, control & 15];
  const inRow = (other: number): number => (other >= 0 && other < 16 ? row + other : NO_LANE);
  if (control < 0x100) return (lane & ~3) + ((control >> (2 * (lane & 3))) & 3);
  const byKind: Record<number, number> = {
    0x100: inRow(column + amount),
    0x110: inRow(column - amount),
    0x120: row + ((column - amount) & 15),
    0x150: row + amount,
    0x160: row + (column ^ amount),
  };
  const byControl: Record<number, number> = {
    0x130: lane < 63 ? lane + 1 : NO_LANE,
    0x134: (lane + 1) & 63,
    0x138: lane - 1,
    0x13c: (lane - 1) & 63,
    0x140: lane ^ 15,
    0x141: lane ^ 7,
    0x142: row - 1,
    0x143: lane >= 32 ? 31 : NO_LANE,
  };
  return byKind[control - amount] ?? byControl[control] ?? fail("unsupported", "the emulator lacks this DPP control");
}

/** The lane, among its own 32, that a swizzle has `lane` read. The modes are FFT, rotation, fours and masks. */
function swizzleSource(pattern: number, lane: number): number {
  const [mask, amount] = [pattern & 31, (pattern >> 5) & 31];
  if (pattern >= 0xe000) return ((reverseBits(lane) >>> 27) >> countOnes(mask)) | (lane & mask);
  if (pattern >= 0xc000) return (lane & mask) | ((pattern & 0x400 ? lane - amount : lane + amount) & ~mask);
  return pattern & 0x8000 ? dppSource(pattern & 0xff, lane) : ((lane & mask) | amount) ^ (pattern >> 10);
}

/** Runs an instruction whose first source comes from other lanes. A lane with none to read gets 0, or sits out. */
export function acrossLanes(dpp: Dpp, source: Words, build: (first: Words) => Action): Action {
  const sources = Array.from({ length: 64 }, (_, lane) => dppSource(dpp.control, lane));
  const moved = new Int32Array(64);
  const action = build(() => moved);
  return (wave) => {
    const { active } = wave;
    const words = source(wave);
    wave.active = active.filter((lane) => {
      const other = sources[lane];
      const isThere = other !== NO_LANE && (dpp.fetchInactive || wave.isActive(other));
      moved[lane] = isThere ? words[other] : 0;
      return (isThere || dpp.boundControl) && (dpp.rowMask >> (lane >> 4)) & (dpp.bankMask >> ((lane >> 2) & 3)) & 1;
    });
    const enabled = wave.active;
    action(wave);
    if (wave.active === enabled) wave.active = active;
  };
}

/** Each active lane takes `source` from the lane that `choose` names, and `absent` from one that is not active. */
function gather(
  { defs }: MachineInstruction,
  source: Words,
  choose: (wave: Wave) => (lane: number) => number,
  absent: "zero" | "keep" | "fetch" = "zero",
): Action {
  const target = wordsOf(defs[0]);
  return (wave) => {
    const [words, results, laneFor] = [source(wave).slice(), target(wave), choose(wave)];
    for (const lane of wave.active) {
      const other = laneFor(lane);
      if (absent === "fetch" || wave.isActive(other)) results[lane] = words[other];
      else if (absent === "zero") results[lane] = 0;
    }
  };
}

/** The lane that a permutation's byte address names. */
function laneAt(wave: Wave, address: number, { modifiers }: MachineInstruction): number {
  return ((address + (modifiers.offset ?? 0)) >> 2) & (wave.lanes - 1);
}

/** Sixteen selectors of 4 bits choose in the lane's own row, or in the other of its pair. */
function permuteInRows(otherRow: number): Semantics {
  return (instruction) => {
    const { uses, modifiers } = instruction;
    const selectors = [scalarWord(uses[1]), scalarWord(uses[2])];
    const absent = (["keep", "fetch", "zero", "fetch"] as const)[(modifiers.opSel ?? 0) & 3];
    const choose = (wave: Wave) => (lane: number) =>
      ((lane & ~15) ^ otherRow) + ((selectors[(lane >> 3) & 1](wave) >> (4 * lane)) & 15);
    return gather(instruction, wordsOf(uses[0]), choose, absent);
  };
}

/** Adds how many bits of one word of a mask are for lower lanes. */
function countLower(firstLane: number): Semantics {
  return ({ defs, uses }) => {
    const count = (lane: number, mask: number, sum: number): number =>
      sum + countOnes(lane >= firstLane + 32 ? mask : mask & bitMask(Math.max(lane - firstLane, 0), 0));
    const write = mapInto(wordsOf(defs[0]), count, laneNumbers, wordsOf(uses[0]), wordsOf(uses[1]));
    return (wave) => void write(wave);
  };
}

export const LANES: Table = {
  v_readfirstlane_b32: ({ defs, uses }) => {
    const source = wordsOf(uses[0]);
    return (wave) => wave.setScalar(indexOf(defs[0]), source(wave)[wave.active[0] ?? 0]);
  },
  v_readlane_b32: ({ defs, uses }) => {
    const [source, lane] = [wordsOf(uses[0]), scalarWord(uses[1])];
    return (wave) => wave.setScalar(indexOf(defs[0]), source(wave)[lane(wave) & (wave.lanes - 1)]);
  },
  v_writelane_b32: ({ defs, uses }) => {
    const [target, value, lane] = [wordsOf(defs[0]), scalarWord(uses[0]), scalarWord(uses[1])];
    return (wave) => {
      target(wave)[lane(wave) & (wave.lanes - 1)] = value(wave);
    };
  },
  v_mbcnt_lo_u32_b32: countLower(0),
  v_mbcnt_hi_u32_b32: countLower(32),
  v_permlane16_b32: permuteInRows(0),
  v_permlanex16_b32: permuteInRows(16),

  ds_bpermute_b32: (instruction) => {
    const [addresses, source] = instruction.uses.map((operand) => wordsOf(operand));
    return gather(instruction, source, (wave) => (lane) => laneAt(wave, addresses(wave)[lane], instruction));
  },
  ds_permute_b32: (instruction) => {
    const [addresses, source, target] = [...instruction.uses, ...instruction.defs].map((operand) => wordsOf(operand));
    return (wave) => {
      const sent = new Int32Array(wave.lanes);
      for (const lane of wave.active) sent[laneAt(wave, addresses(wave)[lane], instruction)] = source(wave)[lane];
      for (const lane of wave.active) target(wave)[lane] = sent[lane];
    };
  },
  ds_swizzle_b32: (instruction) => {
    const { offset: pattern = 0 } = instruction.modifiers;
    const choose = (lane: number): number => (lane & 32) | (swizzleSource(pattern, lane) & 31);
    return gather(instruction, wordsOf(instruction.uses[0]), () => choose);
  },
};
