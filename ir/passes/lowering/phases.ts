/** Where the lowering passes stand in the pipeline. They know a chip only by its description. */
import { groupLoads } from "../loops/group-loads.ts";
import { widenCounters } from "../loops/widen-counters.ts";
import type { Pass } from "../pass.ts";
import { deadCode } from "../scalar/dead-code.ts";
import { rematerialize } from "../scalar/rematerialize.ts";
import { dropLifetimes } from "../scalar/share-slots.ts";
import { sink } from "../scalar/sink.ts";
import { alignShared } from "./align-shared.ts";
import { checkLimits } from "./check-limits.ts";
import { contract } from "./contract.ts";
import { divideByConstants } from "./divide-by-constants.ts";
import { expandCopies } from "./expand-copies.ts";
import { gatherArguments } from "./gather-arguments.ts";
import { guardCasts } from "./guard-casts.ts";
import { inferAlignment } from "./infer-alignment.ts";
import { legalizeMemory } from "./legalize-memory.ts";
import { markInvariant } from "./mark-invariant.ts";
import { permuteBytes } from "./permute-bytes.ts";
import { poolDoubles } from "./pool-doubles.ts";
import { shareAddresses } from "./share-addresses.ts";
import { shortenDivisions } from "./shorten-divisions.ts";
import { vectorize } from "./vectorize.ts";

/** Once every constant is known, and while value numbering and the loop passes are still to come. */
export const ARITHMETIC_LOWERING: readonly Pass[] = [divideByConstants];

/** The end of an unoptimised build: all that a back end cannot do without, and what changes results. */
export const LOWERING: readonly Pass[] = [
  dropLifetimes,
  expandCopies,
  legalizeMemory,
  guardCasts,
  contract,
  checkLimits,
];

/** The end of an optimised build. Simplifying after it would undo some of it. */
export const OPTIMIZED_LOWERING: readonly Pass[] = [
  alignShared,
  inferAlignment,
  expandCopies,
  legalizeMemory,
  markInvariant,
  sink,
  shareAddresses,
  vectorize,
  groupLoads,
  gatherArguments,
  permuteBytes,
  guardCasts,
  shortenDivisions,
  deadCode,
  widenCounters,
  contract,
  rematerialize,
  poolDoubles,
  checkLimits,
];
