/**
 * The contents of `random` buffers. Stored results depend on every detail here, so none of it may ever change.
 * The stream is SplitMix32, seeded with the FNV-1a hash of the buffer's name.
 */
import type { Scalar } from "../../support/arithmetic.ts";
import { roundTo } from "../../support/rounding.ts";
import type { TypedArray } from "../elements.ts";

function wordsFor(name: string): () => number {
  let state = 0x811c9dc5;
  for (const character of name) state = Math.imul(state ^ character.codePointAt(0)!, 0x01000193);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let word = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
    return (word ^ (word >>> 15)) >>> 0;
  };
}

/** Draws evenly from `[low, high)`. */
export function fillRandomly(array: TypedArray, name: string, low: Scalar, high: Scalar): void {
  const word = wordsFor(name);
  if (array instanceof BigInt64Array || array instanceof BigUint64Array) {
    const span = BigInt(high) - BigInt(low);
    for (let index = 0; index < array.length; index++) {
      array[index] = BigInt(low) + ((((BigInt(word()) << 32n) | BigInt(word())) * span) >> 64n);
    }
    return;
  }
  const [start, end] = [Number(low), Number(high)];
  const isFloat = array instanceof Float32Array || array instanceof Float64Array;
  const least = array instanceof Float32Array ? roundTo("f32", "up", start) : start;
  for (let index = 0; index < array.length; index++) {
    const distance = ((word() * 2 ** 21 + (word() >>> 11)) / 2 ** 53) * (end - start);
    array[index] = start + (isFloat ? distance : Math.floor(distance));
    // Rounding may have taken it out of the range.
    if (array[index] >= end || array[index] < start) array[index] = least;
  }
}
