/** What each device function does with its pointer parameters, itself or through its callees. */
import type { Target } from "../../../../support/target.ts";
import { CallGraph } from "../../../analysis/call-graph.ts";
import type { IrFunction, Module, Parameter } from "../../../ir.ts";
import { type Alloca, allocasOf, ObjectAnalysis } from "./objects.ts";
import { addTreatment, hull, type Range, type Summary, type Treatment, UNBOUNDED, Usage } from "./usage.ts";

/** What a recursive call is taken to do, until the walk round its cycle shows more. */
const NOTHING_YET: Summary = { usage: 0, align: 1, type: undefined, ...UNBOUNDED };

export class ParameterSummaries {
  private readonly module: Module;
  private readonly target: Target;
  /** Filled on first use: most kernels pass no private pointer to a function that is not inlined. */
  private summaries: Map<Parameter, Summary> | undefined;

  constructor(module: Module, target: Target) {
    this.module = module;
    this.target = target;
  }

  readonly of = (parameter: Parameter): Summary | undefined => (this.summaries ?? this.summarizeAll()).get(parameter);

  analyzeAllocas(fn: IrFunction): ObjectAnalysis<Alloca> {
    return new ObjectAnalysis(fn, allocasOf(fn), this.target, this.of);
  }

  analyzeParameters(fn: IrFunction): ObjectAnalysis<Parameter> {
    return new ObjectAnalysis(fn, pointerParameters(fn), this.target, this.of);
  }

  /** Call this after giving `fn` new parameters. Returns whether anything new was learnt. */
  update(fn: IrFunction, recursive = false): boolean {
    const summaries = this.summaries ?? this.summarizeAll();
    let changed = false;
    for (const { root, ports } of this.analyzeParameters(fn).objects) {
      const treatment: Treatment = { usage: 0, align: 1, type: undefined };
      let range: Range | undefined;
      for (const port of ports) {
        addTreatment(treatment, port.web);
        range = hull(range, port);
      }
      // A caller cannot tell what its pointer was compared with.
      if (treatment.usage & Usage.Compared && treatment.usage & Usage.Mixed) treatment.usage |= Usage.Escapes;
      const { start, end } = recursive ? UNBOUNDED : (range ?? { start: 0, end: 1 });
      const old = summaries.get(root);
      changed ||= old?.usage !== treatment.usage || old.align !== treatment.align || old.type !== treatment.type;
      summaries.set(root, { ...treatment, start, end });
    }
    return changed;
  }

  private summarizeAll(): Map<Parameter, Summary> {
    const summaries = (this.summaries = new Map<Parameter, Summary>());
    const nodes = new CallGraph(this.module).bottomUp.filter(({ callers }) => callers.length > 0);
    for (const { fn } of nodes) for (const parameter of pointerParameters(fn)) summaries.set(parameter, NOTHING_YET);
    const hasCycles = nodes.some(({ recursive }) => recursive);
    for (let again = true; again; again &&= hasCycles) {
      again = false;
      for (const { fn, recursive } of nodes) if (this.update(fn, recursive)) again = true;
    }
    return summaries;
  }
}

function pointerParameters(fn: IrFunction): Parameter[] {
  return fn.parameters.filter(({ type }) => type.kind === "pointer");
}
