/**
 * A spilled register lives in its slot, and each instruction that names it gets a temporary. VGPRs go to the frame.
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

  /** Rewrites the code for the groups of one bank that have just been given `slotCount` slots. */
  spill(bank: Bank, groups: Groups, slotCount: number): void {
    const { code } = this;
    const firstSlot = bank === "sgpr" ? this.slots.sgpr : code.frameBytes / 4;
    this.slots[bank] += slotCount;
    if (bank === "vgpr") code.frameBytes += 4 * slotCount;
    const slotOf = (operand: Operand): number | undefined => {
      const group = operand.kind === "virtual" ? groups.groups[operand.id] : undefined;
      return group?.isSpilled ? firstSlot + group.place + groups.wordInGroup(operand as Virtual) : undefined;
    };

    for (const block of code.blocks()) {
      this.output = [];
      for (const each of block.instructions) {
        const { opcode, defs, uses } = each;
        if (isMove(each) && slotOf(defs[0]) !== undefined && slotOf(defs[0]) === slotOf(uses[0])) continue;
        const loaded = new Map<string, Virtual>();
        let tied: Virtual | undefined;
        uses.forEach((use, index) => {
          const slot = slotOf(use);
          if (slot === undefined) return;
          const key = `${slot} ${(use as Virtual).count}`;
          if (!loaded.has(key)) loaded.set(key, this.transfer("load", bank, this.temporaryFor(use as Virtual), slot));
          uses[index] = loaded.get(key)!;
          if (opcode.uses[index]?.tied) tied = loaded.get(key);
        });
        this.output.push(each);
        defs.forEach((def, index) => {
          const slot = slotOf(def);
          if (slot !== undefined)
            defs[index] = this.transfer(
              "store",
              bank,
              (index === 0 && tied) || this.temporaryFor(def as Virtual),
              slot,
            );
        });
      }
      block.instructions = this.output;
    }
  }

  private temporaryFor({ id, count }: Virtual): Virtual {
    return this.code.create(this.code.registers[id].bank, count, "temporary");
  }

  private transfer(direction: "load" | "store", bank: Bank, register: Virtual, slot: number): Virtual {
    const { chip, isKernel } = this.code;
    if (bank === "vgpr") {
      const name = `scratch_${direction}_b${32 * register.count}` as Mnemonic;
      let [address, offset] = [OFF, 4 * slot];
      if (offset > chip.offsets.scratch[1]) {
        address = this.code.create("vgpr", 1, "temporary");
        this.put("v_mov_b32", [address], [constant(offset)]);
        offset = 0;
      }
      const frame = isKernel ? OFF : FRAME_POINTER;
      if (direction === "load") this.put(name, [register], [address, frame], offset);
      else this.put(name, [], [address, register, frame], offset);
      return register;
    }
    for (let word = 0; word < register.count; word++) {
      const holder = vgpr(FIRST_HOLDER + Math.floor((slot + word) / chip.lanes));
      const lane = constant((slot + word) % chip.lanes);
      if (direction === "load") this.put("v_readlane_b32", [wordOf(register, word)], [holder, lane]);
      else this.put("v_writelane_b32", [holder], [wordOf(register, word), lane, holder]);
    }
    return register;
  }

  private put(mnemonic: Mnemonic, defs: Operand[], uses: Operand[], offset = 0): void {
    this.output.push(instruction(opcodeOf(this.code.chip, mnemonic), defs, uses, offset ? { offset } : undefined));
  }
}
