/** Which passes run, in which order. */
import type { CodeOptions } from "../../support/options.ts";
import type { Pass } from "./pass.ts";
import { deadCode } from "./scalar/dead-code.ts";

const UNOPTIMIZED: readonly Pass[] = [];

const OPTIMIZED: readonly Pass[] = [deadCode];

export function pipelineFor({ optimize }: CodeOptions): readonly Pass[] {
  return optimize === 0 ? UNOPTIMIZED : OPTIMIZED;
}

/** Every pass by its name, for `hiplet opt` and `--print-after`. */
export const PASSES: ReadonlyMap<string, Pass> = new Map(
  [...OPTIMIZED, ...UNOPTIMIZED].map((pass) => [pass.name, pass]),
);
