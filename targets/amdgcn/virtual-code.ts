/** Machine code before it has registers: what selection hands to allocation. */
import type { IrFunction } from "../../ir/ir.ts";
import type { Chip } from "./isa/chips.ts";
import type { MachineBlock, MachineInstruction, Operand, Virtual } from "./isa/machine.ts";

export const BANKS = ["sgpr", "vgpr"] as const;
export type Bank = (typeof BANKS)[number];
export type RegisterCounts = Record<Bank, number>;

/**
 * How a register is written, which says where it is live.
 * - `value`: each word once, before every use.
 * - `variable`: any number of times, but all in one region.
 * - `phi`: at the end of each predecessor of the one region that reads it, at its start.
 * - `parked`: the lanes that wait for a block. It is live from its first mention to its last.
 * - `temporary`: stands for a spilled register in a few instructions of one block.
 */
export type Role = "value" | "variable" | "phi" | "parked" | "temporary";

export interface VirtualRegister {
  readonly bank: Bank;
  readonly count: number;
  readonly role: Role;
  /** Whether it is a mask of lanes, which makes for shorter instructions in VCC. */
  readonly isMask: boolean;
}

/**
 * The code of one block of the IR. Branches inside it only skip forwards, and nothing after them needs what they skip.
 */
export interface Region {
  readonly blocks: MachineBlock[];
  /** As each lane sees them, by their index. The wave may run other regions in between. */
  readonly predecessors: number[];
  readonly loop?: LoopSpan;
  readonly loopDepth: number;
}

/** The regions of a loop, which stand together. */
export interface LoopSpan {
  readonly first: number;
  readonly last: number;
  readonly outer: LoopSpan | undefined;
}

export interface Call {
  /** Absent for a call through a pointer. */
  readonly callee: IrFunction | undefined;
  /** How many of the lowest registers it may change, besides VCC. Set before allocation. */
  changes?: RegisterCounts;
}

/** Registers of one sort share their description, of which a long function would have many thousands. */
const SORTS: Record<Bank, Partial<Record<Role, VirtualRegister[]>>> = { sgpr: {}, vgpr: {} };

export class VirtualCode {
  readonly chip: Chip;
  readonly isKernel: boolean;
  readonly registers: VirtualRegister[] = [];
  readonly regions: Region[] = [];
  readonly calls = new Map<MachineInstruction, Call>();
  /** Private memory for each lane. It grows as registers are spilled. */
  frameBytes = 0;

  constructor(chip: Chip, isKernel: boolean) {
    this.chip = chip;
    this.isKernel = isKernel;
  }

  create(bank: Bank, count = 1, role: Role = "value", isMask = false): Virtual {
    const sorts = (SORTS[bank][role] ??= []);
    const register = (sorts[2 * count + Number(isMask)] ??= { bank, count, role, isMask });
    return { kind: "virtual", id: this.registers.push(register) - 1, offset: 0, count };
  }

  isVector(operand: Operand): boolean {
    return operand.kind === "virtual" ? this.registers[operand.id].bank === "vgpr" : operand.kind === "vgpr";
  }

  blocks(): MachineBlock[] {
    return this.regions.flatMap((region) => region.blocks);
  }

  /** What the first of `count` consecutive registers must be a multiple of. */
  alignmentOf(bank: Bank, count: number): number {
    return count === 1 ? 1 : bank === "vgpr" ? this.chip.vgprAlignment : count === 2 ? 2 : 4;
  }
}

export function wordOf(whole: Virtual, index: number, count = 1): Virtual {
  const { id, offset } = whole;
  return index === 0 && count === whole.count ? whole : { kind: "virtual", id, offset: offset + index, count };
}

export function wordsOf(register: Virtual): Virtual[] {
  if (register.count === 1) return [register];
  const words: Virtual[] = [];
  for (let index = 0; index < register.count; index++) words.push(wordOf(register, index));
  return words;
}

/** A plain move from one register to another, of either bank. */
export function isMove({ opcode: { mnemonic }, uses, modifiers }: MachineInstruction): boolean {
  const moves = mnemonic === "v_mov_b32" || mnemonic === "s_mov_b32" || mnemonic === "s_mov_b64";
  return moves && uses[0].kind !== "constant" && !modifiers.dpp && !modifiers.sdwa;
}
