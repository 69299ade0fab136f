/** Decides where each private array of a function goes, and can say why one goes nowhere. */
import { alignUp } from "../../../../support/arithmetic.ts";
import type { CallGraph } from "../../../analysis/call-graph.ts";
import { Lanes } from "../../../analysis/lanes.ts";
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
import { WORD, wordsIn, wordsOf } from "./storage.ts";

/** The most selects that one access may become. */
const MAX_SELECTS = { registers: 64, auto: 40 };
/** An array that takes no more goes to registers whatever the model says: that helps other passes too. */
const FEW_SELECTS = 4;
/** What another home may cost over private memory, to spare the kernel a stack and the cache its rows. */
const WORTH_OF_NO_FRAME = 1.5;
/** Registers have that allowance only for an array that takes no more selects than this. */
const SELECTS_TO_AVOID_A_FRAME = 16;
/** Shared memory has it only while the loss of occupancy slows the kernel by no more than this. */
const SLOWDOWN_TO_AVOID_A_FRAME = 2;
/** Up to this size, a written member of an argument prefers registers to being copied into shared memory. */
const ARGUMENT_WORDS = 16;
/** What shared memory may cost for an array whose accesses are out of sight. */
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

/** A plan, or the reason why there is none, as the end of a sentence. */
type Attempt<Success = Plan> = Success | string;

export class Planner {
  readonly plans: Plan[];
  private readonly context: PassContext;
  private readonly registers: RegisterBudget;
  private readonly shared: SharedBudget;

  /** `maxThreads` asks what would be if the kernel had that bound. */
  constructor(
    fn: IrFunction,
    { objects, order }: ObjectAnalysis<Alloca>,
    graph: CallGraph,
    context: PassContext,
    maxThreads = fn.kernel?.maxThreads,
  ) {
    const { target } = context;
    const bounds = fn.kernel && { ...fn.kernel, maxThreads };
    const [loops, lanes] = [new LoopForest(fn), new Lanes(fn)];
    this.context = context;
    this.registers = new RegisterBudget(fn, bounds, order, graph, target);
    this.shared = new SharedBudget(fn, bounds, graph, target);

    const candidates = groupsOf(objects).map((group) => {
      const table = obstacleToTable(group) ? undefined : new Table(group, order, target);
      return { group, table, costs: table && costsOf(table, loops, lanes) };
    });
    // The arrays that cost most where they are choose first.
    candidates.sort((first, second) => (second.costs?.private ?? 0) - (first.costs?.private ?? 0));
    this.plans = candidates.map(({ group, table, costs }) => {
      const plan = this.choose(group, table, costs);
      if (typeof plan === "string") return { home: "private", group, reason: plan };
      if (plan.home === "registers") this.registers.spend(plan.table);
      else if (plan.home !== "private") this.shared.spend(plan.bytes);
      return plan;
    });
  }

  /** What the kernel must be held to, if these plans are not to shrink the blocks that it can be launched with. */
  get registerLimit(): number | undefined {
    return this.registers.limitToImpose();
  }

  private choose(group: Group, table: Table | undefined, costs: Costs | undefined): Attempt {
    const { arrays, structArgs } = this.context.options;
    if (arrays === "memory") return "--arrays memory leaves it there";
    if (group.usage & (Usage.Escapes | Usage.Returned | Usage.Mixed)) return obstacleToTable(group)!;
    if (arrays === "registers") return table ? this.toRegisters(table, MAX_SELECTS.registers) : obstacleToTable(group)!;
    if (arrays === "shared") return this.toSlices(group, false, (bytes) => this.shared.isWithinTier(bytes));
    if (structArgs !== "split" && group.objects.some(holdsArgument))
      return `--struct-args ${structArgs} keeps its copy`;
    if (table && costs) return this.cheapest(table, costs);
    if (group.usage & Usage.Volatile) return obstacleToTable(group)!;
    const slices = this.toSlices(
      group,
      true,
      (bytes) => this.shared.isBounded && this.slowdownBy(bytes) <= MAX_BLIND_SLOWDOWN,
    );
    return typeof slices === "string" ? `${obstacleToTable(group)}, and ${slices}` : slices;
  }

