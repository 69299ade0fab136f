/**
 * Replaces calls by the bodies of their callees.
 *
 *     %r = call i32 @twice(i32 %x)      =>      %r = add i32 %x, %x
 *
 * A call on a GPU costs a stack frame and hides address spaces, so everything is inlined that is not recursive or
 * `__noinline__`, until a caller grows huge. A function that is called from several places is expanded and cleaned
 * once, before it is copied. One that is called once is not: its body is expanded where it lands, so that however deep
 * the layers of a library go, no instruction is copied twice.
 *
 * The callee's variables become the caller's. Marks around the body keep what a stack would have shown: that their
 * bytes are free before the call and after it.
 */
import { NO_POSITION } from "../../../support/source.ts";
import { CallGraph, type CallNode } from "../../analysis/call-graph.ts";
import { analyzeCfg } from "../../analysis/cfg.ts";
import { Builder } from "../../builder.ts";
import { Cloner } from "../../clone.ts";
import { createBlock, createInstruction, undef } from "../../create.ts";
import { renamePredecessor } from "../../edges.ts";
import { applyReplacements, replace, resolve } from "../../edit.ts";
import {
  type Block,
  type Instruction,
  instructionsOf,
  type IrFunction,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../ir.ts";
import { alignOf, POINTER, sizeOf, VOID } from "../../types.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { removeDeadSymbols } from "./dead-symbols.ts";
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
    const hasPromise = optimizing && fn.parameters.some(({ noAlias }) => noAlias);
    if (!isInlined || callers.length > 1 || hasPromise || node.addressTaken || fn.kernel) {
      if (calls.some((call) => chosen.has(call.operands[0]))) changed = new Expansion(fn, chosen, context).run();
      if (isInlined && optimizing && !fn.kernel && (callers.length > 1 || hasPromise)) {
        changed = clean(fn, context) || changed;
        if (hasPromise) changed = useRestrict(fn, context) || changed;
      }
    }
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
  return [splitAllocas, simplifyFunction, simplifyControlFlow].filter((step) => step(fn, context)).length > 0;
}

/** Those that may stay in memory, and whose end is not marked yet. What is only loaded and stored whole will not stay. */
function variablesToMark({ blocks }: IrFunction): Value[] {
  if (!blocks[0].instructions.some(({ op }) => op === "alloca")) return [];
  const addressed = new Set<Value>();
  const ended = new Set<Value>();
  for (const { op, operands, detail } of instructionsOf({ blocks })) {
    if (op === "lifetime" && detail === "end") ended.add(operands[0]);
    for (let index = op === "load" || op === "store" ? 1 : 0; index < operands.length; index++)
      if (operands[index].op === "alloca") addressed.add(operands[index]);
  }
  return [...addressed].filter((variable) => !ended.has(variable));
}

/** Inlines the chosen callees into one function, and the chosen callees that those bring with them. */
class Expansion {
  private readonly fn: IrFunction;
  private readonly chosen: ReadonlyMap<Value, number>;
  private readonly context: PassContext;
  private readonly builder: Builder;
  private readonly allocas: Instruction[] = [];
  private size = 0;

  constructor(fn: IrFunction, chosen: ReadonlyMap<Value, number>, context: PassContext) {
    this.fn = fn;
    this.chosen = chosen;
    this.context = context;
    this.builder = new Builder(fn);
  }

  run(): true {
    const { fn } = this;
    // This meets the blocks that it adds, too.
    for (const block of fn.blocks) if (block.instructions.some(({ op }) => op === "call")) this.expandBlock(block);
    fn.blocks[0].instructions = this.allocas.concat(fn.blocks[0].instructions);
    analyzeCfg(fn);
    applyReplacements(fn);
    return true;
  }

  private expandBlock(block: Block): void {
    const { builder } = this;
    const pending = builder.rebuild(block).reverse();
    for (let instruction = pending.pop(); instruction; instruction = pending.pop()) {
      const callee = instruction.op === "call" ? this.admit(instruction) : undefined;
      if (!callee) builder.keep(instruction);
      else if (callee.blocks.length === 1 && terminatorOf(callee.blocks[0]).op === "ret") {
        this.spliceBody(instruction, callee, pending);
      } else this.linkBlocks(instruction, callee);
    }
    if (builder.block === block) return;
    for (const successor of successorsOf(builder.block)) renamePredecessor(successor, block, builder.block);
  }

