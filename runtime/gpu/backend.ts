import type { Backend } from "../backend.ts";
import { LaunchError } from "../errors.ts";
import { DEFAULT_STREAM, Driver, Status } from "./driver.ts";

/** From `CUdevice_attribute`. */
const Attribute = { CapabilityMajor: 75, CapabilityMinor: 76, MostSharedBytes: 97 };
/** From `CUlimit`. */
const STACK_LIMIT = 0;

export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).split("\0")[0];

/** One card, through its primary context. Everything goes into the default stream, and so happens in order. */
export class GpuBackend implements Backend {
  readonly name: string;
  /** 90 for an H100. */
  readonly capability: number;
  /** For one block, if its kernel opts in. */
  readonly mostSharedBytes: number;
  /** What `dispose` must give back, since the context may have other users. */
  readonly modules = new Set<bigint>();
  private readonly allocations = new Set<bigint>();
  private readonly api = new Driver();
  private readonly device: number;
  private readonly context: bigint;
  /** While `time` runs, the events before and after each launch. */
  private timed: bigint[][] | undefined;

  constructor(index: number, stackBytes?: number) {
    const { api } = this;
    const count = api.integer("deviceCount");
    if (!(index >= 0 && index < count)) throw new LaunchError(`there is no GPU ${index}: the driver finds ${count}`);
    this.device = api.integer("device", index);
    const name = new Uint8Array(256);
    api.call("deviceName", name, name.length, this.device);
    this.name = textOf(name);
    const attribute = (which: number): number => api.integer("deviceAttribute", which, this.device);
    this.capability = 10 * attribute(Attribute.CapabilityMajor) + attribute(Attribute.CapabilityMinor);
    this.mostSharedBytes = attribute(Attribute.MostSharedBytes);
    this.context = api.handle("retainContext", this.device);
    if (stackBytes !== undefined) this.driver.call("setLimit", STACK_LIMIT, stackBytes);
  }

  /**
   * The driver, with this card current: another card or another library may have been used since the last call.
   * @internal
   */
  get driver(): Driver {
    this.api.attempt("setContext", this.context);
    return this.api;
  }

  allocate(bytes: number, name: string): bigint {
    const { driver } = this;
    const address = new BigUint64Array(1);
    // The driver refuses a size of 0.
    const status = driver.attempt("allocate", address, Math.max(bytes, 1));
    if (status === Status.OutOfMemory) {
      const free = driver.handle("memoryInfo", new BigUint64Array(1));
      throw new LaunchError(
        `out of memory: buffer '${name}' needs ${bytes} bytes, and the ${this.name} has ${free} free`,
      );
    }
    driver.check("allocate", status);
    this.allocations.add(address[0]);
    driver.call("fill", address[0], 0, bytes);
    return address[0];
  }

  /** Never throws: after a kernel's fault, that is the error to see. */
  free(address: bigint): void {
    this.driver.attempt("synchronize");
    this.driver.attempt("free", address);
    this.allocations.delete(address);
  }

  write(address: bigint, source: Uint8Array): void {
    if (source.length > 0) this.driver.call("copyToDevice", address, source, source.length);
  }

  read(address: bigint, destination: Uint8Array): void {
    if (destination.length > 0) this.driver.call("copyToHost", destination, address, destination.length);
  }

  synchronize(): void {
    this.driver.call("synchronize");
  }

  /** `values` are those of `cuLaunchKernel`. */
  launch(...values: unknown[]): void {
    const { driver, timed } = this;
    const events = timed ? [0, 1].map(() => driver.handle("createEvent", 0)) : [];
    timed?.push(events);
    if (timed) driver.call("recordEvent", events[0], DEFAULT_STREAM);
    driver.call("launch", ...values);
    if (timed) driver.call("recordEvent", events[1], DEFAULT_STREAM);
  }

  /** Each launch has its own pair of events, since encoding its arguments can take longer than a kernel does. */
  time(action: () => void): number {
    const timed: bigint[][] = (this.timed = []);
    try {
      action();
      this.synchronize();
      return timed.reduce((sum, events) => sum + this.millisecondsBetween(events), 0);
    } finally {
      this.timed = undefined;
      for (const event of timed.flat()) this.driver.attempt("destroyEvent", event);
    }
  }

  dispose(): void {
    const { driver } = this;
    driver.attempt("synchronize");
    for (const address of this.allocations) driver.attempt("free", address);
    for (const module of this.modules) driver.attempt("unloadModule", module);
    this.modules.clear();
    driver.attempt("releaseContext", this.device);
  }

  private millisecondsBetween(events: bigint[]): number {
    const milliseconds = new Float32Array(1);
    this.driver.call("elapsedTime", milliseconds, ...events);
    return milliseconds[0];
  }
}
