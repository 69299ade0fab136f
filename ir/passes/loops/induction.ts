/**
 * Addresses that move by a fixed distance in each iteration of a loop, and the pointers that can stand in for them.
 *
 * A 32-bit index moves evenly only while it does not overflow. That is promised only of an address that is accessed, so
 * this takes those that every iteration accesses.
 */
import { smallConstant } from "../../analysis/address.ts";
import { Builder } from "../../builder.ts";
import { createInstruction, zero } from "../../create.ts";
import { incomingValue } from "../../edges.ts";
import { replace } from "../../edit.ts";
import { type Block, Flag, type Instruction, type IrFunction, isInstruction, type Value } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { I64 } from "../../types.ts";
import { foldConstants } from "../simplify/fold.ts";
import { atEndOf } from "./prepare.ts";

/** Each costs two registers, so a loop gets few or none. */
export const MAX_POINTERS = 3;
const MAX_INDEX_DEPTH = 5;

type Extension = "sext" | "zext";

export class Induction {
  private readonly builder: Builder;
  /** It has two predecessors: the way in, then the latch. */
  private readonly header: Block;
  private readonly isInvariant: (value: Value) => boolean;

  constructor(fn: IrFunction, header: Block, isInvariant: (value: Value) => boolean) {
    this.builder = new Builder(fn);
    this.header = header;
    this.isInvariant = isInvariant;
  }

  /** Those that the blocks access, but for a constant offset. The blocks must run in every iteration. */
  addressesIn(blocks: Block[]): Instruction<"gep">[] {
    const found = new Set<Instruction<"gep">>();
    for (const { instructions } of blocks) {
      for (const { op, operands } of instructions) {
        if (op !== "load" && op !== "store") continue;
        const address: Value = hasConstant(operands[0], "gep") ? operands[0].operands[0] : operands[0];
        if (address.op !== "gep" || this.isInvariant(address) || !this.isInvariant(address.operands[0])) continue;
        if (this.movesEvenly(address.operands[1], "sext", 0)) found.add(address);
      }
    }
    return [...found];
  }

  /** In elements. Unless it is a constant, it is worked out on the way into the loop. */
  distanceOf({ operands }: Instruction<"gep">): Value {
    return atEndOf(this.builder, this.header.predecessors[0], () => this.distance(operands[1], "sext"));
  }

  /** Leaves the replacement pending. */
  replaceByPointer(address: Instruction<"gep">, distance: Value): void {
    const { builder, header } = this;
    const { type, operands, detail, position } = address;
    const [base, index] = operands;
    const [entry, latch] = header.predecessors;
    const start = atEndOf(builder, entry, () => builder.gep(base, this.firstValue(index), detail.stride));
    const pointer = createInstruction(builder.fn, header, "phi", type, [], undefined, position, 0, [entry, latch]);
    pointer.operands = [start, atEndOf(builder, latch, () => builder.gep(pointer, distance, detail.stride))];
    header.instructions.unshift(pointer);
    replace(address, pointer);
  }

  /** The addition that takes a counter to its next value. */
  private stepOf(phi: Instruction): Instruction | undefined {
    const next = phi.block === this.header ? incomingValue(phi, this.header.predecessors[1]) : phi;
    return hasConstant(next, "add") && next.operands[0] === phi ? next : undefined;
  }

  private movesEvenly(value: Value, extension: Extension, depth: number): boolean {
    if (this.isInvariant(value)) return true;
    const partsDo = ({ operands }: Instruction, theirs = extension): boolean =>
      depth < MAX_INDEX_DEPTH && operands.every((operand) => this.movesEvenly(operand, theirs, depth + 1));
    switch (value.op) {
      case "phi":
        return isExact(this.stepOf(value), extension);
      case "sext":
      case "zext":
        return (value.type === I64 || value.op === "zext" || extension === "sext") && partsDo(value, value.op);
      case "add":
      case "sub":
        return isExact(value, extension) && partsDo(value);
      case "mul":
        return isExact(value, extension) && value.operands.some(this.isInvariant) && partsDo(value);
      case "shl":
        return isExact(value, extension) && smallConstant(value.operands[1]) !== undefined && partsDo(value);
      default:
        return false;
    }
  }

  private firstValue(value: Value): Value {
    if (this.isInvariant(value)) return value;
    const { op, type, operands, flags } = value as Instruction;
    if (op === "phi") return incomingValue(value as Instruction, this.header.predecessors[0]);
    const firsts = operands.map((operand) => this.firstValue(operand));
    return this.builder.emit(op, type, firsts, undefined, flags);
  }

  /** How much the value grows in one iteration, as an i64. */
  private distance(value: Value, extension: Extension): Value {
    return this.isInvariant(value) ? zero(I64) : folded(this.emitDistance(value as Instruction, extension));
  }

  private emitDistance(instruction: Instruction, extension: Extension): Value {
    const { builder } = this;
    const wide = (value: Value, how: Extension): Value => folded(builder.cast(how, value, I64));
    const [left, right] = instruction.operands;
    switch (instruction.op) {
      case "phi":
        return wide(this.stepOf(instruction)!.operands[1], extension);
      case "add":
      case "sub":
        return builder.binary(instruction.op, this.distance(left, extension), this.distance(right, extension));
      case "mul": {
        const [factor, moving] = this.isInvariant(left) ? [left, right] : [right, left];
        return builder.binary("mul", wide(factor, extension), this.distance(moving, extension));
      }
      case "shl":
        return builder.binary("shl", this.distance(left, extension), wide(right, "zext"));
      default:
        return this.distance(left, instruction.op as Extension);
    }
  }
}

function folded(value: Value): Value {
  return (isInstruction(value) && foldConstants(value)) || value;
}

/** Whether extending the result is the same as extending the operands. What is as wide as an address may wrap with it. */
function isExact(instruction: Instruction | undefined, extension: Extension): boolean {
  const noWrap = extension === "sext" ? Flag.NoSignedWrap : Flag.NoUnsignedWrap;
  return instruction !== undefined && (instruction.type === I64 || (instruction.flags & noWrap) !== 0);
}
