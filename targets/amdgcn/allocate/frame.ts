/** What can be written only when a frame's size and registers are known. */
import { alignUp } from "../../../support/arithmetic.ts";
import {
  constant,
  exec,
  instruction,
  type MachineInstruction,
  type Modifiers,
  OFF,
  type Operand,
  sgpr,
  vgpr,
} from "../isa/machine.ts";
import { type Mnemonic, opcodeOf } from "../isa/opcodes.ts";
import { FRAME_POINTER } from "../launch.ts";
import type { VirtualCode } from "../virtual-code.ts";
import type { Allocation } from "./allocate.ts";

/** Free on entry and on return, when only the return address and what is passed on are in SGPRs. */
const SPARE_SGPRS = 2;

/**
 * A callee's frame starts where its caller's ends. A function also saves the VGPRs that hold its spilled SGPRs, in
 * every lane: writing one lane ignores EXEC, and the caller may have something there even in an idle lane.
 */
export function completeFrame(code: VirtualCode, { used, holders }: Allocation): void {
  const { chip, isKernel } = code;
  const make = (mnemonic: Mnemonic, defs: Operand[], uses: Operand[], modifiers?: Modifiers): MachineInstruction =>
    instruction(opcodeOf(chip, mnemonic), defs, uses, modifiers);
  const savedAt = code.frameBytes;
  if (!isKernel) code.frameBytes += 4 * holders;
  if (code.calls.size > 0) code.frameBytes = alignUp(code.frameBytes, 16);

  const transferHolders = (direction: "load" | "store"): MachineInstruction[] => {
    const lanes = exec(chip);
    const [kept, address] = [sgpr(SPARE_SGPRS, lanes.count), sgpr(SPARE_SGPRS + 2)];
    const width = lanes.count === 1 ? "b32" : "b64";
    return [
      make(`s_or_saveexec_${width}`, [kept], [constant(-1)]),
      make("s_add_i32", [address], [FRAME_POINTER, constant(savedAt)]),
      ...Array.from({ length: holders }, (_, index) =>
        direction === "load"
          ? make("scratch_load_b32", [vgpr(used.vgpr + index)], [OFF, address], { offset: 4 * index })
          : make("scratch_store_b32", [], [OFF, vgpr(used.vgpr + index), address], { offset: 4 * index }),
      ),
      make(`s_mov_${width}`, [lanes], [kept]),
    ];
  };

  const size = constant(code.frameBytes);
  const expand = (each: MachineInstruction): MachineInstruction[] => {
    const { mnemonic } = each.opcode;
    if (mnemonic === "s_setpc_b64" && holders > 0) return [...transferHolders("load"), each];
    if (mnemonic !== "s_swappc_b64") return [each];
    const move = (name: "s_add_i32" | "s_sub_i32"): MachineInstruction =>
      make(name, [FRAME_POINTER], [FRAME_POINTER, size]);
    return code.frameBytes === 0 ? [each] : [move("s_add_i32"), each, move("s_sub_i32")];
  };

  const blocks = code.blocks();
  if (isKernel) {
    if (code.calls.size > 0) blocks[0].instructions.unshift(make("s_mov_b32", [FRAME_POINTER], [size]));
    return;
  }
  for (const block of blocks) block.instructions = block.instructions.flatMap(expand);
  if (holders > 0) blocks[0].instructions.unshift(...transferHolders("store"));
  used.sgpr = Math.max(used.sgpr, SPARE_SGPRS + 3);
}
