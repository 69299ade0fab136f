/** Integer arithmetic, casts and addresses. */
import { zero } from "../../../ir/create.ts";
import { type Instruction, spaceOf, type Value } from "../../../ir/ir.ts";
import { hasConstant } from "../../../ir/patterns.ts";
import { I1, I32, I64, sizeOf } from "../../../ir/types.ts";
import { constant, sgpr, Special } from "../isa/machine.ts";
import { asMask, choose, combineMasks, compareWords } from "./conditions.ts";
import { fuse } from "./fuse.ts";
import type { Selection } from "./selection.ts";
import { addLong, compute, isShift, log2Of, longConstant, multiplyLong, multiplyWide, shiftLong } from "./words.ts";
import { isConstant, type Word, ZERO } from "./writer.ts";

type Arithmetic = Instruction<"add" | "sub" | "mul" | "and" | "or" | "xor" | "shl" | "lshr" | "ashr">;

const MAX_STEPS = 4;
const NOTHING = [ZERO, ZERO];

export function selectArithmetic(s: Selection, instruction: Arithmetic): Word[] {
  const { out } = s;
  const { op, type, operands } = instruction;
  const [left, right] = operands;
  if (type === I1) {
    if (isShift(op)) return [s.word(left)];
    return [
      combineMasks(s, op === "mul" ? "and" : op === "add" || op === "sub" ? "xor" : op, s.word(left), s.word(right)),
    ];
  }
  if (type === I64) return selectLong(s, instruction);
  if (isShift(op) && type !== I32)
    return [compute(out, op, op === "shl" ? s.word(left) : s.extended(left, op === "ashr"), s.word(right))];
  return [(type === I32 && fuse(s, instruction)) || compute(out, op, s.word(left), s.word(right))];
}

function selectLong(s: Selection, { op, operands }: Arithmetic): Word[] {
  const { out } = s;
  const [left, right] = operands.map((operand) => s.words(operand));
  if (isShift(op)) return shiftLong(out, op, left, right[0]);
  if (op === "mul") return multiply(s, operands, NOTHING);
  if (op !== "add" && op !== "sub") return left.map((word, index) => compute(out, op, word, right[index]));
  const side = op === "add" ? operands.findIndex((operand) => s.absorb(operand)?.op === "mul") : -1;
  if (side < 0) return addLong(out, op, left, right);
  return multiply(s, (operands[side] as Instruction).operands, side === 0 ? right : left);
}

/** The words of an i64, with a zero on top if that is known. */
function narrowed(s: Selection, value: Value): readonly Word[] {
  return s.fits(value, 0, 2 ** 32 - 1) ? [s.word(value), ZERO] : s.words(value);
}

function fitsSignedWord(s: Selection, value: Value): boolean {
  return s.fits(value, -(2 ** 31), 2 ** 31 - 1);
}

function multiply(s: Selection, [left, right]: Value[], plus: readonly Word[]): Word[] {
  if (fitsSignedWord(s, left) && fitsSignedWord(s, right))
    return multiplyWide(s.out, true, s.word(left), s.word(right), plus);
  return multiplyLong(s.out, narrowed(s, left), narrowed(s, right), plus);
}

export function selectAddress(s: Selection, gep: Instruction<"gep">): Word[] {
  const { out } = s;
  const [base, index] = [s.words(gep.operands[0]), gep.operands[1]];
  const { stride } = gep.detail;
  const low = s.word(index);
  const step = (): Word => s.once(`${index.id} times ${stride}`, () => scale(s, index, stride, ZERO));

  if (base.length === 1) {
    if (out.isVector(low) && base[0].kind === "constant") s.splitAddresses[gep.id] = { base, offset: step() };
    return [isConstant(base[0], 0) ? step() : scale(s, index, stride, base[0])];
  }
  if (index.op === "constant") return addLong(out, "add", base, longConstant(BigInt(index.value) * BigInt(stride)));
  const isShort = s.fits(index, 0, (2 ** 32 - 1) / stride);
  if (isShort || ascendsInSmallObject(s, gep)) {
    const offset = step();
    if (out.isScalar(base)) s.splitAddresses[gep.id] = { base, offset };
    if (isShort && !out.isVector(offset)) return addLong(out, "add", base, [offset, ZERO]);
  }
  if (fitsSignedWord(s, index) && stride < 2 ** 31) return multiplyWide(out, true, low, constant(stride), base);
  const long = index.type === I64 ? narrowed(s, index) : extendToLong(s, low, true);
  return multiplyLong(out, long, longConstant(stride), base);
}

