/** The two words of a 64-bit integer. Going through memory is several times quicker than `BigInt()` and `Number()`. */

const wide = new BigInt64Array(1);
const halves = new Int32Array(wide.buffer);

export function joinWords(low: number, high: number): bigint {
  halves[0] = low;
  halves[1] = high;
  return wide[0];
}

export function lowWord(value: bigint): number {
  wide[0] = value;
  return halves[0];
}

export function highWord(value: bigint): number {
  wide[0] = value;
  return halves[1];
}
