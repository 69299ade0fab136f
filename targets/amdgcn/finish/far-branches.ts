/**
 * A branch reaches 32,767 words. One that must go further hops through islands, which stand at even distances in a
 * long function and hold one `s_branch` for each target that passes. This needs no registers and keeps SCC.
 */
import type { Chip } from "../isa/chips.ts";
import { instruction as make, label, type MachineBlock, type MachineFunction } from "../isa/machine.ts";
import { opcodeOf } from "../isa/opcodes.ts";
import { targetOf } from "./flow.ts";

/** No instruction is longer, `p_address` included. */
const MOST_WORDS = 5;
const REACH = Math.floor(32767 / MOST_WORDS);

/** Instructions between islands. No branch then passes more than two stretches, which leaves room for 6,000 hops. */
const STRETCH = 2000;

interface Stretch {
  blocks: MachineBlock[];
  /** The island after it, by final target. */
  hops: Map<MachineBlock, MachineBlock>;
}

export function bridgeFarBranches(chip: Chip, routine: MachineFunction): void {
  if (routine.blocks.reduce((sum, block) => sum + block.instructions.length, 0) <= REACH) return;
  let lastId = routine.blocks.reduce((most, block) => Math.max(most, block.id), 0);
  const jumpTo = (target: MachineBlock): MachineBlock => ({
    id: ++lastId,
    instructions: [make(opcodeOf(chip, "s_branch"), [], [label(target)])],
  });

  const stretches: Stretch[] = [];
  const homes = new Map<MachineBlock, number>();
  let room = 0;
  for (const whole of routine.blocks) {
    const { instructions } = whole;
    for (let block = whole, start = 0; ; block = { id: ++lastId, instructions }) {
      if (room === 0) stretches.push({ blocks: [], hops: new Map() });
      room ||= STRETCH;
      block.instructions = instructions.slice(start, start + room);
      start += block.instructions.length;
      room -= block.instructions.length;
      homes.set(block, stretches.length - 1);
      stretches.at(-1)!.blocks.push(block);
      if (start === instructions.length) break;
    }
  }

  /** Where a branch in the stretch `from` should go. Hops are made from the target's end, each leading to the last. */
  const route = (from: number, target: MachineBlock): MachineBlock => {
    const to = homes.get(target)!;
    const direction = Math.sign(from - to);
    let next = target;
    for (let at = to + direction; at !== from; at += direction) {
      const { hops } = stretches[direction > 0 ? at : at - 1];
      if (!hops.has(target)) hops.set(target, jumpTo(next));
      next = hops.get(target)!;
    }
    return next;
  };

  stretches.forEach(({ blocks }, from) => {
    for (const instruction of blocks.flatMap((block) => block.instructions)) {
      const target = targetOf(instruction);
      if (target) instruction.uses = instruction.uses.with(0, label(route(from, target)));
    }
  });
  routine.blocks = stretches.flatMap(({ blocks, hops }, index) =>
    hops.size === 0 ? blocks : [...blocks, jumpTo(stretches[index + 1].blocks[0]), ...hops.values()],
  );
}
