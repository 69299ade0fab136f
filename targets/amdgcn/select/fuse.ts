/** Instructions on 32-bit integers that do the work of two. */
import type { Constant, Instruction, Value } from "../../../ir/ir.ts";
import { exactLog2, hasConstant, isNumber } from "../../../ir/patterns.ts";
import { constant } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { wordOf } from "../virtual-code.ts";
import type { Selection } from "./selection.ts";
import { bitField, compute, log2Of } from "./words.ts";
import { type Word, ZERO } from "./writer.ts";

/** By the outer operator and the inner: the instruction that does both. */
const FUSED: Partial<Record<string, Partial<Record<string, Mnemonic>>>> = {
  add: { add: "v_add3_u32", shl: "v_lshl_add_u32", xor: "v_xad_u32" },
  or: { or: "v_or3_b32", shl: "v_lshl_or_b32", and: "v_and_or_b32" },
  xor: { xor: "v_xor3_b32" },
  shl: { add: "v_add_lshl_u32" },
};

/** Undefined if the instruction is best left alone. */
export function fuse(s: Selection, { op, operands }: Instruction): Word | undefined {
  const { out } = s;
  const words = operands.map((operand) => s.word(operand));
  if (op === "and" && hasConstant(operands[0], "lshr") && s.absorb(operands[0]) && words[1].kind === "constant") {
    const [source, start] = [operands[0].operands[0], Number(operands[0].operands[1].value)];
    const width = log2Of(constant((words[1].low + 1) | 0));
    if (width && start >= 0 && start + width <= 32) return bitField(out, s.word(source), start, width, false);
  }
  if (out.isScalar(words)) return undefined;
  if (op === "mul") {
    const short = exactLog2(operands[1]) === undefined && shortProductOf(s, operands);
    return short ? out.op(`v_mul_${short}`, words[1], words[0]) : undefined;
  }
  for (let side = 0; side < (op === "shl" ? 1 : 2); side++) {
    const inner = s.absorb(operands[side]);
    // One that has taken in another already would let that one out again.
    if (!inner || s.fused.has(words[side]) || (!out.isVector(words[side]) && inner.op !== "shl")) continue;
    const result = combine(s, op, inner, words[1 - side]);
    if (!result) continue;
    s.fused.add(result);
    return result;
  }
  return undefined;
}

/** `inner op other`. */
function combine(s: Selection, op: string, inner: Instruction, other: Word): Word | undefined {
  const { out } = s;
  if (op === "and" && inner.op === "xor" && isNumber(inner.operands[1], -1))
    return out.op("v_bfi_b32", s.word(inner.operands[0]), ZERO, other);
  if (op === "add" && inner.op === "lshr") return addBias(s, inner, other);
  const addsProduct = op === "add" && inner.op === "mul";
  const short = addsProduct && shortProductOf(s, inner.operands);
  if (addsProduct && !short) return isWholeProduct(s, inner) ? multiplyAdd(s, inner, other) : undefined;
  const mnemonic = short ? (`v_mad_${short}` as const) : FUSED[op]?.[inner.op];
  if (!mnemonic || !out.has(mnemonic)) return undefined;
  const sources = [...inner.operands.map((operand) => s.word(operand)), other];
  const needsMoves = !out.chip.wideLiterals && sources.filter((word) => out.usesBus(word)).length > 1;
  return needsMoves ? undefined : out.op(mnemonic, ...sources);
}

/** A product of 24-bit numbers takes a quarter of the time. */
function shortProductOf(s: Selection, factors: Value[]): "u32_u24" | "i32_i24" | undefined {
  if (factors.every((factor) => s.fits(factor, 0, 2 ** 24 - 1))) return "u32_u24";
  return factors.every((factor) => s.fits(factor, -(2 ** 23), 2 ** 23 - 1)) ? "i32_i24" : undefined;
}

/** Not one that a shift can do. */
function isWholeProduct(s: Selection, { operands: [, factor] }: Instruction): boolean {
  const word = s.word(factor);
  return word.kind !== "constant" || (log2Of(word) ?? log2Of(constant(word.low - 1))) === undefined;
}

/** Only the multiplication with a 64-bit result can add as well, and it takes no longer. */
function multiplyAdd(s: Selection, { operands }: Instruction, plus: Word): Word | undefined {
  const { out } = s;
  if (!out.isVector(plus) && out.usesBus(plus)) return undefined;
  const addend = plus.kind === "constant" ? plus : [plus, out.op("p_undefined")];
  return wordOf(out.op("v_mad_u64_u32", s.word(operands[0]), s.word(operands[1]), addend), 0);
}

/** A signed division by a power of two starts by adding `(x >> 31) >>> n`, which is the sign bit times a constant. */
function addBias(s: Selection, bias: Instruction, other: Word): Word | undefined {
  const sign = hasConstant(bias, "lshr") && s.peek(bias.operands[0]);
  if (!sign || sign.op !== "ashr" || !isNumber(sign.operands[1], 31)) return undefined;
  const factor = constant(-1 >>> Number((bias.operands[1] as Constant).value));
  if (factor.low >= 2 ** 24 || (s.out.usesBus(factor) && !s.out.chip.wideLiterals)) return undefined;
  return s.out.op("v_mad_u32_u24", compute(s.out, "lshr", s.word(sign.operands[0]), 31), factor, other);
}
