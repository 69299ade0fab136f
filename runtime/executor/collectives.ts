/** The instructions at which a thread stops, and what those that involve other threads compute. */
import type { IntrinsicName } from "../../ir/intrinsics.ts";
import { Flag, type Instruction, spaceOf } from "../../ir/ir.ts";
import type { Target } from "../../support/target.ts";
import { type MaybeTaint, unknownValue } from "../cpu/taint.ts";
import type { Collective, Stop, Thread } from "../cpu/thread.ts";
import type { Held } from "./values.ts";

export type StopRow = Omit<Stop, "site">;

/** An operation that the IR lacks. A reader of machine code attaches it to the detail of an `asm` instruction. */
export type Native = { compute: (...operands: never[]) => Held } | StopRow;

export function nativeOf(instruction: Instruction<"asm">): Native {
  return (instruction.detail as { native?: Native }).native!;
}

export const POLL: StopRow = { kind: "poll", name: "poll" };
export const RECONVERGE: StopRow = { kind: "gather", name: "reconverge" };

/** Gives every thread the same reply. */
export function toAll(result: (threads: Thread[]) => Held): Collective {
  return (threads) => {
    const reply = result(threads);
    for (const thread of threads) thread.reply = reply;
  };
}

function maskOf(threads: Thread[]): bigint {
  const mask = threads.reduce((bits, { lane }) => bits | (1n << BigInt(lane)), 0n);
  return BigInt.asIntN(64, mask);
}

const votes = (thread: Thread): boolean => thread.operands[0] !== 0;
const all = toAll((threads) => Number(threads.every(votes)));
const any = toAll((threads) => Number(threads.some(votes)));

function match(threads: Thread[]): void {
  for (const thread of threads)
    thread.reply = maskOf(threads.filter((other) => other.operands[0] === thread.operands[0]));
}

/** The lane to read from. `last` is the width less one, and so a mask of the place within a group of lanes. */
type Source = (lane: number, operand: number, last: number) => number;

const SHUFFLES: Partial<Record<IntrinsicName, Source>> = {
  "shuffle.index": (lane, index, last) => (lane & ~last) | (index & last),
  "shuffle.up": (lane, distance, last) => ((lane & last) < distance ? lane : lane - distance),
  "shuffle.down": (lane, distance, last) => ((lane & last) + distance > last ? lane : lane + distance),
  "shuffle.xor": (lane, bits, last) => ((lane ^ bits) > (lane | last) ? lane : lane ^ bits),
};

/** Its operands end with the value's taint. An absent lane gives 0 on AMD's chips, and anything on NVIDIA's. */
function shuffle(source: Source, { position }: Instruction, { family }: Target): Collective {
  const absent =
    family === "nvptx" ? unknownValue(32, "a value shuffled from a lane that took no part", position) : undefined;
  return (threads) => {
    const lanes: Thread[] = [];
    for (const thread of threads) lanes[thread.lane] = thread;
    for (const thread of threads) {
      const [, operand, width] = thread.operands as number[];
      const from = lanes[source(thread.lane, family === "nvptx" ? operand & 31 : operand >>> 0, width - 1)];
      thread.reply = from ? from.operands[0] : 0;
      thread.replyTaint = from ? (from.operands[3] as MaybeTaint) : absent;
    }
  };
}

const COLLECTIVES: Partial<Record<IntrinsicName, Collective | undefined>> = {
  barrier: undefined,
  "barrier.count": toAll((threads) => threads.filter(votes).length),
  "barrier.and": all,
  "barrier.or": any,
  "warp.barrier": undefined,
  "warp.ballot": toAll((threads) => maskOf(threads.filter(votes))),
  "warp.all": all,
  "warp.any": any,
  "warp.match": match,
};

/** `isUsed` says whether anything takes the instruction's result. */
export function stopOf(instruction: Instruction, isUsed: boolean, target: Target): StopRow | undefined {
  switch (instruction.op) {
    case "load":
    case "store":
      // Stopping at a store too keeps a warp in step, as old code without `__syncwarp` expects.
      return instruction.flags & Flag.Volatile && spaceOf(instruction.operands[0]) !== "private" ? POLL : undefined;
    case "atomicrmw":
    case "cmpxchg":
      return isUsed ? POLL : undefined;
    case "asm": {
      const native = nativeOf(instruction);
      return "kind" in native ? native : undefined;
    }
    case "intrinsic":
      return stopOfIntrinsic(instruction, target);
    default:
      return undefined;
  }
}

function stopOfIntrinsic(instruction: Instruction<"intrinsic">, target: Target): StopRow | undefined {
  const { name } = instruction.detail;
  if (name === "sleep") return POLL;
  if (name === "warp.active") return { kind: "gather", name, combine: toAll(maskOf) };
  // The lanes of a warp print together, statement by statement.
  if (name === "printf") return RECONVERGE;
  const source = SHUFFLES[name];
  if (!source && !(name in COLLECTIVES)) return undefined;
  const combine = source ? shuffle(source, instruction, target) : COLLECTIVES[name];
  if (name.startsWith("barrier")) return { kind: "barrier", name, combine };
  return { kind: target.family === "nvptx" ? "sync" : "gather", name, combine, masked: true };
}
