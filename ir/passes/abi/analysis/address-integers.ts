/**
 * Addresses held in integers. Arithmetic that moves or aligns an address leaves it in its space; a distance or a few
 * low bits are ordinary numbers; anything else is scrambled, and may turn into any address that went into it.
 */
import { smallConstant } from "../../../analysis/address.ts";
import { Users } from "../../../analysis/users.ts";
import type { Instruction, IrFunction, Value } from "../../../ir.ts";
import { I1, I64, POINTER, VOID } from "../../../types.ts";
import {
  ALL_SPACES,
  ANYWHERE,
  LOWERED,
  movedBy,
  NULL,
  NUMBER,
  ODD,
  SCRAMBLED,
  soleSpace,
  type SpaceSet,
} from "./space-sets.ts";

/** Changing the bits below this takes no address out of its space. */
const MAX_ALIGNMENT = 1 << 16;

/** Whether it may make an address out of something that is not one. */
export function revealsAddress(instruction: Instruction): boolean {
  if (instruction.op === "ptrtoint") return instruction.operands[0].type === POINTER.generic;
  return instruction.op === "asm" && instruction.type.name.includes(I64.name);
}

/** `sources`, and all the numbers computed from them. */
export function addressIntegers(fn: IrFunction, sources: Instruction[]): Set<Value> {
  const integers = new Set<Value>(sources);
  if (sources.length === 0) return integers;
  const users = new Users(fn);
  for (const integer of integers) {
    for (const user of users.of(integer)) {
      if (user.type === I1 || user.type === VOID || user.type.kind === "pointer") continue;
      if (user.op !== "call" && user.row.group !== "memory") integers.add(user);
    }
  }
  return integers;
}

export interface IntegerFacts {
  of(value: Value): SpaceSet;
  /** What any number at all may be, since it may have been read from memory. */
  visible(): SpaceSet;
}

export function evaluateInteger(instruction: Instruction, facts: IntegerFacts): SpaceSet {
  const { op, operands } = instruction;
  const [left, right] = operands;
  if (op === "asm") return ANYWHERE | SCRAMBLED;
  if (op === "ptrtoint") return facts.of(left) | (instruction.type === I64 ? 0 : SCRAMBLED);
  if (op === "phi" || op === "select") {
    const merged = op === "phi" ? operands : operands.slice(1);
    return merged.reduce((set, value) => set | (smallConstant(value) === 0 ? NULL : facts.of(value)), 0);
  }
  if (op === "add") return moved(left, right, 1, facts) | moved(right, left, 1, facts);
  if (op === "sub") return subtracted(left, right, facts);

  const mask = right && smallConstant(right);
  if (mask !== undefined && Math.abs(mask) <= MAX_ALIGNMENT) {
    if (op === "and" && mask < 0) return facts.of(left) & ~ODD;
    if ((op === "or" || op === "xor") && mask >= 0) return facts.of(left);
    if (op === "and" || op === "urem" || op === "srem") return lowBits(left, facts);
    if (undoesDivision(instruction)) return facts.of((left as Instruction).operands[0]);
  }
  // An unknown mask may align the address, or clear it.
  if (op === "and") return ((combined(left, right, facts) | combined(right, left, facts)) & ~ODD) | NULL;
  return scrambled(operands.reduce((set, value) => set | facts.of(value), NUMBER));
}

function scrambled(set: SpaceSet): SpaceSet {
  return set & (ALL_SPACES | SCRAMBLED) ? set | SCRAMBLED : set;
}

/** What `address` brings to an operation that keeps its space as long as `other` is an ordinary number. */
function combined(address: Value, other: Value, facts: IntegerFacts): SpaceSet {
  const set = facts.of(address);
  const otherSet = facts.of(other);
  const kept = set & ~NUMBER;
  return (otherSet & ALL_SPACES ? scrambled(kept) : kept) | (set & otherSet & NUMBER);
}

function moved(address: Value, distance: Value, sign: 1 | -1, facts: IntegerFacts): SpaceSet {
  let set = combined(address, distance, facts);
  if (set & ALL_SPACES) set |= movementOf(distance, sign);
  if (!(set & ANYWHERE) || isShort(distance)) return set;
  // The distance is itself an address if it is added to null, and may bridge two spaces if such a number was stored.
  return set & NULL || facts.visible() & SCRAMBLED ? set | NUMBER : set;
}

function movementOf(distance: Value, sign: 1 | -1): SpaceSet {
  if (distance.op === "mul" || distance.op === "shl") return LOWERED | movedBy(factorOf(distance));
  return movedBy(sign * (smallConstant(distance) ?? NaN));
}

/** Whether it is a constant, or an `int` times the size of something: too little to hold an address. */
function isShort(distance: Value): boolean {
  const isScaled = distance.op === "mul" || distance.op === "shl";
  const count = isScaled && factorOf(distance) <= MAX_ALIGNMENT ? distance.operands[0] : distance;
  return count.op === "constant" || count.op === "sext" || count.op === "zext";
}

/** What it multiplies by, if that is a constant. */
function factorOf({ op, operands }: Instruction): number {
  const amount = smallConstant(operands[1]) ?? Infinity;
  return op === "shl" ? 2 ** amount : Math.abs(amount);
}

function subtracted(left: Value, right: Value, facts: IntegerFacts): SpaceSet {
  const leftSet = facts.of(left);
  const rightSet = facts.of(right);
  if (!(rightSet & (ALL_SPACES | SCRAMBLED))) return moved(left, right, -1, facts);
  const both = leftSet | rightSet;
  return soleSpace(both) && !(both & (NUMBER | SCRAMBLED)) ? NUMBER : scrambled(both);
}

/** The low bits of an address, or of its negation, say nothing of its space. */
function lowBits(value: Value, facts: IntegerFacts): SpaceSet {
  let address = value.op === "trunc" ? value.operands[0] : value;
  if (address.op === "sub" && address.operands[0].op === "constant") address = address.operands[1];
  const set = facts.of(address);
  return set & SCRAMBLED ? set : NUMBER;
}

/** `x / n * n` or `x >> n << n`. */
function undoesDivision(product: Instruction): boolean {
  const [quotient, factor] = product.operands;
  const isPair = (product.op === "mul" && quotient.op === "udiv") || (product.op === "shl" && quotient.op === "lshr");
  return isPair && quotient.operands[1] === factor && factorOf(product) <= MAX_ALIGNMENT;
}
