/**
 * The tensor cores: `wmma`, `mma` and `ldmatrix`.
 *
 * One rule gives every layout that the ISA lists for `mma`, and serves for `wmma`, whose layouts it leaves open. A
 * matrix is cut into tiles of 8 rows, taken downwards first. In a tile, four lanes share a row, and each has a `run` of
 * elements: a register's worth, or two of an accumulator. B is held transposed, so that K runs along the rows of both
 * operands. Products are summed exactly and rounded once, where the hardware's last bit is not specified.
 */
import { constant } from "../../../ir/create.ts";
import { spaceOf, type Value } from "../../../ir/ir.ts";
import { arrayType, I32, integerType, VOID } from "../../../ir/types.ts";
import { type Scalar, wrap } from "../../../support/arithmetic.ts";
import type { Thread } from "../../cpu/thread.ts";
import { FROM_BITS, TO_BITS } from "../../executor/values.ts";
import { decodeBfloat } from "../narrow-floats.ts";
import type { Operation, Semantics } from "../operation.ts";
import { B32, B64, PTX_TYPES, type PtxType, storageOf } from "../types.ts";
import { ALL_LANES } from "./collectives.ts";

interface Fragment {
  type: PtxType;
  rows: number;
  columns: number;
  run: number;
}

const DECODE: Record<string, ((bits: never) => number) | undefined> = {
  ...FROM_BITS,
  bf16: decodeBfloat,
  tf32: (bits: number) => FROM_BITS.f32(bits & ~0x1fff),
  s8: (bits: number) => bits,
  u8: (bits: number) => bits & 0xff,
  s32: (bits: number) => bits,
};

const registerOf = ({ bits }: PtxType): PtxType => (bits === 64 ? B64 : B32);
const perRegister = (type: PtxType): number => registerOf(type).bits / type.bits;

/** Takes the instruction's shape, and gives the fragment of each matrix. */
function shapeOf(op: Operation): (matrix: string, type: PtxType | undefined) => Fragment {
  const [, m, n, k] = (/\bm(\d+)n(\d+)k(\d+)\b/.exec([...op.modifiers].join()) ?? op.refuse()).map(Number);
  op.ignore(/^(m\d+n\d+k\d+|sync|aligned|rn)$/);
  return (matrix, type) => {
    if (!type || !DECODE[type.name]) op.refuse();
    const isOperand = matrix === "a" || matrix === "b";
    const fragment = {
      type,
      rows: matrix === "b" ? n : m,
      columns: isOperand ? k : n,
      run: isOperand ? perRegister(type) : 2,
    };
    return fragment.columns < 4 * fragment.run ? op.refuse() : fragment;
  };
}

/** Where lane 0 has an element. Another lane's is `lane >> 2` rows and `lane & 3` runs further on. */
function placeOf({ rows, columns, run }: Fragment, element: number): [row: number, column: number] {
  // A fragment may hold each element more than once.
  const tile = Math.floor(element / run) % ((rows * columns) / (32 * run));
  return [8 * (tile % (rows / 8)), 4 * run * Math.floor(tile / (rows / 8)) + (element % run)];
}

function indexOf(fragment: Fragment, lane: number, element: number): number {
  const [row, column] = placeOf(fragment, element);
  return (row + (lane >> 2)) * fragment.columns + column + (lane & 3) * fragment.run;
}

const elementsOf = (op: Operation, place: number, { type }: Fragment): Value[] =>
  op.parts(place).flatMap((part) => op.split(op.bits(part, registerOf(type)), perRegister(type)));

function writeElements(op: Operation, { type }: Fragment, element: (index: number) => Value): void {
  const count = perRegister(type);
  op.parts(0).forEach((register, index) => {
    op.result(op.join(Array.from({ length: count }, (_, part) => element(index * count + part))), register);
  });
}

/** The lane's row in a tile, and its place among the four that share the row. */
function laneInTile(op: Operation): [Value, Value] {
  const lane = op.builder.intrinsic("lane.id", I32, []);
  return [op.binary("lshr", lane, 2), op.binary("and", lane, 3)];
}

const meet = (op: Operation): void => void op.builder.intrinsic("warp.barrier", VOID, [ALL_LANES]);

