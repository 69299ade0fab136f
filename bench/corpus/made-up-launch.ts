/** Launches a kernel about which only its signature is known. The same guess gives the same arguments on any device. */
import { type DeviceBuffer, LaunchError, type LaunchOptions, type Program } from "../../driver/cpu-api.ts";
import type { TypedArray } from "../../runtime/elements.ts";
import { fillRandomly } from "../../runtime/launch/random.ts";
import type { KernelSignature, Layout } from "../../support/signature.ts";

export interface Guess {
  shape: LaunchOptions;
  /** What the integer arguments are, in turn. */
  sizes: number[];
  /** What a buffer holds if its type does not say. */
  opaque: "floats" | "integers";
}

export interface LaunchedBuffer {
  contents: Contents;
  before: Uint8Array;
  after: Uint8Array;
}

export type Outcome = LaunchedBuffer[] | LaunchError;

const BUFFER_BYTES = 2 ** 18;
const MAX_BUFFERS = 64;
const MAX_ELEMENTS = 1024;
/** Each buffer starts this much further into its pattern, so that no two are equal. */
const STAGGER_BYTES = 1000;

function pattern(Kind: new (buffer: ArrayBuffer) => TypedArray, low: number, high: number): ArrayBuffer {
  const buffer = new ArrayBuffer(BUFFER_BYTES + MAX_BUFFERS * STAGGER_BYTES);
  fillRandomly(new Kind(buffer), "", low, high);
  return buffer;
}

/** Integers are small, since they may be indices. Halves are given as the bits of numbers below 1. */
const PATTERNS = {
  bfloats: { type: /bfloat16/, bytes: pattern(Uint16Array, 0x3e00, 0x3f80) },
  halves: { type: /half/, bytes: pattern(Uint16Array, 0x3000, 0x3c00) },
  doubles: { type: /double/i, bytes: pattern(Float64Array, 0.1, 1) },
  floats: { type: /float/i, bytes: pattern(Float32Array, 0.1, 1) },
  longs: { type: /\bu?long/, bytes: pattern(BigInt64Array, 0, 30) },
  shorts: { type: /\bu?short/, bytes: pattern(Uint16Array, 0, 30) },
  bytes: { type: /\bu?char/, bytes: pattern(Uint8Array, 0, 100) },
  truths: { type: /\bbool\b/, bytes: pattern(Uint8Array, 0, 2) },
  integers: { type: /\bu?int/, bytes: pattern(Int32Array, 0, 30) },
};

export type Contents = keyof typeof PATTERNS;

export function launchOnGuess(program: Program, kernel: KernelSignature, guess: Guess): Outcome {
  const buffers: (Omit<LaunchedBuffer, "after"> & { buffer: DeviceBuffer<"u8"> })[] = [];
  let scalars = 0;

  function makeBuffer(type: string): DeviceBuffer {
    const contents =
      (Object.keys(PATTERNS) as Contents[]).find((each) => PATTERNS[each].type.test(type)) ?? guess.opaque;
    const before = new Uint8Array(PATTERNS[contents].bytes, STAGGER_BYTES * buffers.length, BUFFER_BYTES);
    const buffer = program.device.upload(before);
    buffers.push({ buffer, contents, before });
    return buffer;
  }

  function makeValue(layout: Layout, type = ""): unknown {
    switch (layout.kind) {
      case "pointer":
        return buffers.length < MAX_BUFFERS ? makeBuffer(type) : null;
      case "scalar": {
        const turn = scalars++;
        if (layout.scalar === "i1") return turn % 2 === 0;
        return layout.scalar.startsWith("f") ? 0.25 + (turn % 7) / 8 : guess.sizes[turn % guess.sizes.length];
      }
      case "array":
        return Array.from({ length: Math.min(layout.length, MAX_ELEMENTS) }, () => makeValue(layout.element));
      case "record":
        return layout.fields.map((field) => (field.bits ? 0 : makeValue(field.layout)));
    }
  }

  try {
    for (const { symbol, space, layout } of program.variables) {
      if (space === "constant") program.variable(symbol).write(makeValue(layout));
    }
    const values = kernel.parameters.map(({ layout, type }) => makeValue(layout, type));
    program.kernel(kernel.symbol).launch(guess.shape, ...values);
    return buffers.map(({ buffer, contents, before }) => ({ contents, before, after: buffer.read() }));
  } catch (thrown) {
    if (thrown instanceof LaunchError) return thrown;
    throw thrown;
  } finally {
    for (const { buffer } of buffers) buffer.dispose();
  }
}
