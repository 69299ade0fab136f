/** `--print-after` and `--time-passes`: watching a compile's steps, on standard error. */
import type { Command } from "commander";
import { PASSES } from "../../ir/passes/pipeline.ts";
import { OptionError, type Step } from "../options.ts";
import { collect } from "./compile-options.ts";

export interface StepFlags {
  printAfter?: string[];
  timePasses?: boolean;
}

export function addStepOptions(command: Command): Command {
  return command
    .option("--print-after <pass>", "print the IR after this pass, after codegen, or after all that change it", collect)
    .option("--time-passes", "print the time that each stage and pass takes");
}

/** `others` are names that will do as well. */
export function checkPassName(name: string, ...others: string[]): void {
  const known = [...others, ...PASSES.keys()];
  if (!known.includes(name)) throw new OptionError(`no pass is called '${name}'; choose from ${known.join(", ")}`);
}

/** Runs `action`, which passes the listener on as the `onStep` option. */
export function watchSteps<T>(
  { printAfter = [], timePasses }: StepFlags,
  action: (onStep?: (step: Step) => void) => T,
): T {
  if (printAfter.length === 0 && !timePasses) return action();
  for (const name of printAfter) checkPassName(name, "all", "codegen");

  const times = new Map<string, number>();
  const result = action(({ name, changed, milliseconds, printIr }) => {
    times.set(name, (times.get(name) ?? 0) + milliseconds);
    const wanted = printAfter.includes(name) || (changed && printAfter.includes("all"));
    if (wanted && printIr) process.stderr.write(`; *** IR after ${name} ***\n${printIr()}\n`);
  });
  if (timePasses) process.stderr.write(formatTimes(times));
  return result;
}

function formatTimes(times: Map<string, number>): string {
  const total = [...times.values()].reduce((sum, time) => sum + time, 0);
  const row = ([name, time]: [string, number]): string =>
    `${time.toFixed(2).padStart(9)} ms ${((100 * time) / total).toFixed(1).padStart(5)}%  ${name}\n`;
  return [...times].map(row).join("") + row(["total", total]);
}
