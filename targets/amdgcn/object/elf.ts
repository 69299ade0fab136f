/** The records of a 64-bit little-endian ELF file, each described once for the writer and the reader. */

/** Fields in order, with their sizes in bytes. */
type Shape<Name extends string> = Record<Name, number>;

// prettier-ignore
export const HEADER = {
  magic: 4, bits: 1, order: 1, identVersion: 1, abi: 1, abiVersion: 8, type: 2, machine: 2, version: 4,
  entry: 8, segmentsAt: 8, sectionsAt: 8, flags: 4, headerSize: 2,
  segmentSize: 2, segments: 2, sectionSize: 2, sections: 2, namesSection: 2,
};
export const SEGMENT = { type: 4, flags: 4, offset: 8, address: 8, physical: 8, fileSize: 8, size: 8, align: 8 };
// prettier-ignore
export const SECTION = {
  name: 4, type: 4, flags: 8, address: 8, offset: 8, size: 8,
  link: 4, info: 4, align: 8, entrySize: 8,
};
export const SYMBOL = { name: 4, info: 1, visibility: 1, section: 2, address: 8, size: 8 };
export const RELOCATION = { address: 8, type: 4, symbol: 4, addend: 8 };
export const DYNAMIC = { tag: 8, value: 8 };
export const NOTE = { nameSize: 4, size: 4, type: 4 };

/** What every code object of version 6 starts with: a shared object for AMD's GPUs under HSA. */
// prettier-ignore
export const IDENTITY = {
  magic: 0x464c457f, bits: 2, order: 1, identVersion: 1, abi: 64, abiVersion: 4,
  type: 3, machine: 224, version: 1,
};

export const SegmentType = { Load: 1, Dynamic: 2, Note: 4, Headers: 6 } as const;
export const Access = { Execute: 1, Write: 2, Read: 4 } as const;
// prettier-ignore
export const SectionType = {
  Bits: 1, Symbols: 2, Strings: 3, Relocations: 4, Hash: 5,
  Dynamic: 6, Note: 7, Zeros: 8, DynamicSymbols: 11,
} as const;
export const SymbolType = { Object: 1, Function: 2 } as const;
export const RelocationType = { Absolute64: 3, Relative64: 13 } as const;
export const METADATA_NOTE = { name: "AMDGPU", type: 32 };

export function alignUp(value: number, align: number): number {
  return Math.ceil(value / align) * align;
}

export function sizeOf(shape: Shape<string>): number {
  return Object.values(shape).reduce((sum, size) => sum + size);
}

export function readRecord<Name extends string>(shape: Shape<Name>, view: DataView, at: number): Record<Name, number> {
  const record = { ...shape };
  for (const name in shape) {
    const size = shape[name];
    if (size === 8) record[name] = Number(view.getBigInt64(at, true));
    else
      record[name] = size === 4 ? view.getUint32(at, true) : size === 2 ? view.getUint16(at, true) : view.getUint8(at);
    at += size;
  }
  return record;
}

/** Writes records one after another. An absent field stays 0. */
export function writeRecords<Name extends string>(
  shape: Shape<Name>,
  view: DataView,
  at: number,
  records: Partial<Record<NoInfer<Name>, number>>[],
): void {
  for (const record of records) {
    for (const name in shape) {
      const [size, value] = [shape[name], record[name] ?? 0];
      if (size === 1) view.setUint8(at, value);
      else if (size === 2) view.setUint16(at, value, true);
      else view.setUint32(at, value, true);
      if (size === 8) view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
      at += size;
    }
  }
}
