/**
 * A spilled register lives in its slot, and the instructions that name it get a temporary. VGPRs go to the frame.
 * SGPRs go to single lanes of VGPRs that are set aside for it. None of this code changes SCC, VCC or EXEC.
 */
import { alignUp } from "../../../support/arithmetic.ts";
import {
  constant,
  instruction,
  type MachineInstruction,
  OFF,
  type Operand,
  vgpr,
  type Virtual,
} from "../isa/machine.ts";
import { type Mnemonic, opcodeOf } from "../isa/opcodes.ts";
import { FRAME_POINTER } from "../launch.ts";
import { type Bank, isMove, type VirtualCode, wordOf } from "../virtual-code.ts";
import type { Groups } from "./groups.ts";
import { FIXED_REGISTERS } from "./liveness.ts";

/** The VGPRs that hold SGPRs are numbered from here, until it is known which are free. */
export const FIRST_HOLDER = FIXED_REGISTERS.vgpr;

const WIDEST_ACCESS = 4;
const MAX_KEPT = 8;

type Direction = "load" | "store";
/** Undefined for what is not spilled. */
type SlotOf = (operand: Operand) => number | undefined;

export class Spiller {
  /** How many words of each bank have slots. */
  readonly slots: Record<Bank, number> = { sgpr: 0, vgpr: 0 };
  private readonly code: VirtualCode;
  private output: MachineInstruction[] = [];

  constructor(code: VirtualCode) {
    this.code = code;
    code.frameBytes = alignUp(code.frameBytes, 4);
  }

  get holders(): number {
    return Math.ceil(this.slots.sgpr / this.code.chip.lanes);
  }

  /**
   * Rewrites the code for the groups of one bank that have just been given `slotCount` slots. `spare` says how many
   * registers no single instruction needs: some of those keep a temporary for its next use.
   */
  spill(bank: Bank, groups: Groups, slotCount: number, spare: number): void {
    const { code } = this;
    const firstSlot = bank === "sgpr" ? this.slots.sgpr : code.frameBytes / 4;
    // What an earlier round keeps can no longer be spilled.
    const room = this.slots[bank] === 0 ? Math.min(spare, MAX_KEPT) : 0;
    this.slots[bank] += slotCount;
    if (bank === "vgpr") code.frameBytes += 4 * slotCount;
    const slotOf = (operand: Operand): number | undefined => {
      const group = operand.kind === "virtual" ? groups.groups[operand.id] : undefined;
      return group?.isSpilled ? firstSlot + group.place + groups.wordInGroup(operand as Virtual) : undefined;
    };

    for (const block of code.blocks()) {
      /** By slot: the temporaries of one word that still hold it, the most recently used last. */
      const kept = new Map<number, Virtual>();
      this.output = [];
      for (const each of block.instructions) {
        if (isMove(each) && slotOf(each.defs[0]) !== undefined && slotOf(each.defs[0]) === slotOf(each.uses[0]))
          continue;
        this.rewrite(each, bank, slotOf, kept);
        for (const slot of kept.keys()) if (kept.size > room) kept.delete(slot);
      }
      block.instructions = this.output;
    }
  }

  /** A result that replaces one of the sources takes its temporary, so tied operands stay tied. */
  private rewrite(each: MachineInstruction, bank: Bank, slotOf: SlotOf, kept: Map<number, Virtual>): void {
    const temporaries = new Map<string, Virtual>();
    const replace = (direction: Direction, operand: Operand): Operand => {
      const slot = slotOf(operand);
      if (slot === undefined) return operand;
      const { count } = operand as Virtual;
      const held = temporaries.get(`${slot} ${count}`) ?? (direction === "load" && count === 1 && kept.get(slot));
      const temporary = held || this.code.create(bank, count, "temporary");
      if (!held || direction === "store") this.transfer(direction, bank, temporary, slot);
      temporaries.set(`${slot} ${count}`, temporary);
      for (let word = 0; word < count; word++) kept.delete(slot + word);
      if (count === 1) kept.set(slot, temporary);
      return temporary;
    };
    each.uses = each.uses.map((use) => replace("load", use));
    this.output.push(each);
    each.defs = each.defs.map((def) => replace("store", def));
  }

  private transfer(direction: Direction, bank: Bank, register: Virtual, slot: number): void {
    const step = bank === "vgpr" ? WIDEST_ACCESS : 1;
    for (let word = 0; word < register.count; word += step) {
      const part = wordOf(register, word, Math.min(step, register.count - word));
      if (bank === "vgpr") this.transferInFrame(direction, part, 4 * (slot + word));
      else this.transferInLane(direction, part, slot + word);
    }
  }

  private transferInFrame(direction: Direction, register: Virtual, offset: number): void {
    const { chip, isKernel } = this.code;
    const name = `scratch_${direction}_b${32 * register.count}` as Mnemonic;
    let address = OFF;
    if (offset > chip.offsets.scratch[1]) {
      address = this.code.create("vgpr", 1, "temporary");
      this.put("v_mov_b32", [address], [constant(offset)]);
      offset = 0;
    }
    const frame = isKernel ? OFF : FRAME_POINTER;
    if (direction === "load") this.put(name, [register], [address, frame], offset);
    else this.put(name, [], [address, register, frame], offset);
  }

  private transferInLane(direction: Direction, word: Virtual, slot: number): void {
    const { lanes } = this.code.chip;
    const [holder, lane] = [vgpr(FIRST_HOLDER + Math.floor(slot / lanes)), constant(slot % lanes)];
    if (direction === "load") this.put("v_readlane_b32", [word], [holder, lane]);
    else this.put("v_writelane_b32", [holder], [word, lane, holder]);
  }

  private put(mnemonic: Mnemonic, defs: Operand[], uses: Operand[], offset = 0): void {
    this.output.push(instruction(opcodeOf(this.code.chip, mnemonic), defs, uses, offset ? { offset } : undefined));
  }
}
