import type { BinaryOperator, FloatPredicate, IntegerPredicate } from "../support/arithmetic.ts";
import { NO_POSITION, type Position } from "../support/source.ts";
import type { AddressSpace } from "../support/target.ts";
import { constant, createInstruction } from "./create.ts";
import type { IntrinsicName } from "./intrinsics.ts";
import {
  type Block,
  type CastOperator,
  type Details,
  Flag,
  type Instruction,
  type IrFunction,
  type Opcode,
  type Rounding,
  type Value,
} from "./ir.ts";
import {
  I1,
  I32,
  I64,
  type IntegerType,
  POINTER,
  type SequenceType,
  type StructType,
  type Type,
  VOID,
} from "./types.ts";

/**
 * Appends instructions to a block. A pass that edits the middle of a block empties it with `rebuild`, then keeps,
 * drops or adds instructions in one walk, so that no edit has to shift an array.
 */
export class Builder {
  readonly fn: IrFunction;
  block: Block;
  position: Position = NO_POSITION;

  constructor(fn: IrFunction, block: Block = fn.blocks[0]) {
    this.fn = fn;
    this.block = block;
  }

  /** Moves to `block` and empties it. Returns what it held. */
  rebuild(block: Block): Instruction[] {
    const { instructions } = block;
    block.instructions = [];
    this.block = block;
    return instructions;
  }

  /** Appends an instruction that exists already. */
  keep(instruction: Instruction): void {
    instruction.block = this.block;
    this.block.instructions.push(instruction);
  }

  emit<Op extends Opcode>(
    op: Op,
    type: Type,
    operands: Value[],
    detail: Details[Op],
    flags = 0,
    targets?: Block[],
  ): Instruction<Op> {
    const instruction = createInstruction(
      this.fn,
      this.block,
      op,
      type,
      operands,
      detail,
      this.position,
      flags,
      targets,
    );
    this.block.instructions.push(instruction as Instruction);
    return instruction;
  }

  binary(op: BinaryOperator, left: Value, right: Value, flags = 0): Value {
    return this.emit(op, left.type, [left, right], undefined, flags);
  }

  icmp(predicate: IntegerPredicate, left: Value, right: Value): Value {
    return this.emit("icmp", I1, [left, right], predicate);
  }

  fcmp(predicate: FloatPredicate, left: Value, right: Value): Value {
    return this.emit("fcmp", I1, [left, right], predicate);
  }

  select(condition: Value, ifTrue: Value, ifFalse: Value): Value {
    return this.emit("select", ifTrue.type, [condition, ifTrue, ifFalse], undefined);
  }

  /** Emits nothing where the value has the type already. */
  cast(op: CastOperator, value: Value, type: Type, flags = 0): Value {
    return value.type === type ? value : this.emit(op, type, [value], undefined, flags);
  }

  /** An integer, cut or extended to the width of `type`. */
  resize(value: Value, type: Type, isSigned = false): Value {
    if ((type as IntegerType).bits < (value.type as IntegerType).bits) return this.cast("trunc", value, type);
    return this.cast(isSigned ? "sext" : "zext", value, type);
  }

  /** The address of an object, which cannot be null, in another space. */
  addressIn(space: AddressSpace, pointer: Value): Value {
    return this.cast("addrspacecast", pointer, POINTER[space], Flag.NonNull);
  }

  gep(base: Value, index: Value, stride: number, extent?: number): Value {
    return this.emit("gep", base.type, [base, index], { stride, extent });
  }

  /** `base` plus a constant number of bytes. */
  offset(base: Value, bytes: number, extent?: number): Value {
    if (bytes === 0 && extent === undefined) return base;
    return this.gep(base, constant((bytes | 0) === bytes ? I32 : I64, bytes), 1, extent);
  }

  load(type: Type, pointer: Value, align: number, flags = 0): Value {
    return this.emit("load", type, [pointer], { align }, flags);
  }

  store(pointer: Value, value: Value, align: number, flags = 0): void {
    this.emit("store", VOID, [pointer, value], { align }, flags);
  }

  mark(point: "start" | "end", variable: Value): void {
    this.emit("lifetime", VOID, [variable], point);
  }

  memcpy(destination: Value, align: number, source: Value, sourceAlign: number, bytes: number, flags = 0): void {
    this.emit("memcpy", VOID, [destination, source, constant(I64, bytes)], { align, sourceAlign }, flags);
  }

  intrinsic(name: IntrinsicName, type: Type, operands: Value[], flags = 0, rounding?: Rounding): Value {
    return this.emit("intrinsic", type, operands, { name, rounding }, flags);
  }

  extractValue(aggregate: Value, index: number): Value {
    const type = aggregate.type as StructType | SequenceType;
    return this.emit("extractvalue", type.kind === "struct" ? type.fields[index] : type.element, [aggregate], index);
  }

  insertValue(aggregate: Value, element: Value, index: number): Value {
    return this.emit("insertvalue", aggregate.type, [aggregate, element], index);
  }

  phi(type: Type, values: Value[], predecessors: Block[]): Instruction<"phi"> {
    return this.emit("phi", type, values, undefined, 0, predecessors);
  }

  jump(target: Block): void {
    this.emit("br", VOID, [], undefined, 0, [target]);
  }

  branch(condition: Value, ifTrue: Block, ifFalse: Block): void {
    this.emit("condbr", VOID, [condition], undefined, 0, [ifTrue, ifFalse]);
  }
}
