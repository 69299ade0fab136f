/**
 * Where each word of each register is live. Instruction `n` reads at position `2n` and writes at `2n + 1`.
 *
 * A vector instruction leaves idle lanes alone, so a VGPR is live just as one lane would see it: while the wave runs
 * one arm of a branch, the other arm's values may share its registers. An SGPR belongs to the whole wave, and stays
 * live through everything that is laid out between its definition and its last use.
 *
 * A range also says what it holds, so that a copy may share a register with its original while both are live.
 */
import { filled } from "../../../ir/tables.ts";
import { type Operand, type Register, sgpr, vcc, vgpr, type Virtual } from "../isa/machine.ts";
import { Trait } from "../isa/opcodes.ts";
import { type Bank, isMove, type VirtualCode } from "../virtual-code.ts";
import { addRange, type Ranges, UNIQUE } from "./ranges.ts";

export interface Move {
  readonly to: Operand;
  readonly from: Operand;
  readonly loopDepth: number;
}

/** Registers from here on are special, or stand for ones that are chosen later. */
export const FIXED_REGISTERS: Record<Bank, number> = { sgpr: 108, vgpr: 256 };

/** A VGPR that is live through more regions than this is treated as an SGPR is, which bounds the work for each. */
const MAX_WALK = 200;

const NO_RANGES: Ranges = [];

export class Liveness {
  /** By register: the index of its first word. */
  readonly firstWords: number[] = [];
  /** By word. */
  readonly ranges: Ranges[] = [];
  /** By register: how often it is read and written, at a guess. */
  readonly weights: number[];
  /** Where the code names physical registers. */
  readonly fixed: Record<Bank, Ranges[]> = { sgpr: [], vgpr: [] };
  readonly moves: Move[] = [];
  private readonly code: VirtualCode;
  /** By word: its register, the region that last named it, the one that defines it, and what it holds. */
  private readonly owners: number[] = [];
  private readonly lastRegions: number[];
  private readonly homes: number[];
  private readonly contents: number[];
  /** By word: the other regions that read it. */
  private readonly readers = new Map<number, number[]>();
  /** By region, and one more for the end. */
  private readonly starts = [0];

  constructor(code: VirtualCode) {
    this.code = code;
    code.registers.forEach(({ count }, id) => {
      this.firstWords.push(this.ranges.length);
      for (let word = 0; word < count; word++) {
        this.ranges.push(NO_RANGES);
        this.owners.push(id);
      }
    });
    this.weights = filled(code.registers.length, 0);
    this.lastRegions = filled(this.ranges.length, -1);
    this.homes = filled(this.ranges.length, -1);
    this.contents = filled(this.ranges.length, UNIQUE);
    for (const { blocks } of code.regions)
      this.starts.push(
        blocks.reduce((end, { instructions }) => end + 2 * instructions.length, this.starts.at(-1)! + 2),
      );
    code.regions.forEach((_, region) => this.scan(region));

    const visited = filled(code.regions.length, -1);
    for (let word = 0; word < this.ranges.length; word++) {
      const { bank, role } = code.registers[this.owners[word]];
      const readers = this.readers.get(word);
      const isSettled = bank === "sgpr" ? role === "phi" : !readers || this.extendToDefinition(word, readers, visited);
      if (!isSettled) this.extendThroughout(word, readers);
    }
  }

  /** The position after the last. */
  get end(): number {
    return this.starts.at(-1)!;
  }

  private scan(region: number): void {
    const { blocks, loopDepth } = this.code.regions[region];
    const weight = 8 ** Math.min(loopDepth, 6);
    const { family, replaysMemory } = this.code.chip;
    let position = this.starts[region] + 2;
    for (const { instructions } of blocks) {
      for (const instruction of instructions) {
        const { opcode, defs, uses } = instruction;
        // An access that is replayed must still find its address.
        const writesEarly =
          (family === "gfx11" && opcode.traits & Trait.earlyClobber) || (replaysMemory && opcode.unit === "smem");
        const source = isMove(instruction) ? uses[0] : undefined;
        if (source) this.moves.push({ to: defs[0], from: source, loopDepth });
        for (const use of uses) {
          if (use.kind === "virtual") this.read(use, region, position, weight);
          else if (use.kind === "sgpr" || use.kind === "vgpr") this.noteFixed(use, position, false);
        }
        for (const def of defs) {
          if (def.kind === "virtual") this.write(def, source, region, writesEarly ? position : position + 1, weight);
          else if (def.kind === "sgpr" || def.kind === "vgpr") this.noteFixed(def, position + 1, true);
        }
        if (opcode.traits & Trait.calls) {
          const changes = this.code.calls.get(instruction)!.changes!;
          for (const changed of [sgpr(0, changes.sgpr), vgpr(0, changes.vgpr), vcc(this.code.chip)])
            this.noteFixed(changed, position + 1, true);
        }
        position += 2;
      }
    }
  }

