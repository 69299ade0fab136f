/** `npm run bench-limits`: the CPU time and peak memory of the command, past each limit and just below it. */
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withScratchFolder } from "../driver/cli/scratch-folder.ts";
import { ROOT } from "../scripts/bundle.ts";
import { EXTREMES, LAUNCH } from "../test/frontend/extremes.ts";

const MAX_SECONDS = 15;

const USES: Record<string, string[]> = {
  PTX: ["k.cu", "-o", "output"],
  AMD: ["k.cu", "--arch", "gfx1100", "-o", "output"],
  LLVM: ["k.cu", "-O0", "--emit", "llvm", "-o", "output"],
  CPU: ["run", "k.cu", "launch.json"],
};

/** Needs GNU `time`. */
function measure(source: string, args: string[], expected: RegExp | undefined): string {
  return withScratchFolder((cwd) => {
    writeFileSync(join(cwd, "k.cu"), source);
    writeFileSync(join(cwd, "launch.json"), JSON.stringify(LAUNCH));
    const command = ["prlimit", `--cpu=${MAX_SECONDS}`, process.execPath, join(ROOT, "dist/hiplet.cjs"), ...args];
    const options = { cwd, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
    const { status, stderr } = spawnSync("time", ["-qo", "usage", "-f", "%U %S %M", ...command], options);
    const [user, system, kilobytes] = readFileSync(join(cwd, "usage"), "utf8").split(" ").map(Number);
    const isRight = expected
      ? status === 1 && /^(\S*\/)?k\.cu:\d+:\d+: /.test(stderr) && expected.test(stderr)
      : status === 0;
    if (!isRight) process.exitCode = 1;
    const complaint = isRight ? "" : ` WRONG (status ${status}: ${stderr.split("\n")[0].slice(0, 150)})`;
    return `${(user + system).toFixed(1)} s, ${Math.round(kilobytes / 1024)} MB${complaint}`;
  });
}

const wanted = new RegExp(process.argv[2] ?? "");
for (const [name, { source, below, past, message }] of Object.entries(EXTREMES)) {
  const figures: string[] = [];
  if (past && wanted.test(`${name} past`)) figures.push(`past ${measure(source(past), USES.PTX, message)}`);
  for (const [use, args] of Object.entries(USES))
    if (below && wanted.test(`${name} ${use}`)) figures.push(`${use} ${measure(source(below), args, undefined)}`);
  if (figures.length > 0) console.log(`${name}: ${figures.join("; ")}`);
}
