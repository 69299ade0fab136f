/**
 * Races in shared memory: two threads touch a byte, one of them writes, and nothing orders the two.
 *
 * Threads run one at a time, so every access can be stamped with its thread and a time that only grows. A barrier
 * orders all that came before it, which is one comparison with the `epoch`. Finer order, from warp operations, locks
 * and fences, is kept in vector clocks, which are made only when a kernel uses those, and dropped at each barrier.
 * Two atomic or volatile accesses never race, and neither do threads that all write the same value.
 */
import type { Position } from "../../support/source.ts";
import { Fault } from "./fault.ts";
import type { Region } from "./region.ts";
import { formatId, type Thread } from "./thread.ts";

/** For each thread of the block, the stamp up to which its accesses are known to have happened. Never changed. */
export type Clock = Float64Array;

// A stamp is `time * TICK + 2 * thread + relaxed`.
const TICK = 2048;
const isRelaxed = (stamp: number): boolean => (stamp & 1) === 1;
const threadOf = (stamp: number): number => (stamp & (TICK - 1)) >> 1;

// Each cell of a history holds four accesses, each a stamp and then a position.
const WRITE = 0;
const READ = 2;
const OTHER_READ = 4;
/** A plain write that an atomic or volatile one has replaced. Others of that kind still race with it. */
const COVERED_WRITE = 6;
const CELL = 8;

/** A region's latest accesses: for each word, or for each byte once something narrower than a word is touched. */
export class History {
  /** Turns an offset into the number of its cell. */
  shift = 2;
  cells: Float64Array;
  /** By offset: what the last atomic or volatile write there made known to those who read it. */
  readonly published = new Map<number, Clock>();

  constructor(size: number) {
    this.cells = new Float64Array(Math.ceil(size / 4) * CELL);
  }

  /** Goes from words to bytes, if this access needs that. */
  refineFor(offset: number, size: number): void {
    if (((offset | size) & 3) !== 0 && this.shift !== 0) this.refine();
  }

  private refine(): void {
    const words = this.cells;
    this.cells = Float64Array.from(
      { length: words.length * 4 },
      (_, index) => words[Math.floor(index / (4 * CELL)) * CELL + (index % CELL)],
    );
    this.shift = 0;
  }
}

/** The order of events in one block. */
export class RaceDetector {
  private readonly threads: Thread[];
  private readonly warpSize: number;
  private thread: Thread;
  private time = 0;
  private now = 0;
  /** Earlier stamps are from before the last barrier. */
  private epoch = 0;
  /** By thread: its clock at its last fence, which its atomic and volatile writes publish. */
  private readonly fenced = new Map<Thread, Clock>();

  constructor(threads: Thread[], warpSize: number) {
    this.threads = threads;
    this.warpSize = warpSize;
    this.thread = threads[0];
  }

  switchTo(thread: Thread): void {
    this.thread = thread;
    this.now = (this.time += TICK) + 2 * thread.index;
  }

  barrier(): void {
    this.epoch = this.time += TICK;
    this.fenced.clear();
    for (const thread of this.threads) thread.clock = undefined;
  }

  /** Orders what these threads have done before what any of them does next. */
  synchronize(threads: Thread[]): void {
    const clock = this.join(threads.map((thread) => thread.clock));
    for (const thread of threads) {
      clock[thread.index] = this.time + TICK - 1;
      thread.clock = clock;
    }
  }

  fence(): void {
    this.synchronize([this.thread]);
    this.fenced.set(this.thread, this.thread.clock!);
    this.switchTo(this.thread);
  }

