/**
 * Replaces a loop that runs a known number of times by that many copies of its body.
 *
 *     for (int i = 0; i < 3; i++) sum += a[i];      =>      sum += a[0]; sum += a[1]; sum += a[2];
 *
 * It pays most where the counter indexes a private array, which can then live in registers. Inner loops go first, and
 * the function is cleaned after each level, so that an outer loop is judged, and copied, at its true size. Every thread
 * runs the copies in the same order, so barriers may be copied here.
 */
import { underlyingObject } from "../../analysis/address.ts";
import type { Loop } from "../../analysis/loops.ts";
import { costOf } from "../../analysis/speculation.ts";
import { Duplicator } from "../../duplicate.ts";
import { incomingValue } from "../../edges.ts";
import { type Instruction, type IrFunction, terminatorOf, type Value } from "../../ir.ts";
import { effectsOf } from "../../opcodes.ts";
import { filled } from "../../tables.ts";
import type { Pass, PassContext } from "../pass.ts";
import { simplifyControlFlow } from "../scalar/simplify-cfg.ts";
import { simplifyFunction } from "../simplify/simplify.ts";
import { splitAllocas } from "../sroa/sroa.ts";
import { editDisjointLoops, type Loops, preheaderOf, prepareLoops } from "./prepare.ts";
import { TripCounter } from "./trip-count.ts";

export const unrollLoops: Pass = { name: "unroll-loops", scope: "function", run: unroll };

/** Limits on a loop's cost once it is unrolled. */
const MAX_COST = 400;
const MAX_COST_FOR_ARRAYS = 6000;
const MAX_COST_FOR_PRAGMA = 50_000;
/** A larger array would not fit in a thread's registers anyway. */
const MAX_ARRAY_BYTES = 1024;
/** Limits on the whole function: instructions copied, and levels of nesting. */
const MAX_COPIED_INSTRUCTIONS = 400_000;
const MAX_ROUNDS = 12;

function unroll(fn: IrFunction, context: PassContext): boolean {
  const lastId = fn.valueCount + MAX_COPIED_INSTRUCTIONS;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const loops = prepareLoops(fn);
    if (!loops) return round > 0;
    if (!unrollOneLevel(fn, context, loops, lastId)) return round > 0 || loops.changed;
    simplifyFunction(fn, context);
    simplifyControlFlow(fn);
    if (splitAllocas(fn, context)) simplifyFunction(fn, context);
  }
  return true;
}

function unrollOneLevel(fn: IrFunction, { target, remark }: PassContext, loops: Loops, lastId: number): boolean {
  const counter = new TripCounter(fn, target, loops);
  const duplicator = new Duplicator(fn);
  const kinds = filled<Dependence>(fn.valueCount, "other");
  const changed = editDisjointLoops(loops.forest, (loop) => {
    const { header, blocks } = loop;
    if (header.unroll === 1) return false;
    const { cost, indexesArray } = estimate(loop, kinds);
    const allowed = header.unroll ? MAX_COST_FOR_PRAGMA : indexesArray ? MAX_COST_FOR_ARRAYS : MAX_COST;
    const length = blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
    const requested = typeof header.unroll === "number" ? header.unroll : Infinity;
    const count = counter.count(
      loop,
      Math.min(Math.max(allowed / cost, 1), (lastId - fn.valueCount) / length, requested),
    );
    if (!count) {
      if (header.unroll === "full" && loop.children.length === 0) {
        remark?.(terminatorOf(header).position, "loop not fully unrolled: its trip count is unknown or too large");
      }
      return false;
    }
    const latch = blocks.indexOf(loop.latches[0]);
    let from = preheaderOf(loop);
    for (let trip = 0; trip < count.backEdges; trip++) from = duplicator.peel(blocks, from)[latch];
    duplicator.peel(blocks, from);
    return true;
  });
  if (changed) duplicator.finish();
  return changed;
}

/** A value that unrolling makes a constant, one that it only brings closer to being one, or neither. */
type Dependence = "folds" | "counted" | "other";

/** The cost of one iteration once it is unrolled, and whether the counter indexes a private array. */
function estimate(loop: Loop, kinds: Dependence[]): { cost: number; indexesArray: boolean } {
  const kindOf = ({ op, id }: Value): Dependence => (op === "constant" ? "folds" : id >= 0 ? kinds[id] : "other");
  let cost = 1;
  let indexesArray = false;
  for (const block of loop.blocks) {
    for (const instruction of block.instructions) {
      const { op, id, operands } = instruction;
      if (op === "phi") {
        const start = block === loop.header ? incomingValue(instruction, preheaderOf(loop)) : undefined;
        const innerCounter = !start && operands.some((operand) => kindOf(operand) !== "other");
        kinds[id] = start?.op === "constant" ? "folds" : innerCounter ? "counted" : "other";
        indexesArray ||= start !== undefined && isSmallArray(start);
      } else if (op === "gep" && kindOf(operands[1]) !== "other") {
        indexesArray ||= isSmallArray(operands[0]);
      } else if (!effectsOf(instruction) || op === "condbr" || isDivision(instruction)) {
        const folds = operands.length > 0 && operands.every((operand) => kindOf(operand) === "folds");
        kinds[id] = folds ? "folds" : operands.some((operand) => kindOf(operand) !== "other") ? "counted" : "other";
      }
      if (kinds[id] !== "folds" && !(op === "gep" && kindOf(operands[1]) === "folds")) cost += costOf(instruction);
    }
  }
  for (const block of loop.blocks) for (const { id } of block.instructions) kinds[id] = "other";
  return { cost, indexesArray };
}

function isDivision({ op }: Instruction): boolean {
  return op === "udiv" || op === "sdiv" || op === "urem" || op === "srem";
}

function isSmallArray(pointer: Value): boolean {
  const object = underlyingObject(pointer);
  return object.op === "alloca" && object.detail.size <= MAX_ARRAY_BYTES;
}
