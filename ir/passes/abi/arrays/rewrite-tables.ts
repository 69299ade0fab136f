/** Turns each pointer into a table into a row number, and each access into accesses to the storage of its cells. */
import { alignmentAt } from "../../../../support/arithmetic.ts";
import type { Target } from "../../../../support/target.ts";
import { smallConstant } from "../../../analysis/address.ts";
import { Builder } from "../../../builder.ts";
import { constant, undef, zero } from "../../../create.ts";
import { applyReplacements, replace, resolve } from "../../../edit.ts";
import { Flag, type Instruction, type IrFunction, type Value } from "../../../ir.ts";
import { AS_SIGNED } from "../../../predicates.ts";
import { extractBytes, insertBytes, repeatByte } from "../../../reinterpret.ts";
import type { SsaBuilder } from "../../../ssa.ts";
import { I32, integerType, sizeOf, type Type } from "../../../types.ts";
import { removeDeadCode } from "../../scalar/dead-code.ts";
import { widestScalar } from "../../sroa/layout.ts";
import type { Chunk, Column, Table } from "../analysis/table.ts";
import { constantLength, constantStep, Usage } from "../analysis/usage.ts";
import { type Storage, WORD } from "./storage.ts";

export class TableRewriter {
  private readonly builder: Builder;
  private readonly target: Target;
  private readonly ssa: SsaBuilder;
  private readonly storages: Map<Column, Storage>;
  private readonly tableOf = new Map<Value, Table>();
  private readonly rows = new Map<Value, Value>();
  private readonly affected = new Set<Instruction>();

  constructor(fn: IrFunction, target: Target, ssa: SsaBuilder, tables: Table[], storages: Map<Column, Storage>) {
    this.builder = new Builder(fn);
    this.target = target;
    this.ssa = ssa;
    this.storages = storages;
    for (const table of tables) {
      for (const pointer of table.cursors.keys()) this.tableOf.set(pointer, table);
      for (const { uses } of table.group.webs) for (const { user } of uses) this.affected.add(user);
      for (const { user, summary, chunks } of table.accesses) {
        for (const variable of chunks.flatMap(({ column }) => storages.get(column)!.variables)) {
          // A store leaves the other rows as they were, so the variable is live from the start.
          ssa.noteRead(variable, user.block);
          if (summary.usage & Usage.Writes) ssa.noteWrite(variable, user.block);
        }
      }
    }
  }

  run(): void {
    const { builder } = this;
    this.ssa.rename((block) => {
      for (const instruction of builder.rebuild(block)) {
        builder.position = instruction.position;
        if (!this.affected.has(instruction) || !this.rewrite(instruction)) builder.keep(instruction);
      }
    });
    for (const [pointer, row] of this.rows) {
      if (pointer.op === "phi") (row as Instruction).operands = pointer.operands.map((value) => this.rowOf(value));
    }
    applyReplacements(builder.fn);
    removeDeadCode(builder.fn);
  }

  /** Returns whether the instruction is done away with. Pointers are left to die. */
  private rewrite(instruction: Instruction): boolean {
    const { builder } = this;
    const { operands, type } = instruction;
    switch (instruction.op) {
      case "load":
        replace(instruction, this.read(operands[0], 0, type));
        return true;
      case "store":
        this.write(operands[0], 0, resolve(operands[1]));
        return true;
      case "memset":
        for (const chunk of this.chunksOf(operands[0], 0, constantLength(instruction)!)) {
          const value = repeatByte(builder, smallConstant(operands[1])!, typeOf(chunk), this.target);
          this.write(operands[0], chunk.inAccess, value);
        }
        return true;
      case "memcpy":
        this.copy(instruction);
        return true;
      case "icmp": {
        const [left, right] = operands.map((address) => this.byteOffset(address));
        replace(instruction, builder.icmp(AS_SIGNED[instruction.detail], left, right));
        return true;
      }
      case "sub": {
        const [left, right] = operands.map((address) => this.byteOffset(address));
        const distance = builder.binary("sub", left, right, Flag.NoSignedWrap);
        replace(instruction, builder.cast(sizeOf(type, this.target) > 4 ? "sext" : "trunc", distance, type));
        return true;
      }
      default:
        if (type.kind === "pointer") this.rows.set(instruction, this.deriveRow(instruction));
        return false;
    }
  }

