/**
 * When each private variable holds something that may still be read.
 *
 * Instructions are numbered in the function's order, where control moves to lower numbers only along a cycle. So a
 * variable matters from its first access to its last, and throughout any cycle that has one of them.
 *
 * A write of the whole variable does better. What an access sees after it cannot be older than that write, so a loop
 * around both carries nothing from round to round. Codegen fills a new variable with `undef` to that end.
 *
 * All accesses must be known, so a variable whose address escapes has no lifetime here. Nor has one whose address is
 * compared with another's, since the two must differ even while they hold nothing.
 */
import type { Target } from "../../support/target.ts";
import { type Block, type Instruction, instructionsOf, type IrFunction } from "../ir.ts";
import { effectsOf } from "../opcodes.ts";
import { filled } from "../tables.ts";
import { AliasAnalysis } from "./alias.ts";
import { DominatorTree } from "./dominators.ts";
import { LoopForest } from "./loops.ts";

type Alloca = Instruction<"alloca">;

/** Of instruction numbers, with both ends. */
export interface Span {
  readonly first: number;
  last: number;
}

export interface Lifetime {
  readonly alloca: Alloca;
  /** In the order in which they start. */
  readonly spans: Span[];
}

/** In the order in which they start. */
export function lifetimesOf(fn: IrFunction, target: Target): Lifetime[] {
  const aliases = new AliasAnalysis(fn, target);
  const accesses = accessesByVariable(fn, aliases);
  if (accesses.size < 2) return [];

  const timeline = new Timeline(fn);
  const lifetimes = Array.from(accesses, ([alloca, list]): Lifetime => {
    const isFresh = (access: Instruction): boolean => overwrites(access, alloca, aliases);
    return { alloca, spans: timeline.spansAfterWrites(list, isFresh) ?? [timeline.spanOf(list)] };
  });
  return lifetimes.sort((a, b) => a.spans[0].first - b.spans[0].first);
}

function accessesByVariable(fn: IrFunction, aliases: AliasAnalysis): Map<Alloca, Instruction[]> {
  const accesses = new Map<Alloca, Instruction[]>();
  const compared: Alloca[] = [];
  for (const instruction of instructionsOf(fn)) {
    if (instruction.op === "icmp") {
      const [left, right] = instruction.operands.map((operand) => aliases.originOf(operand));
      if (left?.op === "alloca" && right?.op === "alloca" && left !== right) compared.push(left, right);
    }
    if (!effectsOf(instruction)) continue;
    for (const operand of instruction.operands) {
      const alloca = aliases.originOf(operand);
      if (alloca?.op !== "alloca" || !aliases.isConfined(alloca)) continue;
      if (!accesses.has(alloca)) accesses.set(alloca, []);
      accesses.get(alloca)!.push(instruction);
    }
  }
  for (const alloca of compared) accesses.delete(alloca);
  return accesses;
}

function overwrites(access: Instruction, alloca: Alloca, aliases: AliasAnalysis): boolean {
  const { op, operands } = access;
  if (op !== "store" && op !== "memset" && op !== "memcpy") return false;
  const isWhole = operands[0] === alloca && aliases.locationOf(access).size === alloca.detail.size;
  return isWhole && aliases.originOf(operands[1]) !== alloca;
}

class Timeline {
  /** By value id. */
  private readonly points: number[];
  /** For each block between the ends of a cycle. Cycles that overlap count as one. */
  private readonly cycles = new Map<Block, Span>();
  private readonly dominators: DominatorTree;
  /** Where each loop ends, in the order of their headers. */
  private readonly loopEnds: number[] = [];
  /** By block id: how many loops have begun by then. */
  private readonly loopsBegun: number[];
  private hasIrreducibleCycle = false;

  constructor(fn: IrFunction) {
    this.points = filled(fn.valueCount, 0);
    this.dominators = new DominatorTree(fn);
    this.loopsBegun = filled(fn.blockCount, 0);
    let point = 0;
    for (const block of fn.blocks) for (const { id } of block.instructions) this.points[id] = point++;

    const forest = new LoopForest(fn, this.dominators);
    for (const block of fn.blocks) {
      const loop = forest.loopOf(block);
      if (loop?.header === block) this.loopEnds.push(this.endOf(loop.blocks.at(-1)!));
      this.loopsBegun[block.id] = this.loopEnds.length;
    }

    let cycle: Span = { first: -1, last: -1 };
    for (const block of fn.blocks) {
      const first = this.points[block.instructions[0].id];
      if (cycle.last < first) cycle = { first, last: -1 };
      for (const latch of block.predecessors.filter((predecessor) => this.endOf(predecessor) >= first)) {
        cycle.last = Math.max(cycle.last, this.endOf(latch));
        this.hasIrreducibleCycle ||= !this.dominators.dominates(block, latch);
      }
      if (cycle.last >= first) this.cycles.set(block, cycle);
    }
  }

  spanOf(accesses: Instruction[]): Span {
    const [first, last] = [accesses[0], accesses.at(-1)!];
    return {
      first: this.cycles.get(first.block)?.first ?? this.points[first.id],
      last: this.cycles.get(last.block)?.last ?? this.points[last.id],
    };
  }

  /** One span from each fresh write on. Undefined unless each access can only be reached through the one before it. */
  spansAfterWrites(accesses: Instruction[], isFresh: (access: Instruction) => boolean): Span[] | undefined {
    if (this.hasIrreducibleCycle) return undefined;
    const spans: Span[] = [];
    let start: Block | undefined;
    let nextLoop = 0;
    for (const access of accesses) {
      const point = this.points[access.id];
      if (isFresh(access)) {
        start = access.block;
        nextLoop = this.loopsBegun[start.id];
        spans.push({ first: point, last: point });
      }
      if (!start || !this.dominators.dominates(start, access.block)) return undefined;
      const span = spans.at(-1)!;
      span.last = Math.max(span.last, point);
      // Any loop that has begun since the write may run first, not only those around the access: a way out of a loop
      // can be numbered before the rest of its body.
      while (nextLoop < this.loopsBegun[access.block.id]) span.last = Math.max(span.last, this.loopEnds[nextLoop++]);
    }
    return spans;
  }

  private endOf({ instructions }: Block): number {
    return this.points[instructions.at(-1)!.id];
  }
}
