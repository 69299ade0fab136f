/** `npm run math-accuracy`: each math function's worst error beside CUDA's bound, as rows for docs/math.md. */
import { Command } from "commander";
import { wholeNumber } from "../driver/cli/compile-options.ts";
import { Cpu } from "../driver/cpu.ts";
import { Gpu } from "../driver/gpu.ts";
import type { Format } from "../scripts/math/real.ts";
import { FUNCTIONS, type MathFunction } from "./math/functions.ts";
import { measureEveryFloat, measureSamples, worstOf } from "./math/measure.ts";

const command = new Command("math-accuracy")
  .argument("[names...]", "the functions to measure, by the double's name (default: all)")
  .option("--samples <count>", "random arguments for each function and format", wholeNumber, 20_000)
  .option("--gpu", "run on an NVIDIA GPU, where functions of one float are also tried on every float")
  .parse();
const { samples, gpu } = command.opts<{ samples: number; gpu?: boolean }>();
const unknown = command.args.find((name) => !FUNCTIONS.some((fn) => fn.name === name));
if (unknown) command.error(`no math function is called '${unknown}'`);

const runner = gpu ? new Gpu() : new Cpu();

/** The worst error and the bound, as two cells. */
function measure(fn: MathFunction, format: Format): string[] {
  const exhaustive = gpu && format === "float" && fn.truth.length === 1 && !fn.absolute;
  const { error, operands } = worstOf([
    measureSamples(runner, fn, format, samples),
    ...(exhaustive ? [measureEveryFloat(runner, fn)] : []),
  ]);
  if (error > fn.bound[format]) {
    console.error(`${format} ${fn.name}(${operands.join(", ")}) is off by ${error}`);
    process.exitCode = 1;
  }
  return [error, fn.bound[format]].map((size) => (fn.absolute ? size.toExponential(1) : String(size)));
}

for (const fn of FUNCTIONS.filter(({ name }) => command.args.length === 0 || command.args.includes(name))) {
  const title = `\`${fn.name}\`${fn.part ? `, ${fn.part}` : ""}`;
  console.log(`| ${[title, ...measure(fn, "float"), ...measure(fn, "double")].join(" | ")} |`);
}
