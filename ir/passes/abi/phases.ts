/** The passes that decide where data lives, in the lists that the pipeline puts between its own. */
import { expandPrivateCopies } from "../lowering/expand-copies.ts";
import type { Pass } from "../pass.ts";
import { branchOnChoices } from "./branch-on-choices.ts";
import { coercePointers } from "./coerce-pointers.ts";
import { constantTables } from "./constant-tables.ts";
import { explainMemory } from "./explain-memory.ts";
import { flattenOffsets } from "./flatten-offsets.ts";
import { copyFromArguments } from "./copy-from-arguments.ts";
import { forwardCopies } from "./forward-copies.ts";
import { forwardResults } from "./forward-results.ts";
import { inferSettledSpaces, inferSpaces } from "./infer-spaces.ts";
import { overlayWrites } from "./overlay-writes.ts";
import { promoteArguments, promoteArrayArguments } from "./promote-arguments.ts";
import { promoteArrays } from "./promote-arrays.ts";
import { splitArguments } from "./split-arguments.ts";
import { splitChoices } from "./split-choices.ts";
import { splitFields } from "./split-fields.ts";

/**
 * Each of these makes work for the others: a callee that is cloned for parameter space can drop its own copies, and a
 * closure that is passed by value lets go of the addresses that it held. A round reaches one call deeper.
 */
const DISSOLVING: readonly Pass[] = [
  forwardResults,
  splitChoices,
  splitFields,
  forwardCopies,
  copyFromArguments,
  branchOnChoices,
  constantTables,
  inferSettledSpaces,
  promoteArguments,
  splitArguments,
];

function dissolveObjects(...more: Pass[]): Pass {
  return { name: "dissolve-objects", scope: "repeat", maxRounds: 16, passes: [...DISSOLVING, ...more] };
}

/** A table of pointers that becomes selects lets go of the objects that they point at, hence the second round. */
const placeArrays: Pass = {
  name: "place-arrays",
  scope: "repeat",
  maxRounds: 4,
  passes: [dissolveObjects(overlayWrites), promoteArrayArguments, promoteArrays],
};

export const UNOPTIMIZED_ABI: readonly Pass[] = [coercePointers, flattenOffsets, explainMemory];

export const ENTRY_ABI: readonly Pass[] = [coercePointers];

/** After inlining and SROA. */
export const ARGUMENT_ABI: readonly Pass[] = [dissolveObjects()];

/** After unrolling, which may have made every index a constant. */
export const ARRAY_ABI: readonly Pass[] = [expandPrivateCopies, placeArrays, inferSpaces, flattenOffsets];

/** Just before lowering. Unrolling may have pulled apart the spaces that a loop's pointer went through. */
export const REMARK_ABI: readonly Pass[] = [inferSpaces, explainMemory];
