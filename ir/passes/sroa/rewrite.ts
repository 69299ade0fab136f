/** The last step of SROA: every access to a split alloca becomes accesses to its pieces. */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import { smallConstant } from "../../analysis/address.ts";
import { Builder } from "../../builder.ts";
import { constant, undef } from "../../create.ts";
import { applyReplacements, replace, resolve } from "../../edit.ts";
import { type Instruction, type IrFunction, type Value } from "../../ir.ts";
import { isComposite, membersOf } from "../../leaves.ts";
import { extractBytes, insertBytes, repeatByte } from "../../reinterpret.ts";
import { SsaBuilder } from "../../ssa.ts";
import { I32, I64, integerType, POINTER, sizeOf, type Type, VOID } from "../../types.ts";
import { type Layout, type Piece, widestScalar } from "./layout.ts";
import { isSplittable, type Slot, type SlotUses } from "./slots.ts";

/** The memory that an instruction accesses: at `offset` in a split alloca or, with no layout, at `pointer`. */
interface Side {
  readonly layout: Layout | undefined;
  readonly offset: number;
  readonly pointer: Value;
  readonly align: number;
}

export class Rewriter {
  private readonly builder: Builder;
  private readonly ssa: SsaBuilder;
  private readonly target: Target;
  private readonly uses: SlotUses;
  private readonly layouts: Map<Slot, Layout>;

  constructor(fn: IrFunction, target: Target, uses: SlotUses, layouts: Map<Slot, Layout>) {
    this.builder = new Builder(fn);
    this.ssa = new SsaBuilder(fn);
    this.target = target;
    this.uses = uses;
    this.layouts = layouts;
  }

  run(): void {
    const { builder } = this;
    for (const layout of this.layouts.values()) this.declareVariables(layout);
    this.ssa.rename((block) => {
      for (const instruction of builder.rebuild(block)) {
        builder.position = instruction.position;
        if (!this.rewrite(instruction)) builder.keep(instruction);
      }
    });
    applyReplacements(builder.fn);
  }

  private declareVariables(layout: Layout): void {
    for (const piece of layout.pieces) piece.variable = piece.type && this.ssa.declare(piece.type);
    for (const { start, end, block, writes } of layout.slot.accesses) {
      for (let offset = start; offset < end; offset = layout.endOfRun(offset, end)) {
        const piece = layout.pieceAt(offset);
        if (!piece?.variable) continue;
        if (!writes || start > piece.start || end < piece.end) this.ssa.noteRead(piece.variable, block);
        if (writes) this.ssa.noteWrite(piece.variable, block);
      }
    }
  }

  private layoutAt(pointer: Value): Layout | undefined {
    const place = this.uses.placeOf(pointer);
    return place && this.layouts.get(place.slot);
  }

  private sideOf(pointer: Value, align: number): Side {
    const layout = this.layoutAt(pointer);
    return { layout, offset: layout ? this.uses.placeOf(pointer)!.offset : 0, pointer, align };
  }

  /** Returns whether the instruction is done away with. */
  private rewrite(instruction: Instruction): boolean {
    const { op, operands } = instruction;
    const pointsInto = this.layoutAt(instruction);
    if (pointsInto) {
      if (op === "alloca") this.allocatePieces(pointsInto);
      return true;
    }
    if (!isSplittable(instruction)) return false;
    if (!this.layoutAt(operands[0]) && !(op === "memcpy" && this.layoutAt(operands[1]))) return false;
    if (instruction.op === "lifetime") {
      for (const { address } of this.layoutAt(operands[0])!.pieces)
        if (address) this.builder.mark(instruction.detail, address);
      return true;
    }
    const { align, sourceAlign } = (instruction as Instruction<"memcpy">).detail;
    const side = this.sideOf(operands[0], align);
    if (op === "load") replace(instruction, this.load(side, 0, instruction.type));
    else if (op === "store") this.store(side, 0, resolve(operands[1]));
    else if (op === "memset") this.fill(side, operands[1], smallConstant(operands[2])!);
    else this.copy(side, this.sideOf(operands[1], sourceAlign), smallConstant(operands[2])!);
    return true;
  }

  private allocatePieces({ pieces, slot }: Layout): void {
    const { name, align } = slot.alloca.detail;
    for (const piece of pieces) {
      if (piece.type) continue;
      const detail = { name, size: piece.end - piece.start, align: alignmentAt(align, piece.start) };
      piece.address = this.builder.emit("alloca", POINTER.private, [], detail);
    }
  }

