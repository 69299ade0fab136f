/** What may run where the program would not have run it, and at what price. */
import { alignmentAt } from "../../support/arithmetic.ts";
import { decomposeAddress, smallConstant } from "./address.ts";
import { Effect } from "../intrinsics.ts";
import type { Block, Instruction, Value } from "../ir.ts";
import { effectsOf } from "../opcodes.ts";
import { isNumber } from "../patterns.ts";
import { I64, type SequenceType } from "../types.ts";

export function canSpeculate(instruction: Instruction): boolean {
  const { op, operands } = instruction;
  // Assembly that claims to be pure may still load, or involve the whole warp.
  if (op === "phi" || op === "alloca" || op === "asm" || op === "call") return false;
  const effects = effectsOf(instruction);
  if (effects !== Effect.Partial) return effects === Effect.None;
  return op !== "intrinsic" && operands[1].op === "constant" && !isNumber(operands[1], 0) && !isNumber(operands[1], -1);
}

/**
 * Whether so many bytes at the pointer can be read at any time: with no fault, and no race with another thread. A
 * misaligned access faults too, and the test that the program makes before it may be of just that.
 */
export function isAlwaysReadable(pointer: Value, bytes: number, align: number): boolean {
  const { base, offset, indices } = decomposeAddress(pointer, true);
  const object = readableObject(base);
  if (!object || indices.length > 0) return false;
  return offset >= 0 && offset + bytes <= object.size && alignmentAt(object.align, offset) >= align;
}

function readableObject(base: Value): { size: number; align: number } | undefined {
  if (base.op === "alloca") return base.detail;
  if (base.op === "global") return base.immutable || base.type.space === "constant" ? base : undefined;
  return base.op === "parameter" ? base.inPlace : undefined;
}

const COST_OF_DIVISION = 8;
/** A test, a division in 32 bits, and the call of a subroutine for where that will not do. */
const COST_OF_LONG_DIVISION = 32;

/** Roughly how many machine instructions it becomes. */
export function costOf(instruction: Instruction): number {
  switch (instruction.op) {
    case "phi":
    case "br":
    case "alloca":
    case "lifetime":
    case "bitcast":
    case "trunc":
    case "fneg":
    case "addrspacecast":
    case "ptrtoint":
    case "inttoptr":
    case "extractvalue":
    case "insertvalue":
      return 0;
    case "gep":
      return smallConstant(instruction.operands[1]) === undefined ? 1 : 0;
    case "extractelement":
    case "insertelement": {
      const { operands } = instruction;
      return operands.at(-1)!.op === "constant" ? 0 : (operands[0].type as SequenceType).length;
    }
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem": {
      const isLong = instruction.type === I64 && instruction.operands[1].op !== "constant";
      return isLong ? COST_OF_LONG_DIVISION : COST_OF_DIVISION;
    }
    case "fdiv":
    case "call":
      return COST_OF_DIVISION;
    case "intrinsic":
      return instruction.detail.name === "sqrt" || instruction.detail.name === "rounded.div" ? COST_OF_DIVISION : 1;
    default:
      return 1;
  }
}

export function costOfBlocks(blocks: readonly Block[]): number {
  let cost = 0;
  for (const { instructions } of blocks) for (const instruction of instructions) cost += costOf(instruction);
  return cost;
}
