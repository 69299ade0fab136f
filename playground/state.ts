/** All that the user chose or wrote. It is what a link holds. */
import type { CompileOptions, Strategies } from "../driver/api.ts";

export const LANGUAGES = { hip: "HIP", cuda: "CUDA", cl: "OpenCL C", llvm: "LLVM IR" };
export const VIEWS = { output: "Output", compare: "Compare", passes: "Passes", run: "Run" };
export const LEVELS = [0, 1, 2, 3] as const;

/** The names of the two sets of strategies. */
export const SIDES = ["A", "B"] as const;
export type Side = 0 | 1;

export interface State {
  source: string;
  language: keyof typeof LANGUAGES;
  arch: string;
  emit: "asm" | "llvm";
  optimize: (typeof LEVELS)[number];
  fastMath: boolean;
  strategies: [Strategies, Strategies];
  /** The strategies of every view but the comparison, which has both. */
  side: Side;
  view: keyof typeof VIEWS;
  /** The place of the chosen pass among those that changed the IR. */
  step: number;
  /** A launch file. If it is null, one is drafted from the kernel's signature. */
  launch: string | null;
}

export type Update = (changes: Partial<State>) => void;

export const FILE_NAME = "source";

export function isAmd({ arch }: State): boolean {
  return arch.startsWith("gfx");
}

export function optionsOf(state: State, side: Side = state.side): CompileOptions & Pick<State, "emit"> {
  const { language, arch, emit, optimize, fastMath, strategies } = state;
  return { fileName: FILE_NAME, language, arch, emit, optimize, fastMath, ...strategies[side] };
}
