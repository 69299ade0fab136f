import type { KernelSignature } from "../../support/signature.ts";
import type { LoadedCode } from "../backend.ts";
import { LaunchError } from "../errors.ts";
import { lacksKernel } from "../mismatches.ts";
import { checkBlockSize, checkSharedBytes, type Shape } from "../shape.ts";
import { type GpuBackend, textOf } from "./backend.ts";
import { DEFAULT_STREAM, Status } from "./driver.ts";

/** From `CUfunction_attribute` and `CUjit_option`. */
const Attribute = { MostThreads: 0, StaticSharedBytes: 1, MostDynamicSharedBytes: 8 };
const JitOption = { ErrorLog: 5, ErrorLogBytes: 6 };

interface GpuKernel {
  handle: bigint;
  mostThreads: number;
  staticSharedBytes: number;
  /** Raised when a launch needs more. */
  mostDynamicSharedBytes: number;
}

/** PTX that the driver has compiled for the card. */
export class GpuModule implements LoadedCode {
  private readonly backend: GpuBackend;
  private readonly handle: bigint;
  private readonly kernels = new Map<string, GpuKernel>();

  constructor(backend: GpuBackend, ptx: string) {
    const { driver } = backend;
    const handle = new BigUint64Array(1);
    const log = new Uint8Array(4096);
    const status = driver.withAddressOf(log, (address) => {
      const options = Int32Array.of(JitOption.ErrorLog, JitOption.ErrorLogBytes);
      const values = BigUint64Array.of(address, BigInt(log.length));
      return driver.attempt("loadModule", handle, ptx, options.length, options, values);
    });
    if (status === Status.NewerPtx) {
      const version = driver.integer("driverVersion");
      throw new LaunchError(
        `the PTX is newer than the driver, which is for CUDA ${Math.floor(version / 1000)}.${(version % 1000) / 10}`,
      );
    }
    if (status !== 0 && textOf(log)) throw new LaunchError(`the NVIDIA driver rejects the PTX:\n${textOf(log).trim()}`);
    driver.check("loadModule", status);
    this.backend = backend;
    this.handle = handle[0];
    backend.modules.add(this.handle);
  }

  addressOf(symbol: string): bigint | undefined {
    return this.find("findGlobal", null, this.handle, symbol);
  }

  launch(signature: KernelSignature, shape: Shape, parameters: Uint8Array): void {
    const { driver, mostSharedBytes, name } = this.backend;
    const { grid, block, sharedBytes } = shape;
    const kernel = this.kernels.get(signature.symbol) ?? this.findKernel(signature);
    checkBlockSize(shape, kernel.mostThreads, "the kernel's launch bounds and registers allow");
    checkSharedBytes(shape, kernel.staticSharedBytes, mostSharedBytes, `the ${name}`);
    if (sharedBytes > kernel.mostDynamicSharedBytes) {
      driver.call("setFunctionAttribute", kernel.handle, Attribute.MostDynamicSharedBytes, sharedBytes);
      kernel.mostDynamicSharedBytes = sharedBytes;
    }
    driver.withAddressOf(parameters, (start) => {
      const pointers = BigUint64Array.from(signature.parameters, ({ offset }) => start + BigInt(offset));
      this.backend.launch(kernel.handle, ...grid, ...block, sharedBytes, DEFAULT_STREAM, pointers, null);
    });
  }

  dispose(): void {
    if (!this.backend.modules.delete(this.handle)) return;
    this.backend.driver.attempt("synchronize");
    this.backend.driver.attempt("unloadModule", this.handle);
  }

  private findKernel(signature: KernelSignature): GpuKernel {
    const handle = this.find("findFunction", this.handle, signature.symbol) ?? lacksKernel(signature);
    const attribute = (which: number): number => this.backend.driver.integer("functionAttribute", which, handle);
    const kernel = {
      handle,
      mostThreads: attribute(Attribute.MostThreads),
      staticSharedBytes: attribute(Attribute.StaticSharedBytes),
      mostDynamicSharedBytes: attribute(Attribute.MostDynamicSharedBytes),
    };
    this.kernels.set(signature.symbol, kernel);
    return kernel;
  }

  private find(name: "findGlobal" | "findFunction", ...values: unknown[]): bigint | undefined {
    const found = new BigUint64Array(1);
    const status = this.backend.driver.attempt(name, found, ...values);
    if (status === Status.NotFound) return undefined;
    this.backend.driver.check(name, status);
    return found[0];
  }
}