function loadOrStore(op: Operation): void {
  const stores = op.pick({ load: false, store: true }) ?? op.refuse();
  const matrix = op.pick({ a: "a", b: "b", c: "c", d: "d" }) ?? op.refuse();
  const fragment = shapeOf(op)(matrix, op.type);
  const byRows = op.pick({ row: true, col: false }) !== (matrix === "b");
  const base = op.address(stores ? 0 : 1, op.space());
  const stride = op.operands[2] ? op.bits(2, B32) : constant(I32, byRows ? fragment.columns : fragment.rows);
  const [firstRow, quarter] = laneInTile(op);
  const size = op.type.bits / 8;
  const addressOf = (element: number): Value => {
    const [down, across] = placeOf(fragment, element);
    const place = [op.binary("add", firstRow, down), op.binary("add", op.binary("mul", quarter, fragment.run), across)];
    const [outer, inner] = byRows ? place : place.toReversed();
    return op.builder.gep(base, op.binary("add", op.binary("mul", outer, stride), inner), size);
  };
  meet(op);
  if (stores)
    elementsOf(op, 1, fragment).forEach((value, element) => op.builder.store(addressOf(element), value, size));
  else writeElements(op, fragment, (element) => op.builder.load(storageOf(op.type), addressOf(element), size));
  meet(op);
}

function multiply(op: Operation): void {
  op.ignore(/^(row|col)$/);
  const half = PTX_TYPES.get("f16");
  const types = op.types.length === 2 ? [op.types[0], half, half, op.types[1]] : op.types;
  const fragmentOf = shapeOf(op);
  const [d, a, b, c] = [..."dabc"].map((matrix, index) => fragmentOf(matrix, types[index]));
  const sources = [a, b, c].map((fragment, index) => elementsOf(op, index + 1, fragment));
  const count = op.parts(0).length * perRegister(d.type);
  const saturates = op.take("satfinite");
  const encode = (sum: number): Scalar =>
    d.type.kind === "f"
      ? TO_BITS[d.type.name as "f32"](sum)
      : wrap("i32", saturates ? Math.max(Math.min(sum, 2 ** 31 - 1), -(2 ** 31)) : sum);

  const combine = (threads: Thread[]): void => {
    let start = 0;
    const [left, right, sums] = [a, b, c].map((fragment, which) => {
      const matrix = new Float64Array(fragment.rows * fragment.columns);
      for (let element = 0; element < sources[which].length; element++, start++) {
        for (const { lane, operands } of threads) {
          matrix[indexOf(fragment, lane, element)] = DECODE[fragment.type.name]!(operands[start] as never);
        }
      }
      return matrix;
    });
    const depth = a.columns;
    for (let index = 0; index < sums.length; index++) {
      const [row, column] = [Math.floor(index / c.columns), index % c.columns];
      for (let k = 0; k < depth; k++) sums[index] += left[row * depth + k] * right[column * depth + k];
    }
    for (const thread of threads) {
      thread.reply = Array.from({ length: count }, (_, element) => encode(sums[indexOf(d, thread.lane, element)]));
    }
  };
  const stop = { kind: "sync", name: "mma", masked: true, combine } as const;
  const result = op.native(arrayType(storageOf(d.type), count), [ALL_LANES, ...sources.flat()], stop);
  writeElements(op, d, (element) => op.builder.extractValue(result, element));
}

/** Each matrix is 8 by 8 halves, and eight lanes give the addresses of its rows. */
function moveMatrices(op: Operation): void {
  const stores = op.opcode === "stmatrix";
  const { builder } = op;
  op.ignore(/^(sync|aligned|m8n8|x[124])$/);
  const transposes = op.take("trans");
  const given = op.address(stores ? 0 : 1, op.space());
  const shared = spaceOf(given) === "generic" ? builder.addressIn("shared", given) : given;
  const offset = builder.cast("ptrtoint", shared, I32);
  const [group, quarter] = laneInTile(op);
  const addressOf = (element: number): Value => {
    const place = [group, op.binary("add", op.binary("shl", quarter, 1), element % 2)];
    const [row, column] = transposes ? place.toReversed() : place;
    const lane = op.binary("add", row, 8 * (element >> 1));
    const rowAddress = builder.intrinsic("shuffle.index", I32, [ALL_LANES, offset, lane, constant(I32, 32)]);
    return builder.gep(op.toPointer(rowAddress, "shared"), column, 2);
  };
  const fragment = { type: op.type, rows: 8, columns: 8, run: 2 };
  if (stores) elementsOf(op, 1, fragment).forEach((value, element) => builder.store(addressOf(element), value, 2));
  else writeElements(op, fragment, (element) => builder.load(integerType(16), addressOf(element), 2));
  meet(op);
}

export const MATRICES: Semantics = {
  wmma: (op) => (op.take("mma") ? multiply(op) : loadOrStore(op)),
  mma: multiply,
  ldmatrix: moveMatrices,
  stmatrix: moveMatrices,
};
