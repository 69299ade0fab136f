/** The operands that a PTX instruction can compute for itself, so that they need no register of their own. */
import { countUses } from "../../ir/analysis/users.ts";
import { type Instruction, type IrFunction, isInstruction, type Value } from "../../ir/ir.ts";
import { Effect, INTRINSICS } from "../../ir/intrinsics.ts";
import { isNumber } from "../../ir/patterns.ts";
import { filled } from "../../ir/tables.ts";
import { F32, I1, I8, I16, I32, I64 } from "../../ir/types.ts";

const NONE = 0;
const FIRST = 1;
const SECOND = 2;

/** Tables by value id. */
export interface Matches {
  /** A bit for each operand that the instruction absorbs: it reads that operand's own operands instead. */
  readonly absorbed: number[];
  /** Whether anything reads the value from a register. If not, and it has no effect, it needs no code. */
  readonly isRead: boolean[];
  /** Whether it is a load of an `i8` or an `i16` that is only wanted sign-extended, which `ld` can do. */
  readonly isSignedLoad: boolean[];
}

export function matchPatterns(fn: IrFunction): Matches {
  const useCounts = countUses(fn);
  const absorbed = filled(fn.valueCount, NONE);
  const isRead = filled(fn.valueCount, false);
  const isSignedLoad = filled(fn.valueCount, false);
  for (const block of fn.blocks) {
    for (const instruction of block.instructions) {
      const mask = (absorbed[instruction.id] = absorbedOperands(instruction, useCounts));
      const { op, operands } = instruction;
      if (op === "sext" && isNarrowLoad(operands[0])) isSignedLoad[operands[0].id] = useCounts[operands[0].id] === 1;
      for (let index = 0; index < operands.length; index++) {
        const { id } = operands[index];
        if (id >= 0 && (index > 1 || !((mask >> index) & 1))) isRead[id] = true;
      }
    }
  }
  return { absorbed, isRead, isSignedLoad };
}

export function absorbs({ id, operands }: Instruction, operand: Value, absorbed: readonly number[]): boolean {
  return (
    ((absorbed[id] & FIRST) !== 0 && operands[0] === operand) ||
    ((absorbed[id] & SECOND) !== 0 && operands[1] === operand)
  );
}

function absorbedOperands(instruction: Instruction, useCounts: readonly number[]): number {
  const { operands, type } = instruction;
  switch (instruction.op) {
    // [base+offset]
    case "load":
    case "store":
    case "atomicrmw":
    case "cmpxchg":
      return constantOffsetOf(operands[0]) === undefined ? NONE : FIRST;
    // mul.wide, then add
    case "gep":
      return isWidenedWord(operands[1]) && instruction.detail.stride < 2 ** 31 ? SECOND : NONE;
    // mad.lo
    case "add":
      if (type === I1) return NONE;
      if (isOwnProduct(operands[0], instruction, useCounts)) return FIRST;
      return isOwnProduct(operands[1], instruction, useCounts) ? SECOND : NONE;
    // mov {low, high}
    case "or":
      if (isPairOfHalves(operands[0], operands[1])) return SECOND;
      return isPairOfHalves(operands[1], operands[0]) ? FIRST : NONE;
    // mul.wide
    case "mul":
      if (!isWideProduct(instruction)) return NONE;
      return operands[1].op === "constant" ? FIRST : FIRST | SECOND;
    case "shl":
      if (isWidenedWord(operands[0]) && operands[1].op === "constant" && isBetween(operands[1], 0, 30)) return FIRST;
      return isWidenedWord(operands[1]) ? SECOND : NONE;
    // A shift's count has 32 bits.
    case "lshr":
    case "ashr":
      return isWidenedWord(operands[1]) ? SECOND : NONE;
    case "intrinsic":
      if (instruction.detail.name === "minnum") return isSaturation(instruction) ? FIRST : NONE;
      // So has a lane mask.
      return takesLaneMask(instruction) && isWidenedWord(operands[0]) ? FIRST : NONE;
    default:
      return NONE;
  }
}

/** How far a `gep` moves its base, if an address can say so. */
export function constantOffsetOf(pointer: Value): number | undefined {
  if (pointer.op !== "gep" || pointer.operands[1].op !== "constant") return undefined;
  const offset = Number(pointer.operands[1].value) * pointer.detail.stride;
  return (offset | 0) === offset ? offset : undefined;
}

function takesLaneMask({ detail, operands }: Instruction<"intrinsic">): boolean {
  return (INTRINSICS[detail.name].effects & Effect.Convergent) !== 0 && operands[0]?.type === I64;
}

function isWidenedWord(value: Value): value is Instruction<"zext" | "sext"> {
  return (value.op === "zext" || value.op === "sext") && value.type === I64 && value.operands[0].type === I32;
}

function isNarrowLoad({ op, type }: Value): boolean {
  return op === "load" && (type === I8 || type === I16);
}

function isPairOfHalves(low: Value, high: Value): boolean {
  const isHalf = low.op === "zext" && low.type === I32 && low.operands[0].type === I16;
  return isHalf && high.op === "shl" && isNumber(high.operands[1], 16);
}

function isBetween(value: Value, low: number, high: number): boolean {
  return value.op === "constant" && value.value >= low && value.value <= high;
}

function isWideProduct({ operands: [left, right] }: Instruction): boolean {
  if (!isWidenedWord(left)) return false;
  if (isWidenedWord(right)) return left.op === right.op;
  return left.op === "zext" ? isBetween(right, 0, 2 ** 32 - 1) : isBetween(right, -(2 ** 31), 2 ** 31 - 1);
}

/** A product from another block may have been hoisted out of a loop. */
function isOwnProduct(value: Value, user: Instruction, useCounts: readonly number[]): boolean {
  if (!isInstruction(value) || value.op !== "mul") return false;
  return useCounts[value.id] === 1 && value.block === user.block && !isWideProduct(value);
}

/** `min(max(x, 0), 1)` */
function isSaturation({ type, operands: [inner, high] }: Instruction): boolean {
  if (type !== F32 || !isNumber(high, 1) || inner.op !== "intrinsic" || inner.detail.name !== "maxnum") return false;
  const low = inner.operands[1];
  return low.op === "constant" && Object.is(low.value, 0);
}
