/** Rules for conversions and for addresses. */
import { smallConstant, underlyingObject } from "../../analysis/address.ts";
import { fitsIn } from "../../analysis/facts.ts";
import { constant, undef, zero } from "../../create.ts";
import { Flag, type Instruction, spaceOf, type Value } from "../../ir.ts";
import { hasConstant, isNumber, widthOf } from "../../patterns.ts";
import { I1, I32, I64, sizeOf } from "../../types.ts";
import type { Simplifier } from "./simplifier.ts";

export function isExtension(value: Value): value is Instruction<"zext" | "sext"> {
  return value.op === "zext" || value.op === "sext";
}

/** A variable or a function: never null, and apart from every other. */
export function isObject({ op }: Value): boolean {
  return op === "alloca" || op === "global" || op === "function";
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

export function simplifySpaceCast(cast: Instruction): Value | undefined {
  const { type, operands } = cast;
  const [source] = operands;
  if (source.op === "constant") return zero(type);
  // A generic pointer that is cast to a space and back is kept: the pair is how its space is made known.
  if (source.op === "addrspacecast" && source.operands[0].type === type && spaceOf(source) === "generic") {
    return source.operands[0];
  }
  if (isObject(underlyingObject(source))) cast.flags |= Flag.NonNull;
  return undefined;
}

export function simplifyAddress(simplifier: Simplifier, { operands, detail }: Instruction<"gep">): Value | undefined {
  const [base, index] = operands;
  const { stride, extent } = detail;
  if ((isNumber(index, 0) || stride === 0) && extent === undefined) return base;
  if (index.type === I64 && isExtension(index)) {
    const [narrow] = index.operands;
    if (narrow.type !== I32) return simplifier.gep(base, simplifier.cast(index.op, narrow, I32), stride, extent);
    if (index.op === "sext" || simplifier.facts.isNonNegative(narrow))
      return simplifier.gep(base, narrow, stride, extent);
  }
  const count = smallConstant(index);
  if (count === undefined) return extent === undefined ? moveOffsetLast(simplifier, base, index, stride) : undefined;
  const bytes = count * stride;
  const earlier = base.op === "gep" && base.detail.extent === undefined ? smallConstant(base.operands[1]) : undefined;
  if (earlier !== undefined && base.op === "gep") {
    return simplifier.offset(base.operands[0], earlier * base.detail.stride + bytes, extent);
  }
  const isCanonical = stride === 1 && (index.type === I32 || (bytes | 0) !== bytes);
  return isCanonical || !Number.isSafeInteger(bytes) ? undefined : simplifier.offset(base, bytes, extent);
}

/**
 * &p[i + C] is &p[i] + C. An access adds the constant for free, and its neighbours share the rest. Pointers that may be
 * private are left as they are, for the passes that divide objects by the offsets that reach them.
 */
function moveOffsetLast(simplifier: Simplifier, base: Value, index: Value, stride: number): Value | undefined {
  const space = spaceOf(base);
  if (space !== "global" && space !== "shared" && space !== "constant") return undefined;
  if (hasConstant(base, "gep") && base.detail.extent === undefined) {
    return simplifier.gep(simplifier.gep(base.operands[0], index, stride), base.operands[1], base.detail.stride);
  }
  const sum = index.op === "zext" ? index.operands[0] : index;
  if (!hasConstant(sum, "add")) return undefined;
  const [variable, added] = sum.operands;
  const count = smallConstant(added);
  if (count === undefined) return undefined;
  const wrapsAsAddress = sizeOf(sum.type, simplifier.target) >= sizeOf(base.type, simplifier.target);
  const isExact = sum === index ? sum.flags & Flag.NoSignedWrap : sum.flags & Flag.NoUnsignedWrap && count > 0;
  if (!wrapsAsAddress && !isExact) return undefined;
  return simplifier.offset(simplifier.gep(base, simplifier.cast("zext", variable, index.type), stride), count * stride);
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
