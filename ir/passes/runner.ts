/** The one loop that runs passes. It owns dumps, timing, verification, and saying where a crash happened. */
import { blamingCrash } from "../../support/diagnostics.ts";
import { compactIds } from "../compact.ts";
import type { IrFunction } from "../ir.ts";
import type { Pass, PassContext, Repetition } from "./pass.ts";

export interface PassReport {
  readonly name: string;
  readonly changed: boolean;
  readonly milliseconds: number;
}

interface PassHooks {
  /** Called after every pass of the list, even one that had nothing to do: for `--print-after` and `--time-passes`. */
  afterPass?: (report: PassReport) => void;
  /** Called after every pass. What it throws is blamed on that pass. */
  verify?: () => void;
}

export function runPasses(passes: readonly Pass[], context: PassContext, hooks: PassHooks = {}): void {
  new Runner(context, hooks).runAll(passes);
}

type FunctionPass = Extract<Pass, { scope: "function" }>;
type ModulePass = Extract<Pass, { scope: "module" }>;

/** A pass that has found nothing to do is *settled*, and does not run again until what it works on has changed. */
class Runner {
  private readonly context: PassContext;
  private readonly hooks: PassHooks;
  private readonly settled = new Map<IrFunction, Pass[]>();
  private settledOnModule: Pass[] = [];

  constructor(context: PassContext, hooks: PassHooks) {
    this.context = context;
    this.hooks = hooks;
  }

  runAll(passes: readonly Pass[]): boolean {
    let changed = false;
    for (let at = 0; at < passes.length;) {
      const batch = this.batchAt(passes, at);
      changed = this.run(batch) || changed;
      at += batch.length;
    }
    return changed;
  }

  /**
   * A function goes through a row of function passes while it is in the processor's cache, which saves a sixth of the
   * time on a large module. Whoever watches, or reads remarks, sees one pass at a time.
   */
  private batchAt(passes: readonly Pass[], start: number): Pass[] {
    const isWatched = this.hooks.afterPass || this.hooks.verify || this.context.remark;
    let end = start + 1;
    if (!isWatched && passes[start].scope === "function") while (passes[end]?.scope === "function") end++;
    return passes.slice(start, end);
  }

  private repeat({ passes, maxRounds }: Repetition): boolean {
    let rounds = 0;
    while (rounds < maxRounds && this.runAll(passes)) rounds++;
    return rounds > 0;
  }

  private run(batch: Pass[]): boolean {
    const [pass] = batch;
    if (pass.scope === "repeat") return this.repeat(pass);
    const { afterPass, verify } = this.hooks;
    const start = afterPass ? performance.now() : 0;
    const changed = pass.scope === "module" ? this.runOnModule(pass) : this.runOnFunctions(batch as FunctionPass[]);
    const milliseconds = afterPass ? performance.now() - start : 0;
    if (verify) blamingCrash({ pass: pass.name }, verify);
    afterPass?.({ name: pass.name, changed, milliseconds });
    return changed;
  }

  private runOnModule(pass: ModulePass): boolean {
    if (this.settledOnModule.includes(pass)) return false;
    if (!blamingCrash({ pass: pass.name }, () => pass.run(this.context))) {
      this.settledOnModule.push(pass);
      return false;
    }
    this.settled.clear();
    this.settledOnModule = [];
    this.context.module.functions.forEach(compactIds);
    return true;
  }

  private runOnFunctions(passes: FunctionPass[]): boolean {
    let changed = false;
    for (const fn of this.context.module.functions) {
      let settled = this.settled.get(fn) ?? [];
      for (const pass of passes) {
        if (settled.includes(pass)) continue;
        if (blamingCrash({ pass: pass.name, fn: fn.symbol }, () => pass.run(fn, this.context))) {
          changed = true;
          settled = [];
          compactIds(fn);
        } else settled.push(pass);
      }
      this.settled.set(fn, settled);
    }
    if (changed) this.settledOnModule = [];
    return changed;
  }
}
