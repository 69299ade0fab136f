/** Which passes run, in which order. */
import type { CodeOptions } from "../../support/options.ts";
import { ARGUMENT_ABI, ARRAY_ABI, ENTRY_ABI, REMARK_ABI, UNOPTIMIZED_ABI } from "./abi/phases.ts";
import { unrollWalks } from "./abi/unroll-walks.ts";
import { deleteLoops } from "./loops/delete-loops.ts";
import { hoistInvariants } from "./loops/hoist.ts";
import { keepRolled } from "./loops/keep-rolled.ts";
import { reduceStrength } from "./loops/reduce-strength.ts";
import { rotateLoops } from "./loops/rotate.ts";
import { unrollLoops } from "./loops/unroll.ts";
import { unrollPartially } from "./loops/unroll-partially.ts";
import { unswitchLoops } from "./loops/unswitch.ts";
import { ARITHMETIC_LOWERING, LOWERING, OPTIMIZED_LOWERING } from "./lowering/phases.ts";
import type { Pass } from "./pass.ts";
import { deadStores } from "./scalar/dead-stores.ts";
import { deadSymbols } from "./scalar/dead-symbols.ts";
import { inline, inlineAlways } from "./scalar/inline.ts";
import { mergeArms } from "./scalar/merge-arms.ts";
import { pureCalls } from "./scalar/pure-calls.ts";
import { reuseBranches } from "./scalar/reuse-branches.ts";
import { shareSlots } from "./scalar/share-slots.ts";
import { simplifyCfg } from "./scalar/simplify-cfg.ts";
import { threadJumps } from "./scalar/thread-jumps.ts";
import { numberValues, simplify } from "./simplify/simplify.ts";
import { sroa } from "./sroa/sroa.ts";

const UNOPTIMIZED: readonly Pass[] = [inlineAlways, deadSymbols, ...UNOPTIMIZED_ABI, ...LOWERING];

/** From what codegen emits to SSA values. Inlining runs again for calls through pointers that have become known. */
const CANONICALIZE: readonly Pass[] = [inline, sroa, simplify, simplifyCfg, numberValues, inline, sroa];

/** Once spaces are known and offsets are flat, so that the alias analysis is at its sharpest. */
const OPTIMIZE_MEMORY_AND_LOOPS: readonly Pass[] = [
  pureCalls,
  threadJumps,
  rotateLoops,
  numberValues,
  reuseBranches,
  mergeArms,
  simplifyCfg,
  hoistInvariants,
  unswitchLoops,
  deadStores,
  deleteLoops,
  reduceStrength,
  unrollPartially,
  numberValues,
  keepRolled,
  simplifyCfg,
];

const OPTIMIZED: readonly Pass[] = [
  ...ENTRY_ABI,
  ...CANONICALIZE,
  ...ARGUMENT_ABI,
  simplify,
  unrollWalks,
  unrollLoops,
  ...ARRAY_ABI,
  ...ARITHMETIC_LOWERING,
  ...OPTIMIZE_MEMORY_AND_LOOPS,
  deadSymbols,
  ...REMARK_ABI,
  shareSlots,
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
