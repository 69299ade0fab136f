/**
 * Selection spells out every way from one block to the next, and allocation then empties many of them. This follows
 * jumps to their ends, drops those that lead where control would go anyway, and joins the blocks that remain.
 */
import type { Chip } from "./isa/chips.ts";
import { label, type MachineBlock, type MachineInstruction } from "./isa/machine.ts";
import { type Mnemonic, opcodeOf, Trait } from "./isa/opcodes.ts";

const OPPOSITES: Partial<Record<Mnemonic, Mnemonic>> = {
  s_cbranch_scc0: "s_cbranch_scc1",
  s_cbranch_scc1: "s_cbranch_scc0",
  s_cbranch_execz: "s_cbranch_execnz",
  s_cbranch_execnz: "s_cbranch_execz",
};

/** Running this many vector instructions on no lanes costs about what a branch round them does. */
const MAX_UNSKIPPED = 4;
const MAX_HOPS = 8;

export function tidyBranches(chip: Chip, blocks: MachineBlock[]): MachineBlock[] {
  const code = new FlatCode(blocks);
  code.followJumps();
  code.dropUnreached();
  code.dropNeedlessBranches(chip);
  return code.toBlocks();
}

/** A function's instructions in one list. A removed one leaves a gap, so places do not change. */
class FlatCode {
  private readonly list: (MachineInstruction | undefined)[] = [];
  /** By the place of each branch. */
  private readonly targets = new Map<number, number>();
  private entered = new Set<number>();
  /** By place: the first instruction that is left there or later. */
  private readonly following: number[] = [];

  constructor(blocks: MachineBlock[]) {
    const { list } = this;
    const starts = new Map<MachineBlock, number>();
    for (const block of blocks) {
      starts.set(block, list.length);
      for (const instruction of block.instructions) this.following.push(list.push(instruction) - 1);
    }
    this.following.push(list.length);
    list.forEach((each, place) => {
      if (each!.uses[0]?.kind === "label") this.targets.set(place, starts.get(each!.uses[0].block)!);
    });
    // Lanes need not be gathered just to end.
    const end = list.length - 1;
    if (this.nameAt(end) === "s_endpgm" && this.nameAt(end - 1)?.startsWith("s_or_b")) list[end - 1] = list[end];
  }

  followJumps(): void {
    const { targets } = this;
    for (const place of targets.keys()) {
      for (let hops = 0; hops < MAX_HOPS && this.nameAt(targets.get(place)!) === "s_branch"; hops++)
        targets.set(place, targets.get(targets.get(place)!)!);
    }
    this.entered = new Set(targets.values());
  }

  dropUnreached(): void {
    let isReached = true;
    this.list.forEach((each, place) => {
      isReached ||= this.entered.has(place);
      if (!isReached) this.remove(place);
      else if (each!.opcode.traits & Trait.ends) isReached = false;
    });
  }

  /** From the end backwards, so that what follows a branch is settled when it is looked at. */
  dropNeedlessBranches(chip: Chip): void {
    const { list, targets, following } = this;
    for (let place = list.length - 1; place >= 0; place--) {
      if (targets.has(place)) {
        const [name, next, target] = [this.nameAt(place)!, following[place + 1], following[targets.get(place)!]];
        const opposite = OPPOSITES[name];
        if (target === next || (name === "s_cbranch_execz" && this.skipsLittle(next, target))) this.remove(place);
        else if (opposite && next === place + 1 && this.isLoneJump(next) && target === following[next + 1]) {
          list[place]!.opcode = opcodeOf(chip, opposite);
          targets.set(place, targets.get(next)!);
          this.remove(next);
          following[next] = target;
        }
      }
      if (!list[place]) following[place] = following[place + 1];
    }
  }

  toBlocks(): MachineBlock[] {
    const { list, following } = this;
    const starts = new Map<number, MachineBlock>();
    const blockAt = (place: number): MachineBlock => {
      if (!starts.has(place)) starts.set(place, { id: 0, instructions: [] });
      return starts.get(place)!;
    };
    blockAt(following[0]);
    for (const [place, target] of this.targets) list[place]!.uses = [label(blockAt(following[target]))];
    const blocks: MachineBlock[] = [];
    list.forEach((each, place) => {
      const block = starts.get(place);
      if (block) block.id = blocks.push(block) - 1;
      if (each) blocks.at(-1)!.instructions.push(each);
    });
    return blocks;
  }

  private nameAt(place: number): Mnemonic | undefined {
    return this.list[place]?.opcode.mnemonic;
  }

  /** One that only the instruction before it leads to. */
  private isLoneJump(place: number): boolean {
    return this.nameAt(place) === "s_branch" && !this.entered.has(place);
  }

  private skipsLittle(from: number, target: number): boolean {
    for (let [place, count] = [from, 1]; place !== target; place = this.following[place + 1], count++)
      if (count > MAX_UNSKIPPED || !isHarmless(this.list[place])) return false;
    return true;
  }

  private remove(place: number): void {
    this.list[place] = undefined;
    this.targets.delete(place);
  }
}

/** With no lanes it does nothing. */
function isHarmless(instruction: MachineInstruction | undefined): boolean {
  return instruction?.opcode.unit === "valu" && !(instruction.opcode.traits & Trait.lanes);
}
