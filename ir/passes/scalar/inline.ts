/**
 * Replaces calls by the bodies of their callees.
 *
 *     %r = call i32 @twice(i32 %x)      =>      %r = add i32 %x, %x
 *
 * A call on a GPU costs a stack frame and hides address spaces, so everything is inlined that is not recursive or
 * `__noinline__`, until a caller grows huge. A function that is called from several places is expanded and cleaned
 * once, before it is copied, and so is one with a `__restrict__` parameter, whose promise a copy loses. Any other is
 * expanded where it lands, so that however deep the layers of a library go, no instruction is copied twice.
 */
import { blamingCrash } from "../../../support/diagnostics.ts";
import { NO_POSITION } from "../../../support/source.ts";
import { CallGraph, type CallNode } from "../../analysis/call-graph.ts";
import type { Instruction, IrFunction, Value } from "../../ir.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { removeDeadSymbols } from "./dead-symbols.ts";
import { inlineBodies } from "./inline-bodies.ts";
import { simplifyControlFlow } from "./simplify-cfg.ts";
import { useRestrict } from "./use-restrict.ts";

export const inline: Pass = { name: "inline", scope: "module", run: (context) => inlineCalls(context, true) };

/** Only what is `__forceinline__`, which the device library is. */
export const inlineAlways: Pass = {
  name: "inline-always",
  scope: "module",
  run: (context) => inlineCalls(context, false),
};

/** In instructions. Past this a caller takes only tiny callees, which keeps growth from being exponential. */
const MAX_CALLER_SIZE = 50_000;
const MAX_TINY_SIZE = 30;
/** A function that is not `__forceinline__` stays one if its copies would add more than this. */
const MAX_GROWTH = 40_000;

function inlineCalls(context: PassContext, optimizing: boolean): boolean {
  const graph = new CallGraph(context.module);
  /** The functions to inline, with their sizes. */
  const chosen = new Map<Value, number>();
  let changed = false;
  for (const node of graph.bottomUp) {
    const { fn, callers, calls } = node;
    const isInlined = canInline(node) && (optimizing || fn.inline === "always");
    const isCleaned = isInlined && optimizing && !fn.kernel && (callers.length > 1 || hasPromise(fn));
    const isExpandedNow = isCleaned || !isInlined || callers.length > 1 || node.addressTaken || fn.kernel;
    blamingCrash({ fn: fn.symbol }, () => {
      if (isExpandedNow && calls.some((call) => chosen.has(call.operands[0]))) changed = expand(fn, chosen, context);
      if (isCleaned) changed = clean(fn, context) || changed;
    });
    if (!isInlined && !(optimizing && callers.some(({ call }) => foldsAway(call)))) continue;
    const size = fn.blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
    const growth = size * (callers.length - 1);
    const isForced = fn.inline === "always" && size <= MAX_CALLER_SIZE;
    if (isForced || size <= MAX_TINY_SIZE || growth <= MAX_GROWTH) chosen.set(fn, size);
  }
  if (changed) removeDeadSymbols(context.module);
  return changed;
}

function canInline({ fn, recursive, callers }: CallNode): boolean {
  return fn.inline !== "never" && !recursive && callers.length > 0 && fn.blocks.length > 0;
}

/** The math library keeps its long routines out of line, but `pow(2.0, 23.0)` should leave only a number. */
function foldsAway({ operands: [callee, ...args] }: Instruction): boolean {
  const isLibrary = callee.op === "function" && callee.position === NO_POSITION && callee.inline === "never";
  return isLibrary && args.length > 0 && args.every(({ op, type }) => op === "constant" && type.kind === "float");
}

function clean(fn: IrFunction, context: PassContext): boolean {
  const steps = [splitAllocas, simplifyFunction, simplifyControlFlow, ...(hasPromise(fn) ? [useRestrict] : [])];
  return steps.filter((step) => step(fn, context)).length > 0;
}

function hasPromise({ parameters }: IrFunction): boolean {
  return parameters.some(({ noAlias }) => noAlias);
}

/** Inlines the chosen callees into one function, and the chosen callees that those bring with them. */
function expand(fn: IrFunction, chosen: ReadonlyMap<Value, number>, { target }: PassContext): boolean {
  let grown = 0;
  const admit = (call: Instruction): IrFunction | undefined => {
    const size = chosen.get(call.operands[0]);
    if (size === undefined || (grown > MAX_CALLER_SIZE && size > MAX_TINY_SIZE)) return undefined;
    const callee = call.operands[0] as IrFunction;
    if ((callee.inline === "never" && !foldsAway(call)) || !fitsSignature(call, callee)) return undefined;
    grown += size;
    return callee;
  };
  return inlineBodies(fn, admit, target);
}

/** A call through a pointer that was cast may have become a direct one. */
function fitsSignature({ type, operands }: Instruction, { returnType, parameters }: IrFunction): boolean {
  if (returnType !== type || parameters.length !== operands.length - 1) return false;
  return parameters.every((parameter, index) => parameter.type === operands[index + 1].type);
}
