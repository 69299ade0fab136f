/** The operations that the device library is written over. Every target and the CPU executor implement all of them. */

/** What an instruction may do besides giving its result. */
export const Effect = {
  None: 0,
  Reads: 1,
  Writes: 2,
  /** Involves other threads: never copied into, or moved to, a place under different control flow. */
  Convergent: 4,
  /** Kept even if its result is unused, and never merged or reordered with another that has this effect. */
  Observable: 8,
  /** Pure, but undefined for some operands, so never run where the program would not have run it. */
  Partial: 16,
} as const;

interface Intrinsic {
  /**
   * Operand types, then the result's. `F` is one float type throughout, `I` one integer type of 32 or 64 bits, and
   * `any` whatever the instruction says.
   */
  readonly signature: string;
  readonly effects: number;
}

const pure = (signature: string): Intrinsic => ({ signature, effects: Effect.None });
const observable = (signature: string, effects = 0): Intrinsic => ({ signature, effects: effects | Effect.Observable });
const warpWide = (signature: string): Intrinsic => observable(signature, Effect.Convergent);
const barrier = (signature: string): Intrinsic =>
  observable(signature, Effect.Convergent | Effect.Reads | Effect.Writes);

export const INTRINSICS = {
  "thread.id.x": pure("-> i32"),
  "thread.id.y": pure("-> i32"),
  "thread.id.z": pure("-> i32"),
  "block.id.x": pure("-> i32"),
  "block.id.y": pure("-> i32"),
  "block.id.z": pure("-> i32"),
  "block.size.x": pure("-> i32"),
  "block.size.y": pure("-> i32"),
  "block.size.z": pure("-> i32"),
  "grid.size.x": pure("-> i32"),
  "grid.size.y": pure("-> i32"),
  "grid.size.z": pure("-> i32"),
  "lane.id": pure("-> i32"),

  barrier: barrier("-> void"),
  "barrier.count": barrier("i1 -> i32"),
  "barrier.and": barrier("i1 -> i1"),
  "barrier.or": barrier("i1 -> i1"),

  // A lane mask is an i64 on every target, and comes first.
  "warp.barrier": barrier("i64 -> void"),
  "warp.active": warpWide("-> i64"),
  "warp.ballot": warpWide("i64 i1 -> i64"),
  "warp.all": warpWide("i64 i1 -> i1"),
  "warp.any": warpWide("i64 i1 -> i1"),
  "warp.match": warpWide("i64 I -> i64"),
  // Mask, value, lane or distance, width: as CUDA's `__shfl*_sync`.
  "shuffle.index": warpWide("i64 i32 i32 i32 -> i32"),
  "shuffle.up": warpWide("i64 i32 i32 i32 -> i32"),
  "shuffle.down": warpWide("i64 i32 i32 i32 -> i32"),
  "shuffle.xor": warpWide("i64 i32 i32 i32 -> i32"),

  smin: pure("I I -> I"),
  smax: pure("I I -> I"),
  umin: pure("I I -> I"),
  umax: pure("I I -> I"),
  abs: pure("I -> I"),
  smulhi: pure("I I -> I"),
  umulhi: pure("I I -> I"),
  ctpop: pure("I -> I"),
  /** Of zero, the width. */
  ctlz: pure("I -> I"),
  bitreverse: pure("I -> I"),
  /** High word, low word, count modulo 32. */
  fshl: pure("i32 i32 i32 -> i32"),
  fshr: pure("i32 i32 i32 -> i32"),
  /** As CUDA's `__byte_perm`, with the top bit of each selector clear. */
  "byte.permute": pure("i32 i32 i32 -> i32"),

  fabs: pure("F -> F"),
  copysign: pure("F F -> F"),
  minnum: pure("F F -> F"),
  maxnum: pure("F F -> F"),
  floor: pure("F -> F"),
  ceil: pure("F -> F"),
  trunc: pure("F -> F"),
  rint: pure("F -> F"),

  // Correctly rounded in the instruction's mode, by default to nearest, and never fused.
  fma: pure("F F F -> F"),
  sqrt: pure("F -> F"),
  "rounded.add": pure("F F -> F"),
  "rounded.mul": pure("F F -> F"),
  "rounded.div": pure("F F -> F"),
  /** Between floats and 32- or 64-bit integers, either way, or to a narrower float. Integers saturate. */
  "rounded.convert": pure("any -> any"),
  "rounded.convert.unsigned": pure("any -> any"),

  // The hardware's approximations, with the error bounds of PTX's `.approx` instructions.
  "approx.exp2": pure("f32 -> f32"),
  "approx.log2": pure("f32 -> f32"),
  "approx.sin": pure("f32 -> f32"),
  "approx.cos": pure("f32 -> f32"),
  "approx.tanh": pure("f32 -> f32"),
  "approx.sqrt": pure("f32 -> f32"),
  "approx.div": pure("f32 f32 -> f32"),
  /** For f64, a first guess that is good to 20 bits, with denormals flushed. */
  "approx.rcp": pure("F -> F"),
  "approx.rsqrt": pure("F -> F"),

  "is.global": pure("ptr -> i1"),
  "is.shared": pure("ptr -> i1"),
  "is.private": pure("ptr -> i1"),

  clock: observable("-> i64"),
  sleep: observable("i32 -> void"),
  /** The format, and the promoted arguments, each at its natural alignment. */
  printf: observable("ptr ptr -> i32", Effect.Reads),
  /** The expression, the file, the line and the function. */
  "assert.fail": observable("ptr ptr i32 ptr -> void", Effect.Reads),
  trap: observable("-> void"),
  /** The device's heap. */
  malloc: observable("i64 -> ptr", Effect.Reads | Effect.Writes),
  free: observable("ptr -> void", Effect.Reads | Effect.Writes),
} satisfies Record<string, Intrinsic>;

export type IntrinsicName = keyof typeof INTRINSICS;
