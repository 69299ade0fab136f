/** Addresses, loads, stores and atomics. Lowering has left only aligned accesses to scalars and short vectors. */
import { smallConstant } from "../../../ir/analysis/address.ts";
import { type AtomicOperator, Flag, type Instruction, type MemoryScope, spaceOf, type Value } from "../../../ir/ir.ts";
import { F16, I64, sizeOf, type Type } from "../../../ir/types.ts";
import { SourceError } from "../../../support/diagnostics.ts";
import type { AddressSpace } from "../../../support/target.ts";
import { constantOffsetOf } from "../patterns.ts";
import { memoryTypeOf } from "../registers.ts";
import { VERSION_FOR } from "../version.ts";
import type { Writer } from "../writer.ts";
import { inClass, lowWord, transfer } from "./extension.ts";
import { floatOperand } from "./floats.ts";

export const STATE_SPACES: Record<AddressSpace, string> = {
  generic: "",
  global: ".global",
  shared: ".shared",
  constant: ".const",
  private: ".local",
  parameter: ".param",
};

export function selectOffset(writer: Writer, gep: Instruction<"gep">): void {
  const [base, index] = gep.operands;
  const { stride } = gep.detail;
  const isWide = writer.classOf(gep.type) === "b64";
  const start = writer.operand(base);
  if (index.op === "constant") {
    const bytes = BigInt.asIntN(isWide ? 64 : 32, BigInt(index.value) * BigInt(stride));
    return writer.define(gep, isWide ? "add.s64" : "add.s32", `${start}, ${bytes}`);
  }
  if (!isWide) return addScaled(writer, gep, start, lowWord(writer, gep, 1), "b32");

  const extension = writer.absorbed(gep, 1);
  if (extension || (index.type !== I64 && stride < 2 ** 31)) {
    // `ptxas` makes one instruction of this pair, and three or four of a `mad.wide`.
    const sign = extension?.op === "zext" ? "u" : "s";
    const word = writer.operand(extension?.operands[0] ?? index);
    const bytes =
      stride === 1 && !mustScale(gep)
        ? writer.compute("b64", `cvt.${sign}64.${sign}32`, word)
        : writer.compute("b64", `mul.wide.${sign}32`, `${word}, ${stride}`);
    return writer.define(gep, "add.s64", `${start}, ${bytes}`);
  }
  const count =
    index.type === I64 ? writer.operand(index) : writer.compute("b64", "cvt.s64.s32", writer.operand(index));
  addScaled(writer, gep, start, count, "b64");
}

/**
 * Where an index of 0 or 1 goes unscaled into a constant bank, and what is loaded is tested for zero, `ptxas` 12.9 and
 * 13.0 drop the load, and their drivers crash. Scaling by one avoids that. A counter needs no such help.
 */
function mustScale(gep: Instruction): boolean {
  const [, index] = gep.operands;
  const isCount = (value: Value): boolean =>
    value.op === "constant" || (value.op === "add" && Boolean(smallConstant(value.operands[1])));
  return isReadOnly(gep) && !(index.op === "phi" ? index.operands.every(isCount) : isCount(index));
}

function addScaled(writer: Writer, gep: Instruction<"gep">, start: string, count: string, kind: "b32" | "b64"): void {
  const { stride } = gep.detail;
  const shift = Math.log2(stride);
  const bits = kind.slice(1);
  if (!Number.isInteger(shift)) return writer.define(gep, `mad.lo.s${bits}`, `${count}, ${stride}, ${start}`);
  const bytes = shift === 0 && !mustScale(gep) ? count : writer.compute(kind, `shl.${kind}`, `${count}, ${shift}`);
  writer.define(gep, `add.s${bits}`, `${start}, ${bytes}`);
}

export function addressText(base: string, offset: number): string {
  return offset === 0 ? `[${base}]` : `[${base}+${offset}]`;
}

function addressOf(writer: Writer, access: Instruction): string {
  const gep = writer.absorbed(access, 0);
  const base = (gep ?? access).operands[0];
  return addressText(writer.symbolOf(base) ?? writer.register(base), gep ? constantOffsetOf(gep)! : 0);
}

