/**
 * IR to AMDGCN machine code. For each function, callees first:
 *
 *     legalize/   operations that the hardware lacks become IR that it has
 *     flow/       what is uniform, and which lanes wait where
 *     select/     instructions on virtual registers, with the code for EXEC
 *     allocate/   physical registers, spills and the frame
 *     finish/     waits, hazards and long branches
 */
import type { IrFunction, Module } from "../../ir/ir.ts";
import { legalizeAccesses } from "../../ir/passes/lowering/legalize-memory.ts";
import { verifyModule } from "../../ir/verify.ts";
import { blamingCrash, type Diagnostics } from "../../support/diagnostics.ts";
import type { Target } from "../../support/target.ts";
import { finish } from "./finish/finish.ts";
import { normalizeFlow } from "./flow/normalize.ts";
import { FunctionCompiler, type FunctionOptions } from "./functions.ts";
import { chipNamed } from "./isa/chips.ts";
import type { MachineFunction, MachineModule } from "./isa/machine.ts";
import { describeVariable, ModuleLayout } from "./layout.ts";
import { Legalizer, type LinkRuntime } from "./legalize/legalize.ts";
import { shareExpansions } from "./legalize/share.ts";
import { passInMemory } from "./legalize/signatures.ts";

export interface AmdgcnOptions extends FunctionOptions {
  link: LinkRuntime;
  forceWaits?: boolean;
}

/** The runtime reads a printf buffer only if the metadata has an entry, though every format travels in the buffer. */
const NO_FORMATS = ['0:0:ffffffff,"Non const format string"'];

/** The module must have been through the lowering passes. It is changed, and is of no use afterwards. */
export function compileForAmdgcn(
  module: Module,
  target: Target,
  diagnostics: Diagnostics,
  options: AmdgcnOptions,
): MachineModule {
  const chip = chipNamed(target.arch);
  const printers = new Set<IrFunction>();
  const link: LinkRuntime = (name) => {
    const linked = options.link(name);
    if (name !== "use_heap") printers.add(linked);
    return linked;
  };
  const legalizer = new Legalizer(module, chip, link);
  const legalize = (fn: IrFunction): void => {
    if (passInMemory(fn, target)) legalizeAccesses(fn, target);
    const firstId = fn.valueCount;
    const changed = legalizer.run(fn);
    normalizeFlow(fn);
    if (changed && options.optimize > 0) shareExpansions(fn, firstId);
  };
  // Linking adds functions to the list as it is walked.
  for (const fn of module.functions)
    blamingCrash({ pass: "legalize", fn: fn.symbol }, () => diagnostics.recover(() => legalize(fn)));
  diagnostics.throwIfFailed();
  if (options.verify) verifyModule(module);

  const compiler = new FunctionCompiler(new ModuleLayout(module, target, chip), options, printers);
  const { bottomUp } = compiler.layout.graph;
  const compiled = new Map<IrFunction, MachineFunction>();
  for (const node of [...bottomUp.filter(({ fn }) => !fn.kernel), ...bottomUp.filter(({ fn }) => fn.kernel)])
    compiled.set(
      node.fn,
      blamingCrash({ fn: node.fn.symbol }, () => compiler.compile(node)),
    );
  const result: MachineModule = {
    chip,
    functions: module.functions.map((fn) => compiled.get(fn)!),
    variables: module.globals.filter(({ type }) => type.space !== "shared").map(describeVariable),
    printfFormats: printers.size > 0 ? NO_FORMATS : [],
  };
  finish(result, options);
  return result;
}
