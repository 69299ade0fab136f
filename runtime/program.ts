/** Loaded code, as users see it: kernels to launch and variables to set. */
import type { KernelSignature, VariableSignature } from "../support/signature.ts";
import { type AddressOf, decodeValue, encodeArguments, encodeValue } from "./arguments.ts";
import type { LoadedCode } from "./backend.ts";
import { DeviceBuffer } from "./buffer.ts";
import type { Device } from "./device.ts";
import { bytesOf, type ElementType, elementTypeOf, scalarKindOf, type TypedArray } from "./elements.ts";
import { LaunchError, mistake } from "./errors.ts";
import { isLocalPointer } from "./local-arguments.ts";
import { type LaunchOptions, toShape } from "./shape.ts";

export interface Signatures {
  kernels: KernelSignature[];
  variables: VariableSignature[];
}

export interface Kernel {
  readonly signature: KernelSignature;
  /**
   * Queues the kernel and returns. A typed array given for a pointer is copied to the device and back, and so makes
   * the call wait.
   */
  launch(options: LaunchOptions, ...values: unknown[]): void;
}

/** A `__device__` or `__constant__` variable. */
export interface Variable {
  read(): unknown;
  write(value: unknown): void;
}

function find<Named extends { name: string; symbol: string }>(list: Named[], name: string, key: string): Named {
  const squeeze = (text: string): string => text.replace(/\s+|^::/g, "");
  const found = list.filter((each) => each.symbol === name || squeeze(each.name) === squeeze(name));
  if (found.length > 1)
    mistake(key, `'${name}' is overloaded; name one of ${found.map((each) => each.symbol).join(", ")}`);
  const known = list.length > 0 ? `it has ${list.map((each) => each.name).join(", ")}` : "it has none";
  return found[0] ?? mistake(key, `the program has no '${name}'; ${known}`);
}

const POINTEES: Record<string, ElementType> = { float: "f32", double: "f64", int: "i32", "unsigned int": "u32" };

/** Catches a `Float64Array` given for a `float*`. Bytes may stand for anything. */
function checkPointee(parameterType: string, value: unknown, key: string): void {
  const pointee = /^(?:const )?(float|double|int|unsigned int) ?\*[^*]*$/.exec(parameterType)?.[1];
  const given = value instanceof DeviceBuffer ? (value as DeviceBuffer).type : elementTypeOf(value);
  if (pointee && given && given !== "u8" && scalarKindOf(given) !== scalarKindOf(POINTEES[pointee])) {
    mistake(key, `a ${parameterType} needs a buffer of ${POINTEES[pointee]}, not of ${given}`);
  }
}

export class Program implements Signatures {
  readonly device: Device;
  readonly kernels: KernelSignature[];
  readonly variables: VariableSignature[];
  private loaded: LoadedCode | undefined;

  /** @internal */
  constructor(device: Device, code: LoadedCode, { kernels, variables }: Signatures) {
    this.device = device;
    this.loaded = code;
    this.kernels = kernels;
    this.variables = variables;
  }

  private get code(): LoadedCode {
    // Asking for the backend throws if the device has been disposed of.
    if (!this.loaded || !this.device.backend) throw new LaunchError("the program has been disposed of");
    return this.loaded;
  }

  /** By its C++ name or its symbol. `named` gives the addresses of buffers that the arguments only name. */
  kernel(name: string, named?: AddressOf): Kernel {
    const signature = find(this.kernels, name, "kernel");
    return { signature, launch: (options, ...values) => this.launch(signature, options, values, named) };
  }

  variable(name: string, named?: AddressOf): Variable {
    const key = `globals.${name}`;
    const { symbol, layout } = find(this.variables, name, key);
    const address = (): bigint => this.code.addressOf(symbol) ?? mistake(key, `the code has no variable ${symbol}`);
    const addressOf = named ?? ((value, at) => this.addressOfBuffer(value, at));
    return {
      write: (value) => this.device.backend.write(address(), encodeValue(layout, value, key, addressOf)),
      read: () => {
        const bytes = new Uint8Array(layout.size);
        this.device.backend.read(address(), bytes);
        return decodeValue(layout, new DataView(bytes.buffer));
      },
    };
  }

  dispose(): void {
    this.loaded?.dispose();
    this.loaded = undefined;
  }

  private launch(kernel: KernelSignature, options: LaunchOptions, values: unknown[], named?: AddressOf): void {
    const shape = toShape(options ?? {});
    kernel.parameters.forEach(({ type }, index) => checkPointee(type, values[index], `args[${index}]`));
    const local = kernel.parameters.findIndex(({ layout }) => isLocalPointer(layout));
    if (local >= 0 && !this.code.takesLocalPointers) {
      mistake(`args[${local}]`, "a __local pointer cannot be given here; run the kernel --on ir");
    }
    const copies = new Map<TypedArray, DeviceBuffer>();
    const addressOf: AddressOf = (value, key) => {
      if (!elementTypeOf(value)) return this.addressOfBuffer(value, key);
      const array = value as TypedArray;
      if (!copies.has(array)) copies.set(array, this.device.upload(array, key));
      return copies.get(array)!.address;
    };
    try {
      this.code.launch(kernel, shape, encodeArguments(kernel, values, named ?? addressOf));
      for (const [array, { address }] of copies) this.device.backend.read(address, bytesOf(array));
    } finally {
      for (const copy of copies.values()) copy.dispose();
    }
  }

  private addressOfBuffer(value: unknown, key: string): bigint | undefined {
    if (!(value instanceof DeviceBuffer)) return undefined;
    const { backend, live } = value.allocation;
    if (backend !== this.device.backend) mistake(key, "the buffer belongs to another device");
    return live.has(value.allocation) ? value.address : mistake(key, "the buffer has been disposed of");
  }
}
