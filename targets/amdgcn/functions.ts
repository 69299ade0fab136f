/**
 * Takes each function from legal IR to physical instructions, and sums up what each kernel needs.
 *
 * Callees come first, so a caller knows which registers a call may change, and keeps its own values elsewhere. Where it
 * cannot know, in recursion and in a call through a pointer, it assumes a fixed number, and such callees keep to it.
 */
import type { CallNode } from "../../ir/analysis/call-graph.ts";
import type { IrFunction } from "../../ir/ir.ts";
import { SourceError } from "../../support/diagnostics.ts";
import { type Allocation, allocateRegisters } from "./allocate/allocate.ts";
import { completeFrame } from "./allocate/frame.ts";
import { FlowPlan } from "./flow/plan.ts";
import { initialSgprs, type KernelResources, type MachineFunction } from "./isa/machine.ts";
import { listArguments, RESERVED_FOR_CALLS } from "./launch.ts";
import type { ModuleLayout } from "./layout.ts";
import { gatherLoads } from "./select/gather-loads.ts";
import { mergeAccesses } from "./select/merge-accesses.ts";
import type { Asked, Inputs } from "./select/inputs.ts";
import { packFloats } from "./select/pack-floats.ts";
import { selectFunction } from "./select/select.ts";
import { Selection } from "./select/selection.ts";
import { sweep } from "./select/sweep.ts";
import { tidyBranches } from "./tidy-branches.ts";
import { validateSelection } from "./validate.ts";
import { type Bank, BANKS, type RegisterCounts, type VirtualCode } from "./virtual-code.ts";

export interface FunctionOptions {
  optimize: number;
  verify?: boolean;
  /** Fewer registers than the chip has, to force spills. */
  registers?: { vgprs?: number; sgprs?: number };
}

const UNKNOWN_CALLEE: RegisterCounts = { sgpr: 64, vgpr: 64 };
/** Functions leave some VGPRs over, for their own spilled SGPRs and their callers'. */
const ROOM_FOR_HOLDERS = 16;
/** A mask of waiting lanes takes up to two, and the rest of the code needs some. */
const SGPRS_FOR_EACH_MASK = 3;
const SIMDS = 4;
/** The most that the hardware's field for the size of a wave's scratch holds on both chips. */
const MAX_WAVE_SCRATCH = 8191 * 1024;

interface Compiled {
  readonly allocation: Allocation;
  /** Along the deepest chain of calls, with each recursive function counted once. */
  readonly stackBytes: number;
}

export class FunctionCompiler {
  readonly layout: ModuleLayout;
  private readonly options: FunctionOptions;
  private readonly printers: ReadonlySet<IrFunction>;
  private readonly compiled = new Map<IrFunction, Compiled>();
  /** The functions that may run during a call whose callee is not known in time. */
  private readonly unknown: Set<CallNode>;

  constructor(layout: ModuleLayout, options: FunctionOptions, printers: ReadonlySet<IrFunction>) {
    this.layout = layout;
    this.options = options;
    this.printers = printers;
    this.unknown = new Set(layout.graph.bottomUp.filter((node) => node.recursive || node.addressTaken));
    for (const node of this.unknown) for (const callee of node.callees) this.unknown.add(callee);
  }

  compile(node: CallNode): MachineFunction {
    const { fn } = node;
    const { layout, compiled } = this;
    const { verify } = this.options;
    const { code, inputs, asked } = this.select(node);

    const changedByCallees = { sgpr: 0, vgpr: 0 };
    for (const call of code.calls.values()) {
      call.changes = (call.callee && compiled.get(call.callee)?.allocation.used) ?? UNKNOWN_CALLEE;
      // A call to itself changes nothing that the function does not.
      if (call.callee !== fn)
        for (const bank of BANKS) changedByCallees[bank] = Math.max(changedByCallees[bank], call.changes[bank]);
    }
    const availableOf = (bank: Bank, holders: number): number => this.availableTo(node, bank, holders);
    const allocation = allocateRegisters(code, { availableOf, changedByCallees, verify });
    completeFrame(code, allocation);
    const deepest = [...node.callees].reduce((most, each) => Math.max(most, compiled.get(each.fn)?.stackBytes ?? 0), 0);
    compiled.set(fn, { allocation, stackBytes: code.frameBytes + deepest });

    const blocks = tidyBranches(layout.chip, code.blocks());
    return { symbol: fn.symbol, blocks, resources: fn.kernel && this.resourcesOf(fn, inputs, asked) };
  }