  private deriveRow(pointer: Instruction): Value {
    const { builder } = this;
    const { operands } = pointer;
    if (pointer.op === "phi") return builder.phi(I32, [], [...pointer.targets]);
    if (pointer.op === "select") return builder.select(operands[0], this.rowOf(operands[1]), this.rowOf(operands[2]));
    const base = this.rowOf(operands[0]);
    if (pointer.op !== "gep") return base;
    const { stride, cursors } = this.tableOf.get(pointer)!;
    const step = constantStep(pointer);
    if (step !== undefined)
      return this.add(base, constant(I32, Math.floor((cursors.get(operands[0])!.within + step) / stride)));
    return this.add(base, this.scale(builder.cast("trunc", operands[1], I32), pointer.detail.stride / stride));
  }

  private rowOf(pointer: Value): Value {
    const row = this.tableOf.get(pointer)?.cursors.get(pointer)!.row;
    return row === undefined ? (this.rows.get(pointer) ?? undef(I32)) : constant(I32, row);
  }

  /** Of a pointer, or of the integer that it was cast to. */
  private byteOffset(address: Value): Value {
    const pointer = address.op === "ptrtoint" ? address.operands[0] : address;
    const table = this.tableOf.get(pointer);
    if (!table) return undef(I32);
    return this.add(this.scale(this.rowOf(pointer), table.stride), constant(I32, table.cursors.get(pointer)!.within));
  }

  private add(left: Value, right: Value): Value {
    if (left.op === "constant" && right.op === "constant")
      return constant(I32, Number(left.value) + Number(right.value));
    if (left === zero(I32) || right === zero(I32)) return left === zero(I32) ? right : left;
    return this.builder.binary("add", left, right, Flag.NoSignedWrap);
  }

  private scale(value: Value, factor: number): Value {
    return factor === 1 ? value : this.builder.binary("mul", value, constant(I32, factor), Flag.NoSignedWrap);
  }

  private chunksOf(pointer: Value, offset: number, size: number): Chunk[] {
    const table = this.tableOf.get(pointer)!;
    const chunks = table.chunksOf(table.cursors.get(pointer)!.within + offset, size);
    const areRows = chunks.every((chunk) => chunk.size === table.stride && this.storages.get(chunk.column)!.spansRows);
    if (!areRows) return chunks;
    const joined: Chunk[] = [];
    for (let at = 0; at < size; at += joined.at(-1)!.size)
      joined.push({ ...chunks[at / table.stride], size: widestScalar(Math.min(size - at, WORD)) });
    return joined;
  }

  private read(pointer: Value, offset: number, type: Type): Value {
    const { builder, target } = this;
    const size = sizeOf(type, target);
    let bits: Value = zero(integerType(8 * size));
    for (const chunk of this.chunksOf(pointer, offset, size)) {
      const row = this.add(this.rowOf(pointer), constant(I32, chunk.row));
      const cell = this.storages
        .get(chunk.column)!
        .load(builder, row, chunk.size > chunk.column.size ? typeOf(chunk) : undefined);
      if (chunk.size === size) return extractBytes(builder, cell, chunk.inCell, type, target);
      const part = extractBytes(builder, cell, chunk.inCell, typeOf(chunk), target);
      bits = insertBytes(builder, bits, chunk.inAccess, part, target);
    }
    return extractBytes(builder, bits, 0, type, target);
  }

  private write(pointer: Value, offset: number, value: Value): void {
    const { builder, target } = this;
    for (const chunk of this.chunksOf(pointer, offset, sizeOf(value.type, target))) {
      const row = this.add(this.rowOf(pointer), constant(I32, chunk.row));
      const storage = this.storages.get(chunk.column)!;
      const part = extractBytes(builder, value, chunk.inAccess, typeOf(chunk), target);
      const isWhole = chunk.size >= chunk.column.size;
      const cell = isWhole ? part : insertBytes(builder, storage.load(builder, row), chunk.inCell, part, target);
      storage.store(builder, row, cell);
    }
  }

  /** All the reads come before all the writes, so that each run can become one wide access. */
  private copy(memcpy: Instruction<"memcpy">): void {
    const { builder } = this;
    const [to, from] = memcpy.operands;
    const { align, sourceAlign } = memcpy.detail;
    const chunks = this.chunksOf(this.tableOf.has(to) ? to : from, 0, constantLength(memcpy)!);
    const values = chunks.map((chunk) =>
      this.tableOf.has(from)
        ? this.read(from, chunk.inAccess, typeOf(chunk))
        : builder.load(typeOf(chunk), builder.offset(from, chunk.inAccess), alignmentAt(sourceAlign, chunk.inAccess)),
    );
    chunks.forEach(({ inAccess }, index) => {
      if (this.tableOf.has(to)) this.write(to, inAccess, values[index]);
      else builder.store(builder.offset(to, inAccess), values[index], alignmentAt(align, inAccess));
    });
  }
}

function typeOf({ column, size }: Chunk): Type {
  return size === column.size ? column.type : integerType(8 * size);
}