  private cheapest(table: Table, costs: Costs): Attempt {
    const selects = selectsFor(table);
    const isCheaper = costs.registers <= costs.private * (selects <= SELECTS_TO_AVOID_A_FRAME ? WORTH_OF_NO_FRAME : 1);
    const registers =
      isCheaper || selects <= FEW_SELECTS || selects > MAX_SELECTS.auto
        ? this.toRegisters(table, MAX_SELECTS.auto)
        : "the lanes of a warp index it together, which costs less there than in registers";
    const isPreferred =
      selects <= FEW_SELECTS || (wordsOf(table) <= ARGUMENT_WORDS && table.group.objects.some(holdsArgument));
    if (typeof registers !== "string" && isPreferred) return registers;

    const bytes = WORD * wordsOf(table) * this.shared.threads;
    // The rest of the kernel slows too, and is taken to cost as much as these accesses would elsewhere.
    const slower = this.slowdownBy(bytes);
    const sharedCost = costs.shared * slower + Math.min(costs.registers, costs.private) * (slower - 1);
    if (typeof registers !== "string" && costs.registers <= sharedCost) return registers;
    const allowance = slower <= SLOWDOWN_TO_AVOID_A_FRAME ? WORTH_OF_NO_FRAME : 1;
    const shared = this.toShared(table.group, bytes, () => sharedCost < costs.private * allowance);
    if (typeof shared !== "string") return { home: "interleaved", table, ...shared };
    return typeof registers === "string" ? `${registers}, and ${shared}` : registers;
  }

  private toRegisters(table: Table, maxSelects: number): Attempt {
    const selects = selectsFor(table);
    if (selects > maxSelects) return `in registers each access would take ${selects} selects`;
    if (!this.registers.allows(table)) return `there are not ${wordsOf(table)} registers to spare`;
    return { home: "registers", group: table.group, table };
  }

  /** A `padded` slice is an odd number of banks long, so that lanes that use the same index do not conflict. */
  private toSlices(group: Group, padded: boolean, isWorthIt: (bytes: number) => boolean): Attempt {
    const { size, align } = sliceLayout(group);
    const unit = Math.max(WORD, align);
    const sliceBytes = padded ? unit * (Math.ceil(size / unit) | 1) : alignUp(size, align);
    const shared = this.toShared(group, sliceBytes * this.shared.threads, isWorthIt);
    return typeof shared === "string" ? shared : { home: "slices", sliceBytes, ...shared };
  }

  private toShared(group: Group, bytes: number, isWorthIt: (bytes: number) => boolean): Attempt<SharedPlan> {
    const { obstacle, threads } = this.shared;
    if (obstacle) return `it cannot go to shared memory, as ${obstacle}`;
    const cost = `${bytes} bytes of shared memory for ${threads} threads`;
    if (!this.shared.allows(bytes)) return `${cost} do not fit`;
    if (!isWorthIt(bytes)) return `${cost} would cost too much occupancy`;
    return { group, threads, bytes, resident: [this.shared.residentThreads(0), this.shared.residentThreads(bytes)] };
  }

  private slowdownBy(bytes: number): number {
    return slowdown(this.shared.residentThreads(0), this.shared.residentThreads(bytes), this.context.target);
  }
}

/** In registers, for an indexed access. */
function selectsFor({ columns, rows }: Table): number {
  return columns.reduce((most, column) => Math.max(most, Math.min(rows, wordsIn(column, rows))), 0);
}

/** The objects of a group, one after another. */
export function sliceLayout({ objects }: Group): { offsets: number[]; size: number; align: number } {
  const offsets: number[] = [];
  let size = 0;
  let align = 1;
  for (const { detail } of objects.map(({ root }) => root)) {
    offsets.push(alignUp(size, detail.align));
    size = offsets.at(-1)! + detail.size;
    align = Math.max(align, detail.align);
  }
  return { offsets, size, align };
}
