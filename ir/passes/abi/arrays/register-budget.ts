/**
 * How many registers a function's private arrays may take.
 *
 * A block's threads share one register file, so a kernel that needs more registers can no longer be launched with as
 * many threads. With launch bounds the assembler sees to that, and the danger is only spilling. Without, the kernel is
 * held to the limit that it seems to be within already: 64 registers for 1,024 threads, 128 for 512, and so on.
 */
import type { Target } from "../../../../support/target.ts";
import { LoopForest } from "../../../analysis/loops.ts";
import { type IrFunction, isInstruction, terminatorOf } from "../../../ir.ts";
import { filled } from "../../../tables.ts";
import { I1, sizeOf } from "../../../types.ts";
import { WORD } from "./storage.ts";

const MAX_THREAD_REGISTERS = 255;
/** For the addresses and temporaries that instruction selection adds. */
const RESERVED_REGISTERS = 8;
/** So few make no more difference than any other optimisation does. */
const ALWAYS_AFFORDABLE = 8;
/** A device function does not know its kernels' limits. */
const OUTSIDE_KERNELS = 16;

export class RegisterBudget {
  private readonly fn: IrFunction;
  private readonly target: Target;
  private readonly maxThreads: number | undefined;
  private spent = 0;
  private estimate: { pressure: number; limit: number } | undefined;

  /** `maxThreads` asks what would be if the kernel had that bound. */
  constructor(fn: IrFunction, target: Target, maxThreads = fn.kernel?.maxThreads) {
    this.maxThreads = maxThreads;
    this.fn = fn;
    this.target = target;
  }

  allows(words: number): boolean {
    const total = this.spent + words;
    if (total <= ALWAYS_AFFORDABLE || !this.fn.kernel) return total <= OUTSIDE_KERNELS;
    const { pressure, limit } = this.estimated();
    return pressure + total <= limit;
  }

  spend(words: number): void {
    this.spent += words;
  }

  limitToImpose(): number | undefined {
    return this.fn.kernel && !this.maxThreads && this.spent > ALWAYS_AFFORDABLE ? this.estimated().limit : undefined;
  }

  private estimated(): { pressure: number; limit: number } {
    if (this.estimate) return this.estimate;
    const { occupancy, maxBlockThreads } = this.target;
    const { maxThreads } = this;
    const { minBlocks = 1, maxRegisters = MAX_THREAD_REGISTERS } = this.fn.kernel!;
    const pressure = RESERVED_REGISTERS + peakPressure(this.fn, this.target);
    let limit = Math.floor(occupancy.registers / (maxThreads ? maxThreads * minBlocks : maxBlockThreads));
    while (!maxThreads && limit < pressure) limit *= 2;
    return (this.estimate = { pressure, limit: Math.min(limit, maxRegisters) });
  }
}

/** Roughly the most words that are live at once: each value lives from its definition to its last use or loop. */
function peakPressure(fn: IrFunction, target: Target): number {
  const instructions = fn.blocks.flatMap((block) => block.instructions);
  const places = filled(fn.valueCount, 0);
  instructions.forEach(({ id }, place) => (places[id] = place));
  const forest = new LoopForest(fn);
  const lastUses = places.slice();
  for (const user of instructions) {
    user.operands.forEach((value, operand) => {
      if (!isInstruction(value)) return;
      const block = user.op === "phi" ? user.targets[operand] : user.block;
      let last = places[(user.op === "phi" ? terminatorOf(block) : user).id];
      for (let loop = forest.loopOf(block); loop && !forest.contains(loop, value.block); loop = loop.parent) {
        last = Math.max(last, places[terminatorOf(loop.blocks.at(-1)!).id]);
      }
      lastUses[value.id] = Math.max(lastUses[value.id], last);
    });
  }
  const changes = filled(instructions.length, 0);
  for (const { id, type, op } of instructions) {
    const words = type === I1 || op === "alloca" ? 0 : Math.ceil(sizeOf(type, target) / WORD);
    changes[places[id]] += words;
    changes[lastUses[id]] -= words;
  }
  let live = 0;
  return changes.reduce((peak, change) => Math.max(peak, (live += change)), 0);
}