  /** The callee, if this call is to be inlined. */
  private admit(call: Instruction): IrFunction | undefined {
    const { operands, type } = call;
    const size = this.chosen.get(operands[0]);
    if (size === undefined || (this.size > MAX_CALLER_SIZE && size > MAX_TINY_SIZE)) return undefined;
    // A call through a pointer that was cast may have become a direct one.
    const callee = operands[0] as IrFunction;
    if (callee.inline === "never" && !foldsAway(call)) return undefined;
    if (callee.returnType !== type || callee.parameters.length !== operands.length - 1) return undefined;
    if (callee.parameters.some((parameter, index) => parameter.type !== operands[index + 1].type)) return undefined;
    this.size += size;
    return callee;
  }

  private clonerFor(call: Instruction, callee: IrFunction): Cloner {
    const cloner = new Cloner(callee, this.fn);
    callee.parameters.forEach((parameter, index) => cloner.map(parameter, resolve(call.operands[index + 1])));
    return cloner;
  }

  /** Gives library code the position of the user's call, and sets allocas aside. Returns the rest. */
  private adopt(copies: Instruction[], call: Instruction): Instruction[] {
    return copies.filter((copy) => {
      if (copy.position === NO_POSITION) copy.position = call.position;
      if (copy.op !== "alloca") return true;
      copy.block = this.fn.blocks[0];
      this.allocas.push(copy);
      return false;
    });
  }

  /** A callee of one block needs no new ones: its body comes next. */
  private spliceBody(call: Instruction, callee: IrFunction, pending: Instruction[]): void {
    const cloner = this.clonerFor(call, callee);
    const copies = callee.blocks[0].instructions.map((original) => cloner.cloneInstruction(original, call.block));
    const [result] = copies.pop()!.operands;
    if (result) replace(call, result);
    const [starts, ends] = this.marksAround(call, callee, cloner);
    for (const copy of starts.concat(this.adopt(copies, call), ends).reverse()) pending.push(copy);
  }

  private linkBlocks(call: Instruction, callee: IrFunction): void {
    const { fn, builder } = this;
    const cloner = this.clonerFor(call, callee);
    const blocks = cloner.cloneBlocks(callee.blocks);
    const [starts, ends] = this.marksAround(call, callee, cloner);
    for (const block of blocks) {
      block.instructions = this.adopt(block.instructions, call);
      fn.blocks.push(block);
    }
    builder.position = call.position;
    starts.forEach(builder.keep, builder);
    builder.jump(blocks[0]);

    const { type } = call;
    const returning = blocks.filter((block) => terminatorOf(block).op === "ret");
    const results = returning.map((block) => block.instructions.pop()!.operands[0]);
    // SROA gives each field of a struct a phi of its own.
    const slot = type.kind === "struct" && returning.length > 1 ? this.allocateResult(call) : undefined;
    const rest = createBlock(fn, "returned");
    returning.forEach((block, index) => {
      builder.block = block;
      if (slot) builder.store(slot, results[index], slot.detail.align);
      builder.jump(rest);
    });
    fn.blocks.push(rest);
    builder.block = rest;
    if (slot) replace(call, builder.load(type, slot, slot.detail.align));
    else if (type !== VOID)
      replace(call, results.length > 1 ? builder.phi(type, results, returning) : (results[0] ?? undef(type)));
    ends.forEach(builder.keep, builder);
  }

  private marksAround({ block, position }: Instruction, callee: IrFunction, cloner: Cloner): Instruction[][] {
    const variables = variablesToMark(callee).map((variable) => cloner.copyOf(variable));
    return (["start", "end"] as const).map((point) =>
      variables.map((variable) => createInstruction(this.fn, block, "lifetime", VOID, [variable], point, position)),
    );
  }

  private allocateResult({ type, position }: Instruction): Instruction<"alloca"> {
    const { target } = this.context;
    const detail = { size: sizeOf(type, target), align: alignOf(type, target), name: "result" };
    const slot = createInstruction(this.fn, this.fn.blocks[0], "alloca", POINTER.private, [], detail, position);
    this.allocas.push(slot);
    return slot;
  }
}
