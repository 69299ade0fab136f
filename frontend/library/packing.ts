/**
 * How the library is stored. Every compile loads all of it and reads little, so it is three lists of short strings,
 * which take no time to load, and nothing is decoded until it is asked for.
 *
 *     WORDS          Every spelling of a token, the commonest first.
 *     DECLARATIONS   For each, as packed numbers: its place in `CONDITIONS`, then its tokens' places in `WORDS`.
 *     INDEX          A hash table. Each entry of a bucket is a space, a qualified name, a space, the packed numbers
 *                    of that name's declarations, and a tab.
 */

/** A file under one of these folders applies only to that dialect or target. `cpp` is both CUDA and HIP. */
export const CONDITIONS = ["", "cpp", "hip", "cl", "nvptx", "amdgcn"];

export const BUCKET_COUNT = 512;

export function bucketOf(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (hash * 31 + name.charCodeAt(at)) % BUCKET_COUNT;
  return hash;
}

// A number is written in the 94 visible characters: any leading digits from the last 30, then one from the first 64.
const [FIRST_DIGIT, LAST_BASE, LEADING_BASE] = [0x21, 64, 30];

export function packNumbers(numbers: number[]): string {
  const digitsOf = (number: number): number[] => {
    const digits = [number % LAST_BASE];
    for (let rest = Math.floor(number / LAST_BASE); rest > 0; rest = Math.floor(rest / LEADING_BASE))
      digits.unshift(LAST_BASE + (rest % LEADING_BASE));
    return digits;
  };
  return String.fromCharCode(...numbers.flatMap(digitsOf).map((digit) => FIRST_DIGIT + digit));
}

export function unpackNumbers(text: string): number[] {
  const numbers: number[] = [];
  for (let at = 0, leading = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - FIRST_DIGIT;
    if (digit < LAST_BASE) numbers.push(leading * LAST_BASE + digit);
    leading = digit < LAST_BASE ? 0 : leading * LEADING_BASE + digit - LAST_BASE;
  }
  return numbers;
}
