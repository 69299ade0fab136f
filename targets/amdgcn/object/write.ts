/**
 * A module as a code object: an ELF shared object with three segments, in the order that LLVM's linker gives them.
 *
 *     read-only    headers, .note (the metadata), .dynsym, .hash, .dynstr, .rela.dyn, .rodata (with the descriptors)
 *     executable   .text
 *     writable     .dynamic, .data, .bss
 *
 * Code reaches everything relative to itself, so the loader has only the addresses inside variables to fill in.
 */
import { encode as encodeMessagePack } from "@msgpack/msgpack";
import { bug } from "../../../support/diagnostics.ts";
import type { MachineModule } from "../isa/machine.ts";
import { DESCRIPTOR_BYTES, descriptorOf, ENTRY_OFFSET, writeDescriptor } from "./descriptor.ts";
import * as elf from "./elf.ts";
import { descriptorSymbol, metadataOf } from "./metadata.ts";
import { KERNEL_ALIGN, sectionOf } from "./placement.ts";
import { assembleText } from "./text.ts";

const PAGE = 4096;
const { Read, Write, Execute } = elf.Access;
const Type = elf.SectionType;

/** In the file's order. Those with no access are not loaded. */
const SECTIONS = {
  ".note": { type: Type.Note, access: Read, align: 4 },
  ".dynsym": { type: Type.DynamicSymbols, access: Read, align: 8, entry: elf.SYMBOL, link: ".dynstr" },
  ".hash": { type: Type.Hash, access: Read, align: 4, entry: { word: 4 }, link: ".dynsym" },
  ".dynstr": { type: Type.Strings, access: Read, align: 1 },
  ".rela.dyn": { type: Type.Relocations, access: Read, align: 8, entry: elf.RELOCATION, link: ".dynsym" },
  ".rodata": { type: Type.Bits, access: Read, align: DESCRIPTOR_BYTES },
  ".text": { type: Type.Bits, access: Read | Execute, align: KERNEL_ALIGN },
  ".dynamic": { type: Type.Dynamic, access: Read | Write, align: 8, entry: elf.DYNAMIC, link: ".dynstr" },
  ".data": { type: Type.Bits, access: Read | Write, align: 1 },
  ".bss": { type: Type.Zeros, access: Read | Write, align: 1 },
  ".symtab": { type: Type.Symbols, access: 0, align: 8, entry: elf.SYMBOL, link: ".strtab" },
  ".strtab": { type: Type.Strings, access: 0, align: 1 },
  ".shstrtab": { type: Type.Strings, access: 0, align: 1 },
} as const;

type SectionName = keyof typeof SECTIONS;

interface Section {
  name: SectionName;
  type: number;
  access: number;
  align: number;
  entry?: Record<string, number>;
  link?: SectionName;
  /** The number of symbols before the first global one. */
  info: number;
  size: number;
  offset: number;
  address: number;
}

type Sections = Record<SectionName, Section>;

interface Definition {
  name: string;
  section: Section;
  offset: number;
  size: number;
  isExported: boolean;
}

const LOADS = [Read, Read | Execute, Read | Write];
/** With the headers', the dynamic section's and the note's. */
const SEGMENTS = LOADS.length + 3;
const Tag = { Hash: 4, Strings: 5, Symbols: 6, Rela: 7, RelaSize: 8, RelaEntry: 9, StringsSize: 10, SymbolEntry: 11 };
const [GLOBAL, PROTECTED] = [0x10, 3];

