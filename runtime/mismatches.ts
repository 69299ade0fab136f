/** Code from elsewhere may have been compiled from another version of the source. Every loader refuses it alike. */
import type { KernelSignature } from "../support/signature.ts";
import { LaunchError } from "./errors.ts";

export function lacksKernel({ symbol }: KernelSignature): never {
  throw new LaunchError(`the code has no kernel ${symbol}`);
}

/** Offsets count only where the code states them. */
export function checkParameters(
  { name, parameters }: KernelSignature,
  found: { size: number; offset?: number }[],
): void {
  const hasOffsets = found.some(({ offset }) => offset !== undefined);
  const [inCode, inSource] = [found, parameters].map((list) =>
    list.map(({ size, offset }) => (hasOffsets ? `${size} at ${offset}` : size)).join(", "),
  );
  if (inCode === inSource) return;
  throw new LaunchError(`the code's ${name} has parameters of (${inCode}) bytes, but the source's has (${inSource})`);
}
