/** How the command's time and memory grow when its input grows tenfold. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { hiplet, OUTPUT, SCRATCH } from "./programs.ts";
import { millisecondsOf } from "./race.ts";
import { duration, formatTable } from "./report.ts";
import { type Shape, SHAPES } from "./shapes.ts";

const CHIPS = ["sm_90", "gfx1100"];

/** Linux's own record of a process's peak, since `maxRSS` starts from its parent's. */
const PRINT_STATUS = `const { readFileSync, writeSync } = require("node:fs");
  process.on("exit", () => writeSync(1, readFileSync("/proc/self/status")));`;

function measure(source: string, arch: string): { milliseconds: number; megabytes: number } {
  const [input, hook] = [join(SCRATCH, "input.cu"), join(SCRATCH, "print-status.cjs")];
  writeFileSync(input, source);
  writeFileSync(hook, PRINT_STATUS);
  let status = "";
  const milliseconds = millisecondsOf(() => (status = hiplet([input, "--arch", arch, ...OUTPUT], ["-r", hook])));
  return { milliseconds, megabytes: (Number(/VmHWM:\s*(\d+)/.exec(status)![1]) * 1024) / 1e6 };
}

function cellsFor({ size, source }: Shape, arch: string): string[] {
  const [small, large] = [size / 10, size].map((each) => measure(source(each), arch));
  return [
    `${duration(large.milliseconds)} (${(large.milliseconds / small.milliseconds).toFixed(1)}×)`,
    `${Math.round(large.megabytes)} MB (${(large.megabytes / small.megabytes).toFixed(1)}×)`,
  ];
}

export function scalingTable(): Promise<string> {
  return formatTable(
    ["input", ...CHIPS.flatMap((arch) => [`time, ${arch}`, "memory"])],
    SHAPES.map((shape) => [
      `${shape.size.toLocaleString("en")} ${shape.name}`,
      ...CHIPS.flatMap((arch) => cellsFor(shape, arch)),
    ]),
  );
}
