/** The passes between register allocation and output. */
import { blamingCrash, bug } from "../../../support/diagnostics.ts";
import type { Chip } from "../isa/chips.ts";
import { whyNotEncodable } from "../isa/forms.ts";
import {
  instruction as make,
  type MachineFunction,
  type MachineInstruction,
  type MachineModule,
  type Register,
  sgpr,
  type SymbolAddress,
} from "../isa/machine.ts";
import { opcodeOf } from "../isa/opcodes.ts";
import { printInstruction } from "../isa/print.ts";
import { bridgeFarBranches } from "./far-branches.ts";
import { avoidHazards } from "./hazards.ts";
import { refine } from "./refine.ts";
import { Scheduler } from "./schedule.ts";
import { secureTraps } from "./traps.ts";
import { insertWaits } from "./waits.ts";

export interface FinishOptions {
  /** Wait for every access at once. */
  forceWaits?: boolean;
}

/** Leaves only real instructions, all of them encodable. The later passes only move instructions further apart. */
export function finish({ chip, functions }: MachineModule, { forceWaits = false }: FinishOptions = {}): void {
  for (const routine of functions)
    blamingCrash({ pass: "finish", fn: routine.symbol }, () => finishFunction(chip, routine, forceWaits));
}

function finishFunction(chip: Chip, routine: MachineFunction, forceWaits: boolean): void {
  if (chip.mayIgnoreTraps) secureTraps(chip, routine);
  const scheduler = new Scheduler(chip);
  for (const block of routine.blocks) block.instructions = scheduler.schedule(refine(chip, block.instructions));
  insertWaits(chip, routine, forceWaits);
  avoidHazards(chip, routine);
  bridgeFarBranches(chip, routine);
  for (const block of routine.blocks) {
    if (!block.instructions.some(isAddress)) continue;
    block.instructions = block.instructions.flatMap((each) => (isAddress(each) ? expandAddress(chip, each) : each));
  }
  check(chip, routine);
}

function isAddress({ opcode }: MachineInstruction): boolean {
  return opcode.mnemonic === "p_address";
}

/** The program counter is that of the first addition, 4 and 12 bytes before the two literals. */
function expandAddress(chip: Chip, { defs, uses }: MachineInstruction): MachineInstruction[] {
  const { index } = defs[0] as Register;
  const { symbol, addend } = uses[0] as SymbolAddress;
  const [low, high] = [sgpr(index), sgpr(index + 1)];
  return [
    make(opcodeOf(chip, "s_getpc_b64"), [defs[0]]),
    make(opcodeOf(chip, "s_add_u32"), [low], [low, { kind: "distance", symbol, half: "lo", addend: addend + 4 }]),
    make(opcodeOf(chip, "s_addc_u32"), [high], [high, { kind: "distance", symbol, half: "hi", addend: addend + 12 }]),
  ];
}

function check(chip: Chip, { symbol, blocks }: MachineFunction): void {
  for (const block of blocks) {
    for (const instruction of block.instructions) {
      const why = instruction.opcode.unit === "pseudo" ? "is no real instruction" : whyNotEncodable(chip, instruction);
      if (why) bug(`in ${symbol}, '${printInstruction(chip, instruction)}': ${why}`);
    }
  }
}
