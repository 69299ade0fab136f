/** A thread, and the places where it can stop to wait for others. */
import { NO_POSITION, type Position } from "../../support/source.ts";
import { coordinatesOf, type Triple } from "../shape.ts";
import type { Clock } from "./races.ts";
import type { Region } from "./region.ts";
import type { MaybeTaint } from "./taint.ts";

/** A place in the code. */
export interface Site {
  readonly position: Position;
  /** Grows along a function, with the whole of a loop before what follows it. */
  readonly order: number;
  /** Whether control can flow from here to another site of the same function. */
  leadsTo(other: Site): boolean;
}

export const NOWHERE: Site = { position: NO_POSITION, order: 0, leadsTo: () => false };

/** Sets the `reply` of each thread that takes part, from their `operands`. The threads are in order. */
export type Collective = (threads: Thread[]) => void;

export interface Stop {
  /**
   * - `poll`: only lets the others run, since it may be spinning on what they write.
   * - `barrier`: waits for the block.
   * - `sync`: waits for the lanes in its `mask` to come to an operation of the same name.
   * - `gather`: waits for the lanes that are behind it, then goes on with those that came to the same site.
   * - `counted`: PTX's named barrier, whose operands are its number and how many threads it takes. A thread that only
   *   `arrive`s does not wait.
   * - `exit`: ends the thread.
   */
  readonly kind: "poll" | "barrier" | "sync" | "gather" | "counted" | "exit";
  readonly name: string;
  readonly site: Site;
  readonly combine?: Collective;
  /** A warp operation that takes a mask. It orders the memory accesses of the lanes that take part. */
  readonly masked?: boolean;
  /** A barrier that threads may come to in different places. */
  readonly anywhere?: boolean;
}

export type Coroutine = Iterator<Stop, unknown, undefined>;

export class Thread {
  /** In its block, with x fastest. */
  readonly index: number;
  readonly id: Triple;
  readonly lane: number;
  /** Undefined before it starts and after it ends. */
  coroutine: Coroutine | undefined;
  /** What it waits for. Undefined if it can run, or has ended. */
  stop: Stop | undefined;
  ended = false;
  /** The calls that it is inside, of those that may stop. */
  readonly calls: Site[] = [];
  /** The last call made from the user's code, which stands in for the library's lines in a report. */
  lastCall: Position = NO_POSITION;
  /** Where the kernel's own code last wrote to memory or made a call. */
  lastEffect: Site | undefined;

  mask = -1n;
  operands: unknown[] = [];
  reply: unknown;
  replyTaint: MaybeTaint;

  /** Its private variables, of which `depth` are live. */
  stack: Region[] = [];
  depth = 0;
  clock: Clock | undefined;

  constructor(index: number, blockSize: Triple, warpSize: number) {
    this.index = index;
    this.id = coordinatesOf(index, blockSize);
    this.lane = index % warpSize;
  }
}

/** Negative if `a` has stopped earlier in the program than `b`, and zero if at the same place by the same calls. */
export function compareProgress(a: Thread, b: Thread): number {
  for (let level = 0; ; level++) {
    const difference = (a.calls[level] ?? a.stop!.site).order - (b.calls[level] ?? b.stop!.site).order;
    if (difference !== 0 || level >= a.calls.length || level >= b.calls.length) return difference;
  }
}

export const formatId = (id: Triple): string => `(${id.join(", ")})`;
