/** The one loop that runs passes. It owns dumps, timing, verification, and saying where a crash happened. */
import { blamed } from "../../support/diagnostics.ts";
import { compactIds } from "../compact.ts";
import type { IrFunction } from "../ir.ts";
import type { Pass, PassContext, Repetition } from "./pass.ts";

export interface PassReport {
  readonly name: string;
  readonly changed: boolean;
  readonly milliseconds: number;
}

export interface PassHooks {
  /** Called after every pass of the list, even one that had nothing to do: for `--print-after` and `--time-passes`. */
  afterPass?: (report: PassReport) => void;
  /** Called after every pass. What it throws is blamed on that pass. */
  verify?: () => void;
}

export function runPasses(passes: readonly Pass[], context: PassContext, hooks: PassHooks = {}): void {
  new Runner(context, hooks).runAll(passes);
}

type Step = Exclude<Pass, Repetition>;

class Runner {
  private readonly context: PassContext;
  private readonly hooks: PassHooks;
  /** For each function, the passes that have found nothing to do since it last changed. They are not run again. */
  private readonly settled = new Map<IrFunction, Set<Pass>>();
  /** Likewise for the whole module. */
  private readonly settledModule = new Set<Pass>();
  private current: IrFunction | undefined;

  constructor(context: PassContext, hooks: PassHooks) {
    this.context = context;
    this.hooks = hooks;
  }

  runAll(passes: readonly Pass[]): boolean {
    let changed = false;
    for (const pass of passes) changed = (pass.scope === "repeat" ? this.repeat(pass) : this.run(pass)) || changed;
    return changed;
  }

  private repeat({ passes, maxRounds }: Repetition): boolean {
    let rounds = 0;
    while (rounds < maxRounds && this.runAll(passes)) rounds++;
    return rounds > 0;
  }

  private run(pass: Step): boolean {
    const { afterPass, verify } = this.hooks;
    const start = afterPass ? performance.now() : 0;
    const changed = !this.settledModule.has(pass) && this.blaming(pass, () => this.apply(pass));
    if (changed) this.settledModule.clear();
    else this.settledModule.add(pass);
    const milliseconds = afterPass ? performance.now() - start : 0;
    if (verify) this.blaming(pass, verify);
    afterPass?.({ name: pass.name, changed, milliseconds });
    return changed;
  }

  private blaming<T>(pass: Step, action: () => T): T {
    this.current = undefined;
    try {
      return action();
    } catch (thrown) {
      throw blamed(thrown, { pass: pass.name, fn: (this.current as IrFunction | undefined)?.symbol });
    }
  }

  private apply(pass: Step): boolean {
    if (pass.scope === "module") {
      if (!pass.run(this.context)) return false;
      this.settled.clear();
      this.context.module.functions.forEach(compactIds);
      return true;
    }
    let changed = false;
    for (const fn of this.context.module.functions) {
      const settled = this.settled.get(fn) ?? new Set();
      if (settled.has(pass)) continue;
      this.current = fn;
      if (pass.run(fn, this.context)) {
        changed = true;
        settled.clear();
        compactIds(fn);
      } else this.settled.set(fn, settled.add(pass));
    }
    return changed;
  }
}