  private pieceOf(side: Side, at: number): Piece | undefined {
    return side.layout?.pieceAt(side.offset + at);
  }

  private isInMemory(side: Side, at: number, size: number): boolean {
    const piece = this.pieceOf(side, at);
    return !side.layout || (piece !== undefined && !piece.type && side.offset + at + size <= piece.end);
  }

  private addressOf(side: Side, at: number): Value {
    const piece = this.pieceOf(side, at);
    return this.builder.offset(piece?.address ?? side.pointer, side.offset + at - (piece?.start ?? 0));
  }

  private alignmentOf(side: Side, at: number): number {
    const piece = this.pieceOf(side, at);
    if (!piece?.address) return alignmentAt(side.align, at);
    return alignmentAt(piece.address.detail.align, side.offset + at - piece.start);
  }

  private load(side: Side, at: number, type: Type): Value {
    const { builder, target } = this;
    if (this.isInMemory(side, at, sizeOf(type, target))) {
      return builder.load(type, this.addressOf(side, at), this.alignmentOf(side, at));
    }
    if (isComposite(type)) {
      return membersOf(type, target).reduce((whole: Value, element, index) => {
        const part = this.load(side, at + element.offset, element.type);
        if (type.kind !== "vector") return builder.insertValue(whole, part, index);
        return builder.emit("insertelement", type, [whole, part, constant(I32, index)], undefined);
      }, undef(type));
    }
    const piece = this.pieceOf(side, at);
    if (!piece?.variable) return undef(type);
    return extractBytes(builder, piece.variable.value, side.offset + at - piece.start, type, target);
  }

  private store(side: Side, at: number, value: Value): void {
    const { builder, target } = this;
    if (this.isInMemory(side, at, sizeOf(value.type, target))) {
      return builder.store(this.addressOf(side, at), value, this.alignmentOf(side, at));
    }
    if (isComposite(value.type)) {
      return membersOf(value.type, target).forEach(({ offset, type }, index) => {
        const part =
          value.type.kind === "vector"
            ? builder.emit("extractelement", type, [value, constant(I32, index)], undefined)
            : builder.extractValue(value, index);
        this.store(side, at + offset, part);
      });
    }
    const piece = this.pieceOf(side, at);
    if (!piece?.variable) return;
    const { variable, start } = piece;
    this.ssa.write(variable, insertBytes(builder, variable.value, side.offset + at - start, value, target));
  }

  /** How many bytes from `at`, up to `length`, lie in one piece or in one gap. */
  private runLength({ layout, offset }: Side, at: number, length: number): number {
    return (layout ? layout.endOfRun(offset + at, offset + length) - offset : length) - at;
  }

  /** The type of the register that is exactly these bytes. */
  private exactType(side: Side, at: number, size: number): Type | undefined {
    const piece = this.pieceOf(side, at);
    return piece && piece.end - piece.start === size ? piece.type : undefined;
  }

  private fill(side: Side, byte: Value, length: number): void {
    const { builder, target } = this;
    for (let at = 0, size = 0; at < length; at += size) {
      size = this.runLength(side, at, length);
      if (this.isInMemory(side, at, size)) {
        const operands = [this.addressOf(side, at), byte, constant(I64, size)];
        builder.emit("memset", VOID, operands, { align: this.alignmentOf(side, at) });
      } else if (this.pieceOf(side, at)) {
        size = widestScalar(size);
        const type = this.exactType(side, at, size) ?? integerType(8 * size);
        this.store(side, at, repeatByte(builder, smallConstant(byte)!, type, target));
      }
    }
  }

  /** All the loads come before all the stores, so that each group can become one wide access. */
  private copy(to: Side, from: Side, length: number): void {
    const loaded: { at: number; value: Value }[] = [];
    for (let at = 0, size = 0; at < length; at += size) {
      size = Math.min(this.runLength(to, at, length), this.runLength(from, at, length));
      if ((to.layout && !this.pieceOf(to, at)) || (from.layout && !this.pieceOf(from, at))) continue;
      if (this.isInMemory(to, at, size) && this.isInMemory(from, at, size)) {
        const [destination, source] = [this.addressOf(to, at), this.addressOf(from, at)];
        this.builder.memcpy(destination, this.alignmentOf(to, at), source, this.alignmentOf(from, at), size);
        continue;
      }
      size = widestScalar(size);
      const type = this.exactType(to, at, size) ?? this.exactType(from, at, size) ?? integerType(8 * size);
      loaded.push({ at, value: this.load(from, at, type) });
    }
    for (const { at, value } of loaded) this.store(to, at, value);
  }
}
