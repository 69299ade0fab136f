import { blamingCrash, type Diagnostics } from "../../support/diagnostics.ts";
import type { CodeOptions } from "../../support/options.ts";
import type { Position } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import type { IrFunction, Module } from "../ir.ts";

export interface PassContext {
  readonly module: Module;
  readonly target: Target;
  readonly options: CodeOptions;
  readonly diagnostics: Diagnostics;
  /** Tells the user why the code is as it is. Absent unless remarks were asked for: call it as `remark?.(…)`. */
  readonly remark: ((position: Position, message: string) => void) | undefined;
}

/** Runs its passes again and again, until a round changes nothing. */
export interface Repetition {
  readonly name: string;
  readonly scope: "repeat";
  readonly passes: readonly Pass[];
  readonly maxRounds: number;
}

/**
 * A pass returns whether it changed anything. It is given, and must leave, valid IR with no pending replacement, and
 * with the order of blocks and their predecessors as `analyzeCfg` sets them. A pass on one function looks at no other.
 */
export type Pass =
  | Repetition
  | { readonly name: string; readonly scope: "function"; run(fn: IrFunction, context: PassContext): boolean }
  | { readonly name: string; readonly scope: "module"; run(context: PassContext): boolean };

/** For a pass on a module: says whether any function changed, and names the one in which a crash happens. */
export function changeEach(functions: readonly IrFunction[], change: (fn: IrFunction) => boolean): boolean {
  let changed = false;
  for (const fn of functions) if (blamingCrash({ fn: fn.symbol }, () => change(fn))) changed = true;
  return changed;
}
