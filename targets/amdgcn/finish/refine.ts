/** The rewrites that need to know the registers: of indexed moves, packed operands, and moves that come in pairs. */
import type { Chip } from "../isa/chips.ts";
import {
  constant,
  isRegister,
  type MachineInstruction,
  NO_MODIFIERS,
  type Operand,
  type Register,
  sgpr,
  Special,
} from "../isa/machine.ts";
import { findOpcode, type Mnemonic, opcodeOf } from "../isa/opcodes.ts";

const LONG_MOVES: Partial<Record<Mnemonic, Mnemonic>> = { s_mov_b32: "s_mov_b64", v_mov_b32: "v_mov_b64" };
/** The operand that `s_set_gpr_idx_on` adds the index to. */
const Indexed = { Source: 1, Result: 8 };

export function refine(chip: Chip, instructions: MachineInstruction[]): MachineInstruction[] {
  const out: MachineInstruction[] = [];
  for (const next of instructions) {
    const { mnemonic, uses: slots } = next.opcode;
    if (mnemonic === "p_undefined") continue;
    const joined = out.length > 0 && joinMoves(chip, out[out.length - 1], next);
    if (joined) out[out.length - 1] = joined;
    else if (mnemonic === "p_extract" || mnemonic === "p_insert") out.push(...moveByIndex(chip, next));
    else out.push(slots[0]?.type === "f32x2" ? widenBroadcasts(next) : next);
  }
  return out;
}

/** The whole array stays an implicit operand, for the sake of waits and hazards. */
function moveByIndex(chip: Chip, pseudo: MachineInstruction): MachineInstruction[] {
  const make = (mnemonic: Mnemonic, defs: Operand[], uses: Operand[]): MachineInstruction => ({
    ...pseudo,
    opcode: opcodeOf(chip, mnemonic),
    defs,
    uses,
  });
  const isRead = pseudo.opcode.mnemonic === "p_extract";
  const [index, array] = [pseudo.uses[0], pseudo.uses.at(-1) as Register];
  const first = { ...array, count: 1 };
  const move = (mnemonic: Mnemonic): MachineInstruction =>
    isRead ? make(mnemonic, pseudo.defs, [first, array]) : make(mnemonic, [first, array], [pseudo.uses[1]]);
  if (findOpcode(chip, "v_movrels_b32"))
    return [make("s_mov_b32", [sgpr(Special.M0)], [index]), move(isRead ? "v_movrels_b32" : "v_movreld_b32")];
  const mode = constant(isRead ? Indexed.Source : Indexed.Result);
  return [make("s_set_gpr_idx_on", [], [index, mode]), move("v_mov_b32"), make("s_set_gpr_idx_off", [], [])];
}

/** Packed math names only aligned pairs. For one word that serves both halves, it names the pair that holds it. */
function widenBroadcasts(instruction: MachineInstruction): MachineInstruction {
  let odd = 0;
  const uses = instruction.uses.map((use, at) => {
    if (!isRegister(use) || use.count > 1) return use;
    odd |= (use.index & 1) << at;
    return { ...use, index: use.index & ~1, count: 2 };
  });
  const { opSel = 0, opSelHigh = 7 } = instruction.modifiers;
  const modifiers = { ...instruction.modifiers, opSel: opSel | odd, opSelHigh: opSelHigh | odd };
  return { ...instruction, uses, modifiers };
}

function joinMoves(chip: Chip, low: MachineInstruction, high: MachineInstruction): MachineInstruction | undefined {
  const name = low.opcode === high.opcode && LONG_MOVES[low.opcode.mnemonic];
  if (!name || low.modifiers !== NO_MODIFIERS || high.modifiers !== NO_MODIFIERS) return undefined;
  const opcode = findOpcode(chip, name);
  const [to, from] = [pairOf(low.defs[0], high.defs[0]), pairOf(low.uses[0], high.uses[0])];
  return opcode && to && from && { ...low, opcode, defs: [to], uses: [from] };
}

function pairOf(low: Operand, high: Operand): Operand | undefined {
  if (low.kind === "constant") return high.kind === "constant" && low.low <= 64 && high.low === 0 ? low : undefined;
  if (!isRegister(low) || high.kind !== low.kind || low.index % 2 !== 0 || high.index !== low.index + 1)
    return undefined;
  return low.kind === "vgpr" || low.index < Special.Vcc ? { ...low, count: 2 } : undefined;
}