export function writeCodeObject(module: MachineModule): Uint8Array {
  const { chip, functions, variables } = module;
  const all = Object.entries(SECTIONS).map(
    ([name, kind]) => ({ name, ...kind, info: 0, size: 0, offset: 0, address: 0 }) as Section,
  );
  const sections = Object.fromEntries(all.map((section) => [section.name, section])) as Sections;
  const text = assembleText(module);
  sections[".text"].size = text.words.length * 4;
  const definitions = define(module, sections, text.extents);
  const exported = [...definitions.values()].filter((each) => each.isExported);
  const locals = [...definitions.values()].filter((each) => !each.isExported);

  // Every size is known before any address, and what holds addresses is written once they are.
  const writers: ((view: DataView) => void)[] = [];
  const fill = (section: Section, bytes: Uint8Array, offset = 0): void => {
    section.size = Math.max(section.size, offset + bytes.length);
    writers.push((view) => new Uint8Array(view.buffer).set(bytes, section.offset + offset));
  };
  const table = (section: Section, count: number, records: () => Record<string, number>[]): void => {
    section.size = count * elf.sizeOf(section.entry!);
    writers.push((view) => elf.writeRecords(section.entry!, view, section.offset, records()));
  };
  const strings = (section: Section, texts: string[]): number[] => {
    const bytes = new TextEncoder().encode(`\0${texts.join("\0")}\0`);
    fill(section, bytes);
    const starts: number[] = [];
    for (let end = 0; end < bytes.length - 1; end = bytes.indexOf(0, end + 1)) starts.push(end + 1);
    return starts;
  };
  const symbols = (section: Section, entries: Definition[]): void => {
    const names = strings(
      sections[section.link!],
      entries.map(({ name }) => name),
    );
    section.info = 1 + entries.length - exported.length;
    table(section, entries.length + 1, () => [
      {},
      ...entries.map(({ section: home, offset, size, isExported }, i) => ({
        name: names[i],
        info: (isExported ? GLOBAL : 0) | (home.access & Execute ? elf.SymbolType.Function : elf.SymbolType.Object),
        visibility: isExported ? PROTECTED : 0,
        section: list.indexOf(home) + 1,
        address: home.address + offset,
        size,
      })),
    ]);
  };
  const find = (symbol: string): Definition => definitions.get(symbol) ?? bug(`'${symbol}' is not defined`);
  const addressOf = (symbol: string): number => find(symbol).section.address + find(symbol).offset;

  fill(sections[".note"], noteOf(encodeMessagePack(metadataOf(module))));
  symbols(sections[".dynsym"], exported);
  symbols(sections[".symtab"], [...locals, ...exported]);
  const hashWords = hashTable(exported.map(({ name }) => name));
  table(sections[".hash"], hashWords.length, () => hashWords.map((word) => ({ word })));
  for (const { symbol, bytes } of variables) if (bytes) fill(find(symbol).section, bytes, find(symbol).offset);
  const addresses = variables.flatMap((variable) => variable.addresses.map((each) => ({ variable, ...each })));
  table(sections[".rela.dyn"], addresses.length, () =>
    addresses.map(({ variable, offset, symbol, addend }) => ({
      address: addressOf(variable.symbol) + offset,
      type: elf.RelocationType.Relative64,
      addend: addressOf(symbol) + addend,
    })),
  );
  table(sections[".dynamic"], dynamicEntries(sections).length, () => dynamicEntries(sections));
  const homes = new Set([sections[".shstrtab"], ...[...definitions.values()].map(({ section }) => section)]);
  const list = all.filter((section) => section.size > 0 || homes.has(section));
  const sectionNames = strings(
    sections[".shstrtab"],
    list.map(({ name }) => name),
  );

  const sectionsAt = layOut(list);
  const view = new DataView(new ArrayBuffer(sectionsAt + (list.length + 1) * elf.sizeOf(elf.SECTION)));
  for (const write of writers) write(view);
  for (const { word, distance } of text.distances) {
    const value = addressOf(distance.symbol) + distance.addend - (sections[".text"].address + word * 4);
    text.words[word] = distance.half === "lo" ? value : Math.floor(value / 2 ** 32);
  }
  text.words.forEach((word, i) => view.setUint32(sections[".text"].offset + i * 4, word, true));
  for (const { symbol, resources } of functions) {
    if (!resources) continue;
    const at = sections[".rodata"].offset + find(descriptorSymbol(symbol)).offset;
    writeDescriptor(chip, descriptorOf(chip, resources), view, at);
    view.setBigInt64(at + ENTRY_OFFSET, BigInt(addressOf(symbol) - addressOf(descriptorSymbol(symbol))), true);
  }
  writeHeaders(view, chip.elfFlags, list, sectionNames, sectionsAt);
  return new Uint8Array(view.buffer);
}

/** Gives every symbol its place in a section. */
function define(
  { functions, variables }: MachineModule,
  sections: Sections,
  extents: { offset: number; size: number }[],
): Map<string, Definition> {
  const definitions = new Map<string, Definition>();
  const reserve = (name: string, section: Section, size: number, align: number, isExported: boolean): void => {
    const offset = elf.alignUp(section.size, align);
    definitions.set(name, { name, section, offset, size, isExported });
    section.size = offset + size;
    section.align = Math.max(section.align, align);
  };
  functions.forEach(({ symbol, resources }, i) => {
    definitions.set(symbol, { name: symbol, section: sections[".text"], ...extents[i], isExported: !!resources });
    if (resources) reserve(descriptorSymbol(symbol), sections[".rodata"], DESCRIPTOR_BYTES, DESCRIPTOR_BYTES, true);
  });
  for (const each of variables) reserve(each.symbol, sections[sectionOf(each)], each.size, each.align, each.exported);
  return definitions;
}

/** Each segment is loaded a page further on than the last, so that no page has two kinds of access. Returns the end. */
function layOut(sections: Section[]): number {
  const page = sections.reduce((most, { align }) => Math.max(most, align), PAGE);
  let offset = elf.sizeOf(elf.HEADER) + SEGMENTS * elf.sizeOf(elf.SEGMENT);
  for (const section of sections) {
    section.offset = offset = elf.alignUp(offset, section.align);
    section.address = section.access ? offset + LOADS.indexOf(section.access) * page : 0;
    if (section.type !== Type.Zeros) offset += section.size;
  }
  return elf.alignUp(offset, 8);
}

