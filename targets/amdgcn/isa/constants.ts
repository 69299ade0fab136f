/** Which constants an instruction can hold: a few inline in the operand's own field, and one literal word. */
import type { Constant } from "./machine.ts";
import type { OperandType } from "./opcodes.ts";

export const LITERAL = 255;
const ZERO = 128;
const FIRST_FLOAT = 240;

/** 0.5, 1, 2 and 4 with both signs, and 1 / 2π. */
const HALVES = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const FLOATS = [
  0x3f000000, 0xbf000000, 0x3f800000, 0xbf800000, 0x40000000, 0xc0000000, 0x40800000, 0xc0800000, 0x3e22f983,
];
const DOUBLES = [
  0x3fe00000, 0xbfe00000, 0x3ff00000, 0xbff00000, 0x40000000, 0xc0000000, 0x40100000, 0xc0100000, 0x3fc45f30,
];
const FLOAT_TEXTS = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"];

function lowOfDouble(index: number): number {
  return index === 8 ? 0x6dc9c882 : 0;
}

function isWide(type: OperandType): boolean {
  return type === "b64" || type === "f64" || type === "mask";
}

/** The operand code that stands for `value`, if there is one. A 16-bit operand looks only at the low 16 bits. */
export function inlineCode({ low, high }: Constant, type: OperandType): number | undefined {
  const integer = type === "b16" || type === "f16" ? (low << 16) >> 16 : low | 0;
  const extended = !isWide(type) || (high | 0) === integer >> 31;
  if (extended && integer >= -16 && integer <= 64) return ZERO + (integer < 0 ? 64 - integer : integer);
  let index = -1;
  if (isWide(type)) index = DOUBLES.findIndex((bits, at) => bits === high && lowOfDouble(at) === low);
  else if (type === "f16") index = HALVES.indexOf(low & 0xffff);
  else if (type === "f16x2") index = HALVES.indexOf(low);
  else if (type !== "b16") index = FLOATS.indexOf(low);
  return index < 0 ? undefined : FIRST_FLOAT + index;
}

/**
 * The literal word that stands for `value`, if there is one. It is the top half of a double. Instructions differ in
 * how they extend it to a 64-bit integer, so only those on which all agree are allowed.
 */
export function literalWord({ low, high }: Constant, type: OperandType): number | undefined {
  if (type === "f64") return low === 0 ? high : undefined;
  if (isWide(type)) return high === 0 && low < 2 ** 31 ? low : undefined;
  return type === "b16" || type === "f16" ? low & 0xffff : low;
}

/** What an operand code stands for, unless it is a register. A literal in a 64-bit integer comes zero-extended. */
export function constantOfCode(code: number, literal: number, type: OperandType): Constant | undefined {
  const bits = (low: number, high = 0): Constant => ({ kind: "constant", low: low >>> 0, high: high >>> 0 });
  if (code === LITERAL) return type === "f64" ? bits(0, literal) : bits(literal);
  if (code >= ZERO && code <= ZERO + 64) return bits(code - ZERO);
  if (code > ZERO + 64 && code <= ZERO + 80) return bits(ZERO + 64 - code, -1);
  const index = code - FIRST_FLOAT;
  if (index < 0 || index >= FLOATS.length) return undefined;
  if (isWide(type)) return bits(lowOfDouble(index), DOUBLES[index]);
  return bits(type === "f16" || type === "f16x2" ? HALVES[index] : FLOATS[index]);
}

export function inlineText(code: number, type: OperandType): string {
  if (code < FIRST_FLOAT) return String(code > ZERO + 64 ? ZERO + 64 - code : code - ZERO);
  return code === FIRST_FLOAT + 8 && isWide(type) ? "0.15915494309189532" : FLOAT_TEXTS[code - FIRST_FLOAT];
}
