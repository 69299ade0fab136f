/**
 * What is known about integers wherever they are used: a range, and which low bits can be set. Both are plain numbers,
 * which keeps bigints out of the optimiser's hottest path; a 64-bit bound that a double cannot hold is infinite.
 */
import type { Target } from "../../support/target.ts";
import { resolve } from "../edit.ts";
import { Flag, type Instruction, type IrFunction, isInstruction, type Value } from "../ir.ts";
import { emptyTable } from "../tables.ts";
import type { IntegerType, Type } from "../types.ts";

/** Of the value as signed; an `i1` is 0 or 1. */
export interface Interval {
  readonly min: number;
  readonly max: number;
}

interface Fact extends Interval {
  /** The bits that may be set, among the low 32 of the sign-extended value. */
  readonly bits: number;
}

const MAX_EXACT = 2 ** 52;
const MAX_DEPTH = 6;
const MAX_GRID_SIZE_X = 2 ** 31 - 1;
const MAX_GRID_SIZE_Y_AND_Z = 2 ** 16;
/** `2 ** n` is a call into a library. */
const POWERS_OF_TWO = Array.from({ length: 65 }, (_, exponent) => 2 ** exponent);

const ANY_BOOLEAN: Fact = { min: 0, max: 1, bits: 1 };
const ANY_BYTE: Fact = { min: -128, max: 127, bits: -1 };
const ANY_SHORT: Fact = { min: -32768, max: 32767, bits: -1 };
const ANY_INT: Fact = { min: -(2 ** 31), max: 2 ** 31 - 1, bits: -1 };
const ANY_LONG: Fact = { min: -Infinity, max: Infinity, bits: -1 };

function anything(type: Type): Fact {
  const { bits } = type as IntegerType;
  return bits === 32 ? ANY_INT : bits === 1 ? ANY_BOOLEAN : bits === 8 ? ANY_BYTE : bits === 16 ? ANY_SHORT : ANY_LONG;
}

export function fitsIn(type: Type, { min, max }: Interval): boolean {
  const limits = anything(type);
  return min >= Math.max(limits.min, -MAX_EXACT) && max <= Math.min(limits.max, MAX_EXACT);
}

/** 32 if no low bit can be set. */
export function trailingZeros(bits: number): number {
  return bits === 0 ? 32 : 31 - Math.clz32(bits & -bits);
}

function multiplesOf(zeros: number): number {
  return zeros >= 32 ? 0 : -1 << zeros;
}

/** Lets the range and the bits sharpen each other. The value is known to lie between the bounds. */
function fact(type: Type, low: number, high: number, lowBits: number): Fact {
  const limits = anything(type);
  const width = (type as IntegerType).bits;
  let min = low < -MAX_EXACT ? limits.min : Math.min(Math.max(low, limits.min), MAX_EXACT);
  let max = high > MAX_EXACT ? limits.max : Math.max(Math.min(high, limits.max), -MAX_EXACT);
  let bits = width === 8 || width === 16 ? (lowBits << (32 - width)) >> (32 - width) : lowBits & limits.bits;
  if (width <= 32 && bits >= 0) min = Math.max(min, 0);
  if (min >= 0 && max < 2 ** 31) {
    bits &= max === 0 ? 0 : -1 >>> Math.clz32(max);
    max = Math.min(max, bits);
  }
  // An empty range belongs to a value that always overflows.
  return min > max || (min === limits.min && max === limits.max && bits === -1) ? limits : { min, max, bits };
}

