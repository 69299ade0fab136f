/**
 * Floats to their bits and back. A NaN keeps its payload. One without is made positive, since processors differ in the
 * sign that they give it.
 */
import { getFloat16, setFloat16 } from "@petamoriken/float16";

const QUIET_FLOAT = 0x7fc00000;
const QUIET_DOUBLE = 0x7ff80000;

const double = new Float64Array(1);
const float = new Float32Array(double.buffer);
const words = new Int32Array(double.buffer);
const view = new DataView(double.buffer);

export function halfOfBits(bits: number): number {
  if ((bits & 0x7fff) > 0x7c00) return floatOfBits(((bits & 0x8000) << 16) | QUIET_FLOAT | ((bits & 0x3ff) << 13));
  words[0] = bits;
  return getFloat16(view, 0, true);
}

export function floatOfBits(bits: number): number {
  words[0] = bits;
  return float[0];
}

export function doubleOfBits(low: number, high: number): number {
  words[0] = low;
  words[1] = high;
  return double[0];
}

export function bitsOfHalf(value: number): number {
  if (Number.isNaN(value)) return ((bitsOfFloat(value) >>> 16) & 0x8000) | ((bitsOfFloat(value) >> 13) & 0x7fff);
  setFloat16(view, 0, value, true);
  return words[0] & 0xffff;
}

export function bitsOfFloat(value: number): number {
  float[0] = value;
  return (words[0] & 0x7fffffff) === QUIET_FLOAT ? QUIET_FLOAT : words[0];
}

export function lowOfDouble(value: number): number {
  double[0] = value;
  return words[0];
}

export function highOfDouble(value: number): number {
  double[0] = value;
  return (words[1] & 0x7fffffff) === QUIET_DOUBLE && words[0] === 0 ? QUIET_DOUBLE : words[1];
}