  /** Uses the function's body up, which lets a long one's memory go before allocation takes more. */
  private select(node: CallNode): { code: VirtualCode; inputs: Inputs; asked: Asked } {
    const { fn } = node;
    const { verify, optimize } = this.options;
    if (optimize > 0) gatherLoads(fn, this.layout.target);
    const plan = new FlowPlan(fn, this.availableTo(node, "sgpr") / SGPRS_FOR_EACH_MASK);
    const selection = new Selection(fn, plan, this.layout, this.availableTo(node, "vgpr"));
    const { out, inputs } = selection;
    selectFunction(selection);
    const asked = inputs.finish();
    fn.blocks = [];
    sweep(out.code);
    if (optimize > 0) mergeAccesses(out);
    if (verify) validateSelection(out.code);
    if (optimize > 0 && out.has("v_pk_fma_f32")) packFloats(out);
    return { code: out.code, inputs, asked };
  }

  private availableTo(node: CallNode, bank: Bank, holders = 0): number {
    const { fn } = node;
    const { maxRegisters = Infinity } = fn.kernel ?? {};
    const available =
      bank === "sgpr"
        ? this.layout.chip.sgprs
        : Math.min(this.vgprBudgetOf(fn), maxRegisters) - (fn.kernel ? holders : ROOM_FOR_HOLDERS);
    const allowed = this.options.registers?.[`${bank}s`] ?? Infinity;
    return Math.min(available, allowed, this.unknown.has(node) ? UNKNOWN_CALLEE[bank] : Infinity);
  }

  /** All the waves of a block must be resident at once. The second launch bound asks for so many on each SIMD. */
  private vgprBudgetOf({ kernel: bounds }: IrFunction, wantsMoreWaves = true): number {
    const { chip, target } = this.layout;
    const { simd } = chip;
    const needed = Math.ceil((bounds?.maxThreads ?? target.maxBlockThreads) / chip.lanes / SIMDS);
    const waves = Math.max(needed, wantsMoreWaves ? Math.min(bounds?.minBlocks ?? 1, simd.waves) : 1);
    return Math.min(Math.floor(simd.vgprs / waves / simd.vgprGranule) * simd.vgprGranule, chip.vgprs);
  }

  private resourcesOf(kernel: IrFunction, inputs: Inputs, asked: Asked): KernelResources {
    const { layout } = this;
    const reached = layout.graph.reachableFrom(kernel);
    const allocations = reached.map((fn) => this.compiled.get(fn)!.allocation);
    const most = (count: (allocation: Allocation) => number): number =>
      allocations.reduce((all, each) => Math.max(all, count(each)), 1);
    const vgprs = most(({ used, holders }) => used.vgpr + holders);
    const [sharedBytes, scratchBytes] = [layout.sharedBytesOf(kernel), this.compiled.get(kernel)!.stackBytes];
    const demand = (needed: number, limit: number, what: string): void => {
      if (needed > limit)
        throw new SourceError(
          kernel.position,
          `this kernel needs ${needed} ${what}, and ${layout.chip.name} allows ${limit}`,
        );
    };
    demand(vgprs, this.vgprBudgetOf(kernel, false), "VGPRs in a block of its largest size");
    demand(sharedBytes, layout.target.maxStaticSharedBytes, "bytes of LDS with the variables that functions share");
    demand(scratchBytes, Math.floor(MAX_WAVE_SCRATCH / layout.chip.lanes), "bytes of private memory");
    const prints = reached.some((fn) => this.printers.has(fn));
    const reserved = reached.length > 1 ? RESERVED_FOR_CALLS.index + RESERVED_FOR_CALLS.count : 0;
    return {
      ...asked,
      ...listArguments(inputs.arguments!, inputs.usesHidden, prints),
      argumentAlign: inputs.arguments!.align,
      sgprs: Math.max(
        most(({ used }) => used.sgpr),
        reserved,
        initialSgprs(layout.chip, asked).count,
      ),
      vgprs,
      sgprSpills: allocations[0].spilled.sgpr,
      vgprSpills: allocations[0].spilled.vgpr,
      usesVcc: allocations.some(({ usesVcc }) => usesVcc),
      sharedBytes,
      scratchBytes,
      dynamicStack: reached.some((fn) => layout.graph.nodeOf(fn).recursive),
      maxThreads: kernel.kernel!.maxThreads ?? layout.target.maxBlockThreads,
      threadIds: layout.threadAxesOf(kernel),
    };
  }
}
