/**
 * Takes dynamically indexed arrays out of private memory.
 *
 *                             in registers                           in shared memory
 *     %a = alloca [8 x i32]
 *     store %x, (%a + 4 * %i)   %a.1 = insertelement %a.0, %x, %i      store %x, (@a + 4 * (threads * %i + thread))
 *     load (%a + 4 * %j)        extractelement %a.1, %j                load (@a + 4 * (threads * %j + thread))
 *
 * `--arrays shared` gives each thread a slice instead, `[thread][index]`, where lanes conflict over banks. `auto` uses
 * slices only where the array's address has to stay a pointer. arrays/planner.ts decides what goes where.
 */
import { CallGraph } from "../../analysis/call-graph.ts";
import type { Builder } from "../../builder.ts";
import { addGlobal } from "../../create.ts";
import { Flag, type Global, type IrFunction, type Value } from "../../ir.ts";
import { SsaBuilder } from "../../ssa.ts";
import { I32 } from "../../types.ts";
import { changeEach, type Pass, type PassContext } from "../pass.ts";
import { hasAlloca, type MemoryObject } from "./analysis/objects.ts";
import { ParameterSummaries } from "./analysis/summaries.ts";
import type { Column, Table } from "./analysis/table.ts";
import { Usage } from "./analysis/usage.ts";
import { type Plan, Planner, type SharedPlan, sliceLayout } from "./arrays/planner.ts";
import { TableRewriter } from "./arrays/rewrite-tables.ts";
import { inRegisters, interleaved, type Storage, WORD, wordsIn } from "./arrays/storage.ts";
import { Patch } from "./patch.ts";
import { relocate } from "./relocate.ts";
import { nameOf } from "./remarks/wording.ts";
import { SymbolTable } from "./symbols.ts";

export const promoteArrays: Pass = { name: "promote-arrays", scope: "module", run };

function run(context: PassContext): boolean {
  const { module, target, options } = context;
  const functions = module.functions.filter(hasAlloca);
  if (functions.length === 0 || options.arrays === "memory") return false;
  const graph = new CallGraph(module);
  const summaries = new ParameterSummaries(module, target);
  const symbols = new SymbolTable(module);
  return changeEach(functions, (fn) => {
    const planner = new Planner(fn, summaries.analyzeAllocas(fn), graph, context);
    const plans = planner.plans.filter(isMove);
    if (plans.length === 0) return false;
    if (fn.kernel && planner.registerLimit) fn.kernel = { ...fn.kernel, maxRegisters: planner.registerLimit };
    new Move(fn, context, symbols).carryOut(plans);
    return true;
  });
}

function isMove({ home, group }: Plan): boolean {
  return home !== "private" && !(group.usage & Usage.Typed);
}

class Move {
  private readonly fn: IrFunction;
  private readonly context: PassContext;
  private readonly symbols: SymbolTable;
  private readonly patch: Patch;
  private thread: Value | undefined;

  constructor(fn: IrFunction, context: PassContext, symbols: SymbolTable) {
    this.fn = fn;
    this.context = context;
    this.symbols = symbols;
    this.patch = new Patch(fn);
  }

  carryOut(plans: Plan[]): void {
    const ssa = new SsaBuilder(this.fn);
    const tables: Table[] = [];
    const storages = new Map<Column, Storage>();
    for (const plan of plans) {
      if (plan.home === "slices") this.moveToSlices(plan, plan.sliceBytes);
      if (plan.home === "slices" || plan.home === "interleaved") this.report(plan, plan.home);
      if (plan.home !== "registers" && plan.home !== "interleaved") continue;
      const { columns, rows } = plan.table;
      tables.push(plan.table);
      for (const column of columns) {
        const storage =
          plan.home === "registers" ? inRegisters(column, rows, ssa) : this.interleave(plan, column, rows);
        storages.set(column, storage);
      }
    }
    this.patch.insert();
    new TableRewriter(this.fn, this.context.target, ssa, tables, storages).run();
  }

  private interleave(plan: SharedPlan, column: Column, rows: number): Storage {
    const cell = Math.max(column.size, WORD);
    const memory = this.allocate(plan, plan.threads * WORD * wordsIn(column, rows), cell);
    return interleaved(column, this.patch.atEntry().gep(memory, this.threadInBlock(), cell), plan.threads);
  }

  private moveToSlices(plan: SharedPlan, sliceBytes: number): void {
    const { group, bytes } = plan;
    const { offsets, align } = sliceLayout(group);
    const starts = new Map<MemoryObject, number>(group.objects.map((object, index) => [object, offsets[index]]));
    const slice = this.patch.atEntry().gep(this.allocate(plan, bytes, align), this.threadInBlock(), sliceBytes);
    relocate(group, this.patch, ({ object, offset }, builder) =>
      builder.addressIn("generic", builder.offset(slice, starts.get(object)! + offset)),
    );
  }

  private allocate({ group }: SharedPlan, bytes: number, align: number): Global {
    const { detail, position } = group.objects[0].root;
    const memory = addGlobal(
      this.context.module,
      this.symbols.derive(this.fn.symbol, detail.name),
      "shared",
      bytes,
      align,
    );
    memory.position = this.patch.atEntry().position = position;
    return memory;
  }

  /** A bound limits the product of a block's sizes, so all three dimensions count. */
  private threadInBlock(): Value {
    const builder: Builder = this.patch.atEntry();
    const flags = Flag.NoSignedWrap | Flag.NoUnsignedWrap;
    return (this.thread ??= (["y", "x"] as const).reduce(
      (outer, axis) => {
        const before = builder.binary("mul", outer, builder.intrinsic(`block.size.${axis}`, I32, []), flags);
        return builder.binary("add", before, builder.intrinsic(`thread.id.${axis}`, I32, []), flags);
      },
      builder.intrinsic("thread.id.z", I32, []),
    ));
  }

  private report({ group, bytes, threads, resident: [before, after] }: SharedPlan, home: Plan["home"]): void {
    const { detail, position } = group.objects[0].root;
    const layout = home === "slices" ? "[thread][index]" : "[index][thread]";
    const occupancy =
      before === after ? "at no cost in occupancy" : `and a multiprocessor holds ${after} threads, not ${before}`;
    this.context.remark?.(
      position,
      `${nameOf(detail, "a temporary")} moved to shared memory, laid out ${layout}: it takes ${bytes} bytes for ${threads} threads, ${occupancy}`,
    );
  }
}
