/** What `hiplet run` shows people: progress while it runs, and a summary afterwards. */
import type { Counts, MachineOptions } from "../../runtime/cpu/machine.ts";
import { elementTypeOf, type TypedArray } from "../../runtime/elements.ts";
import type { Launch } from "../../runtime/launch/file.ts";
import { changedBuffers, formatElements, type Result } from "../../runtime/launch/result.ts";

const HEAD = 6;
const TAIL = 2;
const ERASE_LINE = "\r\x1b[K";

export const formatCount = (count: number): string => count.toLocaleString("en-US");

function preview(array: TypedArray): string {
  if (array.length <= HEAD + TAIL + 1) return formatElements(array).join(", ");
  return [...formatElements(array.subarray(0, HEAD)), "...", ...formatElements(array.subarray(-TAIL))].join(", ");
}

export function formatCounts({ instructions, genericAccesses, bytes }: Counts): string[] {
  const moved = Object.entries(bytes).filter(([, { read, written }]) => read + written > 0);
  return [
    `${formatCount(instructions)} instructions, ${formatCount(genericAccesses)} generic accesses`,
    ...moved.map(
      ([space, { read, written }]) => `${space}: ${formatCount(read)} bytes read, ${formatCount(written)} written`,
    ),
  ];
}

export function formatSummary(result: Result, launch: Launch, place: string, measures: string[]): string {
  const size = (sizes: number[]): string => sizes.join("x").replace(/(x1)+$/, "");
  const changed = changedBuffers(result, launch);
  const unchanged = [...result.buffers.keys()].filter((name) => !changed.has(name));
  const lines = [
    ...Array.from(changed, ([name, array]) => `${name}: ${elementTypeOf(array)}[${array.length}] = ${preview(array)}`),
    ...(unchanged.length > 0 ? [`unchanged: ${unchanged.join(", ")}`] : []),
    ...measures,
  ];
  const title = `${launch.kernel}<<<${size(launch.grid)}, ${size(launch.block)}>>> ran on ${place}`;
  return [title, ...lines.map((line) => `  ${line}`), ""].join("\n");
}

/** Runs `action` with a line of progress on standard error, if that is a terminal and the run takes a while. */
export function withProgress<T>(action: (onProgress: MachineOptions["onProgress"]) => T): T {
  if (!process.stderr.isTTY) return action(undefined);
  let next = performance.now() + 1000;
  let shown = false;
  try {
    return action((blocksDone, blocks, instructions) => {
      if (performance.now() < next) return;
      next = performance.now() + 200;
      shown = true;
      const done = `${formatCount(blocksDone)} of ${formatCount(blocks)} blocks`;
      process.stderr.write(`${ERASE_LINE}${done}, ${formatCount(instructions)} instructions`);
    });
  } finally {
    if (shown) process.stderr.write(ERASE_LINE);
  }
}
