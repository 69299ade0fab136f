/** Running the kernels that follow the conventions of kinds/common.h, and reading marks off PTX. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Cpu, type CpuOptions } from "../../driver/cpu.ts";
import type { LoadOptions } from "../../driver/loadable.ts";
import { STRATEGIES, type Strategies } from "../../support/options.ts";
import type { Layout } from "../../support/signature.ts";

export const KINDS = join(import.meta.dirname, "kinds");
export const readFile = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

/** Every combination of the strategies that change the code. */
export const COMBINATIONS: Omit<Strategies, "addressMap">[] = STRATEGIES.coerce.flatMap((coerce) =>
  STRATEGIES.structArgs.flatMap((structArgs) => STRATEGIES.arrays.map((arrays) => ({ coerce, structArgs, arrays }))),
);

/** What each kernel of a file writes to `out`, by its name. */
export function resultsOf(source: string, options: LoadOptions, on: CpuOptions["on"] = "ir"): Record<string, number[]> {
  const cpu = new Cpu({ on });
  const program = cpu.compile(source, { fileName: join(KINDS, "kernels.hip"), readFile, ...options });
  let state = 1;
  const below = (limit: number) => ((state = Math.imul(state, 1664525) + 1013904223) >>> 8) % limit;
  const input = () => cpu.upload(Int32Array.from({ length: 256 }, () => below(1000)));
  const valueOf = (layout: Layout): unknown => {
    if (layout.kind === "pointer") return input();
    if (layout.kind === "scalar") return 1 + below(8);
    if (layout.kind === "array") return Array.from({ length: layout.length }, () => valueOf(layout.element));
    return Object.fromEntries(layout.fields.map((field) => [field.name, valueOf(field.layout)]));
  };
  const results = program.kernels.map(({ name, parameters }) => {
    const out = cpu.allocate("i32", 128);
    const values = parameters.map((parameter) => (parameter.name === "out" ? out : valueOf(parameter.layout)));
    program.kernel(name).launch({ grid: [2], block: [8, 4, 2] }, ...values);
    return [name, [...out.read()]];
  });
  return Object.fromEntries(results);
}

export function genericAccessesIn(ptx: string): string[] {
  const accesses = ptx.match(/\b(?:ld|st|atom|red)\.\S+/g) ?? [];
  return accesses.filter((access) => !/\.(?:global|shared|local|const|param)\b/.test(access));
}
