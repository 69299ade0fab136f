/**
 * Roughly how many registers a function needs at each place. A value lives from its definition to its last use, or to
 * the end of the loop that uses it. Places are the instructions' numbers, in the function's order.
 */
import type { Target } from "../../support/target.ts";
import { type Instruction, instructionsOf, type IrFunction, isInstruction, spaceOf, terminatorOf } from "../ir.ts";
import { filled } from "../tables.ts";
import { I1, POINTER, sizeOf } from "../types.ts";
import { decomposeAddress } from "./address.ts";
import { LoopForest } from "./loops.ts";

const REGISTER_BYTES = 4;
/** For the addresses and temporaries that instruction selection adds. */
const RESERVED_REGISTERS = 8;

export class Pressure {
  /** By place. */
  readonly words: number[];
  readonly peak: number;
  /** By value id. */
  private readonly places: number[];
  private readonly lastUses: number[];

  /** A call needs `calleeWords` more. */
  constructor(fn: IrFunction, target: Target, calleeWords = 0) {
    const instructions = instructionsOf(fn);
    this.places = filled(fn.valueCount, 0);
    instructions.forEach(({ id }, place) => (this.places[id] = place));
    this.lastUses = this.places.slice();
    const loops = new LoopForest(fn);
    for (const user of instructions) this.noteUses(user, loops);

    const changes = filled(instructions.length, 0);
    for (const instruction of instructions) {
      const words = needsNoRegister(instruction) ? 0 : Math.ceil(sizeOf(instruction.type, target) / REGISTER_BYTES);
      changes[this.placeOf(instruction)] += words;
      changes[this.lastUseOf(instruction)] -= words;
    }
    let live = RESERVED_REGISTERS;
    this.words = changes.map(
      (change, place) => (live += change) + (instructions[place].op === "call" ? calleeWords : 0),
    );
    this.peak = this.words.reduce((most, words) => Math.max(most, words), 0);
  }

  placeOf({ id }: Instruction): number {
    return this.places[id];
  }

  lastUseOf({ id }: Instruction): number {
    return this.lastUses[id];
  }

  /** A test of whether a value is live anywhere that more than so many words are. */
  livesAcrossMoreThan(limit: number): (value: Instruction) => boolean {
    let count = 0;
    const crowdedBefore = this.words.map((words) => (words > limit ? count++ : count));
    return (value) => crowdedBefore[this.lastUseOf(value)] > crowdedBefore[this.placeOf(value)];
  }

  private noteUses(user: Instruction, loops: LoopForest): void {
    user.operands.forEach((value, operand) => {
      if (!isInstruction(value)) return;
      const block = user.op === "phi" ? user.targets[operand] : user.block;
      let last = this.placeOf(user.op === "phi" ? terminatorOf(block) : user);
      for (let loop = loops.loopOf(block); loop && !loops.contains(loop, value.block); loop = loop.parent) {
        last = Math.max(last, this.placeOf(terminatorOf(loop.blocks.at(-1)!)));
      }
      this.lastUses[value.id] = Math.max(this.lastUses[value.id], last);
    });
  }
}

/** Conditions have registers of their own, and instructions can name an argument or a stack slot directly. */
function needsNoRegister({ op, type, operands }: Instruction): boolean {
  if (op !== "load") return type === I1 || type === POINTER.private || type === POINTER.parameter;
  return spaceOf(operands[0]) === "parameter" && decomposeAddress(operands[0]).indices.length === 0;
}
