/** Which passes run, in which order. */
import type { CodeOptions } from "../../support/options.ts";
import { ARITHMETIC_LOWERING, LOWERING, OPTIMIZED_LOWERING } from "./lowering/phases.ts";
import type { Pass } from "./pass.ts";
import { deadCode } from "./scalar/dead-code.ts";
import { deadSymbols } from "./scalar/dead-symbols.ts";
import { inline, inlineAlways } from "./scalar/inline.ts";
import { simplifyCfg } from "./scalar/simplify-cfg.ts";
import { simplify } from "./simplify/simplify.ts";
import { sroa } from "./sroa/sroa.ts";

const UNOPTIMIZED: readonly Pass[] = [inlineAlways, deadSymbols, ...LOWERING];

const OPTIMIZED: readonly Pass[] = [
  inline,
  sroa,
  simplify,
  simplifyCfg,
  ...ARITHMETIC_LOWERING,
  simplify,
  deadCode,
  deadSymbols,
  ...OPTIMIZED_LOWERING,
];

export function pipelineFor({ optimize }: CodeOptions): readonly Pass[] {
  return optimize === 0 ? UNOPTIMIZED : OPTIMIZED;
}

function withParts(pass: Pass): Pass[] {
  return pass.scope === "repeat" ? [pass, ...pass.passes.flatMap(withParts)] : [pass];
}

/** Every pass by its name, for `hiplet opt` and `--print-after`. */
export const PASSES: ReadonlyMap<string, Pass> = new Map(
  [...OPTIMIZED, ...UNOPTIMIZED].flatMap(withParts).map((pass) => [pass.name, pass]),
);
