/**
 * Puts before a loop a copy of its body for each value that the counter may have. A copy runs if the counter has its
 * value. One that meets an exit hands on the header's values as they were, so no later copy runs, and the loop itself
 * comes to the same exit. Nothing that is done before an exit may therefore have an effect, and the latch has no exit.
 *
 *     for (; i < n; i++) f(a[i]);      =>      if (i == 0 && i < n) f(a[i++]);  if (i == 1 && i < n) f(a[i++]);  …
 */
import type { Target } from "../../../support/target.ts";
import { isAlignedElement } from "../../analysis/address.ts";
import { canSpeculate } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { Cloner } from "../../clone.ts";
import { constant, createBlock, FALSE, TRUE } from "../../create.ts";
import { incomingValue, phisOf, renamePredecessor } from "../../edges.ts";
import { type Instruction, instructionsOf, type IrFunction, successorsOf, terminatorOf, type Value } from "../../ir.ts";
import { walkOfAccess, type Walk } from "./array-walk.ts";
import { type Loops, preheaderOf, reopen } from "./prepare.ts";

/**
 * One copy. `state` has the values of the header's phis before it, and `inside` those that it starts from if it runs.
 */
interface Turn {
  readonly isDue: Value;
  readonly state: Value[];
  readonly inside: Value[];
}

export function unrollInTurns(fn: IrFunction, walk: Walk, values: number[], loops: Loops, target: Target): void {
  const { loop, counter } = walk;
  const preheader = preheaderOf(loop);
  const phis = phisOf(loop.header);
  const builder = new Builder(fn);
  const cloner = new Cloner(fn, fn);
  const emitTurn = needsNoBranch(walk, loops, target) ? emitWithSelects : emitWithBranches;
  reopen(builder, preheader);
  let state = phis.map((phi) => incomingValue(phi, preheader));
  const place = phis.indexOf(counter);
  for (const value of values.map((number) => constant(counter.type, number))) {
    const turn = { isDue: builder.icmp("eq", state[place], value), state, inside: state.with(place, value) };
    state = emitTurn(builder, cloner, walk, turn);
    cloner.forget(loop.blocks);
  }
  builder.jump(loop.header);
  phis.forEach((phi, index) => (phi.operands[phi.targets.indexOf(preheader)] = state[index]));
  renamePredecessor(loop.header, preheader, builder.block);
}

function emitWithBranches(builder: Builder, cloner: Cloner, { loop }: Walk, { isDue, state, inside }: Turn): Value[] {
  const [test, join] = [builder.block, createBlock(builder.fn, "turn")];
  const copies = cloner.cloneBlocks(loop.blocks);
  builder.branch(isDue, copies[0], join);
  copies[0].unroll = undefined;
  phisOf(copies[0]).forEach((phi, index) => Object.assign(phi, { operands: [inside[index]], targets: [test] }));
  for (const terminator of copies.map(terminatorOf)) {
    terminator.targets = terminator.targets.map((to) => (copies.indexOf(to) > 0 ? to : join));
  }
  const sources = [test, ...copies.filter((copy) => successorsOf(copy).includes(join))];
  const [latch] = loop.latches;
  builder.fn.blocks.push(...copies, join);
  builder.block = join;
  return phisOf(loop.header).map((phi, index) => {
    const next = cloner.copyOf(incomingValue(phi, latch));
    const operands = sources.map((source) => (source === cloner.copyOfBlock(latch) ? next : state[index]));
    return builder.phi(phi.type, operands, [...sources]);
  });
}

/** Whether the loop is a straight line that touches nothing but elements that the walk keeps within their arrays. */
function needsNoBranch({ loop, counter }: Walk, loops: Loops, target: Target): boolean {
  const isHarmless = (instruction: Instruction): boolean =>
    canSpeculate(instruction) ||
    ["br", "condbr"].includes(instruction.op) ||
    (instruction.op === "phi" && instruction.block === loop.header) ||
    ((instruction.op === "load" || instruction.op === "store") &&
      walkOfAccess(instruction, loops, target)?.counter === counter &&
      isAlignedElement(instruction.operands[0], instruction.detail.align));
  return loop.blocks.every(
    (block) =>
      successorsOf(block).filter((to) => loops.forest.contains(loop, to)).length === 1 &&
      block.instructions.every(isHarmless),
  );
}

function emitWithSelects(builder: Builder, cloner: Cloner, { loop }: Walk, { isDue, state, inside }: Turn): Value[] {
  const phis = phisOf(loop.header);
  phis.forEach((phi, index) => cloner.map(phi, inside[index]));
  let runs = isDue;
  for (const instruction of instructionsOf(loop)) {
    const [first, second] = instruction.operands.map((operand) => cloner.copyOf(operand));
    builder.position = instruction.position;
    if (instruction.op === "condbr") {
      const stays = loop.blocks.includes(instruction.targets[0]) ? first : builder.binary("xor", first, TRUE);
      runs = builder.select(runs, stays, FALSE);
    } else if (instruction.op === "store") {
      const { align } = instruction.detail;
      builder.store(first, builder.select(runs, second, builder.load(second.type, first, align)), align);
    } else if (instruction.op !== "phi" && instruction.op !== "br") {
      builder.keep(cloner.cloneInstruction(instruction, builder.block));
    }
  }
  return phis.map((phi, index) =>
    builder.select(runs, cloner.copyOf(incomingValue(phi, loop.latches[0])), state[index]),
  );
}
