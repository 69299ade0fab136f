/**
 * When each private variable holds something that may still be read.
 *
 * Instructions are numbered in the function's order, where control moves to lower numbers only along a cycle. So a
 * variable matters from its first access to its last, and throughout any cycle that has one of them.
 *
 * A write of the whole variable does better, and so does the mark of its start. What an access sees after it cannot be
 * older, so a loop around both carries nothing from round to round.
 *
 * Once a variable's address escapes, its accesses are not known, and only marks bound it: it matters wherever control
 * can get from a start without passing an end.
 *
 * A variable whose address is compared with another's has no lifetime here, since the two must differ even while they
 * hold nothing.
 */
import { lastAtOrBefore } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { type Block, type Instruction, instructionsOf, type IrFunction, successorsOf, type Value } from "../ir.ts";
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
  const timeline = new Timeline(fn);
  const spansOf = (alloca: Alloca, uses: Instruction[]): Span[] => {
    if (!aliases.isConfined(alloca)) return timeline.spansBetweenMarks(uses);
    const accesses = uses.filter((use) => !isMark(use, "end"));
    if (accesses.length === 0) return [];
    const isFresh = (access: Instruction): boolean => isMark(access, "start") || overwrites(access, alloca, aliases);
    return timeline.spansAfterWrites(accesses, isFresh) ?? [timeline.spanOf(accesses)];
  };
  return Array.from(usesByVariable(fn, aliases), ([alloca, uses]) => ({ alloca, spans: spansOf(alloca, uses) }))
    .filter(({ spans }) => spans.length > 0)
    .sort((a, b) => a.spans[0].first - b.spans[0].first);
}

function isMark({ op, detail }: Instruction, point: "start" | "end"): boolean {
  return op === "lifetime" && detail === point;
}

/** The instructions with effects that are given a pointer into it, in order. */
function usesByVariable(fn: IrFunction, aliases: AliasAnalysis): Map<Alloca, Instruction[]> {
  const uses = new Map<Alloca, Instruction[]>();
  const compared: Value[] = [];
  for (const instruction of instructionsOf(fn)) {
    if (instruction.op === "icmp" && instruction.operands[0].type.kind === "pointer") {
      const [left, right] = instruction.operands.map((operand) => aliases.originOf(operand));
      if (left && right && left !== right && right.op !== "constant") compared.push(left, right);
    }
    if (!effectsOf(instruction)) continue;
    for (const operand of instruction.operands) {
      const alloca = aliases.originOf(operand);
      if (alloca?.op !== "alloca") continue;
      if (!uses.has(alloca)) uses.set(alloca, []);
      uses.get(alloca)!.push(instruction);
    }
  }
  // The marks of one that escapes keep it apart from all that are in scope with it.
  for (const origin of compared) if (aliases.isConfined(origin)) uses.delete(origin as Alloca);
  return uses;
}

function overwrites(access: Instruction, alloca: Alloca, aliases: AliasAnalysis): boolean {
  const { op, operands } = access;
  if (op !== "store" && op !== "memset" && op !== "memcpy") return false;
  const isWhole = operands[0] === alloca && aliases.locationOf(access).size === alloca.detail.size;
  return isWhole && aliases.originOf(operands[1]) !== alloca;
}

function joinAdjacent(pieces: Span[]): Span[] {
  const spans: Span[] = [];
  for (const piece of pieces.sort((a, b) => a.first - b.first)) {
    const span = spans.at(-1);
    if (span && piece.first <= span.last + 1) span.last = Math.max(span.last, piece.last);
    else spans.push(piece);
  }
  return spans;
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
      const first = this.startOf(block);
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

  /** None unless there are marks of both kinds, and they enclose every use: a program may outstay its variables. */
  spansBetweenMarks(uses: Instruction[]): Span[] {
    const pointOf = ({ id }: Instruction): number => this.points[id];
    const ends = uses.filter((use) => isMark(use, "end")).map(pointOf);
    if (ends.length === 0) return [];
    const pieces: Span[] = [];
    const entered = new Set<Block>();
    const follow = (block: Block, first: number): void => {
      const end = ends[1 + lastAtOrBefore(ends, first - 1, (point) => point)] ?? Infinity;
      pieces.push({ first, last: Math.min(end, this.endOf(block)) });
      if (end > this.endOf(block)) for (const successor of successorsOf(block)) entered.add(successor);
    };
    for (const use of uses) if (isMark(use, "start")) follow(use.block, pointOf(use));
    for (const block of entered) follow(block, this.startOf(block));

    const spans = joinAdjacent(pieces);
    const isInside = (point: number): boolean =>
      point <= spans[lastAtOrBefore(spans, point, ({ first }) => first)]?.last;
    return uses.every((use) => isMark(use, "end") || isInside(pointOf(use))) ? spans : [];
  }

  private startOf({ instructions }: Block): number {
    return this.points[instructions[0].id];
  }

  private endOf({ instructions }: Block): number {
    return this.points[instructions.at(-1)!.id];
  }
}
