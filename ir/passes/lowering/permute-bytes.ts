/**
 * Finds words that shifts, masks and `or`s put together from whole bytes of at most two others, and builds each with
 * one byte permutation, or with none if the bytes end up where they were. That is what becomes of a `half2` or a
 * `uchar4` that was split into its fields and is joined again.
 *
 *     or (zext (trunc %w to i16)), (shl (lshr %w, 16), 16)    =>    %w
 *     or (lshr %a, 16), (shl %b, 16)                          =>    byte.permute(%a, %b, 0x5432)
 */
import { constant, zero } from "../../create.ts";
import { type Instruction, type IrFunction, isInstruction, type Value } from "../../ir.ts";
import { emptyTable } from "../../tables.ts";
import { I32, type ScalarType } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { expandEach } from "./expand.ts";

export const permuteBytes: Pass = { name: "permute-bytes", scope: "function", run: buildPermutations };

interface Byte {
  readonly source: Value;
  readonly index: number;
}

const ZERO: Byte = { source: zero(I32), index: 0 };
const MAX_DEPTH = 12;

function buildPermutations(fn: IrFunction): boolean {
  const tracer = new ByteTracer(fn);
  const sourcesOf = (word: Value): Value[] => [...new Set(tracer.bytesOf(word).map(({ source }) => source))];
  const isPermutation = (word: Instruction): boolean => {
    if (word.op !== "or" || word.type !== I32) return false;
    const sources = sourcesOf(word);
    return sources.length <= 2 && sources.every((source) => source !== word && bitsOf(source) === 32);
  };
  return expandEach(fn, isPermutation, (builder, word) => {
    const sources = sourcesOf(word);
    const places = tracer.bytesOf(word).map(({ source, index }) => 4 * sources.indexOf(source) + index);
    const [low, high = low] = sources.map((source) => builder.cast("bitcast", source, I32));
    if (places.every((place, index) => place === index)) return low;
    const selector = places.reduce((all, place, index) => all | (place << (4 * index)), 0);
    return builder.intrinsic("byte.permute", I32, [low, high, constant(I32, selector)]);
  });
}

const bitsOf = ({ type }: Value): number => (type as ScalarType).bits;

class ByteTracer {
  private readonly known: (Byte[] | undefined)[];

  constructor(fn: IrFunction) {
    this.known = emptyTable(fn.valueCount);
  }

  /** Where each byte of a scalar comes from, lowest first. It may be the value itself. */
  bytesOf(value: Value, depth = 0): Byte[] {
    const own = (): Byte[] => Array.from({ length: bitsOf(value) / 8 }, (_, index) => ({ source: value, index }));
    if (!isInstruction(value) || depth === MAX_DEPTH) return own();
    return (this.known[value.id] ??= this.derive(value, depth + 1) ?? own());
  }

  private derive(instruction: Instruction, depth: number): Byte[] | undefined {
    const { op } = instruction;
    const [left, right] = instruction.operands;
    const size = bitsOf(instruction) / 8;
    /** The left operand, moved down by some bytes, and cut or filled to size. */
    const moved = (count: number): Byte[] => {
      const bytes = this.bytesOf(left, depth);
      return Array.from({ length: size }, (_, index) => bytes[index + count] ?? ZERO);
    };
    switch (op) {
      case "bitcast":
      case "trunc":
      case "zext":
        return bitsOf(left) >= 8 && bitsOf(left) <= 32 ? moved(0) : undefined;
      case "shl":
      case "lshr": {
        const count = right.op === "constant" ? Number(right.value) / 8 : NaN;
        return Number.isInteger(count) ? moved(op === "shl" ? -count : count) : undefined;
      }
      case "and": {
        if (right.op !== "constant") return undefined;
        const masks = Array.from({ length: size }, (_, index) => (Number(right.value) >> (8 * index)) & 0xff);
        if (masks.some((mask) => mask !== 0 && mask !== 0xff)) return undefined;
        return moved(0).map((byte, index) => (masks[index] === 0 ? ZERO : byte));
      }
      case "or": {
        const [first, second] = [this.bytesOf(left, depth), this.bytesOf(right, depth)];
        if (first.some((byte, index) => byte !== ZERO && second[index] !== ZERO)) return undefined;
        return first.map((byte, index) => (byte === ZERO ? second[index] : byte));
      }
      default:
        return undefined;
    }
  }
}
