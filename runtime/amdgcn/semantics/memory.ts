/** Loads and stores. The hardware takes any alignment, except in atomics and scalar loads. */
import { NO_POSITION } from "../../../support/source.ts";
import { Cache, type MachineInstruction } from "../../../targets/amdgcn/isa/machine.ts";
import { Trait } from "../../../targets/amdgcn/isa/opcodes.ts";
import type { Access } from "../../cpu/access.ts";
import { WINDOW_BYTES } from "../../cpu/addresses.ts";
import { type Locate, locator } from "../addresses.ts";
import { registersOf, type Words, wordsOf } from "../columns.ts";
import { indexOf, scalarWord } from "../operands.ts";
import type { Action, Semantics } from "../table.ts";
import type { Wave } from "../wave.ts";
import { atomicSemantics } from "./atomics.ts";
import { POLL } from "./control.ts";

/** Whether the access goes past the caches, as one must that waits for another wave's write. */
const isCoherent = ({ modifiers }: MachineInstruction): boolean =>
  ((modifiers.cache ?? 0) & (Cache.Glc | Cache.Sc1)) !== 0;

/** What an instruction's name says of the data: its size, its sign, and the half of a register that holds it. */
function dataOf({ opcode }: MachineInstruction): { size: number; isSigned: boolean; shift: number; isHalf: boolean } {
  const [, letter, bits] = /_([bui])(\d+)/.exec(opcode.mnemonic)!;
  const shift = opcode.mnemonic.includes("_hi") ? 16 : 0;
  return { size: Number(bits) / 8, isSigned: letter === "i", shift, isHalf: opcode.mnemonic.includes("d16") };
}

/** The constant offset of each access that the instruction makes. */
function offsetsOf({ opcode, modifiers: { offset = 0, offset1 = 0 } }: MachineInstruction, size: number): number[] {
  if (!(opcode.traits & Trait.twoAddresses)) return [offset];
  const stride = opcode.mnemonic.includes("stride64") ? 64 * size : size;
  return [offset * stride, offset1 * stride];
}

/** Nothing marks a volatile read of LDS, so a wave gives way to the others when it reads one address twice running. */
function pollingWhenRepeated(load: Action, addresses: Words): Action {
  let previous = NaN;
  return (wave) => {
    const address = addresses(wave)[wave.active[0] ?? 0];
    const isRepeated = address === previous;
    previous = address;
    load(wave);
    return isRepeated ? POLL : undefined;
  };
}

const load: Semantics = (instruction) => {
  const { opcode, defs, uses } = instruction;
  const { size, isSigned, shift, isHalf } = dataOf(instruction);
  const polls = isCoherent(instruction);
  const places = offsetsOf(instruction, size).map((offset) => locator(instruction, { size, offset, polls }));
  const targets = registersOf(defs[0], opcode.defs[0].words);
  const words = targets.length / places.length;
  const loaded = new Int32Array(targets.length);
  const narrow = (view: DataView, at: number): number => {
    if (size === 1) return isSigned ? view.getInt8(at) : view.getUint8(at);
    return isSigned ? view.getInt16(at, true) : view.getUint16(at, true);
  };
  const action: Action = (wave) => {
    const registers = targets.map((target) => target(wave));
    for (const lane of wave.active) {
      for (let part = 0; part < places.length; part++) {
        const { view, at } = places[part](wave, lane, "read");
        if (size < 4) loaded[0] = narrow(view, at);
        else for (let word = 0; word < words; word++) loaded[part * words + word] = view.getInt32(at + 4 * word, true);
      }
      if (isHalf) loaded[0] = ((loaded[0] & 0xffff) << shift) | (registers[0][lane] & ~(0xffff << shift));
      for (let word = 0; word < loaded.length; word++) registers[word][lane] = loaded[word];
    }
    return polls ? POLL : undefined;
  };
  return opcode.unit === "lds" ? pollingWhenRepeated(action, wordsOf(uses[0])) : action;
};

const store: Semantics = (instruction) => {
  const { size, shift } = dataOf(instruction);
  const parts = offsetsOf(instruction, size).map((offset, part): [Locate, Words[]] => [
    locator(instruction, { size, offset, polls: false }),
    registersOf(instruction.uses[1 + part], Math.ceil(size / 4)),
  ]);
  return (wave) => {
    for (const [place, sources] of parts) {
      const registers = sources.map((source) => source(wave));
      for (const lane of wave.active) {
        const { view, at } = place(wave, lane, "write");
        if (size === 1) view.setInt8(at, registers[0][lane] >> shift);
        else if (size === 2) view.setInt16(at, registers[0][lane] >> shift, true);
        else for (let word = 0; 4 * word < size; word++) view.setInt32(at + 4 * word, registers[word][lane], true);
      }
    }
  };
};

const scalarLoad: Semantics = ({ opcode, defs, uses, modifiers }) => {
  const size = 4 * opcode.defs[0].words;
  const access: Access = { space: "global", size, align: 4, relaxed: false, position: NO_POSITION };
  const [low, high, offset] = [scalarWord(uses[0]), scalarWord(uses[0], 1), scalarWord(uses[1])];
  const first = indexOf(defs[0]);
  return (wave: Wave) => {
    const { memory } = wave.machine;
    const address = high(wave) * WINDOW_BYTES + (low(wave) >>> 0) + (offset(wave) >>> 0) + (modifiers.offset ?? 0);
    const region = memory.read(access, address);
    wave.stores.checkScalarLoad(wave.stamp, region, memory.offset, size);
    for (let word = 0; 4 * word < size; word++) {
      wave.setScalar(first + word, region.view.getInt32(memory.offset + 4 * word, true));
    }
  };
};

/** The names of memory instructions are regular, and too many to list. */
export function memorySemantics(mnemonic: string): Semantics | undefined {
  if (mnemonic.startsWith("s_load_")) return scalarLoad;
  const match = /^(?:ds|flat|global|scratch)_(?:atomic_)?(?:pk_)?([a-z]+)_(?:.*_)?([buif])(\d+)/.exec(mnemonic);
  if (!match) return undefined;
  const [, name, letter, bits] = match;
  if (name === "load") return load;
  return name === "store" ? store : atomicSemantics(name, letter, Number(bits));
}
