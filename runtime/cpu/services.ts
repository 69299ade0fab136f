/** What a kernel asks of the system: printing, assertions and the heap. */
import { alignUp } from "../../support/arithmetic.ts";
import type { Position } from "../../support/source.ts";
import { offsetPointer, type Pointer, toPointer } from "./addresses.ts";
import { Fault } from "./fault.ts";
import type { Machine } from "./machine.ts";
import { decodeUtf8, formatPrintf } from "./printf.ts";
import { littleEndian } from "./region.ts";
import { useOf } from "./taint.ts";

/** CUDA's default. */
const HEAP_BYTES = 8 * 2 ** 20;

/** Keeps a full heap within the machine's count of objects. */
const HEAP_GRANULE = 80;

export class Services {
  private readonly machine: Machine;
  /** The size of each piece of the heap, by address. */
  private readonly heap = new Map<Pointer, number>();
  private heapBytes = 0;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  /** `buffer` holds the arguments, each at its natural alignment. Returns how many there were, as CUDA does. */
  printf(format: Pointer, buffer: Pointer, position: Position): number {
    if (format === 0) return -1;
    let end = 0;
    let count = 0;
    const integer = (size: 4 | 8): bigint => {
      count++;
      end = alignUp(end, size) + size;
      return this.readInteger(offsetPointer(buffer, end - size, 1), size, position);
    };
    const text = formatPrintf(this.readString(format, Infinity, position), {
      integer,
      double: () => integer(8),
      string: (limit) => this.readString(toPointer(integer(8)), limit, position),
    });
    this.machine.options.print?.(decodeUtf8(text));
    return count;
  }

  failAssertion(expression: Pointer, position: Position): never {
    const text = decodeUtf8(this.readString(expression, Infinity, position));
    throw new Fault("assertion", position, `assertion \`${text}\` failed`);
  }

  malloc(size: bigint): Pointer {
    const bytes = Number(BigInt.asUintN(64, size));
    const taken = alignUp(bytes + 1, HEAP_GRANULE);
    if (this.heapBytes + taken > HEAP_BYTES) return 0;
    const address = this.machine.memory.create("global", bytes, "a block from malloc");
    this.heap.set(address, taken);
    this.heapBytes += taken;
    return address;
  }

  free(pointer: Pointer, position: Position): void {
    if (pointer === 0) return;
    const taken = this.heap.get(pointer);
    if (!taken)
      throw new Fault("invalid-access", position, "free of a pointer that is not from malloc, or is freed already");
    this.heap.delete(pointer);
    this.heapBytes -= taken;
    this.machine.memory.destroy(pointer as number);
  }

  private readInteger(pointer: Pointer, size: 1 | 4 | 8, position: Position): bigint {
    const { memory } = this.machine;
    const region = memory.read({ space: "generic", size, align: size, relaxed: false, position }, pointer);
    const taint = memory.checks && region.taintAt(memory.offset, size, position);
    if (taint) throw useOf(taint, position);
    return littleEndian(region.bytes.subarray(memory.offset, memory.offset + size));
  }

  private readString(pointer: Pointer, limit: number, position: Position): string {
    if (pointer === 0) return "(null)";
    let text = "";
    while (text.length < limit) {
      const byte = this.readInteger(offsetPointer(pointer, text.length, 1), 1, position);
      if (byte === 0n) break;
      text += String.fromCharCode(Number(byte));
    }
    return text;
  }
}
