/**
 * What an array's accesses cost in each place where it could live, in units of one select.
 */
import type { LoopForest } from "../../../analysis/loops.ts";
import type { Block } from "../../../ir.ts";
import type { Table } from "../analysis/table.ts";
import { Usage } from "../analysis/usage.ts";
import { WORD, wordsIn } from "./storage.ts";

/** How many times a loop is taken to run. */
const TRIPS = 8;
const SHARED_ACCESS = 4;
const PRIVATE_ACCESS = { fixed: 8, indexed: 40 };
/** The shifts and masks that get at part of a register. */
const PACKING = 4;
/** With fewer threads than this on a multiprocessor, nothing hides their latency and time grows in proportion. */
const SATURATING_THREADS = 1024;

export interface Costs {
  readonly registers: number;
  readonly shared: number;
  readonly private: number;
}

export function costsOf(table: Table, loops: LoopForest): Costs {
  const costs = { registers: 0, shared: 0, private: 0 };
  for (const { user, summary, cursor, chunks } of table.accesses) {
    const weight = frequency(user.block, loops);
    const isIndexed = cursor.row === undefined;
    costs.private += weight * chunks.length * (isIndexed ? PRIVATE_ACCESS.indexed : PRIVATE_ACCESS.fixed);
    costs.shared += weight * chunks.length * SHARED_ACCESS;
    for (const { column } of isIndexed ? chunks : []) {
      // A read is a tree of selects. A write compares the index with every row, and selects there.
      const selects = wordsIn(column, table.rows) * (summary.usage & Usage.Writes ? 2 : 1);
      costs.registers += weight * (selects + (column.size < WORD ? PACKING : 0));
    }
  }
  return costs;
}

/** By how much a kernel slows when a multiprocessor holds `after` threads in place of `before`. */
export function slowdown(before: number, after: number): number {
  return Math.max(1, Math.min(before, SATURATING_THREADS) / after);
}

function frequency(block: Block, loops: LoopForest): number {
  return TRIPS ** (loops.loopOf(block)?.depth ?? 0);
}
