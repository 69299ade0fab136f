/**
 * Threads that act together. A card need not bring lanes back together after a branch, so every warp operation names
 * its lanes. The masks here are of a group; `lanes()` makes one of the warp.
 */
import { absorb, cast, condition, indexBelow, number } from "./expressions.ts";
import { EVERYONE, GROUP, type Scope } from "./scope.ts";

/** Which of its group come here with a thread, and have a condition hold. */
export const vote = (scope: Scope) =>
  `(u32)(__ballot_sync(lanes(${scope.company}), (bool)(${condition(scope)})) >> FIRST_LANE & ${scope.company})`;

/** The place in the group of a lane that has come here too. */
const companion = (scope: Scope) => `member(${scope.company}, ${indexBelow(scope, GROUP)})`;

/** Between the barriers, nothing is written but `sum`. */
export function exchange(scope: Scope): string | undefined {
  const { random, unit, company } = scope;
  if (!company) return undefined;
  const rows = random.pick("tile", "tile", `(heap + blockIdx.x * ${unit.threads})`);
  const spansBlock = company === EVERYONE && !random.oneIn(4);
  const other = spansBlock ? indexBelow(scope, unit.threads) : `T / ${GROUP} * ${GROUP} + ${companion(scope)}`;
  if (spansBlock && random.oneIn(4)) return `sum += trade(${rows}, ${other}, ${number(scope)});`;
  const barrier = () =>
    spansBlock ? random.pick("__syncthreads();", "__syncthreads();", "meet();") : `__syncwarp(lanes(${company}));`;
  const theirs = `${rows}[${other}][${indexBelow(scope, 4)}]`;
  return `${rows}[T][${indexBelow(scope, 4)}] += ${number(scope)}; ${barrier()} ${absorb(theirs)} ${barrier()}`;
}

export function collective(scope: Scope): string | undefined {
  const { random, company } = scope;
  if (!company) return undefined;
  const value = () => cast(random.pick("u32", "u32", "u64"), scope);
  const test = () => `(bool)(${condition(scope)})`;
  const mask = `lanes(${company})`;
  const ofAnyLanes = [
    () => vote(scope),
    () => `__shfl_sync(${mask}, ${value()}, ${companion(scope)}, ${GROUP})`,
    () => `(bool)__${random.pick("any", "all")}_sync(${mask}, ${test()})`,
    () => `__match_any_sync(${mask}, ${value()} % 3) >> FIRST_LANE`,
    () => `__reduce_${random.pick("add", "max")}_sync(${mask}, ${cast("u32", scope)})`,
  ];
  const ofEveryone = [
    () => `__shfl_xor_sync(~0ull, ${value()}, ${random.between(1, GROUP - 1)})`,
    () => `__shfl_${random.pick("up", "down")}_sync(~0ull, ${value()}, ${random.below(GROUP)}, ${GROUP})`,
    () => `__syncthreads_count(${test()})`,
  ];
  return absorb(random.pick(...ofAnyLanes, ...(company === EVERYONE ? [...ofEveryone, ...ofEveryone] : []))());
}
