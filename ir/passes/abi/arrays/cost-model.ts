/**
 * What an array's accesses cost in each place where it could live, in units of one select.
 *
 * The figures are for an H100, where a multiprocessor does two warps' selects a cycle, or 3.5 a nanosecond. They come
 * from timings of the `abi-*` kernels as nvcc 13 compiles them, and as rewritten to use shared memory:
 *
 * - The six that copy a struct take 5.4 to 8 ns for each word that a warp writes to private memory.
 * - In the histogram, lanes fall into 20 rows of 32. An update takes 89 ns in private memory, and under 5 in shared.
 * - In the tree walk, a step with its pop and two pushes takes 2.3 times as long in private memory as in shared.
 *
 * The costs in registers are instruction counts. In bench/array-homes.cu, for arrays of 8 to 32 words, they came out a
 * quarter to two thirds too high. So did those of an update in private memory, except that at 8 words with an index for
 * each lane they were right.
 */
import type { Target } from "../../../../support/target.ts";
import type { Lanes } from "../../../analysis/lanes.ts";
import type { LoopForest } from "../../../analysis/loops.ts";
import type { Table } from "../analysis/table.ts";
import { Usage } from "../analysis/usage.ts";
import { WORD, wordsIn } from "./storage.ts";

/** How many times a loop is taken to run. The short ones have mostly been unrolled. */
const TRIPS = 16;
const SHARED_ACCESS = { fixed: 2, indexed: 4 };
/** For a warp whose lanes are all in one row, and for each further row. A write goes through the cache to the next. */
const PRIVATE_ACCESS = { read: 4, write: 21 };
const PRIVATE_ROW = { read: 2, write: 12 };
const WARP_ROWS = 32;
/** For each word of a column. A read is a tree of selects; a write compares the index with every row too. */
const REGISTER_WORD = { read: 1, write: 2 };
/** The shifts and masks that get at part of a register. */
const PACKING = 4;
/** Below this, too few threads are left to hide each other's latency, and time grows in proportion. */
const SATURATING_OCCUPANCY = 0.5;

export interface Costs {
  readonly registers: number;
  readonly shared: number;
  readonly private: number;
}

export function costsOf(table: Table, loops: LoopForest, lanes: Lanes): Costs {
  const costs = { registers: 0, shared: 0, private: 0 };
  for (const { user, operand, summary, cursor, chunks } of table.accesses) {
    const weight = TRIPS ** (loops.loopOf(user.block)?.depth ?? 0);
    const kind = summary.usage & Usage.Writes ? "write" : "read";
    const isIndexed = cursor.row === undefined;
    const rows = isIndexed && lanes.differOn(user.operands[operand]) ? Math.min(table.rows, WARP_ROWS) : 1;
    costs.private += weight * chunks.length * (PRIVATE_ACCESS[kind] + (rows - 1) * PRIVATE_ROW[kind]);
    costs.shared += weight * chunks.length * (isIndexed ? SHARED_ACCESS.indexed : SHARED_ACCESS.fixed);
    if (!isIndexed) continue;
    // Where the exits of an unrolled loop meet, each path first moves the rows that it has shifted.
    const moves = Math.max(user.block.predecessors.length - 2, 0) / 2;
    for (const { column } of chunks) {
      const selects = wordsIn(column, table.rows) * (REGISTER_WORD[kind] + moves);
      costs.registers += weight * (selects + (column.size < WORD ? PACKING : 0));
    }
  }
  return costs;
}

/** By how much a kernel slows when a multiprocessor holds `after` threads in place of `before`. */
export function slowdown(before: number, after: number, { occupancy }: Target): number {
  return Math.max(1, Math.min(before, SATURATING_OCCUPANCY * occupancy.threads) / after);
}
