/** Rules for offsets and for casts between spaces. */
import { smallConstant, underlyingObject } from "../../analysis/address.ts";
import { zero } from "../../create.ts";
import { Flag, type Instruction, spaceOf, type Value } from "../../ir.ts";
import { hasConstant, isNumber } from "../../patterns.ts";
import { I32, I64, sizeOf } from "../../types.ts";
import { isExtension } from "./casts.ts";
import type { Simplifier } from "./simplifier.ts";

/** A variable or a function: never null, and apart from every other. */
export function isObject({ op }: Value): boolean {
  return op === "alloca" || op === "global" || op === "function";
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
