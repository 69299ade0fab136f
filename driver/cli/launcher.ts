#!/usr/bin/env node
/** The program that npm installs. It runs the command from saved bytecode, with V8 tuned for a short life. */
import { cachedDataVersionTag, setFlagsFromString } from "node:v8";
import { loadCommand } from "./load-command.ts";

/** A hash of compiler.js, which the build fills in. */
declare const BUILD_ID: string;

/** Bytecode is loaded and saved under the default flags. Later versions of V8 have other flags, and need them less. */
function tune(flags: string): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString(flags);
}

async function launch(args: string[]): Promise<void> {
  // Bytecode takes time to load too, so each kind of use has its own.
  const subcommand = /^[a-z]+$/.test(args[0] ?? "") ? args[0] : "compile";
  const isAmd = args.some((arg) => /\bgfx\d/.test(arg));
  const kind = `${subcommand}-${isAmd ? "amd" : "nvidia"}`;
  const { main, script, saveCache } = loadCommand(import.meta.dirname, `${kind}-${BUILD_ID}-${cachedDataVersionTag()}`);

  // By default a large heap may grow to four times what is live.
  setFlagsFromString("--heap-growing-percent=25");
  if (!saveCache) {
    // A compile is mostly over before machine code made for it could pay off, so V8 waits longer before it makes any.
    tune("--interrupt-budget=600000 --interrupt-budget-factor-for-feedback-allocation=12");
    tune("--regexp-tier-up-ticks=200 --no-regexp-peephole-optimization");
    return main(args);
  }
  // A function that is saved as hot would be turned into machine code on its first call in every later run.
  tune("--no-sparkplug");
  await main(args);
  if (process.exitCode) return;
  await saveCache(async (scratch) => {
    for (const options of isAmd ? ["--arch=gfx1100", "--arch=gfx942 --emit=hsaco"] : ["--arch=sm_90"])
      await main([`${import.meta.dirname}/warm-up.hip`, ...options.split(" "), "-w", "-o", scratch]);
    tune("--sparkplug");
    setFlagsFromString("--heap-growing-percent=0");
    return script.createCachedData();
  });
}

/** A natural end waits for machine code that will never run, then takes the heap apart. Only open streams may be left. */
function exitIfIdle(): void {
  if (process.getActiveResourcesInfo().every((name) => name === "PipeWrap" || name === "TTYWrap")) process.exit();
}

void launch(process.argv.slice(2)).then(exitIfIdle);
