/** Floating-point arithmetic. Only the vector unit has any, and it negates and takes absolute values for free. */
import type { Instruction, Rounding, Value } from "../../../ir/ir.ts";
import type { FloatType } from "../../../ir/types.ts";
import type { FloatKind } from "../../../support/arithmetic.ts";
import { constant, type Modifiers, NO_MODIFIERS, vcc, type Virtual } from "../isa/machine.ts";
import type { Mnemonic } from "../isa/opcodes.ts";
import { wordsOf } from "../virtual-code.ts";
import type { Selection } from "./selection.ts";
import { compute } from "./words.ts";
import { type Source, type Word, ZERO } from "./writer.ts";

/** One instruction on these operands, floats or not. `negated` has a bit for each to negate besides. */
export function emitFloat(s: Selection, mnemonic: Mnemonic, operands: readonly Value[], negated = 0): Word[] {
  let [neg, abs] = [negated, 0];
  const sources = operands.map((operand, index) => {
    let source = s.peek(operand);
    if (source?.op === "fneg") {
      neg ^= 1 << index;
      source = s.peek((operand = source.operands[0]));
    }
    if (source?.op === "intrinsic" && source.detail.name === "fabs") {
      abs |= 1 << index;
      operand = source.operands[0];
    }
    return s.words(operand);
  });
  const result = s.out.emit(mnemonic, sources, neg || abs ? { neg, abs } : NO_MODIFIERS).defs[0] as Virtual | undefined;
  if (!result) return [];
  return s.out.code.registers[result.id].isMask ? [result] : wordsOf(result);
}

/** The four bits of the mode register that say how floats, and doubles and halves, are rounded. */
const ROUNDING_FIELD = constant(1 | (3 << 11));
const ROUNDING_MODES: Record<Rounding, number> = { nearest: 0, up: 0b0101, down: 0b1010, zero: 0b1111 };

export function emitRounded(
  s: Selection,
  name: "add" | "mul" | "fma",
  { type, operands, detail }: Instruction<"intrinsic">,
): Word[] {
  const mode = ROUNDING_MODES[detail.rounding ?? "nearest"];
  if (mode) s.out.put("s_setreg_imm32_b32", [], [ROUNDING_FIELD, constant(mode)]);
  const result = emitFloat(s, `v_${name}_${type.name as FloatKind}`, operands);
  if (mode) s.out.put("s_setreg_imm32_b32", [], [ROUNDING_FIELD, ZERO]);
  return result;
}

export function selectFloatArithmetic(s: Selection, { op, type, operands }: Instruction): Word[] {
  const kind = type.name as FloatKind;
  if (op === "fdiv") return divide(s, kind as "f32" | "f64", s.words(operands[0]), s.words(operands[1]));
  if (op !== "fsub") return emitFloat(s, op === "fadd" ? `v_add_${kind}` : `v_mul_${kind}`, operands);
  return kind === "f64" ? emitFloat(s, "v_add_f64", operands, 2) : emitFloat(s, `v_sub_${kind}`, operands);
}

/** `fneg`, `fabs` and `copysign` touch only the sign. */
export function changeSign(s: Selection, change: "flip" | "clear" | "copy", [value, from]: Value[]): Word[] {
  const { out } = s;
  const words = s.words(value);
  const top = words.at(-1)!;
  const sign = 1 << (((value.type as FloatType).bits - 1) & 31);
  const changed =
    change === "copy"
      ? out.op("v_bfi_b32", constant(~sign), top, s.words(from).at(-1)!)
      : compute(out, change === "flip" ? "xor" : "and", top, change === "flip" ? sign : ~sign);
  return words.with(-1, changed);
}

const NEGATE_FIRST: Modifiers = { neg: 1 };

/** Newton's method between the instructions that the hardware has for scaling a division, and for its special cases. */
function divide({ out }: Selection, kind: "f32" | "f64", dividend: readonly Word[], divisor: readonly Word[]): Word[] {
  const one = kind === "f32" ? constant(0x3f800000) : constant(0, 0x3ff00000);
  const fma = (...sources: Source[]): Virtual => out.op(`v_fma_${kind}`, ...sources);
  // The first source of v_div_scale must be the very register that another is, so no more than one may be scalar.
  const top = out.tuple(dividend, out.isScalar(dividend) && !out.isScalar(divisor) ? "sgpr" : "vgpr");
  const bottom = out.tuple(divisor, out.isScalar(divisor) ? "sgpr" : "vgpr");
  const scaledBottom = out.op(`v_div_scale_${kind}`, bottom, bottom, top);
  const shortfall = (factor: Virtual, goal: Source): Virtual =>
    out.emit(`v_fma_${kind}`, [scaledBottom, factor, goal], NEGATE_FIRST).defs[0] as Virtual;

  let reciprocal = out.op(`v_rcp_${kind}`, scaledBottom);
  const scaledTop = out.code.create("vgpr", top.count);
  out.emit(`v_div_scale_${kind}`, [top, bottom, top], undefined, [scaledTop, vcc(out.chip)]);
  for (let step = kind === "f32" ? 1 : 2; step > 0; step--)
    reciprocal = fma(shortfall(reciprocal, one), reciprocal, reciprocal);
  let quotient = out.op(`v_mul_${kind}`, scaledTop, reciprocal);
  if (kind === "f32") quotient = fma(shortfall(quotient, scaledTop), reciprocal, quotient);
  const last = out.emit(`v_div_fmas_${kind}`, [shortfall(quotient, scaledTop), reciprocal, quotient]);
  last.uses.push(vcc(out.chip));
  return wordsOf(out.op(`v_div_fixup_${kind}`, last.defs[0], bottom, top));
}

/** One of those that `isNativeConversion` allows. */
export function selectConversion(s: Selection, { op, type, operands }: Instruction): Word[] {
  const integer = op === "fptoui" || op === "uitofp" ? "u32" : "i32";
  const [to, from] = [type, operands[0].type].map(({ kind, name }) => (kind === "integer" ? integer : name));
  return emitFloat(s, `v_cvt_${to}_${from}` as Mnemonic, operands);
}