  read(region: Region, offset: number, size: number, position: Position, relaxed: boolean): void {
    const history = region.history!;
    history.refineFor(offset, size);
    const { cells, shift } = history;
    const stamp = relaxed ? this.now + 1 : this.now;
    if (relaxed) this.acquire(history.published.get(offset));
    for (let cell = (offset >> shift) * CELL, end = ((offset + size) >> shift) * CELL; cell < end; cell += CELL) {
      if (this.conflicts(cells[cell + WRITE], stamp)) {
        throw this.race(region, cell, WRITE, "read", position);
      }
      if (relaxed && this.conflicts(cells[cell + COVERED_WRITE], stamp)) {
        throw this.race(region, cell, COVERED_WRITE, "read", position);
      }
      if (
        cells[cell + READ] >= this.epoch &&
        this.isWorthKeeping(cells[cell + READ], cells[cell + OTHER_READ], relaxed)
      ) {
        cells[cell + OTHER_READ] = cells[cell + READ];
        cells[cell + OTHER_READ + 1] = cells[cell + READ + 1];
      }
      cells[cell + READ] = stamp;
      cells[cell + READ + 1] = position;
    }
  }

  /** Returns the race that this write makes unless it repeats the last one's value. */
  write(region: Region, offset: number, size: number, position: Position, relaxed: boolean): Fault | undefined {
    const history = region.history!;
    history.refineFor(offset, size);
    const { cells, shift } = history;
    const stamp = relaxed ? this.now + 1 : this.now;
    let race: Fault | undefined;
    for (let cell = (offset >> shift) * CELL, end = ((offset + size) >> shift) * CELL; cell < end; cell += CELL) {
      for (let access = WRITE; access < CELL; access += 2) {
        if (this.conflicts(cells[cell + access], stamp)) {
          race ??= this.race(region, cell, access, "write", position);
        }
      }
      if (race && cells[cell + WRITE] < this.epoch) throw race;
      if (relaxed && !isRelaxed(cells[cell + WRITE])) cells.copyWithin(cell + COVERED_WRITE, cell + WRITE, cell + READ);
      cells[cell + WRITE] = stamp;
      cells[cell + WRITE + 1] = position;
    }
    const released = relaxed ? this.fenced.get(this.thread) : undefined;
    if (released) history.published.set(offset, this.join([released, history.published.get(offset)]));
    return race;
  }

  private acquire(clock: Clock | undefined): void {
    if (clock && clock !== this.thread.clock) this.thread.clock = this.join([clock, this.thread.clock]);
  }

  private join(clocks: (Clock | undefined)[]): Clock {
    const joined = new Float64Array(this.threads.length);
    for (const clock of new Set(clocks)) {
      for (let index = 0; clock && index < joined.length; index++)
        joined[index] = Math.max(joined[index], clock[index]);
    }
    return joined;
  }

  private conflicts(earlier: number, stamp: number): boolean {
    if (earlier < this.epoch) return false;
    const other = threadOf(earlier);
    if (other === this.thread.index || (isRelaxed(earlier) && isRelaxed(stamp))) return false;
    return earlier > (this.thread.clock?.[other] ?? 0);
  }

  /** Of many readers two are kept: the latest, and the one least likely to be ordered with it. */
  private isWorthKeeping(latest: number, other: number, relaxed: boolean): boolean {
    const { index } = this.thread;
    const hasOther = other >= this.epoch;
    // A plain read races with more than an atomic one does.
    if (relaxed && !isRelaxed(latest) && (!hasOther || isRelaxed(other))) return true;
    if (threadOf(latest) === index || (hasOther && isRelaxed(latest) && !isRelaxed(other))) return false;
    return !hasOther || (threadOf(other) ^ index) < this.warpSize;
  }

  private race(region: Region, cell: number, access: number, action: string, position: Position): Fault {
    const { cells, shift } = region.history!;
    const other = `thread ${formatId(this.threads[threadOf(cells[cell + access])].id)}`;
    const earlier = access === WRITE || access === COVERED_WRITE ? "write" : "read";
    const where = `offset ${(cell / CELL) << shift} of ${region.name}`;
    const message = `race: no barrier stands between this ${action} at ${where} and a ${earlier} by ${other}`;
    return new Fault("race", position, message, [
      { position: cells[cell + access + 1], message: `the ${earlier} by ${other}` },
    ]);
  }
}