function product(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

function multiply(a: Interval, b: Interval): Interval {
  const [p, q, r, s] = [product(a.min, b.min), product(a.min, b.max), product(a.max, b.min), product(a.max, b.max)];
  return { min: Math.min(p, q, r, s), max: Math.max(p, q, r, s) };
}

function union(a: Fact, b: Fact): Fact {
  return { min: Math.min(a.min, b.min), max: Math.max(a.max, b.max), bits: a.bits | b.bits };
}

/** Facts are worked out when first asked for, and stay true as long as values are replaced by equal ones. */
export class Facts {
  private readonly known: (Fact | undefined)[];
  private readonly maxThreads: number;
  private readonly warpSize: number;
  private depth = 0;

  constructor(fn: IrFunction, target: Target) {
    this.known = emptyTable(fn.valueCount);
    this.maxThreads = fn.kernel?.maxThreads || target.maxBlockThreads;
    this.warpSize = target.warpSize;
  }

  /** `value` is an integer. */
  of(value: Value): Fact {
    if (value.op === "constant") {
      const number = Number(value.value);
      if (Math.abs(number) <= MAX_EXACT) return { min: number, max: number, bits: number | 0 };
      return fact(value.type, number, number, Number(BigInt.asIntN(32, value.value as bigint)));
    }
    if (!isInstruction(value)) return anything(value.type);
    while (this.known.length <= value.id) this.known.push(undefined);
    const known = this.known[value.id];
    if (known || this.depth === MAX_DEPTH) return known ?? anything(value.type);
    // A cycle of phis finds this.
    this.known[value.id] = anything(value.type);
    this.depth++;
    const derived = this.derive(value);
    this.depth--;
    return (this.known[value.id] = derived);
  }

  isNonNegative(value: Value): boolean {
    return this.of(value).min >= 0;
  }

  /** The range that an `add`, `sub`, `mul` or `shl` would have if nothing wrapped. */
  unwrappedRange(instruction: Instruction): Interval {
    const left = this.operand(instruction, 0);
    const right = this.operand(instruction, 1);
    switch (instruction.op) {
      case "add":
        return { min: left.min + right.min, max: left.max + right.max };
      case "sub":
        return { min: left.min - right.max, max: left.max - right.min };
      case "mul":
        return multiply(left, right);
      default:
        return right.min < 0 || right.max > 63
          ? ANY_LONG
          : multiply(left, { min: POWERS_OF_TWO[right.min], max: POWERS_OF_TWO[right.max] });
    }
  }

  private operand({ operands }: Instruction, index: number): Fact {
    return this.of(resolve(operands[index]));
  }

  private derive(instruction: Instruction): Fact {
    const { type } = instruction;
    switch (instruction.op) {
      case "add":
      case "sub":
      case "mul":
      case "shl":
        return this.ofArithmetic(instruction);
      case "and":
      case "or":
      case "xor":
      case "lshr":
      case "ashr":
      case "udiv":
      case "sdiv":
      case "urem":
      case "srem":
        return ofBinary(instruction, this.operand(instruction, 0), this.operand(instruction, 1));
      case "zext":
      case "sext":
      case "trunc":
        return ofCast(instruction, this.operand(instruction, 0));
      case "select":
        return union(this.operand(instruction, 1), this.operand(instruction, 2));
      case "phi":
        return this.ofPhi(instruction);
      case "intrinsic":
        return this.ofIntrinsic(instruction);
      default:
        return anything(type);
    }
  }

  private ofArithmetic(instruction: Instruction): Fact {
    const { op, type, flags } = instruction;
    const left = this.operand(instruction, 0);
    const right = this.operand(instruction, 1);
    let bits = multiplesOf(trailingZeros(left.bits | right.bits));
    if (op === "mul") bits = multiplesOf(trailingZeros(left.bits) + trailingZeros(right.bits));
    else if (op === "add" && (left.bits & right.bits) === 0) bits = left.bits | right.bits;
    else if (op === "shl" && right.min !== right.max) bits = multiplesOf(trailingZeros(left.bits));
    else if (op === "shl") bits = right.min >>> 0 < 32 ? left.bits << right.min : 0;
    const range = this.unwrappedRange(instruction);
    const { min, max } = flags & Flag.NoSignedWrap || fitsIn(type, range) ? range : ANY_LONG;
    return fact(type, min, max, bits);
  }

  /** A counter that cannot overflow stays on one side of where it starts. */
  private ofPhi(phi: Instruction): Fact {
    let start: Fact | undefined;
    let [rises, falls, stepBits] = [false, false, 0];
    for (const operand of phi.operands) {
      const value = resolve(operand);
      if ((value.op === "add" || value.op === "sub") && resolve(value.operands[0]) === phi) {
        const step = this.operand(value, 1);
        const wraps = !(value.flags & Flag.NoSignedWrap);
        rises ||= wraps || (value.op === "add" ? step.max > 0 : step.min < 0);
        falls ||= wraps || (value.op === "add" ? step.min < 0 : step.max > 0);
        stepBits |= step.bits;
      } else if (value !== phi) start = start ? union(start, this.of(value)) : this.of(value);
    }
    if (!start) return anything(phi.type);
    const bits = start.bits | multiplesOf(trailingZeros(stepBits));
    return fact(phi.type, falls ? -Infinity : start.min, rises ? Infinity : start.max, bits);
  }

  private ofIntrinsic(instruction: Instruction<"intrinsic">): Fact {
    const { type, detail } = instruction;
    switch (detail.name) {
      case "thread.id.x":
      case "thread.id.y":
      case "thread.id.z":
        return fact(type, 0, this.maxThreads - 1, -1);
      case "block.size.x":
      case "block.size.y":
      case "block.size.z":
        return fact(type, 1, this.maxThreads, -1);
      case "block.id.x":
        return fact(type, 0, MAX_GRID_SIZE_X - 1, -1);
      case "block.id.y":
      case "block.id.z":
        return fact(type, 0, MAX_GRID_SIZE_Y_AND_Z - 1, -1);
      case "grid.size.x":
        return fact(type, 1, MAX_GRID_SIZE_X, -1);
      case "grid.size.y":
      case "grid.size.z":
        return fact(type, 1, MAX_GRID_SIZE_Y_AND_Z, -1);
      case "lane.id":
        return fact(type, 0, this.warpSize - 1, -1);
      case "ctpop":
      case "ctlz":
        return fact(type, 0, (type as IntegerType).bits, -1);
      case "smin":
      case "smax":
      case "umin":
      case "umax": {
        const [left, right] = [this.operand(instruction, 0), this.operand(instruction, 1)];
        const bits = left.bits | right.bits;
        if (detail.name === "umin")
          return fact(type, left.min >= 0 || right.min >= 0 ? 0 : -Infinity, atMost(left, right), bits);
        if (detail.name === "umax") return union(left, right);
        const pick = detail.name === "smin" ? Math.min : Math.max;
        return fact(type, pick(left.min, right.min), pick(left.max, right.max), bits);
      }
      default:
        return anything(type);
    }
  }
}

/** The bound on a result that, as unsigned, exceeds neither operand. */
function atMost(left: Fact, right: Fact): number {
  return Math.min(left.min >= 0 ? left.max : Infinity, right.min >= 0 ? right.max : Infinity);
}

function ofBinary({ op, type }: Instruction, left: Fact, right: Fact): Fact {
  const width = (type as IntegerType).bits;
  const unsignedMax = left.min >= 0 ? left.max : POWERS_OF_TWO[width] - 1;
  switch (op) {
    case "and":
      return fact(type, left.min >= 0 || right.min >= 0 ? 0 : -Infinity, atMost(left, right), left.bits & right.bits);
    case "or":
    case "xor": {
      const { min, max } = left.min >= 0 && right.min >= 0 ? { min: 0, max: left.max + right.max } : ANY_LONG;
      return fact(type, min, max, left.bits | right.bits);
    }
    case "lshr":
    case "ashr": {
      if (right.min !== right.max || right.min <= 0 || right.min >= width) break;
      const scale = POWERS_OF_TWO[right.min];
      const bits = lowBitsAfterShift(left, right.min);
      if (op === "lshr" && left.min < 0) return fact(type, 0, POWERS_OF_TWO[width] / scale - 1, -1);
      return fact(type, Math.floor(left.min / scale), Math.floor(left.max / scale), bits);
    }
    case "udiv":
      return right.min > 1 ? fact(type, 0, Math.floor(unsignedMax / right.min), -1) : atMostDividend(type, left);
    case "sdiv":
      if (right.min < 1) return anything(type);
      return fact(
        type,
        Math.min(Math.ceil(left.min / right.min), 0),
        Math.max(Math.floor(left.max / right.min), 0),
        -1,
      );
    case "urem":
      return right.min >= 0 ? fact(type, 0, Math.min(unsignedMax, right.max - 1), -1) : atMostDividend(type, left);
    case "srem": {
      const largest = Math.max(right.max, -right.min) - 1;
      return fact(type, left.min >= 0 ? 0 : -largest, largest, -1);
    }
  }
  return atMostDividend(type, left);
}

/** The bits that come in from above the low 32 are unknown, unless the value is small. */
function lowBitsAfterShift({ min, max, bits }: Fact, count: number): number {
  return count < 32 && min >= -(2 ** 31) && max < 2 ** 31 ? bits >> count : -1;
}

function atMostDividend(type: Type, dividend: Fact): Fact {
  return dividend.min >= 0 ? fact(type, 0, dividend.max, -1) : anything(type);
}

function ofCast({ op, type, operands }: Instruction, source: Fact): Fact {
  const width = (operands[0].type as IntegerType).bits;
  if (op === "trunc") return fitsIn(type, source) ? source : fact(type, -Infinity, Infinity, source.bits);
  if (op === "sext") return width === 1 ? fact(type, -1, 0, -1) : source;
  return source.min >= 0 ? source : fact(type, 0, POWERS_OF_TWO[width] - 1, source.bits & (-1 >>> (32 - width)));
}
