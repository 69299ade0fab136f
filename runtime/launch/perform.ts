import type { AddressOf } from "../arguments.ts";
import type { DeviceBuffer } from "../buffer.ts";
import type { TypedArray } from "../elements.ts";
import { mistake, quote } from "../errors.ts";
import type { Program } from "../program.ts";
import type { Launch } from "./file.ts";

/** A launch file's buffers on a device, with its variables set. */
export class PreparedLaunch {
  /** Queues the kernel. It may be called again, to time it. */
  readonly start: () => void;
  private readonly launch: Launch;
  private readonly buffers = new Map<unknown, DeviceBuffer>();

  constructor(program: Program, launch: Launch) {
    const { device } = program;
    const { buffers } = this;
    const addressOf: AddressOf = (name) => buffers.get(name)?.address;
    // The compiler has found the kernel that the launch names, and may spell its scope or arguments another way.
    const isFound = program.kernels.length === 1 && !launch.kernel.startsWith("_Z");
    const kernel = program.kernel(isFound ? program.kernels[0].symbol : launch.kernel, addressOf);
    this.launch = launch;
    this.start = () => kernel.launch(launch, ...launch.args);

    for (const [name, { data }] of launch.buffers) buffers.set(name, device.upload(data, name));
    for (const [name, targets] of launch.tables) buffers.set(name, device.allocate("u64", targets.length, name));
    for (const [name, targets] of launch.tables) {
      const addresses = BigUint64Array.from(targets, (target, index) => {
        const key = `buffers.${name}.data[${index}]`;
        return target === null ? 0n : (addressOf(target, key) ?? mistake(key, `there is no buffer ${quote(target)}`));
      });
      buffers.get(name)!.write(addresses);
    }
    for (const [name, value] of launch.globals) program.variable(name, addressOf).write(value);
  }

  /** Every buffer but the tables of pointers. */
  read(): Map<string, TypedArray> {
    return new Map(Array.from(this.launch.buffers.keys(), (name) => [name, this.buffers.get(name)!.read()]));
  }

  dispose(): void {
    for (const buffer of this.buffers.values()) buffer.dispose();
  }
}
