/** What the functions of a module must agree on: where shared variables lie, and what calls pass along unasked. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import type { Global, IrFunction, Module } from "../../ir/ir.ts";
import { alignUp } from "../../support/arithmetic.ts";
import type { Target } from "../../support/target.ts";
import type { Chip } from "./isa/chips.ts";
import type { MachineVariable } from "./isa/machine.ts";
import type { PassedOn } from "./launch.ts";

/** What one function's own code names. */
interface Needs {
  readonly shared: Set<Global>;
  /** How many of a thread's ids, from x on. */
  threadAxes: number;
}

interface SharedLayout {
  readonly addresses: Map<Global, number>;
  /** Where the memory that the launch sizes starts. */
  readonly bytes: number;
}

export class ModuleLayout {
  readonly target: Target;
  readonly chip: Chip;
  readonly graph: CallGraph;
  /** Whether every call has the thread's packed ids as a last argument. */
  readonly passesThreadIds: boolean;
  /** What functions have asked of their kernels. They are selected first. */
  readonly passedOn = new Set<PassedOn>();
  private readonly needs = new Map<IrFunction, Needs>();
  /** The variables that functions name have one address in all the kernels that use any of them. */
  private readonly common: SharedLayout;
  private readonly kernels = new Map<IrFunction, SharedLayout>();

  constructor(module: Module, target: Target, chip: Chip) {
    this.target = target;
    this.chip = chip;
    this.graph = new CallGraph(module);
    for (const fn of module.functions) this.needs.set(fn, needsOf(fn));
    const ofFunctions = module.functions.filter((fn) => !fn.kernel).map((fn) => this.needs.get(fn)!);
    this.passesThreadIds = ofFunctions.some((needs) => needs.threadAxes > 0);
    this.common = layOut(
      ofFunctions.flatMap(({ shared }) => [...shared].filter(({ linkage }) => linkage !== "dynamic")),
    );
  }

  threadAxesOf(kernel: IrFunction): 1 | 2 | 3 {
    const counts = new Set(this.graph.reachableFrom(kernel).map((fn) => this.needs.get(fn)!.threadAxes));
    return counts.has(3) ? 3 : counts.has(2) ? 2 : 1;
  }

  sharedAddressOf(variable: Global, fn: IrFunction): number {
    const { addresses, bytes } = fn.kernel ? this.sharedLayoutOf(fn) : this.common;
    return addresses.get(variable) ?? bytes;
  }

  sharedBytesOf(kernel: IrFunction): number {
    return this.sharedLayoutOf(kernel).bytes;
  }

  private sharedLayoutOf(kernel: IrFunction): SharedLayout {
    let layout = this.kernels.get(kernel);
    if (layout) return layout;
    const reached = this.graph.reachableFrom(kernel).map((fn) => [...this.needs.get(fn)!.shared]);
    const needsCommon = reached.slice(1).some((variables) => variables.some((each) => this.common.addresses.has(each)));
    this.kernels.set(kernel, (layout = layOut(reached.flat(), needsCommon ? this.common : undefined)));
    return layout;
  }
}

function needsOf(fn: IrFunction): Needs {
  const needs: Needs = { shared: new Set(), threadAxes: 0 };
  for (const { instructions } of fn.blocks) {
    for (const instruction of instructions) {
      for (const operand of instruction.operands)
        if (operand.op === "global" && operand.type.space === "shared") needs.shared.add(operand);
      if (instruction.op === "intrinsic" && instruction.detail.name.startsWith("thread.id"))
        needs.threadAxes = Math.max(needs.threadAxes, axisOf(instruction.detail.name) + 1);
    }
  }
  return needs;
}

/** Of a name that ends in x, y or z. */
export function axisOf(name: string): number {
  return "xyz".indexOf(name.at(-1)!);
}

/** The most aligned come first, which leaves no gaps. */
function layOut(variables: Global[], after?: SharedLayout): SharedLayout {
  const addresses = new Map(after?.addresses);
  let [end, dynamicAlign] = [after?.bytes ?? 0, 1];
  for (const variable of variables.toSorted((a, b) => b.align - a.align)) {
    if (variable.linkage === "dynamic") dynamicAlign = Math.max(dynamicAlign, variable.align, 16);
    else if (!addresses.has(variable)) {
      addresses.set(variable, alignUp(end, variable.align));
      end = addresses.get(variable)! + variable.size;
    }
  }
  return { addresses, bytes: alignUp(end, dynamicAlign) };
}

export function describeVariable({ symbol, size, align, linkage, immutable, initializer }: Global): MachineVariable {
  const length = (initializer?.bytes.findLastIndex(Boolean) ?? -1) + 1;
  const bytes = length > 0 ? initializer!.bytes.subarray(0, length) : undefined;
  const addresses = (initializer?.relocations ?? []).map(({ offset, target, addend }) => ({
    offset,
    symbol: target.symbol,
    addend,
  }));
  return { symbol, size, align, exported: linkage === "external", writable: !immutable, bytes, addresses };
}
