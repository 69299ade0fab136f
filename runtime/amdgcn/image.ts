/** A code object in the machine's memory. */
import { alignUp } from "../../support/arithmetic.ts";
import type { Chip } from "../../targets/amdgcn/isa/chips.ts";
import { decode, type Decoded } from "../../targets/amdgcn/isa/decode.ts";
import type { CodeObject } from "../../targets/amdgcn/object/read.ts";
import { formatAddress } from "../cpu/addresses.ts";
import type { Memory } from "../cpu/memory.ts";
import { fail } from "./fail.ts";

/** Its segments are one object, because the code finds its data by their distance. */
export class Image {
  readonly object: CodeObject;
  readonly chip: Chip;
  readonly base: number;
  private readonly words: Uint32Array;

  constructor(object: CodeObject, memory: Memory) {
    const end = Math.max(...object.segments.map(({ address, bytes }) => address + bytes.length));
    const size = alignUp(end, 4);
    this.object = object;
    this.chip = object.chip;
    this.base = memory.create("global", size, "the code object");
    const bytes = memory.bytesAt(this.base);
    for (const segment of object.segments) bytes.set(segment.bytes, segment.address);
    const view = new DataView(bytes.buffer);
    for (const { address, target } of object.relocations) view.setBigUint64(address, BigInt(this.base + target), true);
    this.words = new Uint32Array(bytes.buffer);
  }

  fetch(pc: number): Decoded {
    const offset = pc - this.base;
    const isCode = this.object.segments.some(
      ({ address, bytes, executable }) => executable && offset >= address && offset < address + bytes.length,
    );
    if (!isCode || offset % 4 !== 0) fail("invalid-access", `jump to ${formatAddress(pc)}, where there is no code`);
    const word = this.words[offset / 4].toString(16).padStart(8, "0");
    return (
      decode(this.chip, this.words, offset / 4) ??
      fail("unsupported", `the emulator does not know the instruction 0x${word} at ${this.nameOf(pc)}`)
    );
  }

  /** As `saxpy+0x1c`. */
  nameOf(pc: number): string {
    const offset = pc - this.base;
    const before = [...this.object.symbols].filter(([, { address, isFunction }]) => isFunction && address <= offset);
    const [name, symbol] = before.sort(([, a], [, b]) => b.address - a.address)[0] ?? ["", { address: 0 }];
    return `${name}+${formatAddress(offset - symbol.address)}`;
  }
}
