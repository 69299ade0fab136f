/** Recognises a loop that is left only at its end, when a value that moves evenly reaches a bound. */
import type { IntegerPredicate } from "../../../support/arithmetic.ts";
import { smallConstant } from "../../analysis/address.ts";
import type { Loop, LoopForest } from "../../analysis/loops.ts";
import { incomingValue } from "../../edges.ts";
import { Flag, type Instruction, terminatorOf, type Value } from "../../ir.ts";
import { conjunctsOf } from "../../patterns.ts";
import { INVERSE, isLess, SWAPPED } from "../../predicates.ts";
import { I32, I64 } from "../../types.ts";

/** A value that is `scale` times a counter, plus something invariant. */
interface Progression {
  readonly phi: Instruction<"phi">;
  /** The phi plus `step`, which is its value in the next iteration. */
  readonly next: Instruction;
  readonly step: Value;
  /** 1 unless the step is a constant. */
  readonly scale: number;
  /** How the counter is widened, if it is. */
  readonly extension: "sext" | "zext";
}

/** The loop goes on only if `tested` is `predicate` to `bound`. */
export interface Limit extends Progression {
  readonly tested: Instruction;
  readonly predicate: IntegerPredicate;
  readonly bound: Value;
  /** Which way it must move to reach the bound. */
  readonly rises: boolean;
}

const MAX_DEPTH = 4;
const MAX_SCALE = 2 ** 16;

/** Gives nothing unless these are all that can end the loop. */
export function limitsOf(loop: Loop, forest: LoopForest): Limit[] | undefined {
  const [latch] = loop.latches;
  const { op, operands, targets } = terminatorOf(latch);
  const exiting = forest.exitingBlocks(loop);
  if (op !== "condbr" || exiting.length !== 1 || exiting[0] !== latch) return undefined;
  const stays = targets[0] === loop.header;
  const limits = (conjunctsOf(operands[0], stays) ?? operands).map((test) => limitOf(test, stays, loop, forest));
  return limits.every((limit) => limit !== undefined) ? limits : undefined;
}

function limitOf(test: Value, stays: boolean, loop: Loop, forest: LoopForest): Limit | undefined {
  if (test.op !== "icmp") return undefined;
  const isSwapped = forest.isInvariant(loop, test.operands[0]);
  const [tested, bound] = isSwapped ? test.operands.toReversed() : test.operands;
  const progression = forest.isInvariant(loop, bound) && progressionOf(tested, loop, forest);
  if (!progression) return undefined;
  const written = isSwapped ? SWAPPED[test.detail] : test.detail;
  const predicate = stays ? written : INVERSE[written];
  const { step, scale } = progression;
  const rises = step.op !== "constant" || Number(step.value) * scale > 0;
  const approaches = predicate === "ne" || (predicate !== "eq" && isLess(predicate) === rises);
  return approaches ? { ...progression, tested: tested as Instruction, predicate, bound, rises } : undefined;
}

/** Follows the one operand that varies down to the counter. */
function progressionOf(root: Value, loop: Loop, forest: LoopForest): Progression | undefined {
  let [value, scale, neededFlag] = [root, 1, 0];
  let extension: Progression["extension"] = "sext";
  const isExact = ({ flags }: Instruction): boolean => (flags & neededFlag) === neededFlag;
  for (let depth = 0; value.op !== "phi"; depth++) {
    if (depth === MAX_DEPTH || forest.isInvariant(loop, value) || !isWord(value)) return undefined;
    const { op, operands } = value as Instruction;
    const [varying, other] = operands.filter((operand) => !forest.isInvariant(loop, operand));
    if (!varying || other) return undefined;
    if (op === "sext" || op === "zext") {
      [extension, neededFlag] = [op, op === "sext" ? Flag.NoSignedWrap : Flag.NoUnsignedWrap];
    } else scale *= isExact(value as Instruction) ? factorOf(value as Instruction, varying) : NaN;
    value = varying;
  }
  if (value.block !== loop.header || !isWord(value) || !(scale !== 0 && Math.abs(scale) <= MAX_SCALE)) return undefined;
  const next = incomingValue(value, loop.latches[0]);
  if (next.op !== "add" || !next.operands.includes(value) || !isExact(next)) return undefined;
  const step = next.operands[next.operands[0] === value ? 1 : 0];
  if (!forest.isInvariant(loop, step) || (step.op !== "constant" && scale !== 1)) return undefined;
  return extension === "zext" && step.op === "constant" && step.value < 0
    ? undefined
    : { phi: value, next, step, scale, extension };
}

function isWord({ type }: Value): boolean {
  return type === I32 || type === I64;
}

/** How far an instruction's result moves when its operand moves by 1. NaN if that is not a constant. */
function factorOf({ op, operands: [, right] }: Instruction, varying: Value): number {
  if (op === "add" || op === "sub") return op === "sub" && varying === right ? -1 : 1;
  const amount = op === "mul" || op === "shl" ? smallConstant(right) : undefined;
  return amount === undefined || amount < 0 ? NaN : op === "mul" ? amount : 2 ** amount;
}