function noteOf(contents: Uint8Array): Uint8Array {
  const name = new TextEncoder().encode(`${elf.METADATA_NOTE.name}\0`);
  const contentsAt = elf.sizeOf(elf.NOTE) + elf.alignUp(name.length, 4);
  const note = new Uint8Array(elf.alignUp(contentsAt + contents.length, 4));
  const header = { nameSize: name.length, size: contents.length, type: elf.METADATA_NOTE.type };
  elf.writeRecords(elf.NOTE, new DataView(note.buffer), 0, [header]);
  note.set(name, elf.sizeOf(elf.NOTE));
  note.set(contents, contentsAt);
  return note;
}

/** System V's: the two sizes, a bucket for each symbol, and the chains. Symbol 0 ends a chain. */
function hashTable(names: string[]): number[] {
  const count = names.length + 1;
  const [buckets, chains] = [Array<number>(count).fill(0), [0]];
  for (const name of names) {
    let hash = 0;
    for (const byte of new TextEncoder().encode(name)) {
      hash = (hash << 4) + byte;
      hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
    }
    chains.push(buckets[hash % count]);
    buckets[hash % count] = chains.length - 1;
  }
  return [count, count, ...buckets, ...chains];
}

function dynamicEntries(sections: Sections): Record<string, number>[] {
  const relocations = sections[".rela.dyn"];
  const forRelocations = [
    { tag: Tag.Rela, value: relocations.address },
    { tag: Tag.RelaSize, value: relocations.size },
    { tag: Tag.RelaEntry, value: elf.sizeOf(elf.RELOCATION) },
  ];
  return [
    ...(relocations.size > 0 ? forRelocations : []),
    { tag: Tag.Symbols, value: sections[".dynsym"].address },
    { tag: Tag.SymbolEntry, value: elf.sizeOf(elf.SYMBOL) },
    { tag: Tag.Strings, value: sections[".dynstr"].address },
    { tag: Tag.StringsSize, value: sections[".dynstr"].size },
    { tag: Tag.Hash, value: sections[".hash"].address },
    {},
  ];
}

function writeHeaders(view: DataView, flags: number, list: Section[], names: number[], sectionsAt: number): void {
  const named = (name: SectionName): Section => list.find((section) => section.name === name)!;
  const [headerSize, segmentSize, sectionSize] = [elf.HEADER, elf.SEGMENT, elf.SECTION].map(elf.sizeOf);
  const counts = { segments: SEGMENTS, sections: list.length + 1, namesSection: list.length };
  const sizes = { headerSize, segmentSize, sectionSize };
  elf.writeRecords(elf.HEADER, view, 0, [
    { ...elf.IDENTITY, ...counts, ...sizes, flags, segmentsAt: headerSize, sectionsAt },
  ]);

  type Span = Pick<Section, "offset" | "address" | "size" | "align" | "access" | "type">;
  const segment = (type: number, spans: Span[]): Partial<typeof elf.SEGMENT> => {
    const [{ offset, address, access }, last] = [spans[0], spans.at(-1)!];
    const size = last.address + last.size - address;
    const fileSize = last.type === Type.Zeros ? size - last.size : size;
    const align = Math.max(type === elf.SegmentType.Load ? PAGE : 1, ...spans.map((each) => each.align));
    return { type, flags: access, offset, address, physical: address, fileSize, size, align };
  };
  const headers = (at: number, size: number): Span => ({
    offset: at,
    address: at,
    size,
    align: 8,
    access: Read,
    type: 0,
  });
  const loaded = [headers(0, headerSize), ...list];
  elf.writeRecords(elf.SEGMENT, view, headerSize, [
    segment(elf.SegmentType.Headers, [headers(headerSize, SEGMENTS * segmentSize)]),
    ...LOADS.map((access) =>
      segment(
        elf.SegmentType.Load,
        loaded.filter((each) => each.access === access),
      ),
    ),
    segment(elf.SegmentType.Dynamic, [named(".dynamic")]),
    segment(elf.SegmentType.Note, [named(".note")]),
  ]);

  const records = list.map(({ type, access, align, entry, link, info, size, offset, address }, i) => ({
    name: names[i],
    type,
    address,
    offset,
    size,
    info,
    align,
    // A section's flags are writable, loaded and executable, in that order.
    flags: (access & Write ? 1 : 0) | (access ? 2 : 0) | (access & Execute ? 4 : 0),
    link: link ? list.indexOf(named(link)) + 1 : 0,
    entrySize: entry ? elf.sizeOf(entry) : 0,
  }));
  elf.writeRecords(elf.SECTION, view, sectionsAt, [{}, ...records]);
}
