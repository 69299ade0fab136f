/** One compile, watched closely enough to give each kernel's figures. A kernel's figures include its callees. */
import { CallGraph } from "../../ir/analysis/call-graph.ts";
import { type Instruction, instructionsOf, type IrFunction, type Module, spaceOf, type Value } from "../../ir/ir.ts";
import { type Diagnostic, Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import type { AddressSpace } from "../../support/target.ts";
import type { MachineModule } from "../../targets/amdgcn/isa/machine.ts";
import { nameSymbols } from "../../targets/nvptx/names.ts";
import { Compilation } from "../compilation.ts";
import { describeKernels } from "../describe.ts";
import type { MachineUse } from "../machine-use.ts";
import type { CompileOptions, Step } from "../options.ts";
import { countBankConflicts } from "./bank-conflicts.ts";

/** Accesses and instructions are counted where they stand in the code, however often they run. */
export interface Figures extends Partial<MachineUse> {
  kernel: string;
  symbol: string;
  /** Loads, stores and atomics through a generic pointer. */
  genericAccesses: number;
  /** Those that name their address space. */
  specificAccesses: number;
  accessesBySpace: Partial<Record<AddressSpace, number>>;
  /** The further turns that accesses to shared memory are likely to take, because lanes meet in a bank. */
  bankConflicts: number;
  /** Casts between address spaces, before the first inference and in the finished code. */
  castsBefore: number;
  castsAfter: number;
  /** For each thread. */
  privateBytes: number;
  /** For each block. */
  sharedBytes: number;
  /** Of the assembly, or of the IR where that is the output. */
  instructions: number;
  /** Only AMDGCN shows these, and those of `MachineUse`. */
  flatAccesses?: number;
  spillBytes?: number | null;
  /** The passes that changed this kernel, in the order in which they first did. */
  passes: string[];
}

export interface Build {
  code: string;
  kernels: Figures[];
  diagnostics: Diagnostic[];
}

const INFERENCE = /^infer-.*spaces$/;

export function build(source: string, options: CompileOptions): Build {
  let history: History | undefined;
  const compilation = new Compilation(source, { ...options, onStep: (step) => history?.record(step) });
  const { module, kernels } = compilation.translate();
  history = new History(module);
  compilation.optimize(module);

  // The IR is counted first, because AMD's back end changes it.
  const reached = functionsByKernel(module);
  const figures = describeKernels(module, kernels).map(({ name, symbol, privateBytes, sharedBytes }): Figures => {
    const instructions = instructionsIn(reached.get(symbol) ?? []);
    const spaces = instructions.filter(({ row }) => row.group === "memory").map(({ operands }) => spaceOf(operands[0]));
    const accessesBySpace: Figures["accessesBySpace"] = {};
    for (const space of spaces) accessesBySpace[space] = (accessesBySpace[space] ?? 0) + 1;
    const genericAccesses = accessesBySpace.generic ?? 0;
    const castsAfter = countCasts(instructions);
    return {
      kernel: name,
      symbol,
      genericAccesses,
      specificAccesses: spaces.length - genericAccesses,
      accessesBySpace,
      bankConflicts: countBankConflicts(instructions),
      castsBefore: history.castsBefore(symbol) ?? castsAfter,
      castsAfter,
      privateBytes,
      sharedBytes,
      instructions: instructions.length,
      passes: history.passesOf(symbol),
    };
  });

  const code = compilation.emit(module);
  const { machineCode, settings } = compilation;
  if (machineCode) {
    for (const [symbol, functions] of functionsByKernel(module)) {
      const kernel = figures.find((each) => each.symbol === symbol)!;
      Object.assign(kernel, machineFigures(compilation.machineUse(symbol)!, machineCode, functions));
    }
  } else if (settings.emit === "asm") {
    const lengths = ptxLengths(code, module);
    for (const kernel of figures) {
      kernel.instructions = reached.get(kernel.symbol)!.reduce((sum, fn) => sum + (lengths.get(fn) ?? 0), 0);
    }
  }
  return { code, kernels: figures, diagnostics: compilation.diagnostics.list };
}

function machineFigures(use: MachineUse, { functions }: MachineModule, reached: IrFunction[]): Partial<Figures> {
  const symbols = new Set(reached.map(({ symbol }) => symbol));
  const blocks = functions.flatMap(({ symbol, blocks }) => (symbols.has(symbol) ? blocks : []));
  const instructions = blocks.flatMap((block) => block.instructions);
  const flatAccesses = instructions.filter(({ opcode }) => opcode.format === "flat").length;
  return { ...use, flatAccesses, spillBytes: 4 * use.spilledVgprs, instructions: instructions.length };
}

/** What the passes have done to each kernel. They report only whether they changed the module. */
class History {
  private readonly module: Module;
  private readonly kernels = new Map<string, { state: unknown[]; casts: number; passes: Set<string> }>();
  private hasInferred = false;

  constructor(module: Module) {
    this.module = module;
    for (const [symbol, functions] of functionsByKernel(module)) {
      const instructions = instructionsIn(functions);
      this.kernels.set(symbol, { state: stateOf(instructions), casts: countCasts(instructions), passes: new Set() });
    }
  }

  record({ name, kind, changed }: Step): void {
    this.hasInferred ||= INFERENCE.test(name);
    if (kind !== "pass" || !changed) return;
    const reached = functionsByKernel(this.module);
    for (const [symbol, kernel] of this.kernels) {
      const instructions = instructionsIn(reached.get(symbol) ?? []);
      const state = stateOf(instructions);
      if (state.length !== kernel.state.length || state.some((part, index) => part !== kernel.state[index]))
        kernel.passes.add(name);
      kernel.state = state;
      if (!this.hasInferred) kernel.casts = countCasts(instructions);
    }
  }

  /** Undefined if no inference ran. */
  castsBefore(symbol: string): number | undefined {
    return this.hasInferred ? this.kernels.get(symbol)?.casts : undefined;
  }

  passesOf(symbol: string): string[] {
    return [...(this.kernels.get(symbol)?.passes ?? [])];
  }
}

/** All that a pass can change, to be compared by identity. */
function stateOf(instructions: Instruction[]): unknown[] {
  const state: unknown[] = [];
  for (const instruction of instructions) {
    const { op, type, flags, detail, block, operands, targets } = instruction;
    state.push(instruction, op, type, flags, detail, block);
    for (const operand of operands) state.push(operand);
    for (const target of targets) state.push(target);
  }
  return state;
}

function functionsByKernel(module: Module): Map<string, IrFunction[]> {
  const graph = new CallGraph(module);
  return new Map(module.functions.filter((fn) => fn.kernel).map((fn) => [fn.symbol, graph.reachableFrom(fn)]));
}

function instructionsIn(functions: IrFunction[]): Instruction[] {
  return instructionsOf({ blocks: functions.flatMap((fn) => fn.blocks) });
}

/** The two that take a lookup in an argument to the global cache are no failure of inference. */
function countCasts(instructions: Instruction[]): number {
  const casts = instructions.filter(({ op }) => op === "addrspacecast");
  const isArgument = (value: Value): boolean =>
    value.op === "addrspacecast" && spaceOf(value.operands[0]) === "parameter";
  return casts.length - 2 * casts.filter((cast) => spaceOf(cast) === "global" && isArgument(cast.operands[0])).length;
}

/** The back end turns one indexed access to registers into a chain of selects, which only the PTX shows. */
function ptxLengths(ptx: string, module: Module): Map<IrFunction, number> {
  const byName = new Map<string, number>();
  for (const [, name, body] of ptx.matchAll(/\.(?:entry|func)(?: \([^)]*\))? ([\w$]+)[^;{]*\{\n([^]*?)^\}/gm)) {
    byName.set(name, body.match(/^\s*[@a-z].*;/gm)?.length ?? 0);
  }
  const names = nameSymbols(module, new Diagnostics(new SourceMap()));
  return new Map(module.functions.map((fn) => [fn, byName.get(names.get(fn) ?? "") ?? 0]));
}
