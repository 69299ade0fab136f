/** The kernels of any compiler's PTX, as host code sees them. */
import { kernelsOf, parametersOf, readPtx } from "../driver/cli/nvcc/ptx-text.ts";

/** By symbol, each parameter's `offset+size`. */
export function kernelsOfPtx(ptx: string): Map<string, string> {
  return new Map(
    Array.from(kernelsOf(readPtx(ptx)), ([symbol, kernel]) => [withoutPathHash(symbol), parametersOf(kernel)]),
  );
}

/** nvcc names an anonymous namespace after a hash of the file's path. */
export function withoutPathHash(symbol: string): string {
  const match = /(\d+)_GLOBAL__N_/.exec(symbol);
  if (!match) return symbol;
  const rest = symbol.slice(match.index + match[1].length + Number(match[1]));
  return `${symbol.slice(0, match.index)}(anonymous)${withoutPathHash(rest)}`;
}
