import type { KernelDescription } from "../../driver/api.ts";

/** By symbol, `offset+size` for each parameter, which is how they are read off other compilers' code. */
export function placesOfParameters(kernels: readonly KernelDescription[]): Map<string, string> {
  return new Map(
    kernels.map(({ symbol, parameters }) => [
      symbol,
      parameters.map(({ offset, size }) => `${offset}+${size}`).join(" "),
    ]),
  );
}
