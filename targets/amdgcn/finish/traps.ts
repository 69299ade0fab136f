/** Where a trap may be ignored, the wave must do the handler's work: ask the host to abort its queue, and halt. */
import type { Chip } from "../isa/chips.ts";
import {
  constant,
  instruction,
  label,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
  sgpr,
  Special,
} from "../isa/machine.ts";
import { type Mnemonic, opcodeOf } from "../isa/opcodes.ts";

const Message = { Interrupt: 1, GetDoorbell: 128 };
const DOORBELL_BITS = 0x3ff;
const ABORT_QUEUE = 0x400;
const FATAL_HALT = 5;

export function secureTraps(chip: Chip, { blocks }: MachineFunction): void {
  const isTrap = ({ opcode }: MachineInstruction): boolean => opcode.mnemonic === "s_trap";
  const trapping = blocks.filter((block) => block.instructions.some(isTrap));
  if (trapping.length === 0) return;

  const make = (mnemonic: Mnemonic, defs: Operand[], ...uses: Operand[]): MachineInstruction =>
    instruction(opcodeOf(chip, mnemonic), defs, uses);
  const id = blocks.reduce((most, block) => Math.max(most, block.id), 0) + 1;
  const doorbell = sgpr(0);
  const abort: MachineBlock = {
    id,
    instructions: [
      make("s_sendmsg_rtn_b32", [doorbell], constant(Message.GetDoorbell)),
      make("s_and_b32", [doorbell], doorbell, constant(DOORBELL_BITS)),
      make("s_or_b32", [sgpr(Special.M0)], doorbell, constant(ABORT_QUEUE)),
      make("s_sendmsg", [], constant(Message.Interrupt)),
    ],
  };
  const halt: MachineBlock = { id: id + 1, instructions: [make("s_sethalt", [], constant(FATAL_HALT))] };
  halt.instructions.push(make("s_branch", [], label(halt)));
  for (const block of trapping) {
    block.instructions = block.instructions.flatMap((each) =>
      isTrap(each) ? [each, make("s_branch", [], label(abort))] : each,
    );
  }
  blocks.push(abort, halt);
}
