/**
 * Gives an address that moves by a fixed distance in each iteration a pointer of its own, in place of the arithmetic
 * that works it out from the counter.
 *
 *     do sum += b[k * n + column]; while (++k < n);      =>      p = &b[column];  do { sum += *p; p += n; } while (…);
 *
 * A 32-bit index moves evenly only while it does not overflow. That is promised only of an address that is accessed, so
 * this takes those that every iteration accesses. Each pointer costs two registers, so a loop gets few or none.
 */
import { smallConstant } from "../../analysis/address.ts";
import type { Loop } from "../../analysis/loops.ts";
import { costOfBlocks } from "../../analysis/speculation.ts";
import { Builder } from "../../builder.ts";
import { constant, createInstruction, zero } from "../../create.ts";
import { incomingValue } from "../../edges.ts";
import { applyReplacements, replace } from "../../edit.ts";
import { Flag, type Instruction, type IrFunction, spaceOf, type Value } from "../../ir.ts";
import { hasConstant } from "../../patterns.ts";
import { I64 } from "../../types.ts";
import type { Pass } from "../pass.ts";
import { removeDeadCode } from "../scalar/dead-code.ts";
import { atEndOf, type Loops, preheaderOf, prepareLoops } from "./prepare.ts";

export const reduceStrength: Pass = { name: "reduce-strength", scope: "function", run: reduce };

/** In a longer loop the registers are worth more than the few instructions. */
const MAX_COST = 60;
const MAX_POINTERS = 3;
const MAX_INDEX_DEPTH = 5;

function reduce(fn: IrFunction): boolean {
  const loops = prepareLoops(fn);
  if (!loops) return false;
  let changed = false;
  for (const loop of loops.forest.loops) {
    if (loop.children.length > 0 || costOfBlocks(loop.blocks) > MAX_COST) continue;
    const induction = new Induction(fn, loops, loop);
    for (const address of induction.addresses()) {
      replace(address, induction.addPointer(address));
      changed = true;
    }
  }
  if (!changed) return loops.changed;
  applyReplacements(fn);
  removeDeadCode(fn);
  return true;
}

class Induction {
  private readonly builder: Builder;
  private readonly loops: Loops;
  private readonly loop: Loop;

  constructor(fn: IrFunction, loops: Loops, loop: Loop) {
    this.builder = new Builder(fn);
    this.loops = loops;
    this.loop = loop;
  }

  /** Addresses in one array are left as they are, for lowering to find the distances between them. */
  addresses(): Instruction<"gep">[] {
    const found = new Set<Instruction<"gep">>();
    for (const block of this.loop.blocks) {
      if (!this.loops.dominators.dominates(block, this.loop.latches[0])) continue;
      for (const { op, operands } of block.instructions) {
        if ((op !== "load" && op !== "store") || spaceOf(operands[0]) !== "global") continue;
        const address: Value = hasConstant(operands[0], "gep") ? operands[0].operands[0] : operands[0];
        if (address.op !== "gep" || this.isInvariant(address) || !this.isInvariant(address.operands[0])) continue;
        if (this.movesEvenly(address.operands[1], 0) && address.operands[1].op !== "phi") found.add(address);
      }
    }
    const bases = new Set(Array.from(found, ({ operands }) => operands[0]));
    return found.size <= MAX_POINTERS && bases.size === found.size ? [...found] : [];
  }

  addPointer({ type, operands, detail, position }: Instruction<"gep">): Value {
    const { builder, loop } = this;
    const [base, index] = operands;
    const [preheader, latch] = [preheaderOf(loop), loop.latches[0]];
    const [start, distance] = atEndOf(builder, preheader, () => [
      builder.gep(base, this.firstValue(index), detail.stride),
      this.distance(index),
    ]);
    const pointer = createInstruction(builder.fn, loop.header, "phi", type, [], undefined, position, 0, [
      preheader,
      latch,
    ]);
    pointer.operands = [start, atEndOf(builder, latch, () => builder.gep(pointer, distance, detail.stride))];
    loop.header.instructions.unshift(pointer);
    return pointer;
  }

  private isInvariant(value: Value): boolean {
    return this.loops.forest.isInvariant(this.loop, value);
  }

  /** The addition that takes a counter to its next value. */
  private stepOf(phi: Instruction): Instruction | undefined {
    const next = phi.block === this.loop.header ? incomingValue(phi, this.loop.latches[0]) : phi;
    return hasConstant(next, "add") && next.operands[0] === phi && isExact(next) ? next : undefined;
  }

  private movesEvenly(value: Value, depth: number): boolean {
    if (this.isInvariant(value)) return true;
    if (value.op === "phi") return this.stepOf(value) !== undefined;
    const partsDo = ({ operands }: Instruction): boolean =>
      depth < MAX_INDEX_DEPTH && operands.every((operand) => this.movesEvenly(operand, depth + 1));
    switch (value.op) {
      case "sext":
        return partsDo(value);
      case "add":
      case "sub":
        return isExact(value) && partsDo(value);
      case "mul":
        return isExact(value) && value.operands.some((operand) => this.isInvariant(operand)) && partsDo(value);
      case "shl":
        return isExact(value) && smallConstant(value.operands[1]) !== undefined && partsDo(value);
      default:
        return false;
    }
  }

  private firstValue(value: Value): Value {
    if (this.isInvariant(value)) return value;
    const { op, type, operands, flags } = value as Instruction;
    if (op === "phi") return incomingValue(value as Instruction, preheaderOf(this.loop));
    return this.builder.emit(
      op,
      type,
      operands.map((operand) => this.firstValue(operand)),
      undefined,
      flags,
    );
  }

  /** How much the value grows in one iteration, as an i64. */
  private distance(value: Value): Value {
    const { builder } = this;
    if (this.isInvariant(value)) return zero(I64);
    const instruction = value as Instruction;
    const [left, right] = instruction.operands;
    switch (instruction.op) {
      case "phi":
        return builder.cast("sext", this.stepOf(instruction)!.operands[1], I64);
      case "add":
      case "sub":
        return builder.binary(instruction.op, this.distance(left), this.distance(right));
      case "mul": {
        const [factor, moving] = this.isInvariant(left) ? [left, right] : [right, left];
        return builder.binary("mul", builder.cast("sext", factor, I64), this.distance(moving));
      }
      case "shl":
        return builder.binary("shl", this.distance(left), constant(I64, smallConstant(right)!));
      default:
        return this.distance(left);
    }
  }
}

/** Arithmetic as wide as an address may wrap with it. */
function isExact({ type, flags }: Instruction): boolean {
  return type === I64 || (flags & Flag.NoSignedWrap) !== 0;
}
