/** Prints hiplet's machine code beside nvcc's, a kernel to a row. */
import { loopsForEqualWork, type MachineCode } from "./machine-code.ts";
import { geometricMean } from "./statistics.ts";

export interface Row {
  name: string;
  /** By column: hiplet's figure, and nvcc's. */
  figures: Record<string, number[]>;
}

export function compareCode(ours: MachineCode, theirs: MachineCode): Row["figures"] {
  const both = [ours, theirs];
  return {
    registers: both.map(({ registers }) => registers),
    spills: both.map(({ spills }) => spills),
    frame: both.map(({ frame }) => frame),
    SASS: both.map(({ instructions }) => instructions.length),
    loop: loopsForEqualWork(ours.loop, theirs.loop),
  };
}

/** `means` names sets of rows. A mean is of hiplet's figure over nvcc's, where neither is zero. */
export function printCodeTable(rows: Row[], means: [string, Row[]][]): void {
  const table: Record<string, Record<string, string>> = {};
  const columns = Object.keys(rows[0]?.figures ?? {});
  const fill = (name: string, cell: (column: string) => string): void => {
    table[name] = Object.fromEntries(columns.map((column) => [column, cell(column)]));
  };
  for (const { name, figures } of rows) fill(name, (column) => figures[column].map(Math.round).join(" / "));
  for (const [name, chosen] of means) {
    fill(name, (column) => {
      const pairs = chosen.map(({ figures }) => figures[column]).filter((pair) => !pair.includes(0));
      return pairs.length > 0 ? geometricMean(pairs.map(([ours, theirs]) => ours / theirs)).toFixed(2) : "";
    });
  }
  console.table(table);
}
