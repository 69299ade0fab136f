/** Runs the threads of one block, each until it stops, and lets them go on as barriers and warp operations complete. */
import { type Triple, volumeOf } from "../shape.ts";
import { Fault } from "./fault.ts";
import type { Machine } from "./machine.ts";
import { History, RaceDetector } from "./races.ts";
import { Region } from "./region.ts";
import { compareProgress, formatId, NOWHERE, type Stop, Thread } from "./thread.ts";
import { Warp } from "./warp.ts";

/** A block that has polled for this many rounds makes way, since it may be waiting for another block. */
const ROUNDS_IN_A_TURN = 128;

/** Where a thread waits after a use of an uninitialised value. */
const HALTED: Stop = { kind: "barrier", name: "halted", site: NOWHERE };

/** The threads and shared memory of one resident block. When it ends, the next block uses them again. */
export class Block {
  id: Triple = [0, 0, 0];
  readonly threads: Thread[];
  private readonly machine: Machine;
  private readonly warps: Warp[] = [];
  private readonly shared: Region[];
  private readonly races: RaceDetector | undefined;
  private barriersPassed = 0;
  /** By the number of a counted barrier: the threads that have come to it. */
  private readonly arrivals = new Map<unknown, Set<Thread>>();
  /** An uninitialised value is often a race's doing, so its report waits until the other threads have had a turn. */
  private halted: { fault: Fault; thread: Thread } | undefined;

  constructor(machine: Machine) {
    const { memory, shape, code } = machine;
    const { warpSize } = code.target;
    this.machine = machine;
    this.threads = Array.from(
      { length: volumeOf(shape.block) },
      (_, index) => new Thread(index, shape.block, warpSize),
    );
    for (let first = 0; first < this.threads.length; first += warpSize) {
      this.warps.push(new Warp(this.threads.slice(first, first + warpSize)));
    }
    this.shared = code.shared.map(({ name, size = shape.sharedBytes }) => {
      const region = new Region("shared", memory.traffic.shared, size);
      return Object.assign(region, { name, history: memory.checks ? new History(size) : undefined });
    });
    this.races = memory.checks && this.shared.length > 0 ? new RaceDetector(this.threads, warpSize) : undefined;
  }

  begin(id: Triple): void {
    this.id = id;
    this.barriersPassed = 0;
    this.arrivals.clear();
    for (const thread of this.threads) {
      thread.ended = false;
      thread.lastEffect = undefined;
    }
    if (this.races) for (const region of this.shared) region.forget();
    this.races?.barrier();
  }

  /** Returns whether the block has ended. */
  takeTurn(): boolean {
    Object.assign(this.machine.memory, { shared: this.shared, races: this.races });
    for (let rounds = 0; rounds < ROUNDS_IN_A_TURN;) {
      for (const warp of this.warps) this.runWarp(warp);
      if (this.halted) this.fail(this.halted.thread, this.halted.fault);
      const waiting = this.threads.filter((thread) => !thread.ended);
      if (waiting.length === 0) return true;
      if (this.passCountedBarriers(waiting)) continue;
      if (waiting.some((thread) => thread.stop!.kind === "poll")) rounds++;
      else this.passBarrier(waiting);
    }
    return false;
  }

  fail(thread: Thread, fault: Fault): never {
    this.machine.memory.thread = thread;
    throw fault;
  }

  private runWarp(warp: Warp): void {
    let stopped = false;
    for (const lane of warp.lanes) {
      if (!lane.ended && (!lane.stop || lane.stop.kind === "poll")) this.resume(lane);
      stopped ||= !lane.ended;
    }
    if (!stopped) return;
    for (let group = warp.nextGroup(); group; group = warp.nextGroup()) {
      const { combine, masked } = group[0].stop!;
      combine?.(group);
      if (masked) this.races?.synchronize(group);
      for (const lane of group) this.resume(lane);
    }
  }

