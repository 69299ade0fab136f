import type { Backend } from "./backend.ts";
import { ARRAY_TYPES, type ArrayOf, bytesOf, type ElementType, elementTypeOf } from "./elements.ts";
import { LaunchError, mistake, quote } from "./errors.ts";
import { toCount } from "./shape.ts";

/** What a buffer and its views have in common. */
export interface Allocation {
  readonly backend: Backend;
  readonly address: bigint;
  /** The device's allocations that have not been freed. */
  readonly live: Set<Allocation>;
}

/** An array in a device's global memory. */
export class DeviceBuffer<Type extends ElementType = ElementType> {
  readonly type: Type;
  readonly length: number;
  /** @internal */
  readonly allocation: Allocation;
  private readonly byteOffset: number;

  /** @internal */
  constructor(allocation: Allocation, type: Type, length: number, byteOffset = 0) {
    this.allocation = allocation;
    this.type = type;
    this.length = length;
    this.byteOffset = byteOffset;
  }

  get address(): bigint {
    if (!this.allocation.live.has(this.allocation)) throw new LaunchError("the buffer has been disposed of");
    return this.allocation.address + BigInt(this.byteOffset);
  }

  /** Waits for earlier launches, and copies the buffer to the host. */
  read(): ArrayOf<Type> {
    const array = new ARRAY_TYPES[this.type](this.length);
    this.allocation.backend.read(this.address, bytesOf(array));
    return array;
  }

  /** Overwrites the buffer from its start. */
  write(array: ArrayOf<Type>): void {
    if (elementTypeOf(array) !== this.type) {
      mistake("write", `expected a ${ARRAY_TYPES[this.type].name}, found ${quote(array)}`);
    }
    if (array.length > this.length) mistake("write", `${array.length} elements do not fit in ${this.length}`);
    this.allocation.backend.write(this.address, bytesOf(array));
  }

  /** The same memory, from the element at `offset`. */
  view(offset: number, length = this.length - offset): DeviceBuffer<Type> {
    const start = toCount(offset, "offset", 0, this.length) * ARRAY_TYPES[this.type].BYTES_PER_ELEMENT;
    toCount(length, "length", 0, this.length - offset);
    return new DeviceBuffer(this.allocation, this.type, length, this.byteOffset + start);
  }

  /** Frees the memory, for every view of it. */
  dispose(): void {
    const { live, backend, address } = this.allocation;
    if (live.delete(this.allocation)) backend.free(address);
  }
}
