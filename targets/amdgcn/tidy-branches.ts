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

/** Places are indices in the flat list of instructions. */
export function tidyBranches(chip: Chip, blocks: MachineBlock[]): MachineBlock[] {
  const list: (MachineInstruction | undefined)[] = [];
  const starts = new Map<MachineBlock, number>();
  for (const block of blocks) {
    starts.set(block, list.length);
    for (const instruction of block.instructions) list.push(instruction);
  }
  // Lanes need not be gathered just to end.
  const end = list.length - 1;
  if (list[end]!.opcode.mnemonic === "s_endpgm" && list[end - 1]?.opcode.mnemonic.startsWith("s_or_b"))
    list[end - 1] = list[end];
  const isJump = (place: number): boolean => list[place]?.opcode.mnemonic === "s_branch";
  const targets = new Map<number, number>();
  list.forEach(
    (each, place) => each!.uses[0]?.kind === "label" && targets.set(place, starts.get(each!.uses[0].block)!),
  );
  for (let [place, target] of targets) {
    for (let hops = 0; hops < MAX_HOPS && isJump(target); hops++) target = targets.get(target)!;
    targets.set(place, target);
  }

  const entered = new Set(targets.values());
  const remove = (place: number): void => {
    list[place] = undefined;
    targets.delete(place);
  };
  let isReached = true;
  list.forEach((each, place) => {
    isReached ||= entered.has(place);
    if (!isReached) remove(place);
    else if (each!.opcode.traits & Trait.ends) isReached = false;
  });

  /** The first instruction that is left at or after each place. It is settled from the end backwards. */
  const following = Array.from({ length: list.length + 1 }, (_, place) => place);
  const skipsLittle = (from: number, target: number): boolean => {
    for (let [place, count] = [from, 0]; place !== target; place = following[place + 1])
      if (++count > MAX_UNSKIPPED || !isHarmless(list[place])) return false;
    return true;
  };
  for (let place = list.length - 1; place >= 0; place--) {
    const [branch, next] = [list[place], following[place + 1]];
    if (targets.has(place)) {
      const target = following[targets.get(place)!];
      const opposite = OPPOSITES[branch!.opcode.mnemonic];
      const onlyFollows =
        isJump(next) &&
        Array.from({ length: Math.min(next - place, MAX_HOPS) }).every((_, at) => !entered.has(place + 1 + at)) &&
        next - place <= MAX_HOPS;
      if (target === next || (opposite === "s_cbranch_execnz" && skipsLittle(next, target))) remove(place);
      else if (opposite && onlyFollows && target === following[next + 1]) {
        branch!.opcode = opcodeOf(chip, opposite);
        targets.set(place, targets.get(next)!);
        remove(next);
        following.fill(target, place + 1, next + 1);
      }
    }
    if (!list[place]) following[place] = following[place + 1];
  }

  const labels = new Map<number, MachineBlock>([[following[0], { id: 0, instructions: [] }]]);
  for (const [place, target] of targets) {
    if (!labels.has(following[target])) labels.set(following[target], { id: 0, instructions: [] });
    list[place]!.uses = [label(labels.get(following[target])!)];
  }
  const result: MachineBlock[] = [];
  list.forEach((each, place) => {
    if (labels.has(place)) labels.get(place)!.id = result.push(labels.get(place)!) - 1;
    if (each) result.at(-1)!.instructions.push(each);
  });
  return result;
}

/** With no lanes it does nothing. */
function isHarmless(instruction: MachineInstruction | undefined): boolean {
  return instruction?.opcode.unit === "valu" && !(instruction.opcode.traits & Trait.lanes);
}
