/** What a launch hands to a kernel, and what a kernel hands on to the functions that it calls. */
import type { IrFunction } from "../../ir/ir.ts";
import { alignOf, sizeOf } from "../../ir/types.ts";
import { alignUp } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import { type KernelArgument, type Register, sgpr } from "./isa/machine.ts";

/** From the start of the hidden arguments. Each size has x, y and z: words for the grid, and halves for the block. */
export const HIDDEN_OFFSETS = { gridSize: 0, blockSize: 12, printfBuffer: 72 };
const HIDDEN_BYTES = 256;

/**
 * The calling convention. Arguments and results are words in v0 and up, and the caller keeps nothing in a register
 * that the callee may write. Code with calls leaves these registers alone, so that every function finds them.
 */
export const PASSED_ON = {
  hiddenArguments: sgpr(16, 2),
  blockX: sgpr(18),
  blockY: sgpr(19),
  blockZ: sgpr(20),
  dynamicShared: sgpr(21),
} satisfies Record<string, Register>;
export type PassedOn = keyof typeof PASSED_ON;

/** Where a function's private memory starts. A kernel's starts at 0. */
export const FRAME_POINTER = sgpr(22);
export const RESERVED_FOR_CALLS = sgpr(16, 7);
export const RETURN_ADDRESS = sgpr(0, 2);
/** More arguments or results than this go through the caller's frame. */
export const MAX_REGISTER_WORDS = 32;

export interface ArgumentLayout {
  explicit: KernelArgument[];
  explicitBytes: number;
  hiddenOffset: number;
  align: number;
}

export function layOutArguments({ parameters }: IrFunction, target: Target): ArgumentLayout {
  let [end, mostAligned] = [0, 8];
  const explicit = parameters.map(({ type, inPlace }): KernelArgument => {
    const { size, align } = inPlace ?? { size: sizeOf(type, target), align: alignOf(type, target) };
    const offset = alignUp(end, align);
    [end, mostAligned] = [offset + size, Math.max(mostAligned, align)];
    if (inPlace || type.kind !== "pointer") return { valueKind: "by_value", offset, size };
    if (type.space === "shared") return { valueKind: "dynamic_shared_pointer", offset, size, addressSpace: "local" };
    return {
      valueKind: "global_buffer",
      offset,
      size,
      addressSpace: type.space === "constant" ? "constant" : "global",
    };
  });
  return { explicit, explicitBytes: alignUp(end, 4), hiddenOffset: alignUp(end, 8), align: mostAligned };
}

/** The runtime fills in only the hidden arguments that are listed. */
export function listArguments(
  { explicit, explicitBytes, hiddenOffset }: ArgumentLayout,
  usesHidden: boolean,
  prints: boolean,
): { arguments: KernelArgument[]; argumentBytes: number } {
  if (!usesHidden) return { arguments: explicit, argumentBytes: explicitBytes };
  const sizes = (name: string, start: number, size: number): KernelArgument[] =>
    [..."xyz"].map((axis, index) => ({
      valueKind: `hidden_${name}_${axis}`,
      offset: hiddenOffset + start + index * size,
      size,
    }));
  const buffer = { valueKind: "hidden_printf_buffer", offset: hiddenOffset + HIDDEN_OFFSETS.printfBuffer, size: 8 };
  return {
    arguments: [
      ...explicit,
      ...sizes("block_count", HIDDEN_OFFSETS.gridSize, 4),
      ...sizes("group_size", HIDDEN_OFFSETS.blockSize, 2),
      ...(prints ? [buffer] : []),
    ],
    argumentBytes: hiddenOffset + HIDDEN_BYTES,
  };
}
