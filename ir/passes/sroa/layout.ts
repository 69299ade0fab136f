/** The second step of SROA: cutting each alloca into pieces. */
import { alignmentAt } from "../../../support/arithmetic.ts";
import type { Instruction } from "../../ir.ts";
import type { Variable } from "../../ssa.ts";
import { emptyTable } from "../../tables.ts";
import { integerType, type Type } from "../../types.ts";
import type { Access, Range, Slot } from "./slots.ts";

export interface Piece extends Range {
  /** The type of the register that it becomes. Absent for a long run of bytes that are only copied. */
  type: Type | undefined;
  /** Where a register's value is kept. */
  variable: Variable | undefined;
  /** For a piece in memory, the address of its first byte. */
  address: Instruction<"alloca"> | undefined;
}

const MAX_SLOT_BYTES = 1 << 16;
/** Bytes that are only copied go through registers up to this many in a row. */
export const MAX_COPIED_BYTES = 32;

export class Layout {
  readonly slot: Slot;
  readonly pieces: Piece[] = [];
  /** Some pieces have types that no access suggested. */
  guessed = false;
  /** By offset. No piece holds a byte whose value cannot matter. */
  private readonly bytes: (Piece | undefined)[];

  constructor(slot: Slot) {
    this.slot = slot;
    this.bytes = emptyTable(slot.alloca.detail.size);
  }

  pieceAt(offset: number): Piece | undefined {
    return offset >= 0 && offset < this.bytes.length ? this.bytes[offset] : undefined;
  }

  /** Where the piece or the gap that holds `offset` ends, or `limit` if that comes first. */
  endOfRun(offset: number, limit: number): number {
    let end = this.pieceAt(offset)?.end ?? Math.max(offset, 0);
    if (!this.pieceAt(offset))
      while (end < limit && !this.pieceAt(end)) end = end < this.bytes.length ? end + 1 : limit;
    return Math.min(end, limit);
  }

  /** Whether the one piece would be the old alloca again. */
  isUnchanged(): boolean {
    if (this.pieces.length !== 1) return false;
    const [piece] = this.pieces;
    return !piece.type && piece.start === 0 && piece.end === this.bytes.length;
  }

  add(start: number, end: number, type: Type | undefined): Piece {
    const piece: Piece = { start, end, type, variable: undefined, address: undefined };
    this.pieces.push(piece);
    for (let offset = start; offset < end; offset++) this.bytes[offset] = piece;
    return piece;
  }

  isFree(start: number, end: number): boolean {
    return start >= 0 && end <= this.bytes.length && !this.pieceAt(start) && this.endOfRun(start, end) === end;
  }
}

/** The slots that can be split, and how. */
export function layOut(slots: readonly Slot[]): Map<Slot, Layout> {
  const layouts = new Map<Slot, Layout>();
  for (const slot of slots) {
    if (slot.pinned || slot.alloca.detail.size > MAX_SLOT_BYTES) continue;
    const layout = new Layout(slot);
    if (addScalars(layout)) layouts.set(slot, layout);
  }
  spreadTypes(layouts);
  for (const layout of layouts.values()) {
    addCopiedBytes(layout);
    if (layout.isUnchanged()) layouts.delete(layout.slot);
  }
  return layouts;
}

/**
 * Widest first, so that a narrow access becomes bits of a wide register. Fails where an access straddles two pieces.
 * One that lies wholly outside the alloca cannot be executed, and is ignored.
 */
function addScalars(layout: Layout): boolean {
  const { accesses, alloca } = layout.slot;
  const widthOf = ({ start, end, type }: Access): number => (type ? end - start : 0);
  const widths = accesses.reduce((set, access) => set | widthOf(access), 0);
  for (let width = 8; width > 0; width >>= 1) {
    if (!(widths & width)) continue;
    for (const access of accesses) {
      const { start, end, type } = access;
      if (widthOf(access) !== width || end <= 0 || start >= alloca.detail.size) continue;
      const piece = layout.isFree(start, end) ? layout.add(start, end, type) : layout.pieceAt(start);
      if (!piece || piece.end < end) return false;
      if (piece.type !== type) piece.type = commonType(piece, access);
    }
  }
  return true;
}

/** A pointer stays one, so that its space can be inferred. Any other mixture is held as bits. */
function commonType(piece: Piece, access: Access): Type | undefined {
  if (piece.type?.kind === "pointer") return piece.type;
  return access.type?.kind === "pointer" && access.end - access.start === piece.end - piece.start
    ? access.type
    : integerType(8 * (piece.end - piece.start));
}

/** Bytes that a slot only copies take their types from the slots that it copies them from or to. */
function spreadTypes(layouts: Map<Slot, Layout>): void {
  const worklist = new Set<Layout>();
  for (const layout of layouts.values()) if (layout.slot.copies.length > 0) worklist.add(layout);
  for (const layout of worklist) {
    worklist.delete(layout);
    for (const { start, end, other, shift } of layout.slot.copies) {
      const neighbour = layouts.get(other);
      if (!neighbour) continue;
      for (let offset = start; offset < end; offset = layout.endOfRun(offset, end)) {
        const piece = layout.pieceAt(offset);
        if (!piece?.type || piece.start < start || piece.end > end) continue;
        if (!neighbour.isFree(piece.start + shift, piece.end + shift)) continue;
        neighbour.add(piece.start + shift, piece.end + shift, piece.type);
        worklist.add(neighbour);
      }
    }
  }
}

/** Whatever a `memcpy` reads needs a piece, padding too: it may be another member of a union. */
function addCopiedBytes(layout: Layout): void {
  const { size, align } = layout.slot.alloca.detail;
  for (const access of layout.slot.accesses) {
    if (access.type || access.writes) continue;
    const limit = Math.min(access.end, size);
    for (let offset = Math.max(access.start, 0); offset < limit; offset = layout.endOfRun(offset, limit)) {
      if (layout.pieceAt(offset)) continue;
      const length = layout.endOfRun(offset, limit) - offset;
      const width = widestScalar(Math.min(length, alignmentAt(align, offset)));
      if (length > MAX_COPIED_BYTES) layout.add(offset, offset + length, undefined);
      else layout.add(offset, offset + width, integerType(8 * width));
      layout.guessed = true;
    }
  }
}

/** The size of the largest integer that fits in so many bytes. */
export function widestScalar(bytes: number): number {
  return Math.min(8, 1 << (31 - Math.clz32(bytes)));
}
