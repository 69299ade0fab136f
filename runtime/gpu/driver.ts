/** NVIDIA's driver API, called through koffi. */
import { createRequire } from "node:module";
import type * as Koffi from "koffi";
import { LaunchError } from "../errors.ts";

/**
 * Each function's symbol and parameters; all return a status. A handle or a device address travels as a 64-bit
 * integer, and a pointer as a typed array. Where there is a `_v2`, the plain symbol is the one for 32-bit addresses.
 */
const FUNCTIONS = {
  init: ["cuInit", "uint"],
  driverVersion: ["cuDriverGetVersion", "void*"],
  deviceCount: ["cuDeviceGetCount", "void*"],
  device: ["cuDeviceGet", "void*", "int"],
  deviceName: ["cuDeviceGetName", "void*", "int", "int"],
  deviceAttribute: ["cuDeviceGetAttribute", "void*", "int", "int"],
  retainContext: ["cuDevicePrimaryCtxRetain", "void*", "int"],
  releaseContext: ["cuDevicePrimaryCtxRelease_v2", "int"],
  setContext: ["cuCtxSetCurrent", "uint64"],
  setLimit: ["cuCtxSetLimit", "int", "size_t"],
  synchronize: ["cuCtxSynchronize"],
  memoryInfo: ["cuMemGetInfo_v2", "void*", "void*"],
  allocate: ["cuMemAlloc_v2", "void*", "size_t"],
  free: ["cuMemFree_v2", "uint64"],
  fill: ["cuMemsetD8_v2", "uint64", "uint8", "size_t"],
  copyToDevice: ["cuMemcpyHtoD_v2", "uint64", "void*", "size_t"],
  copyToHost: ["cuMemcpyDtoH_v2", "void*", "uint64", "size_t"],
  loadModule: ["cuModuleLoadDataEx", "void*", "str", "uint", "void*", "void*"],
  unloadModule: ["cuModuleUnload", "uint64"],
  findFunction: ["cuModuleGetFunction", "void*", "uint64", "str"],
  findGlobal: ["cuModuleGetGlobal_v2", "void*", "void*", "uint64", "str"],
  functionAttribute: ["cuFuncGetAttribute", "void*", "int", "uint64"],
  setFunctionAttribute: ["cuFuncSetAttribute", "uint64", "int", "int"],
  launch: ["cuLaunchKernel", "uint64", ...Array<string>(7).fill("uint"), "uint64", "void*", "void*"],
  createEvent: ["cuEventCreate", "void*", "uint"],
  destroyEvent: ["cuEventDestroy_v2", "uint64"],
  recordEvent: ["cuEventRecord", "uint64", "uint64"],
  elapsedTime: ["cuEventElapsedTime", "void*", "uint64", "uint64"],
  errorString: ["cuGetErrorString", "int", "_Out_ str*"],
};

export type DriverFunction = keyof typeof FUNCTIONS;

export const DEFAULT_STREAM = 0n;

export const Status = { OutOfMemory: 2, StubLibrary: 34, NoDevice: 100, NewerPtx: 222, NotFound: 500 };

/** The statuses after which the context is lost, by what the kernel did. */
const KERNEL_FAULTS: Record<number, string | undefined> = {
  700: "read or wrote outside its memory",
  702: "ran for longer than the system allows",
  710: "failed an assertion",
  714: "overflowed its stack",
  715: "ran an illegal instruction",
  716: "made a misaligned access",
  717: "used an address in the wrong address space",
  718: "jumped to an invalid address",
  719: "trapped, or made an invalid access",
};

const NO_DRIVER = "no NVIDIA driver is installed; without one, kernels run on the CPU (--on ir or --on emulator)";

export function loadKoffi(): typeof Koffi {
  try {
    return createRequire(import.meta.url)("koffi");
  } catch {
    throw new LaunchError("running on a GPU needs the optional package koffi: npm install koffi");
  }
}

/** The driver compiles PTX on its caller's stack, and koffi's is a quarter of what a C program would give it. */
function enlargeStack(koffi: typeof Koffi): void {
  try {
    koffi.config({ ...koffi.config(), sync_stack_size: 8 * 2 ** 20 });
  } catch {
    // The size is fixed once any library has been loaded.
  }
}

export class Driver {
  private readonly koffi = loadKoffi();
  private readonly functions: Record<string, (...values: unknown[]) => number> = {};

  constructor() {
    enlargeStack(this.koffi);
    let library;
    try {
      library = this.koffi.load(process.platform === "win32" ? "nvcuda.dll" : "libcuda.so.1");
    } catch {
      throw new LaunchError(NO_DRIVER);
    }
    for (const [name, [symbol, ...parameters]] of Object.entries(FUNCTIONS)) {
      this.functions[name] = library.func(`int ${symbol}(${parameters.join(", ")})`);
    }
    this.call("init", 0);
  }

  /** Returns the status, which is 0 for success. */
  attempt(name: DriverFunction, ...values: unknown[]): number {
    return this.functions[name](...values);
  }

  call(name: DriverFunction, ...values: unknown[]): void {
    this.check(name, this.attempt(name, ...values));
  }

  check(name: DriverFunction, status: number): void {
    if (status !== 0) throw new LaunchError(this.explain(name, status));
  }

  /** Calls a function whose first parameter receives a handle, an address or a size. */
  handle(name: DriverFunction, ...values: unknown[]): bigint {
    const result = new BigUint64Array(1);
    this.call(name, result, ...values);
    return result[0];
  }

  /** Calls a function whose first parameter receives an `int`. */
  integer(name: DriverFunction, ...values: unknown[]): number {
    return Number(BigInt.asIntN(32, this.handle(name, ...values)));
  }

  /** Runs `action` with the address of a copy of `bytes`, and then copies them back. */
  withAddressOf<T>(bytes: Uint8Array, action: (address: bigint) => T): T {
    const { koffi } = this;
    const size = bytes.length + 1;
    const memory = koffi.alloc("uint8", size);
    try {
      koffi.encode(memory, koffi.array("uint8", size), bytes);
      const result = action(koffi.address(memory));
      bytes.set(koffi.decode(memory, "uint8", size).subarray(0, bytes.length));
      return result;
    } finally {
      koffi.free(memory);
    }
  }

  private explain(name: DriverFunction, status: number): string {
    if (status === Status.StubLibrary) return NO_DRIVER;
    if (status === Status.NoDevice) return "the NVIDIA driver finds no GPU";
    const fault = KERNEL_FAULTS[status];
    if (fault) {
      return `a kernel ${fault}, and this process can use the GPU no more; run it on the CPU to see the line and thread`;
    }
    const text: (string | null)[] = [null];
    this.attempt("errorString", status, text);
    return `the NVIDIA driver reports: ${text[0] ?? "unknown error"} (${FUNCTIONS[name][0]}, status ${status})`;
  }
}
