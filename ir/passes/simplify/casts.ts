/** Rules for conversions, and for the parts of aggregates. */
import { fitsIn } from "../../analysis/facts.ts";
import { constant, undef, zero } from "../../create.ts";
import type { Instruction, Value } from "../../ir.ts";
import { hasConstant, widthOf } from "../../patterns.ts";
import { I1, I32, sizeOf } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

export function isExtension(value: Value): value is Instruction<"zext" | "sext"> {
  return value.op === "zext" || value.op === "sext";
}

export function simplifyExtension(simplifier: Simplifier, extend: Instruction<"zext" | "sext">): Value | undefined {
  const { op, type } = extend;
  const [source] = extend.operands;
  if (source.op === op || source.op === "zext") return simplifier.cast(source.op, source.operands[0], type);
  // ext (trunc x) = x, if nothing was cut off
  if (source.op !== "trunc" || source.operands[0].type !== type) return undefined;
  const fact = simplifier.facts.of(source.operands[0]);
  const isIntact =
    op === "zext"
      ? fact.min >= 0 && fact.max < 2 ** widthOf(source.type)
      : source.type !== I1 && fitsIn(source.type, fact);
  return isIntact ? source.operands[0] : undefined;
}

export function simplifyTruncation(simplifier: Simplifier, { type, operands }: Instruction): Value | undefined {
  const [source] = operands;
  const narrow = (value: Value): Value => simplifier.cast("trunc", value, type);
  if (source.op === "trunc") return narrow(source.operands[0]);
  if (isExtension(source)) {
    const [original] = source.operands;
    return simplifier.cast(widthOf(original.type) < widthOf(type) ? source.op : "trunc", original, type);
  }
  // Bits that are cut off need not be masked, nor set.
  const kept = -1 >>> (32 - widthOf(type));
  if (hasConstant(source, "and") && (~simplifier.facts.of(source.operands[1]).bits & kept) === 0) {
    return narrow(source.operands[0]);
  }
  if (source.op === "or") {
    const index = source.operands.findIndex((part) => (simplifier.facts.of(part).bits & kept) === 0);
    if (index >= 0) return narrow(source.operands[1 - index]);
  }
  // (int)((long)x + y) = x + (int)y
  if (type === I32 && isTruncatable(source, 0)) {
    return simplifier.binary(source.op, narrow(source.operands[0]), narrow(source.operands[1]));
  }
  return undefined;
}

const MAX_NARROWED_DEPTH = 3;

/** Whether the low half of the result comes from operands that are narrow already, or from constants. */
function isTruncatable(
  value: Value,
  depth: number,
): value is Instruction<"add" | "sub" | "mul" | "and" | "or" | "xor"> {
  const { op } = value;
  if (op !== "add" && op !== "sub" && op !== "mul" && op !== "and" && op !== "or" && op !== "xor") return false;
  return value.operands.every(
    (operand) =>
      operand.op === "constant" ||
      isExtension(operand) ||
      (depth < MAX_NARROWED_DEPTH && isTruncatable(operand, depth + 1)),
  );
}

export function simplifyReinterpretation(
  simplifier: Simplifier,
  { op, type, operands }: Instruction,
): Value | undefined {
  const [source] = operands;
  if (source.type === type) return source;
  if (op === "bitcast")
    return source.op === "bitcast" ? simplifier.cast("bitcast", source.operands[0], type) : undefined;
  const pointer = op === "ptrtoint" ? source.type : type;
  const integer = op === "ptrtoint" ? type : source.type;
  if (pointer.kind !== "pointer" || widthOf(integer) !== 8 * sizeOf(pointer, simplifier.target)) return undefined;
  if ((source.op === "ptrtoint" || source.op === "inttoptr") && source.operands[0].type === type)
    return source.operands[0];
  const nullBits = constant(integer, simplifier.target.spaces[pointer.space].nullValue);
  return source === nullBits ? zero(type) : source === zero(pointer) ? nullBits : undefined;
}

/** Keeps the walk short in a value that is built by thousands of insertions. */
const MAX_SKIPPED_INSERTIONS = 512;

/** Finds a field or an element among the insertions that built the whole. */
export function simplifyExtraction(extract: Instruction<"extractvalue" | "extractelement">): Value | undefined {
  const keyOf = (access: Instruction): unknown => access.detail ?? access.operands.at(-1);
  const isFixed = (access: Instruction): boolean =>
    access.detail !== undefined || access.operands.at(-1)!.op === "constant";
  let [whole] = extract.operands;
  for (let step = 0; step < MAX_SKIPPED_INSERTIONS; step++) {
    if (whole.op !== "insertvalue" && whole.op !== "insertelement") break;
    if (keyOf(whole) === keyOf(extract)) return whole.operands[1];
    if (!isFixed(whole) || !isFixed(extract)) break;
    [whole] = whole.operands;
  }
  return whole.op === "undef" ? undef(extract.type) : undefined;
}
