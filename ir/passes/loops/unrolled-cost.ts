/** What one iteration of a loop would cost if the loop were unrolled, and whether that would free a private array. */
import { underlyingObject } from "../../analysis/address.ts";
import type { Loop } from "../../analysis/loops.ts";
import { costOf } from "../../analysis/speculation.ts";
import { incomingValue, phisOf } from "../../edges.ts";
import type { Instruction, Value } from "../../ir.ts";
import { isPure } from "../../opcodes.ts";
import { preheaderOf } from "./prepare.ts";

interface UnrolledCost {
  readonly cost: number;
  /** Of the private arrays that it indexes, how many would fit in registers. A table of constants is "some". */
  readonly frees: "all" | "some" | "none";
}

/** A value that unrolling makes a constant, or one that it only brings closer to being one. */
type Dependence = "folds" | "counted";

/** Larger arrays, taken together, would not fit in a thread's registers anyway. */
const MAX_ARRAY_BYTES = 896;

export function unrolledCost(loop: Loop): UnrolledCost {
  const phis = phisOf(loop.header);
  const startOf = (phi: Instruction): Value => incomingValue(phi, preheaderOf(loop));
  // A sum starts at a constant too, but a counter also stays one.
  const candidates = phis.filter((phi) => startOf(phi).op === "constant");
  let dependences = trace(loop, candidates);
  const counters = candidates.filter(
    (phi) => dependenceOf(incomingValue(phi, loop.latches[0]), dependences) === "folds",
  );
  if (counters.length < candidates.length) dependences = trace(loop, counters);

  let cost = 1;
  let readsTable = false;
  const objects = new Set(phis.map((phi) => underlyingObject(startOf(phi))));
  for (const { instructions } of loop.blocks) {
    for (const instruction of instructions) {
      const index = instruction.op === "gep" ? dependences.get(instruction.operands[1]) : undefined;
      readsTable ||= instruction.op === "load" && dependences.get(instruction) === "folds";
      if (index) objects.add(underlyingObject(instruction));
      if (index !== "folds" && dependences.get(instruction) !== "folds") cost += costOf(instruction);
    }
  }
  const sizes = [...objects].map((object) => (object.op === "alloca" ? object.detail.size : 0));
  const bytes = sizes.reduce((sum, size) => sum + (size <= MAX_ARRAY_BYTES ? size : 0), 0);
  if (bytes > 0) return { cost, frees: bytes <= MAX_ARRAY_BYTES ? "all" : "some" };
  return { cost, frees: readsTable ? "some" : "none" };
}

function trace({ header, blocks }: Loop, counters: Instruction[]): Map<Value, Dependence> {
  const dependences = new Map<Value, Dependence>(counters.map((counter) => [counter, "folds"]));
  for (const block of blocks) {
    for (const instruction of block.instructions) {
      const { op, operands } = instruction;
      if ((op === "phi" && block === header) || !operands.some((operand) => dependences.has(operand))) continue;
      const folds = op !== "phi" && operands.every((operand) => dependenceOf(operand, dependences) === "folds");
      if (isPure(instruction)) dependences.set(instruction, folds ? "folds" : "counted");
      else if (folds && (op === "load" || op === "condbr")) dependences.set(instruction, "folds");
    }
  }
  return dependences;
}

/** A load from a known place in a table that nothing writes is a constant too. */
function dependenceOf(value: Value, dependences: Map<Value, Dependence>): Dependence | undefined {
  return value.op === "constant" || (value.op === "global" && value.immutable) ? "folds" : dependences.get(value);
}
