/** `npm run fuzz`. docs/development.md describes it. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Argument, program } from "commander";
import { type Failure, seedsFrom } from "./search.ts";
import { SEARCHES } from "./searches.ts";

program
  .name("npm run fuzz --")
  .addArgument(new Argument("[searches...]", "which to run, in turns; all by default").choices(Object.keys(SEARCHES)))
  .option("--seed <n>", "the first seed", Number, Date.now() % 1e9)
  .option("--count <n>", "stop after this many seeds of each search", Number, Infinity)
  .option("--minutes <n>", "stop after this long", Number, Infinity)
  .option("--failures <n>", "stop after this many failures", Number, 1)
  .option("--no-shrink", "keep a failing input as it is")
  .option("--output <folder>", "where failing inputs go", "node_modules/.cache/fuzz")
  .parse();
const options = program.opts();

function save(name: string, seed: number, { message, files }: Failure): string {
  const folder = join(options.output, `${name}-${seed}`);
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries({ ...files, "failure.txt": message }))
    writeFileSync(join(folder, file), text);
  return `${folder}: ${message}`;
}

const names = program.args.length > 0 ? program.args : Object.keys(SEARCHES);
const tallies = names.map((name) => ({ name, tried: 0, agreed: 0, skipped: 0, failed: 0, milliseconds: 0 }));
const total = (key: "failed" | "milliseconds") => tallies.reduce((sum, tally) => sum + tally[key], 0);

while (total("failed") < options.failures && total("milliseconds") < options.minutes * 60_000) {
  // Each search gets the same share of the time.
  const [tally] = tallies.filter(({ tried }) => tried < options.count).sort((a, b) => a.milliseconds - b.milliseconds);
  if (!tally) break;
  const { name } = tally;
  const start = performance.now();
  const seeds = seedsFrom(options.seed + tally.tried, Math.min(SEARCHES[name].batch, options.count - tally.tried));
  for (const [index, outcome] of SEARCHES[name].run(seeds).entries()) {
    tally.tried++;
    if (typeof outcome === "string") tally[outcome]++;
    else if (tally.failed++ < options.failures) {
      console.log(save(name, seeds[index], outcome));
      if (options.shrink && outcome.shrink) console.log(`shrunk: ${save(name, seeds[index], outcome.shrink())}`);
    }
  }
  tally.milliseconds += performance.now() - start;
  const { agreed, skipped, failed } = tally;
  console.log(
    `${name}, seeds ${options.seed} to ${seeds.at(-1)}: ${agreed} agreed, ${skipped} skipped, ${failed} failed`,
  );
}
process.exitCode = total("failed") > 0 ? 1 : 0;
