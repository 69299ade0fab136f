/** A code object as a loader sees it, whoever wrote it. */
import { decode } from "@msgpack/msgpack";
import { type Chip, CHIPS } from "../isa/chips.ts";
import { type Descriptor, ENTRY_OFFSET, readDescriptor } from "./descriptor.ts";
import * as elf from "./elf.ts";
import type { KernelMetadata, Metadata } from "./metadata.ts";

/** The bytes are not a code object that hiplet can load. */
export class CodeObjectError extends Error {}

/** All addresses count from where the object is loaded. */
export interface Segment {
  address: number;
  /** With the zeros that the file leaves out. */
  bytes: Uint8Array;
  writable: boolean;
  executable: boolean;
}

export interface ObjectSymbol {
  address: number;
  size: number;
  isFunction: boolean;
}

export interface LoadedKernel {
  entry: number;
  descriptor: Descriptor;
  metadata: KernelMetadata;
}

export interface CodeObject {
  chip: Chip;
  segments: Segment[];
  symbols: Map<string, ObjectSymbol>;
  /** The 64 bits at each `address` must become the loaded address of `target`. */
  relocations: { address: number; target: number }[];
  /** By symbol. */
  kernels: Map<string, LoadedKernel>;
  metadata: Metadata;
}

const MAX_SEGMENT_BYTES = 2 ** 31;

function refuse(why: string): never {
  throw new CodeObjectError(why);
}

export function readCodeObject(bytes: Uint8Array): CodeObject {
  try {
    return read(bytes);
  } catch (error) {
    // Every read goes through a view that checks its bounds.
    throw error instanceof RangeError ? new CodeObjectError("the code object is cut short or damaged") : error;
  }
}

function read(bytes: Uint8Array): CodeObject {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const records = <Name extends string>(shape: Record<Name, number>, at: number, count: number) =>
    Array.from({ length: count }, (_, i) => elf.readRecord(shape, view, at + i * elf.sizeOf(shape)));
  const slice = (at: number, size: number): Uint8Array =>
    at + size > bytes.length ? refuse("the code object is cut short or damaged") : bytes.subarray(at, at + size);

  if (bytes.length < 4 || view.getUint32(0, true) !== elf.IDENTITY.magic) refuse("not an ELF code object");
  const [header] = records(elf.HEADER, 0, 1);
  const chip = chipOf(header);
  const sections = records(elf.SECTION, header.sectionsAt, header.sections);
  const entries = <Name extends string>(shape: Record<Name, number>, section: (typeof sections)[number]) =>
    records(shape, section.offset, slice(section.offset, section.size).length / elf.sizeOf(shape));
  const linked = (index: number): (typeof sections)[number] => sections[index] ?? refuse("a section is missing");

  const loads = records(elf.SEGMENT, header.segmentsAt, header.segments).filter((s) => s.type === elf.SegmentType.Load);
  const segments = loads.map(({ address, offset, fileSize, size, flags }): Segment => {
    if (size > MAX_SEGMENT_BYTES) refuse(`a segment of ${size} bytes is too large to load`);
    const contents = new Uint8Array(size);
    contents.set(slice(offset, fileSize));
    const [writable, executable] = [(flags & elf.Access.Write) !== 0, (flags & elf.Access.Execute) !== 0];
    return { address, bytes: contents, writable, executable };
  });

  const symbols = new Map<string, ObjectSymbol>();
  const relocations: CodeObject["relocations"] = [];
  let metadata: Metadata | undefined;
  for (const section of sections) {
    if (section.type === elf.SectionType.Symbols || section.type === elf.SectionType.DynamicSymbols) {
      const names = slice(linked(section.link).offset, linked(section.link).size);
      for (const { name, section: home, address, size, info } of entries(elf.SYMBOL, section).slice(1)) {
        const text = new TextDecoder().decode(names.subarray(name, names.indexOf(0, name)));
        if (home === 0) refuse(`the code object needs the symbol '${text}' from elsewhere`);
        symbols.set(text, { address, size, isFunction: (info & 15) === elf.SymbolType.Function });
      }
    } else if (section.type === elf.SectionType.Relocations) {
      const targets = entries(elf.SYMBOL, linked(section.link));
      for (const { address, type, symbol, addend } of entries(elf.RELOCATION, section)) {
        const isRelative = type === elf.RelocationType.Relative64;
        if (!isRelative && type !== elf.RelocationType.Absolute64)
          refuse(`relocations of type ${type} are not supported`);
        const base = isRelative ? 0 : (targets[symbol] ?? refuse("a relocation's symbol is missing")).address;
        relocations.push({ address, target: base + addend });
      }
    } else if (section.type === elf.SectionType.Note) {
      for (let at = section.offset; at < section.offset + section.size;) {
        const [{ nameSize, size, type }] = records(elf.NOTE, at, 1);
        at += elf.sizeOf(elf.NOTE) + elf.alignUp(nameSize, 4);
        if (type === elf.METADATA_NOTE.type) metadata = parseMetadata(slice(at, size));
        at += elf.alignUp(size, 4);
      }
    }
  }
  if (!metadata) refuse("the code object has no metadata");

  const kernels = new Map<string, LoadedKernel>();
  for (const kernel of metadata["amdhsa.kernels"]) {
    const { address } = symbols.get(kernel[".symbol"]) ?? refuse(`the descriptor '${kernel[".symbol"]}' is missing`);
    const load = loads.findLast((each) => each.address <= address) ?? refuse("a descriptor is in no segment");
    const at = address - load.address + load.offset;
    const entry = address + Number(view.getBigInt64(at + ENTRY_OFFSET, true));
    kernels.set(kernel[".name"], { entry, descriptor: readDescriptor(chip, view, at), metadata: kernel });
  }
  return { chip, segments, symbols, relocations, kernels, metadata };
}

function chipOf(header: typeof elf.HEADER): Chip {
  if (header.machine !== elf.IDENTITY.machine || header.abi !== elf.IDENTITY.abi)
    refuse("not an AMD GPU's code object");
  if (header.type !== elf.IDENTITY.type) refuse("the code object is not linked");
  // Versions 5 and 6 launch kernels in the same way.
  const version = header.abiVersion + 2;
  if (version !== 5 && version !== 6) refuse(`code object version ${version} is not supported`);
  const machine = header.flags & 0xff;
  const chip = CHIPS.find(({ elfFlags }) => (elfFlags & 0xff) === machine);
  return chip ?? refuse(`the code object is for a chip that hiplet does not know (0x${machine.toString(16)})`);
}

function parseMetadata(bytes: Uint8Array): Metadata {
  try {
    const metadata = decode(bytes) as Metadata;
    if (metadata["amdhsa.kernels"].every((kernel) => kernel[".name"])) return metadata;
  } catch {
    // Refused below.
  }
  return refuse("the code object's metadata is damaged");
}
