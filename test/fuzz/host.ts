/** The reference: the same source, built by g++ and run on the host. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { withScratchFolder } from "../../driver/cli/scratch-folder.ts";
import { ROOT } from "../../scripts/bundle.ts";
import { runTool } from "../support/tools.ts";

/** A launch file whose buffers are all `u32`. */
export interface SimpleLaunch {
  kernel: string;
  grid: number;
  block: number[];
  sharedBytes?: number;
  buffers: Record<string, { type: "u32"; data: number[] }>;
  args: unknown[];
}

export interface Program {
  source: string;
  launch: SimpleLaunch;
}

/** The words of each buffer after a launch. */
export type Buffers = Record<string, number[]>;

export const initializer = (value: unknown): string =>
  Array.isArray(value) ? `{${value.map(initializer).join(", ")}}` : String(value);

function withLauncher({ source, launch: { kernel, grid, block, buffers, args } }: Program, index: number): string {
  const arrays = Object.entries(buffers).map(
    ([name, { data }]) => `host::Buffer<${data.length}> ${name} = {${initializer(data)}};`,
  );
  // From version 13, g++ narrows no double to a half. Every fraction here is exact in one.
  const values = args
    .map(initializer)
    .join(", ")
    .replace(/-?\d+\.\d+/g, "_Float16($&)");
  return `namespace program${index} {
    ${source}
    namespace buffers {
      ${arrays.join("\n")}
      void run() {
        host::launch(${grid}, ${block}, [] { ${kernel}(${values}); });
        ${Object.keys(buffers)
          .map((name) => `${name}.print();`)
          .join(" ")}
      }
    }
  }`;
}

const HEADER = readFileSync(join(ROOT, "test/fuzz/host.h"), "utf8");
/** Without `-frounding-math`, g++ 12 takes `0.0f - (float)u` for `-(float)u`, which is -0 if `u` is 0. */
const OPTIONS = "-std=c++17 -O0 -w -Wno-narrowing -fno-exceptions -frounding-math -pipe -x c++".split(" ");

/** What each program leaves, or undefined if it does not end in time. */
export function runOnHost(programs: Program[], milliseconds: number): (Buffers | undefined)[] {
  const source = `${HEADER}
    ${programs.map(withLauncher).join("\n")}
    int main() {
      ${programs.map((_, index) => `host::runApart(program${index}::buffers::run, ${milliseconds});`).join("\n")}
    }`;
  const lines = withScratchFolder((folder) => {
    runTool("g++", [...OPTIONS, "-", "-o", "host"], source, folder);
    return runTool(join(folder, "host"), []).split("\n");
  });
  return programs.map((program, index) => {
    const parts = lines[index].split(";");
    if (parts.at(-1) === "slow") return undefined;
    if (parts.at(-1) !== "ended") throw new Error(`the host crashed on:\n${program.source}`);
    const wordsOf = (part: string) => part.trim().split(" ").map(Number);
    return Object.fromEntries(Object.keys(program.launch.buffers).map((name, at) => [name, wordsOf(parts[at])]));
  });
}
