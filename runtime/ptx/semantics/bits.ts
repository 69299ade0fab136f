/** Logic, shifts and bit-fields. They are built from the IR's own, which follow uninitialised bits one by one. */
import { constant } from "../../../ir/create.ts";
import type { Value } from "../../../ir/ir.ts";
import { I32 } from "../../../ir/types.ts";
import type { Operation, Semantics } from "../operation.ts";
import { storageOf, U32 } from "../types.ts";

const not = (op: Operation, value: Value): Value => op.binary("xor", value, -1);

/** A shift's count is written as 32 bits, but for a shift of 16 `ptxas` keeps only the low 16. */
const count = (op: Operation, place: number): Value => op.resize(op.bits(place, U32), storageOf(op.type));

const lowOnes = (op: Operation, length: Value): Value => not(op, op.binary("shl", constant(length.type, -1), length));

function merge(op: Operation, mask: Value, whereSet: Value, whereClear: Value): Value {
  return op.binary("or", op.binary("and", whereSet, mask), op.binary("and", whereClear, not(op, mask)));
}

function extractField(op: Operation): void {
  const [start, length] = [2, 3].map((place) => op.binary("and", count(op, place), 0xff));
  const shifted = op.binary(op.type.kind === "s" ? "ashr" : "lshr", op.bits(1), start);
  const mask = lowOnes(op, length);
  if (op.type.kind !== "s") return op.result(op.binary("and", shifted, mask));
  const top = op.binary("and", op.binary("ashr", shifted, op.binary("sub", length, 1)), 1);
  const sign = op.select(op.compare("eq", length, 0), 0, op.binary("sub", constant(top.type, 0), top));
  op.result(merge(op, mask, shifted, sign));
}

function insertField(op: Operation): void {
  const [start, length] = [3, 4].map((place) => op.binary("and", count(op, place), 0xff));
  op.result(merge(op, op.binary("shl", lowOnes(op, length), start), op.binary("shl", op.bits(1), start), op.bits(2)));
}

function findTopBit(op: Operation): void {
  const value = op.bits(1);
  const magnitude = op.type.kind === "s" ? op.binary("xor", value, op.binary("ashr", value, 63)) : value;
  const zeros = op.resize(op.call("ctlz", [magnitude]), I32);
  const found = op.take("shiftamt") ? zeros : op.binary("xor", zeros, op.type.bits - 1);
  op.result(op.select(op.compare("eq", magnitude, 0), -1, found));
}

/** The selectors that each mode stands for, by the low two bits of the third operand. */
const PERMUTATIONS = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

function permute(op: Operation): void {
  const mode = op.pick(PERMUTATIONS);
  const selectors = mode ? op.native(I32, [op.bits(3)], { compute: (choice: number) => mode[choice & 3] }) : op.bits(3);
  const bytes = op.call("byte.permute", [op.bits(1), op.bits(2), op.binary("and", selectors, 0x7777)]);
  if (selectors.op === "constant" && !(Number(selectors.value) & 0x8888)) return op.result(bytes);
  // A selector's top bit asks for the byte's sign, eight times over.
  const parts = op.split(bytes, 4).map((byte, index) => {
    const wantsSign = op.compare("ne", op.binary("and", selectors, 8 << (4 * index)), 0);
    return op.select(wantsSign, op.binary("ashr", byte, 7), byte);
  });
  op.result(op.join(parts));
}

/** The table is taken apart on each operand in turn, as a tree of multiplexers. */
function lookUp(op: Operation, table: number, inputs: Value[]): Value {
  if (inputs.length === 0) return constant(I32, -(table & 1));
  const [first, ...rest] = inputs;
  return merge(op, first, lookUp(op, table >> (1 << rest.length), rest), lookUp(op, table, rest));
}

function funnelShift(op: Operation): void {
  const [low, high, distance] = [1, 2, 3].map((place) => op.bits(place));
  const left = op.pick({ l: true, r: false });
  const shifted = op.call(left ? "fshl" : "fshr", [high, low, distance]);
  const clamps = op.pick({ clamp: true, wrap: false });
  op.result(clamps ? op.select(op.compare("ugt", distance, 31), left ? low : high, shifted) : shifted);
}

function limited(op: Operation, places: number[]): Value[] {
  const wraps = op.pick({ clamp: false, wrap: true });
  return places.map((place) => (wraps ? op.binary("and", op.bits(place), 31) : op.call("umin", [op.bits(place), 32])));
}

/** The place of the nth set bit from `base`, upwards or downwards by the sign of `nth`. */
function findNthSet(mask: number, base: number, nth: number): number {
  if (nth === 0) return (mask >>> base) & 1 ? base : -1;
  for (let place = base, left = Math.abs(nth); place >= 0 && place < 32; place += Math.sign(nth)) {
    if ((mask >>> place) & 1 && --left === 0) return place;
  }
  return -1;
}

export const BIT_OPERATIONS: Semantics = {
  and: (op) => op.map((a, b) => op.binary("and", a, b)),
  or: (op) => op.map((a, b) => op.binary("or", a, b)),
  xor: (op) => op.map((a, b) => op.binary("xor", a, b)),
  not: (op) => op.map((a) => not(op, a)),
  cnot: (op) => op.map((a) => op.compare("eq", a, 0)),
  lop3: (op) =>
    op.map((a, b, c, table) => (table.op === "constant" ? lookUp(op, Number(table.value), [a, b, c]) : op.refuse())),
  shl: (op) => op.result(op.binary("shl", op.bits(1), count(op, 2))),
  shr: (op) => op.result(op.binary(op.type.kind === "s" ? "ashr" : "lshr", op.bits(1), count(op, 2))),
  shf: funnelShift,
  popc: (op) => op.map((a) => op.call("ctpop", [a])),
  clz: (op) => op.map((a) => op.call("ctlz", [a])),
  brev: (op) => op.map((a) => op.call("bitreverse", [a])),
  bfind: findTopBit,
  fns: (op) => op.map((...sources) => op.native(I32, sources, { compute: findNthSet })),
  bfe: extractField,
  bfi: insertField,
  prmt: permute,
  bmsk: (op) => {
    const [start, length] = limited(op, [1, 2]);
    op.result(op.binary("shl", lowOnes(op, length), start));
  },
  szext: (op) => {
    const [length] = limited(op, [2]);
    const spare = op.binary("sub", constant(I32, 32), length);
    op.result(op.binary(op.type.kind === "s" ? "ashr" : "lshr", op.binary("shl", op.bits(1), spare), spare));
  },
};
