/**
 * A group of private objects seen as a table, which is the form that registers and interleaved shared memory need.
 *
 * Every dynamic step that a pointer takes is a multiple of some *stride*. That is the width of a row. Each pointer then
 * has a row, which may be known only at run time, and a place in the row, which is a constant. The fields that are
 * accessed there are the columns. An array of numbers has one column, and an array of structs one for each member.
 * The objects of a group follow each other, so a pointer that may be into either is still just a row.
 */
import { greatestCommonDivisor, modulo } from "../../../../support/arithmetic.ts";
import type { Target } from "../../../../support/target.ts";
import type { Value } from "../../../ir.ts";
import { integerType, sizeOf, type Type } from "../../../types.ts";
import { widestScalar } from "../../sroa/layout.ts";
import type { Group, MemoryObject, Use } from "./objects.ts";
import { constantLength, constantStep, hull, type Range, scalarTypeOf, Usage } from "./usage.ts";

const MAX_BYTES = 2048;

export interface Column {
  readonly start: number;
  readonly size: number;
  type: Type;
}

/** Where a pointer points. */
export interface Cursor {
  /** Absent if the pointer roams. */
  readonly row: number | undefined;
  readonly within: number;
}

/** The part of an access that falls into one cell. */
export interface Chunk {
  readonly column: Column;
  /** Counted from the pointer's row. */
  readonly row: number;
  /** Where the chunk starts, in the access and in the cell. */
  readonly inAccess: number;
  readonly inCell: number;
  readonly size: number;
}

interface TableAccess extends Use {
  readonly cursor: Cursor;
  readonly chunks: Chunk[];
}

export class Table {
  readonly group: Group;
  readonly stride: number;
  readonly rows: number;
  readonly cursors = new Map<Value, Cursor>();
  readonly accesses: TableAccess[];
  /** Those that are accessed. */
  readonly columns: Column[];
  /** By offset in the row. */
  private readonly columnAt: Column[] = [];

  /** Call `obstacleToTable` first. `order` gives the instructions' places, as `ObjectAnalysis` has them. */
  constructor(group: Group, order: number[], target: Target) {
    this.group = group;
    const ranges = new Map<MemoryObject, Range>(group.objects.map((object) => [object, usedRange(object)]));
    const ports = group.objects.flatMap((object) => object.ports);
    const offsets = new Map<Value, number>();
    for (const { user, operand, object, offset } of ports) {
      offsets.set(user.operands[operand], offset - ranges.get(object)!.start);
    }
    const sizes = [...ranges.values()].map(({ start, end }) => end - start);
    const stride = (this.stride = traceOffsets(group, order, offsets) || Math.max(...sizes, 1));

    const firstRows = new Map<MemoryObject, number>();
    this.rows = group.objects.reduce((row, object, index) => {
      firstRows.set(object, row);
      return row + Math.ceil(sizes[index] / stride);
    }, 0);
    for (const [pointer, offset] of offsets)
      this.cursors.set(pointer, { row: undefined, within: modulo(offset, stride) });
    for (const { user, operand, object } of ports) {
      const offset = offsets.get(user.operands[operand])!;
      const row = firstRows.get(object)! + Math.floor(offset / stride);
      this.cursors.set(user.operands[operand], { row, within: modulo(offset, stride) });
    }

    const uses = accessesOf(group).map((use) => ({
      ...use,
      cursor: this.cursors.get(use.user.operands[use.operand])!,
    }));
    this.chooseColumns(uses, target);
    this.accesses = uses.map((use) => ({ ...use, chunks: this.chunksOf(use.cursor.within, use.summary.end) }));
    this.columns = [...new Set(this.accesses.flatMap(({ chunks }) => chunks.map(({ column }) => column)))];
    // Bits that are not known to be a float must not pass through one.
    for (const { user, summary, chunks } of this.accesses) {
      for (const { column } of user.op === "memset" ? [] : chunks) {
        if (column.type.kind === "float" && column.type !== summary.type) column.type = integerType(8 * column.size);
      }
    }
  }

