/** The files of kinds/, whose kernels follow the conventions of common.h there. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, type CompileOptions } from "../../driver/api.ts";
import { Cpu, type CpuOptions } from "../../driver/cpu.ts";
import type { LoadOptions } from "../../driver/loadable.ts";
import type { Layout } from "../../support/signature.ts";
import { Random } from "../fuzz/random.ts";

const readFile = (path: string) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
const pathOf = (kind: string) => join(import.meta.dirname, "kinds", `${kind}.hip`);

export function compileKind(kind: string, options: CompileOptions) {
  return compile(readFile(pathOf(kind))!, { fileName: pathOf(kind), readFile, ...options });
}

/** What each kernel of a file writes to `out`, by its name. */
export function resultsOf(kind: string, options: LoadOptions, on: CpuOptions["on"] = "ir"): Record<string, number[]> {
  const cpu = new Cpu({ on });
  const program = cpu.compile(readFile(pathOf(kind))!, { fileName: pathOf(kind), readFile, ...options });
  const random = new Random(1);
  const input = () => cpu.upload(Int32Array.from({ length: 256 }, () => random.below(1000)));
  const valueOf = (layout: Layout): unknown => {
    if (layout.kind === "pointer") return input();
    if (layout.kind === "scalar") return random.between(1, 8);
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
