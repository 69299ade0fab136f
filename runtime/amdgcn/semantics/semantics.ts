/** What each instruction of the table does. */
import type { Chip } from "../../../targets/amdgcn/isa/chips.ts";
import type { MachineInstruction } from "../../../targets/amdgcn/isa/machine.ts";
import type { Mnemonic } from "../../../targets/amdgcn/isa/opcodes.ts";
import { mapInto, type Words, wordsOf } from "../columns.ts";
import { fail } from "../fail.ts";
import { JUNK } from "../scratch.ts";
import { spoilsHighWord } from "../strict/operands.ts";
import type { Action, Semantics } from "../table.ts";
import { lanewise } from "../vector-unit.ts";
import { CONTROL } from "./control.ts";
import { FLOATS } from "./floats.ts";
import { INTEGERS } from "./integers.ts";
import { LANES } from "./lanes.ts";
import { memorySemantics } from "./memory.ts";
import { PACKED } from "./packed.ts";
import { SCALAR } from "./scalar.ts";

export function semanticsOf(mnemonic: Mnemonic): Semantics | undefined {
  const row = INTEGERS[mnemonic] ?? FLOATS[mnemonic];
  if (row) return lanewise(row);
  return SCALAR[mnemonic] ?? CONTROL[mnemonic] ?? LANES[mnemonic] ?? PACKED[mnemonic] ?? memorySemantics(mnemonic);
}

/** Both halves of a pair read before either writes, so the first one's result is held back. */
function paired(first: Action, target: Words, second: Action, lanes: number): Action {
  const [before, after] = [new Int32Array(lanes), new Int32Array(lanes)];
  return (wave) => {
    const register = target(wave);
    before.set(register);
    first(wave);
    after.set(register);
    register.set(before);
    second(wave);
    register.set(after);
  };
}

function spoiling(action: Action, target: Words): Action {
  const spoil = mapInto(target, () => JUNK);
  return (wave) => {
    action(wave);
    spoil(wave);
  };
}

export function prepare(instruction: MachineInstruction, chip: Chip, mode: number): Action {
  const { opcode, defs, modifiers } = instruction;
  const semantics = semanticsOf(opcode.mnemonic) ?? fail("unsupported", "the emulator lacks this instruction");
  const action = semantics(instruction, chip, mode);
  if (modifiers.dual) return paired(action, wordsOf(defs[0]), prepare(modifiers.dual, chip, mode), chip.lanes);
  return spoilsHighWord(chip, instruction) ? spoiling(action, wordsOf(defs[0], 1)) : action;
}
