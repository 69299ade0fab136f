/** A process of `npm run fuzz`. It tries each batch of seeds that it is sent, and saves the inputs that fail. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "./search.ts";
import { SEARCHES } from "./searches.ts";

export interface Batch {
  name: string;
  seeds: number[];
  output: string;
  /** How many of its failures to shrink. */
  shrinks: number;
}

export type Verdict = "agreed" | "skipped" | "failed";

function save(folder: string, { message, files }: Failure): string {
  mkdirSync(folder, { recursive: true });
  for (const [file, text] of Object.entries({ ...files, "failure.txt": message }))
    writeFileSync(join(folder, file), text);
  return `${folder}: ${message}`;
}

process.on("message", ({ name, seeds, output, shrinks }: Batch) => {
  const verdicts = SEARCHES[name].run(seeds).map((outcome, index): Verdict => {
    if (typeof outcome === "string") return outcome;
    const folder = join(output, `${name}-${seeds[index]}`);
    console.log(save(folder, outcome));
    if (outcome.shrink && shrinks-- > 0) console.log(`shrunk: ${save(folder, outcome.shrink())}`);
    return "failed";
  });
  process.send!(verdicts);
});
