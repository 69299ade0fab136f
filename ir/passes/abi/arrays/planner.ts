/** Decides where each private array of a function goes, and can say why one goes nowhere. */
import { alignUp } from "../../../../support/arithmetic.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { LoopForest } from "../../../analysis/loops.ts";
import type { IrFunction } from "../../../ir.ts";
import type { PassContext } from "../../pass.ts";
import { holdsArgument } from "../analysis/copies.ts";
import { type Alloca, type Group, groupsOf, type ObjectAnalysis } from "../analysis/objects.ts";
import { obstacleToTable, Table } from "../analysis/table.ts";
import { Usage } from "../analysis/usage.ts";
import { type Costs, costsOf, slowdown } from "./cost-model.ts";
import { RegisterBudget } from "./register-budget.ts";
import { SharedBudget } from "./shared-budget.ts";
import { WORD, wordsIn } from "./storage.ts";

/** The longest chain of selects that `--arrays registers` will make. */
const MAX_REGISTER_ROWS = 64;
/** Shared memory is not worth more than this to an array whose accesses are out of sight. */
const MAX_BLIND_SLOWDOWN = 1.5;

export type Plan =
  | { readonly home: "registers"; readonly group: Group; readonly table: Table }
  | ({ readonly home: "interleaved"; readonly table: Table } & SharedPlan)
  /** Each thread has `sliceBytes` in a row, so any pointer arithmetic still works. */
  | ({ readonly home: "slices"; readonly sliceBytes: number } & SharedPlan)
  | { readonly home: "private"; readonly group: Group; readonly reason: string };

export interface SharedPlan {
  readonly group: Group;
  readonly threads: number;
  readonly bytes: number;
  /** The threads that a multiprocessor is likely to hold, before and after. */
  readonly resident: [number, number];
}

interface Candidate {
  readonly group: Group;
  readonly table: Table | undefined;
  readonly costs: Costs | undefined;
}

export class Planner {
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly registers: RegisterBudget;
  private readonly shared: SharedBudget;
  /** Worked out once, so that an array that moves does not lower the tier for the next. */
  private readonly occupancyTier: number;

  constructor(fn: IrFunction, context: PassContext, graph: CallGraph, maxThreads?: number) {
    this.fn = fn;
    this.context = context;
    this.registers = new RegisterBudget(fn, context.target, maxThreads);
    this.shared = new SharedBudget(fn, graph, context.target, maxThreads);
    this.occupancyTier = this.shared.occupancyTier();
  }

  /** The arrays that cost most where they are choose first. */
  plan({ objects, order }: ObjectAnalysis<Alloca>): Plan[] {
    const loops = new LoopForest(this.fn);
    const candidates = groupsOf(objects).map((group): Candidate => {
      const table = obstacleToTable(group) ? undefined : new Table(group, order, this.context.target);
      return { group, table, costs: table && costsOf(table, loops) };
    });
    candidates.sort((first, second) => (second.costs?.private ?? 0) - (first.costs?.private ?? 0));
    return candidates.map((candidate) => {
      const choice = this.choose(candidate);
      if (typeof choice === "string") return { home: "private", group: candidate.group, reason: choice };
      if (choice.home === "registers") this.registers.spend(wordsOf(choice.table));
      else if (choice.home !== "private") this.shared.used += choice.bytes;
      return choice;
    });
  }

  get registerLimit(): number | undefined {
    return this.registers.limitToImpose();
  }

  /** A plan, or the reason why there is none. */
  private choose(candidate: Candidate): Plan | string {
    const { arrays, structArgs } = this.context.options;
    const { group } = candidate;
    if (arrays === "memory") return "--arrays memory leaves it there";
    if (group.usage & (Usage.Escapes | Usage.Returned | Usage.Mixed)) return obstacleToTable(group)!;
    if (arrays === "registers") return this.toRegisters(candidate);
    if (arrays === "shared") return this.toSlices(group, 0, (bytes) => this.shared.used + bytes <= this.occupancyTier);
    if (structArgs !== "split" && group.objects.some(holdsArgument))
      return `--struct-args ${structArgs} keeps its copy`;
    return this.cheapest(candidate);
  }

  private cheapest(candidate: Candidate): Plan | string {
    const { group, table, costs } = candidate;
    if (!table || !costs) {
      const slices = this.toSlices(group, WORD, (bytes) => this.slowdownBy(bytes) <= MAX_BLIND_SLOWDOWN);
      return typeof slices === "string" ? `${obstacleToTable(group)}, and ${slices}` : slices;
    }
    const bytes =
      table.columns.reduce((sum, column) => sum + WORD * wordsIn(column, table.rows), 0) * this.shared.threads;
    const sharedCost = costs.shared * this.slowdownBy(bytes) ** 2;
    const shared = this.toShared(group, bytes, () => sharedCost < costs.private);
    const registers =
      costs.registers <= costs.private
        ? this.toRegisters(candidate)
        : `in registers each access would take up to ${wordsOf(table)} selects`;
    if (typeof shared === "string") return typeof registers === "string" ? `${registers}, and ${shared}` : registers;
    if (typeof registers !== "string" && costs.registers <= sharedCost) return registers;
    return { home: "interleaved", table, ...shared };
  }

  private toRegisters({ group, table }: Candidate): Plan | string {
    if (!table) return obstacleToTable(group)!;
    const isShort = table.columns.every(
      (column) => Math.min(table.rows, wordsIn(column, table.rows)) <= MAX_REGISTER_ROWS,
    );
    if (isShort && this.registers.allows(wordsOf(table))) return { home: "registers", group, table };
    return `there are not ${wordsOf(table)} registers to spare`;
  }

  /** With an odd number of `bank`s in a slice, lanes that use the same index do not conflict. */
  private toSlices(group: Group, bank: number, isWorthIt: (bytes: number) => boolean): Plan | string {
    const { size, align } = sliceLayout(group);
    const unit = Math.max(bank, align);
    const sliceBytes = bank ? unit * (Math.ceil(size / unit) | 1) : alignUp(size, align);
    const shared = this.toShared(group, sliceBytes * this.shared.threads, isWorthIt);
    return typeof shared === "string" ? shared : { home: "slices", sliceBytes, ...shared };
  }

  private toShared(group: Group, bytes: number, isWorthIt: (bytes: number) => boolean): SharedPlan | string {
    const { obstacle, threads } = this.shared;
    if (obstacle) return `it cannot go to shared memory, as ${obstacle}`;
    const cost = `${bytes} bytes of shared memory for ${threads} threads`;
    if (!this.shared.allows(bytes)) return `${cost} do not fit`;
    if (!isWorthIt(bytes)) return `${cost} would cost too much occupancy`;
    return { group, threads, bytes, resident: [this.shared.residentThreads(0), this.shared.residentThreads(bytes)] };
  }

  private slowdownBy(bytes: number): number {
    return slowdown(this.shared.residentThreads(0), this.shared.residentThreads(bytes));
  }
}

function wordsOf({ columns, rows }: Table): number {
  return columns.reduce((sum, column) => sum + wordsIn(column, rows), 0);
}

/** The objects of a group, one after another. */
export function sliceLayout({ objects }: Group): { offsets: number[]; size: number; align: number } {
  let size = 0;
  const offsets = objects.map(
    ({ root: { detail } }) => (size = alignUp(size, detail.align) + detail.size) - detail.size,
  );
  return { offsets, size, align: objects.reduce((most, { root }) => Math.max(most, root.detail.align), 1) };
}