  /** Cuts `size` bytes, which start `within` a row, at the edges of cells. */
  chunksOf(within: number, size: number): Chunk[] {
    const chunks: Chunk[] = [];
    for (let inAccess = 0; inAccess < size; inAccess += chunks.at(-1)!.size) {
      const offset = within + inAccess;
      const column = this.columnAt[offset % this.stride];
      const inCell = (offset % this.stride) - column.start;
      const length = widestScalar(Math.min(column.size - inCell, size - inAccess));
      chunks.push({ column, row: Math.floor(offset / this.stride), inAccess, inCell, size: length });
    }
    return chunks;
  }

  /** Widest first, so that a narrow access becomes bits of a wide cell. What is left over is held as integers. */
  private chooseColumns(uses: (Use & { cursor: Cursor })[], target: Target): void {
    const freeBytes = (start: number): number => {
      let end = start;
      while (end < this.stride && end < start + 8 && !this.columnAt[end]) end++;
      return end - start;
    };
    const add = (start: number, type: Type): void => {
      const column = { start, size: sizeOf(type, target), type };
      for (let offset = start; offset < start + column.size; offset++) this.columnAt[offset] = column;
    };
    for (const { cursor, summary } of uses.toSorted((first, second) => second.summary.end - first.summary.end)) {
      const type = scalarTypeOf(summary);
      if (type && freeBytes(cursor.within) >= summary.end) add(cursor.within, type);
    }
    for (let start = 0; start < this.stride; start++) {
      if (!this.columnAt[start]) add(start, integerType(8 * widestScalar(Math.min(freeBytes(start), 4))));
    }
  }
}

/** Why the group cannot be a table, as the end of a sentence. */
export function obstacleToTable(group: Group): string | undefined {
  if (group.usage & (Usage.Escapes | Usage.Returned)) return "its address escapes";
  if (group.usage & Usage.Mixed) return "a pointer to it may also point into other memory";
  if (group.usage & Usage.Passed) return "its address goes to a function that is not inlined";
  if (group.usage & Usage.Nullable) return "a pointer to it may also be null";
  if (group.usage & Usage.Volatile) return "it is volatile";
  if (group.objects.reduce((bytes, { root }) => bytes + root.detail.size, 0) > MAX_BYTES)
    return "it is too large for registers";
  for (const { user, summary } of accessesOf(group)) {
    if (!summary.type && !(constantLength(user)! <= MAX_BYTES)) return "the length of a copy or fill is not a constant";
    if (user.op === "memset" && user.operands[1].op !== "constant") return "it is filled with a byte that varies";
    if (summary.type && !scalarTypeOf(summary)) return "it is accessed as a whole";
  }
  return undefined;
}

function accessesOf({ webs }: Group): Use[] {
  return webs.flatMap(({ uses }) => uses.filter(({ summary }) => summary.usage & (Usage.Reads | Usage.Writes)));
}

function usedRange({ ports }: MemoryObject): Range {
  return ports.reduce<Range | undefined>(hull, undefined) ?? { start: 0, end: 1 };
}

/**
 * Adds to `offsets` one offset that each roaming pointer may have. Returns the greatest stride such that all the others
 * are a whole number of strides from it, or zero if there are no others.
 */
function traceOffsets({ webs }: Group, order: number[], offsets: Map<Value, number>): number {
  const pointers = webs.flatMap(({ members }) => members).filter(({ type }) => type.kind === "pointer");
  pointers.sort((first, second) => order[first.id] - order[second.id]);
  let stride = 0;
  for (const pointer of pointers) {
    const source = pointer.operands.find((operand) => offsets.has(operand));
    const step = pointer.op === "gep" ? constantStep(pointer) : 0;
    if (pointer.op === "gep" && step === undefined) stride = greatestCommonDivisor(stride, pointer.detail.stride);
    offsets.set(pointer, (source ? offsets.get(source)! : 0) + (step ?? 0));
  }
  for (const pointer of pointers) {
    for (const operand of pointer.operands) {
      if (!offsets.has(operand)) continue;
      const step = pointer.op === "gep" ? (constantStep(pointer) ?? 0) : 0;
      stride = greatestCommonDivisor(stride, Math.abs(offsets.get(operand)! + step - offsets.get(pointer)!));
    }
  }
  return stride > MAX_BYTES ? greatestCommonDivisor(stride, MAX_BYTES) : stride;
}