/** Steps that only go forwards from the start of such an object fit in a word, if they lead to an access. */
function ascendsInSmallObject(s: Selection, pointer: Value): boolean {
  for (let steps = 0; steps < MAX_STEPS && pointer.op === "gep"; steps++, pointer = pointer.operands[0])
    if (pointer.detail.stride < 0 || !s.facts.isNonNegative(pointer.operands[1])) return false;
  if (pointer.op === "parameter") return pointer.inPlace !== undefined;
  return pointer.op === "global" && pointer.size > 0 && pointer.size < 2 ** 30;
}

/** The low word of `index * stride + plus`. */
function scale(s: Selection, index: Value, stride: number, plus: Word): Word {
  const { out } = s;
  let inner = index.type === I32 ? s.absorb(index) : undefined;
  if (inner && (hasConstant(inner, "shl") || hasConstant(inner, "mul"))) {
    const factor = Number(inner.operands[1].value);
    [index, stride] = [inner.operands[0], inner.op === "shl" ? stride << factor : Math.imul(stride, factor)];
    inner = s.absorb(index);
  }
  const [low, shift, isAlone] = [s.word(index), log2Of(constant(stride)), isConstant(plus, 0)];
  if (out.isVector(low)) {
    if (shift && !isAlone) return out.op("v_lshl_add_u32", low, constant(shift), plus);
    if (shift && inner?.op === "add" && !s.fused.has(low)) {
      const terms = inner.operands.map((term) => s.word(term));
      if (out.chip.wideLiterals || terms.every((term) => term.kind === "virtual" || !out.usesBus(term)))
        return out.op("v_add_lshl_u32", ...terms, constant(shift));
    }
    if (shift === undefined && Math.abs(stride) < 2 ** 23 && s.fits(index, -(2 ** 23), 2 ** 23 - 1))
      return isAlone
        ? out.op("v_mul_i32_i24", constant(stride), low)
        : out.op("v_mad_i32_i24", low, constant(stride), plus);
  }
  return compute(out, "add", plus, compute(out, "mul", low, stride | 0));
}

function extendToLong(s: Selection, low: Word, isSigned: boolean): Word[] {
  return [low, isSigned ? compute(s.out, "ashr", low, 31) : ZERO];
}

/** `trunc`, `zext`, `sext`, and the casts between pointers and integers. */
export function selectResize(s: Selection, cast: Instruction): readonly Word[] {
  const { op, type } = cast;
  const [value] = cast.operands;
  if (type === I1) return [asMask(s, compareWords(s, "ne", [compute(s.out, "and", s.word(value), 1)], [ZERO]))];
  const [from, to] = [sizeOf(value.type, s.target), sizeOf(type, s.target)];
  if (to <= from && value.type !== I1) return s.words(value).slice(0, to === 8 ? 2 : 1);
  const isSigned = op === "sext";
  const low =
    value.type === I1 ? choose(s, value, [constant(isSigned ? -1 : 1)], [ZERO])[0] : s.extended(value, isSigned);
  if (to < 4) s.extensions.set(cast, isSigned);
  return to === 8 ? extendToLong(s, low, isSigned && (value.type === I1 || !s.facts.isNonNegative(value))) : [low];
}

/** The high word of every generic pointer into shared or private memory. */
export function apertureOf(s: Selection, space: "shared" | "private"): Word {
  return s.inputs.aperture(sgpr(space === "shared" ? Special.SharedBase : Special.PrivateBase, 2));
}

/** Casts that may meet null have been given their test already. */
export function selectSpaceCast(s: Selection, cast: Instruction): readonly Word[] {
  const [pointer] = cast.operands;
  if (pointer.op === "constant") return s.words(zero(cast.type));
  const words = s.words(pointer);
  if (s.kindsOf(cast.type).length === 1) return [words[0]];
  return words.length === 2 ? words : [words[0], apertureOf(s, spaceOf(pointer) as "shared" | "private")];
}

export function selectBitCount(s: Selection, name: "abs" | "ctpop" | "ctlz" | "bitreverse", value: Value): Word {
  const { out } = s;
  const word = s.word(value);
  const isVector = out.isVector(word);
  switch (name) {
    case "abs":
      if (s.facts.isNonNegative(value)) return word;
      if (word.kind === "constant") return constant(Math.abs(word.low | 0) | 0);
      return isVector ? compute(out, "smax", compute(out, "sub", ZERO, word), word) : out.op("s_abs_i32", word);
    case "ctpop":
      return isVector ? out.op("v_bcnt_u32_b32", word, ZERO) : out.op("s_bcnt1_i32_b32", word);
    case "ctlz":
      return compute(out, "umin", out.op(isVector ? "v_clz_i32_u32" : "s_clz_i32_u32", word), 32);
    case "bitreverse":
      return out.op(isVector ? "v_bfrev_b32" : "s_brev_b32", word);
  }
}
