/** `npm run fuzz`. docs/development.md describes it. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Argument, program } from "commander";
import { buildSync } from "esbuild";
import { ROOT } from "../../scripts/bundle.ts";
import { seedsFrom } from "./search.ts";
import { SEARCHES } from "./searches.ts";
import type { Batch, Verdict } from "./worker.ts";

program
  .name("npm run fuzz --")
  .addArgument(new Argument("[searches...]", "which to run, in turns; all by default").choices(Object.keys(SEARCHES)))
  .option("--seed <n>", "the first seed", Number, Date.now() % 1e9)
  .option("--count <n>", "stop after this many seeds of each search", Number, Infinity)
  .option("--minutes <n>", "stop after this long", Number, Infinity)
  .option("--failures <n>", "stop after this many failures", Number, 1)
  .option("--jobs <n>", "how many cores to use", Number, 1)
  .option("--no-shrink", "keep a failing input as it is")
  .option("--output <folder>", "where failing inputs go", "node_modules/.cache/fuzz")
  .parse();
const options = program.opts();

/** Left alone, V8 spends most of the time optimising the executor's long functions, each of which runs only once. */
const ENGINE_FLAGS = [
  "--max-optimized-bytecode-size=1500",
  "--no-compilation-cache",
  "--no-flush-bytecode",
  "--min-semi-space-size=32",
  "--max-semi-space-size=32",
  "--initial-old-space-size=600",
  "--single-threaded",
];

/** A bundle runs faster than the files would, and the tree may change while it does. */
function bundleWorker(): string {
  const outfile = join(ROOT, `node_modules/.cache/fuzz/worker-${process.pid}.mjs`);
  buildSync({
    entryPoints: [join(ROOT, "test/fuzz/worker.ts")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    // So that `ROOT` stays where it is.
    define: { "import.meta.url": JSON.stringify(pathToFileURL(join(ROOT, "scripts/bundle.ts"))) },
  });
  process.on("exit", () => rmSync(outfile));
  return outfile;
}

const names = program.args.length > 0 ? program.args : Object.keys(SEARCHES);
const tallies = names.map((name) => ({ name, begun: 0, agreed: 0, skipped: 0, failed: 0, milliseconds: 0 }));
const failures = () => tallies.reduce((sum, { failed }) => sum + failed, 0);

async function work(bundle: string): Promise<void> {
  const worker = fork(bundle, { execArgv: ENGINE_FLAGS });
  let task = "its start";
  worker.on(
    "exit",
    (status, signal) => status !== 0 && program.error(`a worker ended with ${signal ?? status} in ${task}`),
  );
  while (failures() < options.failures && performance.now() < options.minutes * 60_000) {
    // Each search gets the same share of the time.
    const open = tallies.filter(({ begun }) => begun < options.count);
    const [tally] = open.sort((a, b) => a.milliseconds - b.milliseconds);
    if (!tally) break;
    const { name, begun } = tally;
    const seeds = seedsFrom(options.seed + begun, Math.min(SEARCHES[name].batch, options.count - begun));
    const shrinks = options.shrink ? options.failures - failures() : 0;
    const start = performance.now();
    tally.begun += seeds.length;
    task = `${name}, seeds ${seeds[0]} to ${seeds.at(-1)}`;
    worker.send({ name, seeds, output: options.output, shrinks } satisfies Batch);
    const [verdicts]: Verdict[][] = await once(worker, "message");
    for (const verdict of verdicts) tally[verdict]++;
    tally.milliseconds += performance.now() - start;
    const { agreed, skipped, failed } = tally;
    console.log(`${name}, from seed ${options.seed}: ${agreed} agreed, ${skipped} skipped, ${failed} failed`);
  }
  worker.disconnect();
}

const bundle = bundleWorker();
await Promise.all(Array.from({ length: options.jobs }, () => work(bundle)));
process.exitCode = failures() > 0 ? 1 : 0;
