import type { Backend } from "./backend.ts";
import { type Allocation, DeviceBuffer } from "./buffer.ts";
import {
  ARRAY_TYPES,
  type ArrayOf,
  ELEMENT_TYPES,
  type ElementType,
  elementTypeOf,
  type TypedArray,
} from "./elements.ts";
import { LaunchError, mistake, quote } from "./errors.ts";
import { toCount } from "./shape.ts";

type ElementOf<Array> = { [Type in ElementType]: Array extends ArrayOf<Type> ? Type : never }[ElementType];

/** A place where kernels run, with its memory. The CPU and a GPU differ only in their backend. */
export class Device<Kind extends Backend = Backend> {
  private readonly live = new Set<Allocation>();
  private open: Kind | undefined;

  /** @internal */
  constructor(backend: Kind) {
    this.open = backend;
  }

  /** @internal */
  get backend(): Kind {
    if (!this.open) throw new LaunchError("the device has been disposed of");
    return this.open;
  }

  /** A buffer of zeros. A fault's message calls it by `name`. */
  allocate<Type extends ElementType>(type: Type, length: number, name?: string): DeviceBuffer<Type> {
    if (!ELEMENT_TYPES.includes(type)) mistake("type", `expected ${ELEMENT_TYPES.join(", ")}; found ${quote(type)}`);
    const { backend, live } = this;
    const bytes = toCount(length, "length") * ARRAY_TYPES[type].BYTES_PER_ELEMENT;
    const allocation = { backend, live, address: backend.allocate(bytes, name ?? `${type}[${length}]`) };
    live.add(allocation);
    return new DeviceBuffer(allocation, type, length);
  }

  /** A buffer that holds a copy of `array`. */
  upload<Array extends TypedArray>(array: Array, name?: string): DeviceBuffer<ElementOf<Array>> {
    const type = elementTypeOf(array) ?? mistake("upload", `expected a typed array, found ${quote(array)}`);
    const buffer = this.allocate(type, array.length, name);
    buffer.write(array);
    return buffer as DeviceBuffer<ElementOf<Array>>;
  }

  /** Waits for every launch so far, and throws if one of them failed. */
  synchronize(): void {
    this.backend.synchronize();
  }

  /** The milliseconds that the device spends on the launches that `action` makes. */
  time(action: () => void): number {
    return this.backend.time(action);
  }

  /** Frees every buffer and program. */
  dispose(): void {
    this.live.clear();
    this.open?.dispose();
    this.open = undefined;
  }
}
