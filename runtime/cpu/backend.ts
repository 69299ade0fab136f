import type { Backend } from "../backend.ts";
import type { Shape } from "../shape.ts";
import { type Counts, type KernelCode, Machine, type MachineOptions } from "./machine.ts";
import { Services } from "./services.ts";

/** The machine as a device. A launch is over, or has thrown its fault, when the call returns. */
export class CpuBackend implements Backend {
  readonly machine: Machine;
  readonly services: Services;
  /** Of the last launch. */
  counts: Counts | undefined;
  /** For the console, which takes only whole lines, and so gets a launch's text at its end. */
  private unprinted = "";

  constructor(options: MachineOptions) {
    this.machine = new Machine({ ...options, print: options.print ?? ((text) => (this.unprinted += text)) });
    this.services = new Services(this.machine);
  }

  run(code: KernelCode, shape: Shape): void {
    try {
      this.counts = this.machine.run(code, shape);
    } finally {
      if (this.unprinted !== "") console.log("%s", this.unprinted.replace(/\n$/, ""));
      this.unprinted = "";
    }
  }

  allocate(bytes: number, name: string): bigint {
    return BigInt(this.machine.memory.create("global", bytes, `buffer '${name}'`));
  }

  free(address: bigint): void {
    this.machine.memory.destroy(Number(address));
  }

  write(address: bigint, source: Uint8Array): void {
    this.machine.memory.bytesAt(Number(address)).set(source);
  }

  read(address: bigint, destination: Uint8Array): void {
    destination.set(this.machine.memory.bytesAt(Number(address)).subarray(0, destination.length));
  }

  synchronize(): void {}

  time(action: () => void): number {
    const start = performance.now();
    action();
    return performance.now() - start;
  }

  dispose(): void {}
}