  private resume(thread: Thread): void {
    const { machine } = this;
    machine.memory.thread = thread;
    this.races?.switchTo(thread);
    try {
      if (!thread.coroutine) {
        thread.stack = machine.spareStacks.pop() ?? [];
        thread.coroutine = machine.code.start();
      }
      const next = thread.coroutine?.next();
      if (next && !next.done && next.value.kind !== "exit") {
        thread.stop = next.value;
        return;
      }
    } catch (thrown) {
      if (!this.races || !(thrown instanceof Fault) || thrown.kind === "race") throw thrown;
      if (thrown.kind !== "uninitialized" && !this.halted) throw thrown;
      this.halted ??= { fault: thrown, thread };
      thread.stop = HALTED;
      return;
    }
    thread.stop = thread.coroutine = undefined;
    thread.ended = true;
    thread.depth = thread.calls.length = 0;
    machine.spareStacks.push(thread.stack);
  }

  /** Returns whether any thread can now go on. */
  private passCountedBarriers(waiting: Thread[]): boolean {
    const counted = waiting.filter(({ stop }) => stop!.kind === "counted");
    for (const thread of counted) {
      if (!thread.stop) continue;
      const [number, count] = thread.operands;
      const arrived = (this.arrivals.get(number) ?? new Set<Thread>()).add(thread);
      this.arrivals.set(number, arrived);
      if (thread.stop.name === "arrive") thread.stop = undefined;
      if (arrived.size < (count as number)) continue;
      this.arrivals.delete(number);
      this.races?.synchronize([...arrived]);
      for (const each of arrived)
        if (each.stop?.kind === "counted" && each.operands[0] === number) each.stop = undefined;
    }
    return counted.some(({ stop }) => !stop);
  }

  /** Nothing can run, so every thread that is left must be at the same barrier. */
  private passBarrier(waiting: Thread[]): void {
    const stuck = waiting.find((thread) => thread.stop!.kind !== "barrier");
    if (stuck) this.fail(stuck, this.deadlockOf(stuck));
    if (this.machine.memory.checks && !waiting[0].stop!.anywhere) this.checkBarrier(waiting);
    waiting[0].stop!.combine?.(waiting);
    for (const thread of waiting) thread.stop = undefined;
    for (const thread of this.threads) thread.lastEffect = undefined;
    this.barriersPassed++;
    this.races?.barrier();
  }

  private checkBarrier(waiting: Thread[]): void {
    const [first] = waiting;
    const { site } = first.stop!;
    const apart = waiting.find((thread) => compareProgress(thread, first) !== 0);
    if (apart) {
      const level = first.calls.findIndex((call, index) => call !== apart.calls[index]);
      const [here, there] = [first, apart].map((thread) => (thread.calls[level] ?? thread.stop!.site).position);
      const other = `thread ${formatId(apart.id)}`;
      const notes = [{ position: there, message: `${other} waits here` }];
      this.fail(first, new Fault("divergent-barrier", here, `divergent barrier: ${other} waits at another one`, notes));
    }
    // A thread may return early, since hardware counts it as arrived. It may not go round the barrier and carry on.
    const barrier = first.calls[0] ?? site;
    if (waiting.length === this.threads.length) return;
    for (const { ended, lastEffect, id } of this.threads) {
      if (!ended || !lastEffect || !barrier.leadsTo(lastEffect)) continue;
      if (lastEffect.leadsTo(barrier) && (this.barriersPassed > 0 || lastEffect.order <= barrier.order)) continue;
      const other = `thread ${formatId(id)}`;
      const notes = [{ position: lastEffect.position, message: `${other} went on here` }];
      this.machine.memory.thread = first;
      return this.machine.suspect(
        new Fault("divergent-barrier", site.position, `divergent barrier: ${other} skips it`, notes),
      );
    }
  }

  private deadlockOf(stuck: Thread): Fault {
    const { kind, site } = stuck.stop!;
    if (kind === "counted")
      return new Fault("deadlock", site.position, "deadlock: too few threads come to this barrier");
    const missing = this.warps.find((warp) => warp.lanes.includes(stuck))!.missingFor(stuck)!;
    const other = `thread ${formatId(missing.id)}`;
    const message = `deadlock: the mask of this warp operation names ${other}, which never comes to it with that mask`;
    const notes = [{ position: missing.stop!.site.position, message: `${other} waits here` }];
    return new Fault("deadlock", site.position, message, notes);
  }
}
