/** Runs a code object on the CPU machine, doing what ROCm's runtime does around a launch. */
import { alignUp } from "../../support/arithmetic.ts";
import type { KernelSignature } from "../../support/signature.ts";
import type { Target } from "../../support/target.ts";
import type { KernelMetadata } from "../../targets/amdgcn/object/metadata.ts";
import { CodeObjectError, type LoadedKernel, readCodeObject } from "../../targets/amdgcn/object/read.ts";
import type { LoadedCode } from "../backend.ts";
import type { CpuBackend } from "../cpu/backend.ts";
import type { RealSpace } from "../cpu/region.ts";
import type { Coroutine } from "../cpu/thread.ts";
import { LaunchError } from "../errors.ts";
import { placeLocalArguments } from "../local-arguments.ts";
import { checkParameters, lacksKernel } from "../mismatches.ts";
import { checkBlockSize, checkSharedBytes, type Shape } from "../shape.ts";
import { Dispatch, type LaunchData } from "./dispatch.ts";
import { Image } from "./image.ts";
import { APERTURES } from "./operands.ts";
import { openPrintfBuffer, PRINTF_BYTES, readPrintfBuffer } from "./printf.ts";
import { Steps } from "./steps.ts";

const PACKET_BYTES = 64;
/** The offsets of its fields. */
const PACKET = { dimensions: 2, blockSize: 4, gridSize: 12, privateBytes: 24, sharedBytes: 28, arguments: 40 };
const LOCAL_ALIGNMENT = 16;
/** The arguments are aligned to this, so a load may run on to the next multiple. */
const ARGUMENT_GRANULE = 16;

function put(bytes: Uint8Array, offset: number, size: number, value: number): void {
  for (let byte = 0; byte < size; byte++) bytes[offset + byte] = Math.floor(value / 256 ** byte) % 256;
}

/** By `.value_kind`. The others, such as remainders and global offsets, are zero. */
function hiddenArguments({ grid, block, sharedBytes }: Shape, printfBuffer: number): Record<string, number> {
  return {
    ...Object.fromEntries([..."xyz"].map((axis, index) => [`hidden_block_count_${axis}`, grid[index]])),
    ...Object.fromEntries([..."xyz"].map((axis, index) => [`hidden_group_size_${axis}`, block[index]])),
    hidden_grid_dims: 3,
    hidden_dynamic_lds_size: sharedBytes,
    hidden_printf_buffer: printfBuffer,
    hidden_shared_base: APERTURES.shared,
    hidden_private_base: APERTURES.private,
  };
}

/** HSA's kernel dispatch packet. */
function writePacket(packet: Uint8Array, { descriptor }: LoadedKernel, shape: Shape, argumentsAt: number): void {
  put(packet, PACKET.dimensions, 2, 3);
  shape.block.forEach((size, axis) => {
    put(packet, PACKET.blockSize + 2 * axis, 2, size);
    put(packet, PACKET.gridSize + 4 * axis, 4, size * shape.grid[axis]);
  });
  put(packet, PACKET.privateBytes, 4, descriptor.private_segment_fixed_size);
  put(packet, PACKET.sharedBytes, 4, descriptor.group_segment_fixed_size + shape.sharedBytes);
  put(packet, PACKET.arguments, 8, argumentsAt);
}

function declaredParameters(metadata: KernelMetadata): { size: number; offset: number }[] {
  const declared = (metadata[".args"] ?? []).filter((each) => !each[".value_kind"].startsWith("hidden_"));
  return declared.map((each) => ({ size: each[".size"], offset: each[".offset"] }));
}

export class LoadedCodeObject implements LoadedCode {
  readonly takesLocalPointers = true;
  private readonly backend: CpuBackend;
  private readonly target: Target;
  private readonly image: Image;
  private readonly steps = new Map<LoadedKernel, Steps>();

  constructor(backend: CpuBackend, bytes: Uint8Array, target: Target) {
    this.backend = backend;
    this.target = target;
    try {
      this.image = new Image(readCodeObject(bytes), backend.machine.memory);
    } catch (thrown) {
      throw thrown instanceof CodeObjectError ? new LaunchError(thrown.message, "code") : thrown;
    }
    const { name } = this.image.chip;
    if (name !== target.arch) throw new LaunchError(`it is for ${name}, so it needs --arch ${name}`, "code");
  }

