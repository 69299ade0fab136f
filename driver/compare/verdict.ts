/** Which of a kernel's rows is best, and why the others differ from it. */
import type { Counts } from "../../runtime/cpu/machine.ts";
import type { Strategies } from "../../support/options.ts";
import { type Choice, differences } from "./choices.ts";
import type { Figures } from "./figures.ts";

export interface Measurements {
  /** For each thread, as the assembler allocates them. Null where unknown. */
  registers?: number | null;
  /** Bytes that each thread stores because registers ran out. Null where unknown. */
  spillBytes?: number | null;
  /** What one launch on the CPU executed, summed over its threads. */
  executed?: Counts;
  /** The median time of a launch on a GPU. */
  gpuMilliseconds?: number;
}

export interface Row extends Figures, Measurements {
  options: Strategies;
  label: string;
  /** For the whole file. */
  compileMilliseconds: number;
  /** No row is better. Several may be as good. */
  best: boolean;
}

/** Launches whose times are this close count as equally fast. */
const TIMING_NOISE = 1.03;
const WORD_BYTES = 4;

function count(amount: number, thing: string): string {
  const plural = thing.endsWith("s") ? `${thing}es` : `${thing}s`;
  return `${amount.toLocaleString("en")} ${amount === 1 ? thing : plural}`;
}

interface Cost {
  of(row: Row): number;
  /** `more` is "more " if the best row has some too. */
  describe(amount: number, more: string, row: Row): string;
}

/** What the best code has none of, the costliest first. */
const WASTE: Cost[] = [
  { of: (row) => row.privateBytes, describe: (bytes, more) => `${count(bytes, `${more}byte`)} of private memory` },
  { of: (row) => row.spillBytes ?? 0, describe: (bytes, more) => `${count(bytes, `${more}byte`)} of spills` },
  { of: (row) => row.genericAccesses, describe: (amount, more) => count(amount, `${more}generic access`) },
];

const COSTS: Cost[] = [
  ...WASTE,
  { of: (row) => row.bankConflicts, describe: (amount, more) => count(amount, `${more}bank conflict`) },
  {
    of: accessesOf,
    describe: (amount, _, { executed }) =>
      executed ? `${count(WORD_BYTES * amount, "more byte")} to move` : count(amount, "more memory access"),
  },
  {
    of: instructionsOf,
    describe: (amount, _, { executed }) => `${count(amount, "more instruction")}${executed ? " to run" : ""}`,
  },
  { of: (row) => row.sharedBytes, describe: (bytes, more) => `${count(bytes, `${more}byte`)} of shared memory` },
];

/** About how many other instructions a chip issues in the time of one access to its nearest memory. */
const ACCESS_WEIGHT = 8;

/** Each decides among the rows that those before it leave equal. */
const RANKING: ((row: Row) => number)[] = [
  ...WASTE.map(({ of }) => of),
  (row) => instructionsOf(row) + ACCESS_WEIGHT * (accessesOf(row) + conflictsOf(row)),
  (row) => row.sharedBytes,
];

/** What a launch executed says more than what stands in the code. There, each word moved counts as an access. */
function accessesOf({ executed, genericAccesses, specificAccesses }: Row): number {
  if (!executed) return genericAccesses + specificAccesses;
  return Object.values(executed.bytes).reduce((words, { read, written }) => words + (read + written) / WORD_BYTES, 0);
}

/** For a launch, each word of shared memory is taken to meet as many as the average access in the code. */
function conflictsOf({ executed, bankConflicts, accessesBySpace }: Row): number {
  if (!executed || bankConflicts === 0) return bankConflicts;
  const { read, written } = executed.bytes.shared;
  return (((read + written) / WORD_BYTES) * bankConflicts) / accessesBySpace.shared!;
}

function instructionsOf({ executed, instructions }: Row): number {
  return executed?.instructions ?? instructions;
}

