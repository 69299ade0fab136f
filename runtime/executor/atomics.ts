import type { AtomicOperator, Instruction } from "../../ir/ir.ts";
import type { Type } from "../../ir/types.ts";
import {
  asUnsigned,
  evaluateBinary,
  type FloatKind,
  type IntegerKind,
  type Scalar,
  wrap,
} from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import type { Access } from "../cpu/access.ts";
import type { Pointer } from "../cpu/addresses.ts";
import type { Memory } from "../cpu/memory.ts";
import { useOf } from "../cpu/taint.ts";
import { codecOf, FROM_BITS, TO_BITS } from "./values.ts";

/** The value to leave in memory. */
type Update = (old: Scalar, operand: Scalar, second: Scalar) => Scalar;

const compareAndSwap: Update = (old, expected, desired) => (old === expected ? desired : old);

function updateOf(operator: AtomicOperator, type: Type): Update {
  const kind = type.name as IntegerKind;
  const isBelow = (a: Scalar, b: Scalar): boolean => asUnsigned(kind, a) < asUnsigned(kind, b);
  switch (operator) {
    case "xchg":
      return (_, value) => value;
    case "min":
      return (old, value) => (value < old ? value : old);
    case "max":
      return (old, value) => (value > old ? value : old);
    case "umin":
      return (old, value) => (isBelow(value, old) ? value : old);
    case "umax":
      return (old, value) => (isBelow(old, value) ? value : old);
    case "uinc_wrap":
      return (old, limit) => wrap(kind, isBelow(old, limit) ? BigInt(old) + 1n : 0);
    case "udec_wrap":
      return (old, limit) => (!old || isBelow(limit, old) ? limit : wrap(kind, BigInt(old) - 1n));
    case "fadd": {
      const [fromBits, toBits] = [FROM_BITS[type.name as FloatKind], TO_BITS[type.name as FloatKind]];
      return (old, value) => toBits(fromBits(old) + fromBits(value));
    }
    default:
      return (old, value) => evaluateBinary(operator, kind, old, value);
  }
}

/** A function that performs the instruction and gives the old value. */
export function atomicOf(
  instruction: Instruction<"atomicrmw" | "cmpxchg">,
  access: Access,
  memory: Memory,
  target: Target,
): (pointer: Pointer, operand: Scalar, second: Scalar) => Scalar {
  const { load, store } = codecOf(instruction.type, target);
  const operator = instruction.op === "atomicrmw" ? instruction.detail.operator : undefined;
  // A reader of machine code may bring its own, for a type that the IR lacks.
  const given = (instruction.detail as { update?: Update }).update;
  const update = given ?? (operator ? updateOf(operator, instruction.type) : compareAndSwap);
  return (pointer, operand, second) => {
    const region = memory.read(access, pointer);
    const taint = operator !== "xchg" && region.taintAt(memory.offset, access.size, access.position);
    if (taint) throw useOf(taint, access.position);
    const old = load(region.view, memory.offset) as Scalar;
    const value = update(old, operand, second);
    // Locks are made of these two, and seldom with the fence that they should have.
    const mayBeLock = operator === "xchg" || (instruction.op === "cmpxchg" && old === operand);
    if (region.history && mayBeLock) memory.races!.fence();
    store(memory.write(access, pointer).view, memory.offset, value);
    memory.wrote(access, region, undefined);
    if (value === old && region.space !== "private") memory.changes--;
    return old;
  };
}
