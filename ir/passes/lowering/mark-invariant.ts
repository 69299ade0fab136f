/**
 * Marks the loads from global memory that nothing writes while the kernel runs, which may then go through a cache that
 * is not kept coherent. That holds for an immutable variable, and for a `__restrict__` parameter that the kernel only
 * loads through: every thread runs this same code, and `__restrict__` rules out a write through any other pointer. For
 * the same reason it holds for all other pointers, if the kernel writes global memory only through `__restrict__` ones.
 *
 *     kernel(float* in, float* __restrict__ out)
 *     out[i] = in[i];                                 =>      out[i] = __ldg(&in[i]);
 */
import { smallConstant } from "../../analysis/address.ts";
import { Effect } from "../../intrinsics.ts";
import { Flag, type Instruction, type IrFunction, isLocal, spaceOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { filled } from "../../tables.ts";
import { POINTER } from "../../types.ts";
import type { Pass } from "../pass.ts";

export const markInvariant: Pass = { name: "mark-invariant", scope: "function", run: markInvariantLoads };

/** A set of origins has a bit for each `__restrict__` parameter, and this one for anything else that may change. */
const UNKNOWN = 1;
const MAX_PARAMETERS = 29;
const MAX_TESTED_ALIGNMENT = 256;

function markInvariantLoads(fn: IrFunction): boolean {
  const origins = filled(fn.valueCount, UNKNOWN);
  const restricted = fn.kernel ? fn.parameters.filter(({ noAlias }) => noAlias).slice(0, MAX_PARAMETERS) : [];
  restricted.forEach(({ id }, index) => (origins[id] = 2 << index));
  const originsOf = (value: Value): number => {
    if (value.type.kind !== "pointer") return 0;
    if (isLocal(value)) return origins[value.id];
    return value.op === "global" && !value.immutable ? UNKNOWN : 0;
  };

  const derived: Instruction[] = [];
  const loads: Instruction[] = [];
  /** Pointers that are written through, or that go where we cannot follow. */
  const exposed: Value[] = [];
  /** Whether memory may change that no `__restrict__` parameter stands for, or one may be reached in another way. */
  let isOpen = restricted.length === 0;
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      if (instruction.op === "load") loads.push(instruction);
      else if (derivesPointer(instruction)) derived.push(instruction);
      else if (instruction.op !== "icmp" && instruction.op !== "ptrtoint") {
        for (const operand of instruction.operands) if (mayBeGlobal(operand)) exposed.push(operand);
        isOpen ||= opensMemory(instruction);
      }
      for (const operand of instruction.operands) {
        if (operand.op !== "ptrtoint" || !mayBeGlobal(operand.operands[0]) || testsAlignment(instruction)) continue;
        exposed.push(operand.operands[0]);
        isOpen = true;
      }
    }
  }

  for (const { id } of derived) origins[id] = 0;
  for (let again = true; again;) {
    again = false;
    for (const { id, operands } of derived) {
      const before = origins[id];
      for (const operand of operands) origins[id] |= originsOf(operand);
      again ||= origins[id] !== before;
    }
  }

  isOpen ||= loads.some(({ flags }) => flags & Flag.Volatile);
  const written = exposed.reduce((all, pointer) => all | originsOf(pointer), isOpen ? UNKNOWN : 0);
  const invariant = loads.filter(
    ({ flags, operands: [pointer] }) =>
      !(flags & (Flag.Volatile | Flag.Invariant)) && spaceOf(pointer) === "global" && !(originsOf(pointer) & written),
  );
  for (const load of invariant) load.flags |= Flag.Invariant;
  return invariant.length > 0;
}

function mayBeGlobal({ type }: Value): boolean {
  return type === POINTER.global || type === POINTER.generic;
}

/** No pointer can be made from the low bits of an address. */
function testsAlignment({ op, operands }: Instruction): boolean {
  const mask = op === "and" ? smallConstant(operands[1]) : undefined;
  return mask !== undefined && mask >= 0 && mask < MAX_TESTED_ALIGNMENT;
}

/** Whether it lets a pointer go, writes where we cannot see, or waits for what another kernel writes. */
function opensMemory(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  if (op === "store") return mayBeGlobal(operands[1]);
  const effects = effectsOf(instruction);
  const isBarrier = op === "intrinsic" && effects & Effect.Convergent;
  return operands.some(mayBeGlobal) || (!isBarrier && (effects & Effect.Writes) !== 0);
}

function derivesPointer({ op, type }: Instruction): boolean {
  return type.kind === "pointer" && (op === "gep" || op === "addrspacecast" || op === "phi" || op === "select");
}
