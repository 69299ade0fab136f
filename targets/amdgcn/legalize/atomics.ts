/** Atomics that the hardware lacks, as loops round a compare-and-swap. */
import { addIncoming } from "../../../ir/edges.ts";
import { Flag, type Instruction, spaceOf, type Value } from "../../../ir/ir.ts";
import { addBlock } from "../../../ir/passes/lowering/expand.ts";
import { applyAtomicOperator } from "../../../ir/passes/lowering/legalize-memory.ts";
import { I32, I64, integerType, type ScalarType } from "../../../ir/types.ts";
import type { Chip } from "../isa/chips.ts";
import { findOpcode } from "../isa/opcodes.ts";
import type { Formula } from "./formula.ts";

type Atomic = Instruction<"atomicrmw" | "cmpxchg">;

export function isNativeAtomic(atomic: Atomic, chip: Chip): boolean {
  const { type } = atomic;
  if (type.kind === "pointer") return true;
  if ((type as ScalarType).bits < 32) return false;
  if (atomic.op === "cmpxchg" || atomic.detail.operator !== "fadd") return true;
  // Floating-point atomics do not reach the host's memory.
  return atomic.detail.scope !== "system" && findOpcode(chip, `global_atomic_add_${type.name}`) !== undefined;
}

/** A value of less than 32 bits is changed inside the word that holds it. */
export function loopUntilSwapped(f: Formula, [pointer, operand, desired]: Value[], instruction: Instruction): Value {
  const { builder } = f;
  const atomic = instruction as Atomic;
  const { bits } = atomic.type as ScalarType;
  const [part, word] = [integerType(bits), bits === 64 ? I64 : I32];
  const address = f.cast("ptrtoint", pointer, spaceOf(pointer) === "shared" ? I32 : I64);
  const byte = bits < 32 ? f.op("and", f.low(address), 3) : undefined;
  const aligned = byte ? builder.gep(pointer, f.op("sub", 0, byte), 1) : pointer;
  const shift = byte && f.op("shl", byte, 3);

  const before = builder.block;
  const first = builder.load(word, aligned, word.bits / 8, Flag.Volatile);
  const [again, done] = [addBlock(builder, "swap"), addBlock(builder, "swapped")];
  builder.jump(again);
  builder.block = again;
  const expected = builder.phi(word, [first], [before]);
  const oldBits = shift ? f.cast("trunc", f.op("lshr", expected, shift), part) : expected;
  const old = f.cast("bitcast", oldBits, atomic.type);
  const updated =
    atomic.op === "cmpxchg"
      ? f.select(f.icmp("eq", old, operand), desired, old)
      : applyAtomicOperator(builder, atomic.detail.operator, old, operand);
  const newBits = f.cast("bitcast", updated, part);
  const whole = shift
    ? f.op("xor", expected, f.op("shl", f.cast("zext", f.op("xor", oldBits, newBits), I32), shift))
    : newBits;
  const found = builder.emit("cmpxchg", word, [aligned, expected, whole], { scope: atomic.detail.scope });
  addIncoming(expected, found, again);
  builder.branch(f.icmp("eq", found, expected), done, again);
  builder.block = done;
  return old;
}
