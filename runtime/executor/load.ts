/** Runs IR on the CPU machine, by turning it into JavaScript. It may be from before or after any pass. */
import type { Global, IrFunction } from "../../ir/ir.ts";
import { sizeOf } from "../../ir/types.ts";
import type { KernelSignature } from "../../support/signature.ts";
import type { LoadedCode } from "../backend.ts";
import { SHARED_SLOT_BITS } from "../cpu/addresses.ts";
import type { CpuBackend } from "../cpu/backend.ts";
import type { RealSpace } from "../cpu/region.ts";
import { placeLocalArguments } from "../local-arguments.ts";
import { checkParameters, lacksKernel } from "../mismatches.ts";
import { checkBlockSize, checkSharedBytes, type Shape } from "../shape.ts";
import { type Image, type IrProgram, type LinkedKernel, Linker } from "./link.ts";
import { sourceName } from "./source-name.ts";
import { codecOf } from "./values.ts";

export class LoadedIr implements LoadedCode {
  readonly takesLocalPointers = true;
  private readonly backend: CpuBackend;
  private readonly image: Image;
  private readonly linked = new Map<IrFunction, LinkedKernel>();

  /** The variables of a `twin`, which is the same source compiled another way, are used where they are. */
  constructor(backend: CpuBackend, program: IrProgram, twin?: LoadedCode) {
    const { machine, services } = backend;
    const { globals, functions } = program.module;
    const addresses = new Map<Global | IrFunction, number>();
    this.backend = backend;
    this.image = { ...program, machine, services, addresses };
    for (const fn of functions) addresses.set(fn, machine.memory.create("constant", 0, "a function"));
    const fresh: Global[] = [];
    for (const global of globals.filter(({ type }) => type.space !== "shared")) {
      const { symbol, size, type, immutable } = global;
      const existing = immutable ? undefined : twin?.addressOf(symbol);
      const address =
        existing ?? machine.memory.create(type.space as RealSpace, size, `variable '${sourceName(symbol)}'`);
      addresses.set(global, Number(address));
      if (existing === undefined) fresh.push(global);
    }
    for (const global of fresh) this.initialize(global);
  }

  addressOf(symbol: string): bigint | undefined {
    const global = this.image.module.globals.find((each) => each.symbol === symbol);
    return global && BigInt(this.image.addresses.get(global)!);
  }

  launch(signature: KernelSignature, shape: Shape, parameters: Uint8Array): void {
    const { module, target, machine } = this.image;
    const kernel = module.functions.find((fn) => fn.kernel && fn.symbol === signature.symbol) ?? lacksKernel(signature);
    const sizes = kernel.parameters.map(({ inPlace, type }) => inPlace ?? { size: sizeOf(type, target) });
    checkParameters(signature, sizes);
    if (!this.linked.has(kernel)) this.linked.set(kernel, new Linker(this.image, kernel).link());
    const { start, shared: variables } = this.linked.get(kernel)!;
    const shared = [...variables];
    placeLocalArguments(signature, parameters, (size, name) => {
      shared.push({ name: `__local argument '${name}'`, size });
      return (shared.length - 1) * 2 ** SHARED_SLOT_BITS;
    });
    checkBlockSize(shape, kernel.kernel!.maxThreads ?? target.maxBlockThreads, "the kernel's launch bounds allow");
    const staticBytes = shared.reduce((sum, { size = 0 }) => sum + size, 0);
    const { sharedBytes, reservedSharedBytes } = target.occupancy;
    checkSharedBytes(shape, staticBytes, sharedBytes - reservedSharedBytes, target.arch);

    const values = kernel.parameters.map(({ inPlace, type }, index) => {
      const { offset, size, name } = signature.parameters[index];
      if (!inPlace) return codecOf(type, target).load(new DataView(parameters.buffer), offset);
      const address = machine.memory.create("parameter", inPlace.size, `parameter '${name}'`);
      machine.memory.bytesAt(address).set(parameters.subarray(offset, offset + size));
      return address;
    });
    try {
      this.backend.run({ ...this.image, shared, start: start.bind(undefined, ...values) }, shape);
    } finally {
      kernel.parameters.forEach(({ inPlace }, index) => inPlace && machine.memory.destroy(values[index] as number));
    }
  }

  dispose(): void {
    for (const address of this.image.addresses.values()) this.image.machine.memory.destroy(address);
  }

  private initialize(global: Global): void {
    const { machine, addresses } = this.image;
    if (!global.initializer) return;
    const bytes = machine.memory.bytesAt(addresses.get(global)!);
    const view = new DataView(bytes.buffer);
    bytes.set(global.initializer.bytes);
    for (const { offset, target, addend } of global.initializer.relocations) {
      view.setBigInt64(offset, BigInt(addresses.get(target)! + addend), true);
    }
  }
}
