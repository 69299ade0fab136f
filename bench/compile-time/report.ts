/** The benchmark's figures as the tables of docs/performance.md. */
import { relative } from "node:path";
import { format } from "prettier";
import { geometricMean } from "../statistics.ts";
import type { Result, Times } from "./race.ts";

export function formatTable(head: string[], rows: (string | number)[][]): Promise<string> {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  return format(lines.join("\n"), { parser: "markdown" });
}

/** Puts the table in place of the one that has the same heads. */
export function withTable(page: string, table: string): string {
  const headsOf = (text: string): string => text.slice(0, text.indexOf("\n")).replaceAll(" ", "");
  const old = page.match(/^(?:\|.*\n)+/gm)?.find((each) => headsOf(each) === headsOf(table));
  if (!old) throw new Error(`the page has no table with the heads ${headsOf(table)}`);
  return page.replace(old, () => table);
}

export function duration(milliseconds: number): string {
  return `${Number(milliseconds.toPrecision(3)).toLocaleString("en")} ms`;
}

export function speedUp({ hiplet, peer }: Times): string {
  return (peer / hiplet).toFixed(1);
}

export function meanTimes({ files }: Result): Times {
  return {
    hiplet: geometricMean(files.map(({ hiplet }) => hiplet)),
    peer: geometricMean(files.map(({ peer }) => peer)),
  };
}

function worstFirst({ files }: Result): Result["files"] {
  return files.toSorted((a, b) => a.peer / a.hiplet - b.peer / b.hiplet);
}

export function summaryTable(results: Result[]): Promise<string> {
  return formatTable(
    ["what", "files", "hiplet", "peer", "times as fast", "on the worst file"],
    results.map((result) => {
      const mean = meanTimes(result);
      const peer = `${result.peerName}, ${duration(mean.peer)}`;
      const worst = speedUp(worstFirst(result)[0]);
      return [result.title, result.files.length, duration(mean.hiplet), peer, speedUp(mean), worst];
    }),
  );
}

export function fileTable(result: Result): Promise<string> {
  return formatTable(
    [result.title, "hiplet", result.peerName, "times as fast"],
    worstFirst(result).map((file) => [
      relative(".", file.path),
      duration(file.hiplet),
      duration(file.peer),
      speedUp(file),
    ]),
  );
}