/** What stands between `ld` or `st` and the type. */
function qualifiersOf(writer: Writer, { flags, operands }: Instruction): string {
  const space = spaceOf(operands[0]);
  if (space === "parameter" && !writer.fn.kernel) {
    // A plain `.param` would mean this function's own arguments, and `ptxas` would read the stack without a word.
    writer.context.needVersion(VERSION_FOR.kernelParameterInCallee);
    return ".param::entry";
  }
  const othersMayWrite = space === "generic" || space === "global" || space === "shared";
  if (flags & Flag.Volatile && othersMayWrite) return `.volatile${STATE_SPACES[space]}`;
  return flags & Flag.Invariant && space === "global" ? ".global.nc" : STATE_SPACES[space];
}

function accessTypeOf(writer: Writer, type: Type): string {
  if (type.kind === "vector") return `.v${type.length}.${memoryTypeOf(type.element, writer.target)}`;
  return `.${memoryTypeOf(type, writer.target)}`;
}

export function selectLoad(writer: Writer, load: Instruction<"load">): void {
  const address = addressOf(writer, load);
  const data = load.type.kind === "vector" ? `{${writer.resultsOf(load).join(", ")}}` : writer.resultOf(load);
  const type = accessTypeOf(writer, load.type);
  writer.emit(
    `ld${qualifiersOf(writer, load)}${writer.isSignedLoad(load) ? type.replace("u", "s") : type}`,
    `${data}, ${address}`,
  );
}

export function selectStore(writer: Writer, store: Instruction<"store">): void {
  // A store to read-only memory is undefined, and has no instruction. The program may never reach it.
  if (isReadOnly(store)) return writer.emit("trap");
  const value = store.operands[1];
  const data = value.type.kind === "vector" ? `{${writer.leaves(value).join(", ")}}` : writer.operand(value);
  const opcode = `st${qualifiersOf(writer, store)}${accessTypeOf(writer, value.type)}`;
  writer.emit(opcode, `${addressOf(writer, store)}, ${data}`);
}

function isReadOnly({ operands: [pointer] }: Instruction): boolean {
  return spaceOf(pointer) === "constant" || spaceOf(pointer) === "parameter";
}

/** Each lacks only its width. */
const ATOMIC_OPERATIONS: Record<AtomicOperator | "cmpxchg", string> = {
  cmpxchg: "cas.b",
  xchg: "exch.b",
  add: "add.u",
  sub: "add.u",
  and: "and.b",
  or: "or.b",
  xor: "xor.b",
  min: "min.s",
  max: "max.s",
  umin: "min.u",
  umax: "max.u",
  fadd: "add.f",
  uinc_wrap: "inc.u",
  udec_wrap: "dec.u",
};

const ATOMIC_SCOPES: Record<MemoryScope, string> = { block: ".cta", device: "", system: ".sys" };

export function selectAtomic(writer: Writer, atomic: Instruction<"atomicrmw" | "cmpxchg">): void {
  if (isReadOnly(atomic)) return writer.emit("trap");
  const { type } = atomic;
  const [pointer, ...values] = atomic.operands;
  const operator = atomic.op === "cmpxchg" ? "cmpxchg" : atomic.detail.operator;
  const bits = 8 * sizeOf(type, writer.target);
  const narrowest = operator === "cmpxchg" || operator === "fadd" ? 16 : 32;
  if (bits < narrowest || (bits > 32 && operator.endsWith("_wrap"))) {
    throw new SourceError(atomic.position, `NVIDIA's chips have no atomic '${operator}' of ${bits} bits`);
  }

  const held = writer.classOf(type);
  const kind = bits === 16 ? "b16" : held;
  const sources = values.map((value) => inClass(writer, kind, floatOperand(writer, value), held));
  if (operator === "sub") sources[0] = writer.compute(kind, `neg.s${bits}`, sources[0]);
  const operation = type === F16 ? "add.noftz.f" : ATOMIC_OPERATIONS[operator];
  const opcode = `atom${ATOMIC_SCOPES[atomic.detail.scope]}${STATE_SPACES[spaceOf(pointer)]}.${operation}${bits}`;
  const operands = `${addressOf(writer, atomic)}, ${sources.join(", ")}`;
  if (kind === held) return writer.define(atomic, opcode, operands);
  const old = writer.compute(kind, opcode, operands);
  transfer(writer, writer.resultOf(atomic), held, old, kind);
}

const FENCE_LEVELS: Record<MemoryScope, string> = { block: "cta", device: "gl", system: "sys" };

export function selectFence(writer: Writer, fence: Instruction<"fence">): void {
  writer.emit(`membar.${FENCE_LEVELS[fence.detail.scope]}`);
}
