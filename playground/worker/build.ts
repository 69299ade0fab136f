/** Compiles the state's source, and gives what its view shows. */
import {
  compare,
  compile,
  CompileError,
  type KernelComparison,
  type KernelDescription,
  type Listing,
} from "../../driver/api.ts";
import type { Hunk, Line } from "../lines.ts";
import type { Problem } from "../problems.ts";
import { FILE_NAME, optionsOf, type Side, type State } from "../state.ts";
import { findDifferences } from "./differences.ts";

export interface PassSummary {
  name: string;
  /** Of the IR after it. */
  instructions: number;
}

/** What each view shows. */
export interface Contents {
  output: { lines: Line[] };
  compare: { hunks: Hunk[]; figures: KernelComparison[] };
  passes: { hunks: Hunk[]; passes: PassSummary[]; step: number };
  run: { kernels: KernelDescription[] };
}

export interface Build {
  problems: Problem[];
  /** That of the state's view alone. There is none if the source has errors. */
  contents?: Partial<Contents>;
}

const BUILDERS: { [View in keyof Contents]: (state: State) => Contents[View] & Pick<Build, "problems"> } = {
  output: (state) => compileSide(state, state.side),
  compare: compareSides,
  passes: stepThroughPasses,
  run: (state) => {
    const { kernels, problems } = compileSide(state, state.side);
    return { kernels, problems };
  },
};

export function build(state: State): Build {
  try {
    const { problems, ...content } = BUILDERS[state.view](state);
    return { problems, contents: { [state.view]: content } };
  } catch (thrown) {
    if (thrown instanceof CompileError) return { problems: thrown.diagnostics };
    throw thrown;
  }
}

function compileSide(state: State, side: Side): { lines: Line[]; kernels: KernelDescription[]; problems: Problem[] } {
  const options = { ...optionsOf(state, side), origins: true, remarks: true };
  const { code, origins = [], kernels, diagnostics, remarks } = compile(state.source, options);
  return { lines: linesOf({ code, origins }), kernels, problems: [...diagnostics, ...remarks] };
}

function linesOf({ code, origins }: Listing): Line[] {
  return code
    .trimEnd()
    .split("\n")
    .map((text, index) => {
      const { location, space } = origins[index] ?? {};
      return { text, number: index + 1, source: location?.file === FILE_NAME ? location.line : undefined, space };
    });
}

function compareSides(state: State): Contents["compare"] & Pick<Build, "problems"> {
  const [a, b] = [compileSide(state, 0), compileSide(state, 1)];
  const { kernels } = compare(state.source, { ...optionsOf(state), rows: state.strategies, timed: false });
  const problems = new Map<string, Problem>();
  for (const side of [0, 1] as const) {
    for (const problem of [a, b][side].problems) {
      const key = JSON.stringify(problem);
      problems.set(key, problems.has(key) ? problem : { ...problem, side });
    }
  }
  return { hunks: findDifferences(a.lines, b.lines), figures: kernels, problems: [...problems.values()] };
}

interface History {
  key: string;
  /** The IR that the front end made, and after each pass that changed it. */
  steps: (Listing & PassSummary)[];
  problems: Problem[];
}

/** Kept, so that a step from one pass to the next needs no compile. */
let history: History | undefined;

function stepThroughPasses(state: State): Contents["passes"] & Pick<Build, "problems"> {
  const key = JSON.stringify([state.source, optionsOf(state)]);
  if (history?.key !== key) history = recordHistory(state, key);
  const { steps, problems } = history;
  const step = Math.min(state.step, steps.length - 1);
  return {
    hunks: findDifferences(linesOf(steps[Math.max(step - 1, 0)]), linesOf(steps[step])),
    passes: steps.map(({ name, instructions }) => ({ name, instructions })),
    step,
    problems,
  };
}

function recordHistory(state: State, key: string): History {
  const steps: History["steps"] = [];
  const { diagnostics, remarks } = compile(state.source, {
    ...optionsOf(state),
    remarks: true,
    onStep: ({ name, changed, listIr }) => {
      const listing = changed ? listIr?.() : undefined;
      if (!listing || listing.code === steps.at(-1)?.code) return;
      steps.push({ ...listing, name, instructions: listing.origins.filter(Boolean).length });
    },
  });
  return { key, steps, problems: [...diagnostics, ...remarks] };
}
