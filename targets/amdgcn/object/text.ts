/** All functions as one run of words, with their branches resolved. */
import { bug } from "../../../support/diagnostics.ts";
import { encode } from "../isa/encode.ts";
import type { Distance, MachineBlock, MachineModule } from "../isa/machine.ts";
import { alignmentOf } from "./placement.ts";

export interface Text {
  words: number[];
  /** In bytes, in the order of the module's functions. */
  extents: { offset: number; size: number }[];
  /** The literals that wait for the symbols' addresses, by word. */
  distances: { word: number; distance: Distance }[];
}

/** `s_nop 0`, on every chip. */
const FILLER = 0xbf800000;

export function assembleText({ chip, functions }: MachineModule): Text {
  const words: number[] = [];
  const distances: Text["distances"] = [];
  const alignTo = (bytes: number, filler: number): void => {
    while ((words.length * 4) % bytes !== 0) words.push(filler);
  };

  const extents = functions.map((routine) => {
    alignTo(alignmentOf(routine), FILLER);
    const offset = words.length * 4;
    const starts = new Map<MachineBlock, number>();
    const branches: { word: number; target: MachineBlock }[] = [];
    for (const block of routine.blocks) {
      starts.set(block, words.length);
      for (const instruction of block.instructions) {
        encode(chip, instruction, words);
        for (const use of instruction.uses) {
          if (use.kind === "label") branches.push({ word: words.length - 1, target: use.block });
          else if (use.kind === "distance") distances.push({ word: words.length - 1, distance: use });
        }
      }
    }
    for (const { word, target } of branches) {
      const distance = starts.get(target)! - (word + 1);
      if ((distance << 16) >> 16 !== distance) bug(`a branch in ${routine.symbol} does not reach its target`);
      words[word] |= distance & 0xffff;
    }
    return { offset, size: words.length * 4 - offset };
  });

  const { word, align, bytes } = chip.padding;
  alignTo(align, word);
  for (let i = 0; i < bytes / 4; i++) words.push(word);
  return { words, extents, distances };
}
