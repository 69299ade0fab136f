/** What each device function does with its pointer parameters, itself or through its callees. */
import type { Target } from "../../../../support/target.ts";
import { CallGraph, type CallNode } from "../../../analysis/call-graph.ts";
import type { IrFunction, Module, Parameter, Value } from "../../../ir.ts";
import { changeEach } from "../../pass.ts";
import { type Alloca, allocasOf, ObjectAnalysis, type Port, type Web } from "./objects.ts";
import {
  addTreatment,
  hull,
  parameterFor,
  type Range,
  type Summary,
  type Treatment,
  UNBOUNDED,
  Usage,
} from "./usage.ts";

/** What a recursive call is taken to do, until the walk round its cycle shows more. */
const NOTHING_YET: Summary = { usage: 0, align: 1, type: undefined, ...UNBOUNDED };

export class ParameterSummaries {
  private readonly module: Module;
  private readonly target: Target;
  /** Filled on first use: most kernels pass no private pointer to a function that is not inlined. */
  private summaries: Map<Parameter, Summary> | undefined;
  /** For each recursive function, those that it calls in a cycle. */
  private readonly cycles = new Map<Value, readonly CallNode[]>();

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
  update(fn: IrFunction): boolean {
    const summaries = this.summaries ?? this.summarizeAll();
    let changed = false;
    for (const { root, ports } of this.analyzeParameters(fn).objects) {
      const treatment: Treatment = { usage: 0, align: 1, type: undefined };
      let range: Range | undefined;
      for (const port of ports) {
        addTreatment(treatment, port.web);
        if (!isHandedOn(port)) range = hull(range, this.mayDrift(fn, port) ? UNBOUNDED : port);
      }
      // A caller cannot tell what its pointer was compared with.
      if (treatment.usage & Usage.Compared && treatment.usage & Usage.Mixed) treatment.usage |= Usage.Escapes;
      const { start, end } = range ?? { start: 0, end: 1 };
      const old = summaries.get(root);
      changed ||= old?.usage !== treatment.usage || old.align !== treatment.align || old.type !== treatment.type;
      changed ||= old?.start !== start || old.end !== end;
      summaries.set(root, { ...treatment, start, end });
    }
    return changed;
  }

  entersRecursion({ uses }: Web): boolean {
    return uses.some(({ user }) => user.op === "call" && this.cycles.has(user.operands[0]));
  }

  /** Whether the pointer may go round a cycle of calls, and reach further each time. */
  private mayDrift(fn: IrFunction, { web }: Port): boolean {
    const cycle = this.cycles.get(fn);
    return !!cycle && web.uses.some(({ user }) => user.op === "call" && this.cycles.get(user.operands[0]) === cycle);
  }

  private summarizeAll(): Map<Parameter, Summary> {
    const summaries = (this.summaries = new Map<Parameter, Summary>());
    const nodes = new CallGraph(this.module).bottomUp.filter(({ callers }) => callers.length > 0);
    const functions = nodes.map(({ fn }) => fn);
    for (const fn of functions) for (const parameter of pointerParameters(fn)) summaries.set(parameter, NOTHING_YET);
    for (const { fn, recursive, component } of nodes) if (recursive) this.cycles.set(fn, component);
    for (let again = true; again; again &&= this.cycles.size > 0) {
      again = changeEach(functions, (fn) => this.update(fn));
    }
    return summaries;
  }
}

/** Whether a function passes its parameter to itself unchanged, which reaches nothing that its other uses do not. */
export function isHandedOn({ user, operand, object, web }: Port): boolean {
  const isOwn = user.op === "call" && user.operands[operand] === object.root;
  return isOwn && parameterFor(user, operand) === object.root && web.members.length === 0;
}

function pointerParameters(fn: IrFunction): Parameter[] {
  return fn.parameters.filter(({ type }) => type.kind === "pointer");
}