  private read({ id, offset, count }: Virtual, region: number, position: number, weight: number): void {
    const { role } = this.code.registers[id];
    this.weights[id] += weight;
    for (let word = this.firstWords[id] + offset, end = word + count; word < end; word++) {
      const ranges = this.ranges[word];
      if (this.lastRegions[word] === region) ranges[ranges.length - 2] = position + 1;
      else {
        this.lastRegions[word] = region;
        this.append(word, this.starts[region], position + 1, this.contents[word]);
        if (role === "phi" || role === "parked") continue;
        if (!this.readers.get(word)?.push(region)) this.readers.set(word, [region]);
      }
    }
  }

  private write(
    { id, offset, count }: Virtual,
    source: Operand | undefined,
    region: number,
    position: number,
    weight: number,
  ): void {
    const { registers } = this.code;
    const { role, bank } = registers[id];
    const isCopy = source?.kind === "virtual" && registers[source.id].bank === bank;
    this.weights[id] += weight;
    for (let index = 0; index < count; index++) {
      const word = this.firstWords[id] + offset + index;
      const copied = isCopy ? this.contents[this.firstWords[source.id] + source.offset + index] : UNIQUE;
      if (role === "value") this.contents[word] = copied === UNIQUE ? word : copied;
      this.lastRegions[word] = this.homes[word] = region;
      if (role === "phi") this.append(word, position, this.starts[region + 1], copied);
      else this.append(word, position, (position | 1) + 1, this.contents[word]);
    }
  }

  /** Most words have one range, and a list that grows by `push` takes room for six. */
  private append(word: number, start: number, end: number, content: number): void {
    if (this.ranges[word] === NO_RANGES) this.ranges[word] = [start, end, content];
    else addRange(this.ranges[word], start, end, content);
  }

  /** A physical register is live from where it is written, or from the entry, to where it is read. */
  private noteFixed({ kind, index, count }: Register, position: number, isWritten: boolean): void {
    const bank = kind as Bank;
    for (let register = index; register < index + count && register < FIXED_REGISTERS[bank]; register++) {
      const ranges = (this.fixed[bank][register] ??= []);
      if (isWritten) addRange(ranges, position, position + 1, UNIQUE);
      else if (ranges.length === 0) ranges.push(0, position + 1, UNIQUE);
      else ranges[ranges.length - 2] = position + 1;
    }
  }

  /** One range, from a word's definition to its last use or to the end of the loops that repeat that use. */
  private extendThroughout(word: number, readers: readonly number[] = []): void {
    const ranges = this.ranges[word];
    if (ranges.length <= 3) return;
    let end = ranges.at(-2)!;
    for (const reader of readers) {
      for (let { loop } = this.code.regions[reader]; loop && loop.first > this.homes[word]; loop = loop.outer)
        end = Math.max(end, this.starts[loop.last + 1]);
    }
    this.ranges[word] = [ranges[0], end, this.contents[word]];
  }

  /** Walks backwards from the regions that read a word until every path has met its definition, or gives up. */
  private extendToDefinition(word: number, readers: readonly number[], visited: number[]): boolean {
    const { regions } = this.code;
    const [home, ranges, content] = [this.homes[word], this.ranges[word], this.contents[word]];
    const work = readers.slice();
    const liveOut: number[] = [];
    for (let region = work.pop(); region !== undefined; region = work.pop()) {
      for (const predecessor of regions[region].predecessors) {
        if (visited[predecessor] === word) continue;
        visited[predecessor] = word;
        if (liveOut.push(predecessor) > MAX_WALK) return false;
        if (predecessor !== home) work.push(predecessor);
      }
    }
    const definition = ranges.findLast((start, at) => at % 3 === 0 && start < this.starts[home + 1])!;
    const merged: Ranges = [];
    let next = 0;
    const append = (start: number, end: number): void => {
      if (merged.length === 0 || merged.at(-2)! < start) merged.push(start, end, content);
      else merged[merged.length - 2] = Math.max(merged.at(-2)!, end);
    };
    for (const region of liveOut.sort((a, b) => a - b)) {
      const start = region === home ? definition : this.starts[region];
      for (; next < ranges.length && ranges[next] < start; next += 3) append(ranges[next], ranges[next + 1]);
      append(start, this.starts[region + 1]);
    }
    for (; next < ranges.length; next += 3) append(ranges[next], ranges[next + 1]);
    this.ranges[word] = merged;
    return true;
  }
}