  addressOf(symbol: string): bigint | undefined {
    const found = this.image.object.symbols.get(symbol);
    return found && BigInt(this.image.base + found.address);
  }

  launch(signature: KernelSignature, given: Shape, parameters: Uint8Array): void {
    const kernel = this.image.object.kernels.get(signature.symbol) ?? lacksKernel(signature);
    checkParameters(signature, declaredParameters(kernel.metadata));
    const fixedBytes = kernel.descriptor.group_segment_fixed_size;
    const shape = { ...given };
    placeLocalArguments(signature, parameters, (bytes) => {
      const address = alignUp(fixedBytes + shape.sharedBytes, LOCAL_ALIGNMENT);
      shape.sharedBytes = address + bytes - fixedBytes;
      return address;
    });
    this.checkLaunch(kernel, shape);

    const { memory, options } = this.backend.machine;
    const created: number[] = [];
    const create = (space: RealSpace, size: number, name: string): number => {
      created.push(memory.create(space, size, name));
      return created.at(-1)!;
    };
    const listed = kernel.metadata[".args"] ?? [];
    const prints = listed.some((each) => each[".value_kind"] === "hidden_printf_buffer");
    const printfBuffer = prints ? create("global", PRINTF_BYTES, "printf's buffer") : 0;
    if (prints) openPrintfBuffer(memory.bytesAt(printfBuffer));

    const size = Math.max(kernel.metadata[".kernarg_segment_size"], parameters.length);
    const argumentsAt = create("parameter", alignUp(size, ARGUMENT_GRANULE), "the kernel's arguments");
    const hidden = hiddenArguments(shape, printfBuffer);
    memory.bytesAt(argumentsAt).set(parameters);
    for (const { ".value_kind": kind, ".offset": offset, ".size": bytes } of listed) {
      if (kind in hidden) put(memory.bytesAt(argumentsAt), offset, bytes, hidden[kind]);
    }
    const packet = create("constant", PACKET_BYTES, "the dispatch packet");
    writePacket(memory.bytesAt(packet), kernel, shape, argumentsAt);

    const flush = (): void => {
      const text =
        prints && readPrintfBuffer(memory.bytesAt(printfBuffer), this.image.object.metadata["amdhsa.printf"] ?? []);
      if (text) options.print?.(text);
    };
    try {
      this.run(kernel, shape, { packet, arguments: argumentsAt }, flush);
    } finally {
      for (const address of created) memory.destroy(address);
    }
  }

  dispose(): void {
    this.backend.machine.memory.destroy(this.image.base);
  }

  private run(kernel: LoadedKernel, shape: Shape, data: LaunchData, finish: () => void): void {
    const { backend, image, target } = this;
    if (!this.steps.has(kernel)) this.steps.set(kernel, new Steps(image, kernel.descriptor));
    const dispatch = new Dispatch(backend.machine, image, kernel, this.steps.get(kernel)!, data);
    const shared = [{ name: "LDS", size: kernel.descriptor.group_segment_fixed_size + shape.sharedBytes }];
    const start = (): Coroutine | undefined => dispatch.start();
    backend.run({ target, shared, unoptimized: false, locate: () => undefined, start, finish }, shape);
    backend.counts!.instructions = dispatch.instructions;
  }

  private checkLaunch({ descriptor, metadata }: LoadedKernel, shape: Shape): void {
    const { chip } = this.image;
    checkBlockSize(shape, metadata[".max_flat_workgroup_size"], "the kernel's launch bounds allow");
    checkSharedBytes(shape, descriptor.group_segment_fixed_size, this.target.maxStaticSharedBytes, chip.name);
    if ((descriptor.wavefront_size32 ? 32 : 64) !== chip.lanes) {
      throw new LaunchError(`the emulator runs ${chip.name} only with waves of ${chip.lanes} lanes`);
    }
    const { system_sgpr_workgroup_id_x: x, system_sgpr_workgroup_id_y: y, system_sgpr_workgroup_id_z: z } = descriptor;
    const initial = descriptor.user_sgpr_count + x + y + z + descriptor.system_sgpr_workgroup_info;
    if (initial < chip.minimumInitialSgprs) {
      throw new LaunchError(
        `hazard: the kernel starts with ${initial} SGPRs, and ${chip.name} needs ${chip.minimumInitialSgprs}`,
      );
    }
  }
}
