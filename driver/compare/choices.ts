/** Which combinations of strategies a comparison compiles, and what each is called. */
import { DEFAULT_STRATEGIES, STRATEGIES, type Strategies } from "../../support/options.ts";
import type { Target } from "../../support/target.ts";

export type Choice = keyof Strategies;

/** For each choice, the values to compare. */
export type Picks = { [Each in Choice]?: Strategies[Each] | readonly Strategies[Each][] };

export const CHOICES = Object.keys(STRATEGIES) as Choice[];

/** Every combination of the picked values. With none picked: the default, then one change to it at a time. */
export function combinationsOf(picks: Picks, { family }: Target): Strategies[] {
  const valuesOf = (choice: Choice): string[] => [...new Set([picks[choice] ?? []].flat())];
  const vary = (base: Strategies, choice: Choice, values: readonly string[]): Strategies[] =>
    values.map((value) => ({ ...base, [choice]: value }));
  const picked = CHOICES.filter((choice) => valuesOf(choice).length > 0);
  if (picked.length > 0) {
    return picked.reduce(
      (bases, choice) => bases.flatMap((base) => vary(base, choice, valuesOf(choice))),
      [DEFAULT_STRATEGIES],
    );
  }
  const changes = CHOICES.filter((choice) => choice !== "addressMap" || family === "amdgcn")
    .flatMap((choice) => vary(DEFAULT_STRATEGIES, choice, STRATEGIES[choice]))
    .filter((strategies) => differences(strategies, DEFAULT_STRATEGIES).length > 0);
  return [DEFAULT_STRATEGIES, ...changes];
}

export function differences(first: Strategies, second: Strategies): Choice[] {
  return CHOICES.filter((choice) => first[choice] !== second[choice]);
}

/** `structArgs` is `--struct-args`. */
export function flagOf(choice: string): string {
  return `--${choice.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The flags that ask for these strategies, or `default`. */
export function labelOf(strategies: Strategies): string {
  const choices = differences(strategies, DEFAULT_STRATEGIES);
  return choices.map((choice) => `${flagOf(choice)} ${strategies[choice]}`).join(" ") || "default";
}
