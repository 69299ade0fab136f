/**
 * Leaves only the memory operations that hardware has: a load or a store moves a scalar, or a vector of two or four,
 * at an address that is a multiple of its size.
 *
 * - An aggregate or any other vector moves a member at a time, and an `i1` as a byte.
 * - A misaligned scalar moves in pieces as wide as its alignment.
 * - An atomic on private memory, which no other thread can see, is a load and a store.
 *
 *     load i32, %p, align 2      =>      zext (load i16, %p) | zext (load i16, %p + 2) << 16
 */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import type { Builder } from "../../builder.ts";
import { constant, undef, zero } from "../../create.ts";
import { type AtomicOperator, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { isComposite, membersOf } from "../../leaves.ts";
import { extractBytes } from "../../reinterpret.ts";
import { I1, integerType, sizeOf, type Type } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { lanesOf, MAX_LANES, readPieces, vectorOf } from "./bytes.ts";
import { expandEach } from "./expand.ts";

type Access = Instruction<"load" | "store">;
type Atomic = Instruction<"atomicrmw" | "cmpxchg">;

export const legalizeMemory: Pass = {
  name: "legalize-memory",
  scope: "function",
  run: (fn, { target }) => legalizeAccesses(fn, target),
};

export function legalizeAccesses(fn: IrFunction, target: Target): boolean {
  const isIllegal = (instruction: Instruction): instruction is Access | Atomic => {
    const { op, type, operands, detail } = instruction;
    if (op === "load" || op === "store") return !isLegal(op === "load" ? type : operands[1].type, detail.align, target);
    return (op === "atomicrmw" || op === "cmpxchg") && spaceOf(operands[0]) === "private";
  };
  return expandEach(fn, isIllegal, (builder, access) => {
    if (access.op === "load") return loadPart(builder, access, access.type, 0, target);
    if (access.op === "store") return storePart(builder, access, access.operands[1], 0, target);
    return expandAtomic(builder, access, target);
  });
}

function isLegal(type: Type, align: number, target: Target): boolean {
  const size = sizeOf(type, target);
  if (type.kind !== "vector") return type !== I1 && !isComposite(type) && align >= size;
  const hasLegalShape = (type.length === 2 || type.length === MAX_LANES) && type.element !== I1;
  return hasLegalShape && size <= Math.min(align, target.maxAccessBytes);
}

/** Where the pieces of a scalar start, and their type. */
function splitScalar(type: Type, align: number, target: Target): { offsets: number[]; piece: Type } {
  const size = sizeOf(type, target);
  const width = Math.min(size, align);
  return { offsets: Array.from({ length: size / width }, (_, index) => index * width), piece: integerType(8 * width) };
}

function loadPart(builder: Builder, load: Access, type: Type, start: number, target: Target): Value {
  const align = alignmentAt(load.detail.align, start);
  if (isLegal(type, align, target))
    return builder.load(type, builder.offset(load.operands[0], start), align, load.flags);
  if (!isComposite(type)) {
    const { offsets, piece } = splitScalar(type, align, target);
    const pieces = offsets.map((offset) => ({ offset, value: loadPart(builder, load, piece, start + offset, target) }));
    return readPieces(builder, pieces, 0, type, target);
  }
  const members = membersOf(type, target).map((member) =>
    loadPart(builder, load, member.type, start + member.offset, target),
  );
  if (type.kind === "vector") return vectorOf(builder, members);
  return members.reduce((whole, member, index) => builder.insertValue(whole, member, index), undef(type));
}

function storePart(builder: Builder, store: Access, value: Value, start: number, target: Target): void {
  const { type } = value;
  const align = alignmentAt(store.detail.align, start);
  if (isLegal(type, align, target))
    return builder.store(builder.offset(store.operands[0], start), value, align, store.flags);
  if (!isComposite(type)) {
    const { offsets, piece } = splitScalar(type, align, target);
    for (const offset of offsets)
      storePart(builder, store, extractBytes(builder, value, offset, piece, target), start + offset, target);
    return;
  }
  const lanes = type.kind === "vector" ? lanesOf(builder, value) : undefined;
  membersOf(type, target).forEach(({ offset }, index) => {
    storePart(builder, store, lanes?.[index] ?? builder.extractValue(value, index), start + offset, target);
  });
}

function expandAtomic(builder: Builder, atomic: Atomic, target: Target): Value {
  const [pointer, operand, desired] = atomic.operands;
  const align = sizeOf(atomic.type, target);
  const old = builder.load(atomic.type, pointer, align);
  const updated =
    atomic.op === "cmpxchg"
      ? builder.select(builder.icmp("eq", old, operand), desired, old)
      : applyAtomicOperator(builder, atomic.detail.operator, old, operand);
  builder.store(pointer, updated, align);
  return old;
}

const KEEPS_OLD_IF = { min: "slt", max: "sgt", umin: "ult", umax: "ugt" } as const;

export function applyAtomicOperator(builder: Builder, operator: AtomicOperator, old: Value, operand: Value): Value {
  const { type } = old;
  switch (operator) {
    case "xchg":
      return operand;
    case "min":
    case "max":
    case "umin":
    case "umax":
      return builder.select(builder.icmp(KEEPS_OLD_IF[operator], old, operand), old, operand);
    case "uinc_wrap":
      return builder.select(
        builder.icmp("uge", old, operand),
        zero(type),
        builder.binary("add", old, constant(type, 1)),
      );
    case "udec_wrap": {
      // Zero wraps round to the largest number, so one test finds it along with those above the limit.
      const lower = builder.binary("sub", old, constant(type, 1));
      return builder.select(builder.icmp("uge", lower, operand), operand, lower);
    }
    default:
      return builder.binary(operator, old, operand);
  }
}
