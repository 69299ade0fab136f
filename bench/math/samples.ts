/** Arguments to try a math function on: every pairing of the special values, then seeded random ones. */
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { DIGITS, type Format, ROUND_TO } from "../../scripts/math/real.ts";
import type { MathFunction } from "./functions.ts";

const LARGEST_EXPONENT: Record<Format, number> = { float: 127, double: 1023 };

function specialValues(format: Format): number[] {
  const epsilon = 2 ** (1 - DIGITS[format]);
  const smallestNormal = 2 ** (1 - LARGEST_EXPONENT[format]);
  const tiny = [0, smallestNormal * epsilon, smallestNormal * (1 - epsilon), smallestNormal];
  const middling = [0.5 - epsilon / 4, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, Math.PI / 2, 2, 2.5, 3, Math.PI];
  const huge = [1 / epsilon + 1, (2 - epsilon) * 2 ** LARGEST_EXPONENT[format], Infinity];
  const sizes = [...tiny, ...middling, ...huge];
  return [NaN, ...sizes, ...sizes.map((size) => -size)];
}

export function samplesFor(fn: MathFunction, format: Format, count: number): number[][] {
  const generator = xoroshiro128plus(20_240_229);
  const random = (): number => uniformFloat64(generator);
  const signed = (size: number): number => (random() < 0.5 ? -size : size);
  const inBinades = (low: number, high: number): number =>
    (1 + random()) * 2 ** Math.floor(low + random() * (high - low));
  const anywhere = (): number => inBinades(1 - LARGEST_EXPONENT[format] - DIGITS[format], LARGEST_EXPONENT[format] + 1);
  const inReach = (): number => random() * (fn.reach?.[format] ?? 6);
  const nearWhole = (): number => Math.floor(random() * 4) + signed(inBinades(-DIGITS[format], 0));
  const sizes = [
    anywhere,
    inReach,
    inReach,
    nearWhole,
    random,
    () => 2 * random(),
    () => 10 * random(),
    () => inBinades(-32, 32),
  ];
  const draw = (): number => signed(sizes[Math.floor(random() * sizes.length)]());

  const arity = fn.truth.length;
  const specials = specialValues(format);
  const pairings = arity === 1 ? specials.map((x) => [x]) : specials.flatMap((x) => specials.map((y) => [x, y]));
  const padded = pairings.map((pair) => Array.from({ length: arity }, (_, index) => pair[index % 2]));
  const drawn = Array.from({ length: count }, (_, index) => {
    const operands = Array.from({ length: arity }, draw);
    return fn.sharpen && index % 2 ? fn.sharpen(operands, format) : operands;
  });
  return [...padded, ...drawn]
    .map((operands) => operands.map(ROUND_TO[format]))
    .filter(([x]) => fn.covers?.(x, format) ?? true);
}
