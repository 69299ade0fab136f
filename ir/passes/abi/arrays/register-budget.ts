/**
 * How many registers a function's private arrays may take.
 *
 * A block's threads share one register file, so a kernel that needs more registers can no longer be launched with as
 * many threads. With launch bounds the assembler sees to that, and the danger is only spilling. Without, the kernel is
 * held to the limit that it seems to be within already: 64 registers for 1,024 threads, 128 for 512, and so on.
 */
import type { Target } from "../../../../support/target.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { Pressure } from "../../../analysis/pressure.ts";
import type { IrFunction, LaunchBounds } from "../../../ir.ts";
import { filled } from "../../../tables.ts";
import type { Table } from "../analysis/table.ts";
import { wordsOf } from "./storage.ts";

const MAX_THREAD_REGISTERS = 255;
/** The estimate may be this many times too high, so only a kernel that is further past a limit is surely past it. */
const OVERESTIMATE = 1.5;
/** So few make no more difference than any other optimisation does. */
const ALWAYS_AFFORDABLE = 8;
/** A device function does not know its kernels' limits. */
const OUTSIDE_KERNELS = 16;

export class RegisterBudget {
  private readonly bounds: LaunchBounds | undefined;
  private readonly order: number[];
  /** At each place in the function: the words that values need, and those that arrays have been given. */
  private readonly pressure: number[];
  private readonly spent: number[];
  private readonly limit: number;
  /** Whether imposing the limit may cost more than any array gains. */
  private readonly wouldSpillElsewhere: boolean;

  /** `order` gives the instructions' places, as `ObjectAnalysis` has them. */
  constructor(fn: IrFunction, bounds: LaunchBounds | undefined, order: number[], graph: CallGraph, target: Target) {
    this.bounds = bounds;
    this.order = order;
    const callees = graph.reachableFrom(fn).filter((callee) => callee !== fn);
    this.pressure = new Pressure(fn, target, highest(callees.map((callee) => new Pressure(callee, target).peak))).words;
    this.spent = filled(this.pressure.length, 0);
    const { maxThreads, maxRegisters = MAX_THREAD_REGISTERS } = bounds ?? {};
    let limit = shareOfRegisters(bounds ?? {}, target);
    const peak = highest(this.pressure);
    if (!maxThreads) while (limit * OVERESTIMATE < peak) limit *= 2;
    this.limit = Math.min(limit, maxRegisters);
    this.wouldSpillElsewhere = !maxThreads && peak > this.limit;
  }

  allows(table: Table): boolean {
    const words = wordsOf(table);
    const [first, last] = this.lifetimeOf(table);
    for (let place = first; place <= last; place++) {
      const spare = this.wouldSpillElsewhere ? 0 : this.limit - this.pressure[place];
      const room = this.bounds ? Math.max(spare, ALWAYS_AFFORDABLE) : OUTSIDE_KERNELS;
      if (this.spent[place] + words > room) return false;
    }
    return true;
  }

  spend(table: Table): void {
    const words = wordsOf(table);
    const [first, last] = this.lifetimeOf(table);
    for (let place = first; place <= last; place++) this.spent[place] += words;
  }

  limitToImpose(): number | undefined {
    return this.bounds && !this.bounds.maxThreads && highest(this.spent) > ALWAYS_AFFORDABLE ? this.limit : undefined;
  }

  /** From the first access to the last, so that the arrays of a helper that is inlined many times do not add up. */
  private lifetimeOf({ accesses }: Table): [number, number] {
    const places = accesses.map(({ user }) => this.order[user.id]);
    return [places.reduce((first, place) => Math.min(first, place), Infinity), highest(places)];
  }
}

/** The most words that are live at once, or infinity if there is a call. */
export function peakPressure(fn: IrFunction, target: Target): number {
  return new Pressure(fn, target, Infinity).peak;
}

/** How many more words a kernel could keep alive before its launch bounds make it spill. */
export function spareRegisters(fn: IrFunction, target: Target): number {
  return fn.kernel?.maxThreads ? shareOfRegisters(fn.kernel, target) - new Pressure(fn, target).peak : Infinity;
}

/** Each thread's, where as many are resident as the bounds ask for, or else as a block can have. */
function shareOfRegisters({ maxThreads, minBlocks = 1 }: Partial<LaunchBounds>, target: Target): number {
  return Math.floor(target.occupancy.registers / (maxThreads ? maxThreads * minBlocks : target.maxBlockThreads));
}

function highest(numbers: number[]): number {
  return numbers.reduce((most, number) => Math.max(most, number), 0);
}
