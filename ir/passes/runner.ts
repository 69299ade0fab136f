/** The one loop that runs passes. It owns dumps, timing, verification, and saying where a crash happened. */
import { CompileError, InternalError, SourceError } from "../../support/diagnostics.ts";
import type { IrFunction } from "../ir.ts";
import type { Pass, PassContext } from "./pass.ts";

export interface PassReport {
  readonly name: string;
  readonly changed: boolean;
  readonly milliseconds: number;
}

export interface PassHooks {
  /** Called after every pass of the list, even one that had nothing to do: for `--print-after` and `--time-passes`. */
  afterPass?: (report: PassReport) => void;
  /** Called after every pass that ran. What it throws is blamed on that pass. */
  verify?: () => void;
}

export function runPasses(passes: readonly Pass[], context: PassContext, hooks: PassHooks = {}): void {
  const runner = new Runner(context, hooks.verify);
  for (const pass of passes) {
    const start = hooks.afterPass ? performance.now() : 0;
    const changed = runner.run(pass);
    hooks.afterPass?.({ name: pass.name, changed, milliseconds: performance.now() - start });
  }
}

class Runner {
  private readonly context: PassContext;
  private readonly verify: (() => void) | undefined;
  /** For each function, the passes that have found nothing to do since it last changed. They are not run again. */
  private readonly settled = new Map<IrFunction, Set<Pass>>();
  private current: IrFunction | undefined;

  constructor(context: PassContext, verify: (() => void) | undefined) {
    this.context = context;
    this.verify = verify;
  }

  run(pass: Pass): boolean {
    try {
      const changed = this.apply(pass);
      this.current = undefined;
      this.verify?.();
      return changed;
    } catch (thrown) {
      if (thrown instanceof SourceError || thrown instanceof CompileError) throw thrown;
      const place = this.current ? ` on function '${this.current.symbol}'` : "";
      const message = thrown instanceof Error ? thrown.message : String(thrown);
      throw new InternalError(`in pass '${pass.name}'${place}: ${message}`, { cause: thrown });
    }
  }

  private apply(pass: Pass): boolean {
    if (pass.scope === "module") {
      const changed = pass.run(this.context);
      if (changed) this.settled.clear();
      return changed;
    }
    let changed = false;
    for (const fn of this.context.module.functions) {
      const settled = this.settled.get(fn) ?? new Set();
      if (settled.has(pass)) continue;
      this.current = fn;
      if (pass.run(fn, this.context)) {
        changed = true;
        settled.clear();
      } else this.settled.set(fn, settled.add(pass));
    }
    return changed;
  }
}