const CAUSES: { [Each in Choice]: Record<Strategies[Each], string> } = {
  coerce: {
    none: "nothing says that the host's pointers are global",
    backend: "a pass has to cast the pointer arguments to global",
    frontend: "the pointer arguments are declared global",
  },
  structArgs: {
    direct: "the struct arrives as a value that is stored field by field",
    copy: "every thread copies the whole struct",
    "in-place": "one write to the struct, or one use that is not a plain load, copies all of it",
    split: "the struct is split into the fields that are written and the rest",
  },
  arrays: {
    memory: "whatever is indexed at run time stays in private memory",
    registers: "an indexed array can only become registers, chosen among by selects",
    shared: "an indexed array can only move to a slice of shared memory for each thread, if there is room",
    auto: "the cost model also weighs occupancy and how often each access runs",
  },
  addressMap: { "generic-zero": "generic space is numbered 0", "private-zero": "private space is numbered 0" },
};

export function markBest(rows: Row[]): Row[] {
  const best = bestOf(rows);
  return rows.map((row) => ({ ...row, best: best.includes(row) }));
}

/** A measured time decides alone. */
function bestOf(rows: Row[]): Row[] {
  const timeOf = (row: Row): number => row.gpuMilliseconds ?? Infinity;
  const fastest = Math.min(...rows.map(timeOf));
  if (fastest < Infinity) return rows.filter((row) => timeOf(row) <= fastest * TIMING_NOISE);
  return RANKING.reduce((leaders, rank) => {
    const least = Math.min(...leaders.map(rank));
    return leaders.filter((row) => rank(row) === least);
  }, rows);
}

export function explain(rows: Row[]): string[] {
  if (rows.length === 1) return [];
  const [winner, ...equals] = rows.filter((row) => row.best);
  const losers = rows
    .filter((row) => !row.best)
    .map((row) => ({ row, choices: differences(row.options, winner.options) }));
  // A row that only adds changes to another loser's has nothing new to say.
  const repeats = ({ row, choices }: (typeof losers)[number]): boolean =>
    losers.some(
      (other) =>
        other.choices.length < choices.length &&
        other.choices.every((choice) => other.row.options[choice] === row.options[choice]),
    );
  const sentences = losers
    .filter((loser) => !repeats(loser))
    .map(({ row, choices }) => explainLoss(row, winner, choices));
  if (losers.length === 0) sentences.push("No strategy here does better than another.");
  for (const row of equals) {
    const choices = differences(row.options, winner.options);
    const extra = row.passes.filter((pass) => !winner.passes.includes(pass));
    if (choices.length === 1 && extra.length > 0) {
      sentences.push(`${nameOf(row)} does as well, but leaves work for ${listOf(extra)}.`);
    }
  }
  const left = WASTE.filter(({ of }) => of(winner) > 0);
  if (left.length > 0) {
    const costs = left.map(({ of, describe }) => describe(of(winner), "", winner));
    sentences.push(`Even the best has ${listOf(costs)}; --remarks says why.`);
  }
  return sentences;
}

function nameOf({ label }: Row): string {
  return label.replace("default", "The default");
}

function listOf(items: string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

function explainLoss(row: Row, winner: Row, choices: Choice[]): string {
  const costs = COSTS.filter(({ of }) => of(row) > of(winner))
    .slice(0, 2)
    .map(({ of, describe }) => describe(of(row) - of(winner), of(winner) > 0 ? "more " : "", row));
  const slowdown = (row.gpuMilliseconds ?? NaN) / (winner.gpuMilliseconds ?? NaN);
  const effects = [
    ...(slowdown > 1 ? [`takes ${slowdown.toFixed(2)} times as long`] : []),
    ...(costs.length > 0 ? [`has ${listOf(costs)}`] : []),
  ];
  const causes = choices.map((choice) => (CAUSES[choice] as Record<string, string>)[row.options[choice]]);
  return `${nameOf(row)} ${effects.join(" and ")}: ${causes.join("; ")}.`;
}
