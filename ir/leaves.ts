/** Vectors and aggregates as the flat list of scalars and pointers that they hold. */
import type { Target } from "../support/target.ts";
import { fieldOffsets, integerType, sizeOf, type Type } from "./types.ts";

export interface Leaf {
  readonly type: Type;
  /** In bytes from the start of what holds it. */
  readonly offset: number;
}

export function isComposite(type: Type): boolean {
  return type.kind === "vector" || type.kind === "array" || type.kind === "struct";
}

/** The fields or elements, one level down. */
export function membersOf(type: Type, target: Target): Leaf[] {
  if (type.kind === "struct") {
    const offsets = fieldOffsets(type, target);
    return type.fields.map((field, index) => ({ type: field, offset: offsets[index] }));
  }
  if (type.kind !== "vector" && type.kind !== "array") return [];
  const stride = sizeOf(type.element, target);
  return Array.from({ length: type.length }, (_, index) => ({ type: type.element, offset: index * stride }));
}

/** A scalar is its own only leaf, and `void` has none. */
export function leavesOf(type: Type, target: Target, start = 0): Leaf[] {
  if (!isComposite(type)) return type.kind === "void" ? [] : [{ type, offset: start }];
  return membersOf(type, target).flatMap((member) => leavesOf(member.type, target, start + member.offset));
}

export function countLeaves(type: Type): number {
  if (type.kind === "struct") return leavesBefore(type, type.fields.length);
  return type.kind === "vector" || type.kind === "array" ? leavesBefore(type, type.length) : 1;
}

/** How many leaves of a composite type come before one of its members. */
export function leavesBefore(type: Type, member: number): number {
  if (type.kind === "vector" || type.kind === "array") return member * countLeaves(type.element);
  let count = 0;
  if (type.kind === "struct") for (let index = 0; index < member; index++) count += countLeaves(type.fields[index]);
  return count;
}

/** Integers that cover so many bytes and no more, the widest first. */
export function coverWithIntegers(bytes: number): Leaf[] {
  const leaves: Leaf[] = [];
  for (let offset = 0, size = 8; offset < bytes; offset += size) {
    while (offset + size > bytes) size /= 2;
    leaves.push({ type: integerType(8 * size), offset });
  }
  return leaves;
}
