/**
 * In text, an intrinsic is a call, so each rounding and each choice of types needs a name of its own: a variant.
 * `fma.f32`, `fma.zero.f64` and `rounded.convert.up.i32.f32` (the result's type first) are variants.
 */
import { INTRINSICS, type IntrinsicName } from "../intrinsics.ts";
import type { Instruction, Rounding } from "../ir.ts";
import { POINTER, SCALAR, type Type, VOID } from "../types.ts";

interface Variant {
  name: IntrinsicName;
  rounding: Rounding | undefined;
  operands: Type[];
  result: Type;
}

/** Starts the symbol of a variant that LLVM has no intrinsic for. */
export const HELPER_PREFIX = "hiplet.";

const TYPES: Record<string, Type | undefined> = { ...SCALAR, ptr: POINTER.generic, void: VOID };
const VARIANT = /^(.+?)(?:\.(nearest|zero|down|up))?((?:\.[if]\d+)*)$/;

/** The words of a signature, the result's first. */
function slotsOf(name: IntrinsicName): string[] {
  const words = INTRINSICS[name].signature.split(" ");
  return [words[words.length - 1], ...words.slice(0, -2)];
}

/** For each slot, the slot that decides its type: all `F`s are one type and all `I`s another, but `any` is free. */
function decidersOf(slots: string[]): number[] {
  return slots.map((slot, index) => (slot === "any" ? index : slots.indexOf(slot)));
}

export function variantOf({ detail, type, operands }: Instruction<"intrinsic">): string {
  const slots = slotsOf(detail.name);
  const types = [type, ...operands.map((operand) => operand.type)];
  const deciders = decidersOf(slots);
  const chosen = types.filter((_, index) => !TYPES[slots[index]] && deciders[index] === index);
  return [detail.name, ...(detail.rounding ? [detail.rounding] : []), ...chosen.map(({ name }) => name)].join(".");
}

export function parseVariant(variant: string): Variant | undefined {
  // `shuffle.down` has no rounding.
  const [, name = "", rounding, suffixes = ""] = Object.hasOwn(INTRINSICS, variant)
    ? ["", variant]
    : (VARIANT.exec(variant) ?? []);
  if (!Object.hasOwn(INTRINSICS, name)) return undefined;
  const slots = slotsOf(name as IntrinsicName);
  const chosen = suffixes.split(".").slice(1);
  const types: (Type | undefined)[] = [];
  for (const [index, decider] of decidersOf(slots).entries()) {
    types.push(TYPES[slots[index]] ?? (decider === index ? TYPES[chosen.shift() ?? ""] : types[decider]));
  }
  if (chosen.length > 0 || !types.every((type) => type !== undefined)) return undefined;
  const [result, ...operands] = types;
  return { name: name as IntrinsicName, rounding: rounding as Rounding | undefined, operands, result };
}
