/**
 * Puts the bodies of callees in the place of their calls, in one function. inline.ts chooses which.
 *
 * The callee's variables become the caller's. Marks around the body keep what a stack would have shown: that their
 * bytes are free before the call and after it.
 */
import { NO_POSITION } from "../../../support/source.ts";
import type { Target } from "../../../support/target.ts";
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

/** Gives the callee, if a call is to be inlined. It is also asked about the calls that the bodies bring with them. */
type Choice = (call: Instruction) => IrFunction | undefined;

export function inlineBodies(fn: IrFunction, choose: Choice, target: Target): true {
  return new Expansion(fn, choose, target).run();
}

class Expansion {
  private readonly fn: IrFunction;
  private readonly choose: Choice;
  private readonly target: Target;
  private readonly builder: Builder;
  private readonly allocas: Instruction[] = [];

  constructor(fn: IrFunction, choose: Choice, target: Target) {
    this.fn = fn;
    this.choose = choose;
    this.target = target;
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
      const callee = instruction.op === "call" ? this.choose(instruction) : undefined;
      if (!callee) builder.keep(instruction);
      else if (callee.blocks.length === 1 && terminatorOf(callee.blocks[0]).op === "ret") {
        this.spliceBody(instruction, callee, pending);
      } else this.linkBlocks(instruction, callee);
    }
    if (builder.block === block) return;
    for (const successor of successorsOf(builder.block)) renamePredecessor(successor, block, builder.block);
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
    const { target } = this;
    const detail = { size: sizeOf(type, target), align: alignOf(type, target), name: "result" };
    const slot = createInstruction(this.fn, this.fn.blocks[0], "alloca", POINTER.private, [], detail, position);
    this.allocas.push(slot);
    return slot;
  }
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
