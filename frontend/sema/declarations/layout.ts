/** Where the bases and fields of a class go, by the Itanium ABI, which nvcc and hipcc both follow. */
import { alignUp } from "../../../support/arithmetic.ts";
import { alignOf, sizeOf } from "../../ast/demand.ts";
import type { Field, Record } from "../../ast/entities.ts";
import { innermostElement, recordOf, type Type } from "../../ast/types.ts";
import { spanOf } from "../../constants/memory.ts";
import { subobjectsOf } from "../initialization/values.ts";
import { fail } from "../scope.ts";

export interface LayoutRequest {
  align: number | undefined;
  isPacked: boolean;
  /** From `#pragma pack`. Unlike `packed`, it also caps what a field asks for. */
  maxAlign: number | undefined;
  /** Whether `packed` applies to every array, as in clang, or judges one by its elements, as in nvcc. */
  packsAllArrays: boolean;
}

interface EmptyObject {
  record: Record;
  offset: number;
}

export function layOut(record: Record, request: LayoutRequest): void {
  const { isPacked, maxAlign = Infinity } = request;
  record.traits.isPacked = isPacked;
  // Two empty objects of one type may not share an address.
  const empties: EmptyObject[] = [];
  const firstFree = (field: Field, start: number, step: number): number => {
    const isTaken = (offset: number): boolean =>
      emptiesIn(field.type, offset).some((own) =>
        empties.some((other) => other.record === own.record && other.offset === own.offset),
      );
    let offset = start;
    while (empties.length > 0 && isTaken(offset)) offset += step;
    return offset;
  };

  let dataBits = 0;
  let size = 0;
  for (const field of subobjectsOf(record)) {
    const base = record.bases.includes(field) ? recordOf(field.type) : undefined;
    const isTight = !base && ((isPacked && acceptsPacking(field.type, request)) || field.placement?.isPacked);
    const align = Math.min(Math.max(isTight ? 1 : alignOf(field.type), field.placement?.align ?? 1), maxAlign);
    const start = record.isUnion ? 0 : dataBits;
    if (field.bits) {
      const asked = Math.min(field.placement?.align ?? 0, maxAlign);
      dataBits = Math.max(
        dataBits,
        placeBitField(field, asked ? alignUp(start, 8 * asked) : start, Boolean(isTight) || maxAlign < Infinity),
      );
      if (field.name) record.align = Math.max(record.align, align);
      continue;
    }
    const fitsAtStart = base?.traits.isEmpty && firstFree(field, 0, align) === 0;
    field.offset = fitsAtStart ? 0 : firstFree(field, alignUp(Math.ceil(start / 8), align), align);
    if (base) empties.push(...emptiesIn(field.type, field.offset));
    if (!base?.traits.isEmpty)
      dataBits = Math.max(dataBits, 8 * (field.offset + (base ? base.dataSize : sizeOf(field.type))));
    size = Math.max(size, field.offset + (base?.traits.isEmpty ? base.size : 0));
    record.align = Math.max(record.align, fitsAtStart ? alignOf(field.type) : align);
  }

  // An empty base may lie past the last of the data, and a derived class leaves it alone too.
  const dataSize = Math.max(size, Math.ceil(dataBits / 8));
  record.align = Math.max(record.align, request.align ?? 1);
  // In GNU C++, a class that holds nothing but an array of no elements takes no room.
  const least = record.fields.some(({ type }) => type.kind === "array") ? 0 : 1;
  record.size = alignUp(Math.max(dataSize, least), record.align);
  if (record.traits.isEmpty) record.dataSize = 0;
  else record.dataSize = record.traits.isPod ? record.size : dataSize;
}

/** The methods of a class that is not plain data count on its alignment. */
function acceptsPacking(type: Type, { packsAllArrays }: LayoutRequest): boolean {
  const traits = recordOf(packsAllArrays ? type : innermostElement(type))?.traits;
  return !traits || traits.isPod || traits.isPacked;
}

/** Gives the bit after the field. Unless packed, a bit-field does not cross a boundary of its own type. */
function placeBitField(field: Field, next: number, isPacked: boolean): number {
  const { width } = field.bits!;
  const unit = 8 * sizeOf(field.type);
  const start = width === 0 || (!isPacked && (next % unit) + width > unit) ? alignUp(next, unit) : next;
  field.offset = Math.floor(start / 8);
  field.bits = { offset: start % 8, width };
  if (spanOf(field.bits) > 8)
    fail(field.position, "a packed bit-field that touches more than 8 bytes is not supported");
  return start + width;
}

function emptiesIn(type: Type, offset: number): EmptyObject[] {
  const record = recordOf(innermostElement(type));
  if (!record) return [];
  const inner = subobjectsOf(record).flatMap((field) => emptiesIn(field.type, offset + field.offset));
  return record.traits.isEmpty ? [{ record, offset }, ...inner] : inner;
}
