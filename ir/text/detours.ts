/**
 * LLVM's NVPTX back end gets some plain forms wrong, so the text for it takes a detour round each:
 *
 * - It crashes on a `byval` parameter in parameter space, and on an `alloca` in private space. These are printed as
 *   generic, and cast at once.
 * - Its `addrspacecast` does not map null to null. A cast whose operand may be null calls `@hiplet.cast.FROM.TO`.
 * - It moves a null that meets such a cast into the other space and back, which gives the start of that space's
 *   window. In a function with such casts, generic null is the result of `@hiplet.null`.
 * - Outside a kernel, it reads parameter space with a plain `ld.param`, which there means the stack. Such a read goes
 *   through the generic address that `@hiplet.kernel.parameter` gives, in assembly that no pass can see through.
 *
 * One more detour is for every target: see `strideRanks`. The reader turns each back into the plain form.
 */
import type { AddressSpace, Target } from "../../support/target.ts";
import { underlyingObject } from "../analysis/address.ts";
import { zero } from "../create.ts";
import { Flag, type Instruction, instructionsOf, type IrFunction, isLocal, spaceOf, type Value } from "../ir.ts";
import { POINTER } from "../types.ts";
import { forEach, type Table } from "./dialect.ts";
import { spellConstant, spellType } from "./spelling.ts";

export const PARAMETER_ADDRESS = "hiplet.kernel.parameter";
export const OPAQUE_NULL = "hiplet.null";

/** Fewer than the brackets that the reader allows. */
const MAX_RANKS = 16;

/** A cast of one of these needs no mark to say that it is not null. */
export function isObjectAddress(value: Value): boolean {
  return value.op === "alloca" || value.op === "global" || (value.op === "parameter" && value.inPlace !== undefined);
}

/** The function to call in place of this instruction, if there is one. */
export function castDetour(cast: Instruction, fn: IrFunction, { spaces }: Target): string | undefined {
  if (cast.op !== "addrspacecast") return undefined;
  const [from, to] = [spaceOf(cast.operands[0]), spaceOf(cast)];
  const mayBeNull = !(cast.flags & Flag.NonNull) && !isObjectAddress(cast.operands[0]);
  const isWrong =
    (mayBeNull && spaces[from].nullValue !== spaces[to].nullValue) || (from === "parameter" && !fn.kernel);
  return isWrong ? `hiplet.cast.${from}.${to}` : undefined;
}

export function needsOpaqueNull(fn: IrFunction, { spaces }: Target): boolean {
  const instructions = instructionsOf(fn);
  return (
    instructions.some(({ op, operands }) => op === "addrspacecast" && spaces[spaceOf(operands[0])].nullValue !== 0) &&
    instructions.some(({ operands }) => operands.includes(zero(POINTER.generic)))
  );
}

/** The pointer that this instruction must read through `PARAMETER_ADDRESS`, if there is one. */
export function readDetour({ op, operands }: Instruction, fn: IrFunction): Value | undefined {
  if (op !== "load" && op !== "memcpy") return undefined;
  const source = operands[op === "load" ? 0 : 1];
  return source.type === POINTER.parameter && !fn.kernel ? source : undefined;
}

/**
 * LLVM's load and store vectoriser takes two offsets for one address if they have the same base, the same last index
 * and as many operands, whatever their strides. This gives each further stride a count of leading zero indices.
 */
export function strideRanks(fn: IrFunction): Map<Instruction, number> {
  const ranks = new Map<Instruction, number>();
  const stridesByKey = new Map<string, number[]>();
  for (const gep of instructionsOf(fn)) {
    if (gep.op !== "gep" || !isLocal(gep.operands[1])) continue;
    const key = `${underlyingObject(gep).id} ${gep.operands[1].id}`;
    const strides = stridesByKey.get(key) ?? [];
    if (!strides.includes(gep.detail.stride)) strides.push(gep.detail.stride);
    stridesByKey.set(key, strides);
    ranks.set(gep, strides.indexOf(gep.detail.stride) % MAX_RANKS);
  }
  return ranks;
}

function forEachCast(rows: (from: AddressSpace, to: AddressSpace) => string): Table {
  return forEach(["shared", "constant", "private", "parameter"] as const, (space) => ({
    [`hiplet.cast.${space}.generic`]: rows(space, "generic"),
    [`hiplet.cast.generic.${space}`]: rows("generic", space),
  }));
}

export function detourDefinitions(target: Target): Table {
  const type = (space: AddressSpace): string => spellType(POINTER[space], target);
  const nullIn = (space: AddressSpace): string =>
    space === "generic" ? "%null" : spellConstant(zero(POINTER[space]), target);
  const cast = (from: AddressSpace, to: AddressSpace): string =>
    from === "parameter"
      ? `call ptr @${PARAMETER_ADDRESS}(${type(from)} %a)`
      : `addrspacecast ${type(from)} %a to ${type(to)}`;
  return {
    ...forEachCast(
      (from, to) => `define internal ${type(to)} @hiplet.cast.${from}.${to}(${type(from)} %a) alwaysinline #0 {
        %null = call ptr @${OPAQUE_NULL}()
        %isNull = icmp eq ${type(from)} %a, ${nullIn(from)}
        %cast = ${cast(from, to)}
        %result = select i1 %isNull, ${type(to)} ${nullIn(to)}, ${type(to)} %cast
        ret ${type(to)} %result
      }`,
    ),
    [OPAQUE_NULL]: `define internal ptr @${OPAQUE_NULL}() alwaysinline #0 {
        %result = call ptr asm "mov.u64 $0, 0;", "=l"() memory(none)
        ret ptr %result
      }`,
    [PARAMETER_ADDRESS]: `define internal ptr @${PARAMETER_ADDRESS}(${type("parameter")} %a) alwaysinline #0 {
        %result = call ptr asm "cvta.param.u64 $0, $1;", "=l,l"(${type("parameter")} %a) memory(none)
        ret ptr %result
      }`,
  };
}

export function detourImports(target: Target): Table {
  const type = (space: AddressSpace): string => spellType(POINTER[space], target);
  return {
    ...forEachCast((from, to) => `addrspacecast ${type(from)} %a to ${type(to)}`),
    [OPAQUE_NULL]: "freeze ptr null",
  };
}
