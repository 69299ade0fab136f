/** OpenCL's `__local` pointer arguments. The host gives each a size, and only the loaded code can give it an address. */
import type { KernelSignature, Layout } from "../support/signature.ts";

export const isLocalPointer = (layout: Layout): boolean => layout.kind === "pointer" && layout.space === "shared";

/** Replaces each size among the `parameters` with the address that `place` finds for so many bytes. */
export function placeLocalArguments(
  kernel: KernelSignature,
  parameters: Uint8Array,
  place: (bytes: number, name: string) => number,
): void {
  const view = new DataView(parameters.buffer, parameters.byteOffset);
  for (const { offset, name } of kernel.parameters.filter(({ layout }) => isLocalPointer(layout))) {
    view.setUint32(offset, place(view.getUint32(offset, true), name), true);
  }
}
