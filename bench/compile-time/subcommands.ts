/** Each subcommand's time on the samples that have a launch file, beside a Node that does nothing. */
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/bundle.ts";
import { geometricMean, median } from "../statistics.ts";
import { execute, hiplet, SCRATCH } from "./programs.ts";
import { millisecondsOf } from "./race.ts";
import { duration, formatTable } from "./report.ts";

const COMMANDS = [
  "FILE",
  "opt FILE.ll --passes sroa,simplify",
  "compare FILE",
  "run FILE LAUNCH",
  "run FILE LAUNCH --on emulator",
  "run FILE LAUNCH --on emulator --arch gfx1100",
];

/** For each sample, what the placeholders above stand for. */
function prepareSamples(): Record<string, string>[] {
  const names = readdirSync(join(ROOT, "samples"));
  return names.flatMap((name) => {
    const launch = name.replace(/\.(cu|hip)$/, ".launch.json");
    if (launch === name || !names.includes(launch)) return [];
    const [source, ir] = [join(ROOT, "samples", name), join(SCRATCH, `${name}.ll`)];
    hiplet([source, "-O0", "-o", ir]);
    return { FILE: source, "FILE.ll": ir, LAUNCH: join(ROOT, "samples", launch) };
  });
}

export function subcommandTable(runs: number): Promise<string> {
  const time = (action: () => unknown): number => median(Array.from({ length: runs }, () => millisecondsOf(action)));
  const samples = prepareSamples();
  const rows = COMMANDS.map((command) => {
    const calls = samples.map((sample) => command.split(" ").map((word) => sample[word] ?? word));
    // The first run of a kind saves its bytecode.
    hiplet(calls[0]);
    const times = calls.map((args) => time(() => hiplet(args)));
    return [`\`hiplet ${command}\``, duration(geometricMean(times)), duration(Math.max(...times))];
  });
  const empty = join(SCRATCH, "empty.cjs");
  writeFileSync(empty, "");
  const node = duration(time(() => execute(process.execPath, [empty])));
  return formatTable(["command", "mean", "slowest"], [["Node, with an empty script", node, ""], ...rows]);
}
