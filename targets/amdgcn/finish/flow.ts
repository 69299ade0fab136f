/** Forward dataflow that inserts instructions as it goes: the frame of both the wait and the hazard pass. */
import type { MachineBlock, MachineFunction, MachineInstruction } from "../isa/machine.ts";
import { Trait } from "../isa/opcodes.ts";

export interface Flow<State> {
  entry: State;
  copy(state: State): State;
  /** Makes `into` cover `from` too, and says whether that changed it. */
  join(into: State, from: State): boolean;
  /** Appends what takes the instruction's place to `out`, and updates the state. */
  step(state: State, instruction: MachineInstruction, out: MachineInstruction[]): void;
  /** Runs where control falls off the end of a block. */
  leave?(state: State, next: MachineBlock, out: MachineInstruction[]): void;
}

export function targetOf({ opcode, uses }: MachineInstruction): MachineBlock | undefined {
  return opcode.traits & Trait.branches && uses[0].kind === "label" ? uses[0].block : undefined;
}

/**
 * A block is rewritten again whenever the state at its start grows, so that its last version suits every path to it.
 * Blocks that nothing reaches are dropped.
 */
export function rewriteForward<State>(routine: MachineFunction, flow: Flow<State>): void {
  const { blocks } = routine;
  const indices = new Map(blocks.map((block, index) => [block, index]));
  const starts: (State | undefined)[] = blocks.map((_, index) => (index === 0 ? flow.entry : undefined));
  const isStale = blocks.map((_, index) => index === 0);
  const rewritten: (MachineInstruction[] | undefined)[] = blocks.map(() => undefined);

  const reach = (index: number, state: State): void => {
    const start = starts[index];
    if (!start) starts[index] = flow.copy(state);
    if (!start || flow.join(start, state)) isStale[index] = true;
  };

  const rewrite = (index: number): MachineInstruction[] => {
    const state = flow.copy(starts[index]!);
    const out: MachineInstruction[] = [];
    for (const instruction of blocks[index].instructions) {
      flow.step(state, instruction, out);
      const target = targetOf(instruction);
      if (target) reach(indices.get(target)!, state);
      if (instruction.opcode.traits & Trait.ends) return out;
    }
    if (index + 1 < blocks.length) {
      flow.leave?.(state, blocks[index + 1], out);
      reach(index + 1, state);
    }
    return out;
  };

  while (isStale.includes(true)) {
    for (let index = 0; index < blocks.length; index++) {
      if (!isStale[index]) continue;
      isStale[index] = false;
      rewritten[index] = rewrite(index);
    }
  }
  blocks.forEach((block, index) => (block.instructions = rewritten[index] ?? []));
  routine.blocks = blocks.filter((_, index) => rewritten[index]);
}

/** Whether control goes to another function, about which nothing is known. */
export function leavesFunction({ opcode }: MachineInstruction): boolean {
  return (opcode.traits & Trait.calls) !== 0 || opcode.mnemonic === "s_setpc_b64";
}
