/** The kernels of any compiler's PTX, as host code sees them. */
import { alignUp } from "../support/arithmetic.ts";

const ENTRY = /\.entry\s+([\w$]+)\s*(?:\(([^)]*)\))?/g;
const PARAMETER = /\.param\s+(?:\.align\s+(\d+)\s+)?\.[a-z](\d+)[^,[]*(?:\[(\d+)\])?/g;

/** By symbol, each parameter's `offset+size`. */
export function kernelsOfPtx(ptx: string): Map<string, string> {
  const kernels = new Map<string, string>();
  for (const [, symbol, list = ""] of ptx.matchAll(ENTRY)) {
    let end = 0;
    const parameters = Array.from(list.matchAll(PARAMETER), ([, align, bits, length = "1"]) => {
      const offset = alignUp(end, Number(align ?? Number(bits) / 8));
      end = offset + (Number(bits) / 8) * Number(length);
      return `${offset}+${end - offset}`;
    });
    kernels.set(withoutPathHash(symbol), parameters.join(" "));
  }
  return kernels;
}

/** nvcc names an anonymous namespace after a hash of the file's path. */
export function withoutPathHash(symbol: string): string {
  const match = /(\d+)_GLOBAL__N_/.exec(symbol);
  if (!match) return symbol;
  const rest = symbol.slice(match.index + match[1].length + Number(match[1]));
  return `${symbol.slice(0, match.index)}(anonymous)${withoutPathHash(rest)}`;
}
