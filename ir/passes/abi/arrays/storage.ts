/** The places where a column of a table can be kept. */
import { alignUp } from "../../../../support/arithmetic.ts";
import { smallConstant } from "../../../analysis/address.ts";
import type { Builder } from "../../../builder.ts";
import { constant, undef } from "../../../create.ts";
import type { Value } from "../../../ir.ts";
import type { SsaBuilder, Variable } from "../../../ssa.ts";
import { I32, I64, type IntegerType, integerType, type ScalarType, type Type, vectorType } from "../../../types.ts";
import type { Column, Table } from "../analysis/table.ts";

/** The width of a register, and of a bank of shared memory. */
export const WORD = 4;

const MAX_FACTOR_DEPTH = 4;

/** Rows are i32s. */
export interface Storage {
  /** What the SSA builder has to be told of each access. */
  readonly variables: Variable[];
  /** Whether one access may take the cells of several rows, up to a word, as an integer. */
  readonly spansRows?: boolean;
  load(builder: Builder, row: Value, type?: Type): Value;
  store(builder: Builder, row: Value, value: Value): void;
}

/** Narrow cells share words. */
export function wordsIn({ size }: Column, rows: number): number {
  return alignUp(size * rows, WORD) / WORD;
}

export function wordsOf({ columns, rows }: Table): number {
  return columns.reduce((sum, column) => sum + wordsIn(column, rows), 0);
}

export function inRegisters(column: Column, rows: number, ssa: SsaBuilder): Storage {
  if (column.type.kind === "pointer" || rows === 1) return asScalars(column.type, rows, ssa);
  if (column.size >= WORD || rows <= WORD) return asVector(column.type, rows, ssa);
  const words = { start: 0, size: WORD, type: I32 };
  return packed(column, inRegisters(words, wordsIn(column, rows), ssa), wordsIn(column, rows));
}

function asVector(element: Type, rows: number, ssa: SsaBuilder): Storage {
  const vector = ssa.declare(vectorType(element, rows));
  const isOutside = (row: Value): boolean => (smallConstant(row) ?? 0) >>> 0 >= rows;
  return {
    variables: [vector],
    load: (builder, row) =>
      isOutside(row) ? undef(element) : builder.emit("extractelement", element, [vector.value, row], undefined),
    store(builder, row, value) {
      if (isOutside(row)) return;
      ssa.write(vector, builder.emit("insertelement", vector.type, [vector.value, value, row], undefined));
    },
  };
}

/** For pointers, whose spaces and objects can be followed through selects. */
function asScalars(type: Type, rows: number, ssa: SsaBuilder): Storage {
  const variables = Array.from({ length: rows }, () => ssa.declare(type));
  const choose = (builder: Builder, row: Value, index: number, ifChosen: Value, otherwise: Value): Value => {
    if (row.op === "constant") return smallConstant(row) === index ? ifChosen : otherwise;
    if (rows === 1 || otherwise.op === "undef") return ifChosen;
    return builder.select(builder.icmp("eq", row, constant(I32, index)), ifChosen, otherwise);
  };
  return {
    variables,
    load: (builder, row) =>
      variables.reduce((rest: Value, { value }, index) => choose(builder, row, index, value, rest), undef(type)),
    store(builder, row, value) {
      variables.forEach((variable, index) => ssa.write(variable, choose(builder, row, index, value, variable.value)));
    },
  };
}

/** An access that may straddle two words works on both, as one of 64 bits. */
function packed(column: Column, words: Storage, count: number): Storage {
  const locate = (builder: Builder, row: Value, type: Type): { places: Value[]; shift: Value; bits: IntegerType } => {
    const { word, part } = divideRow(builder, row, column);
    const bits = integerType((type as ScalarType).bits);
    const straddles = (factorOf(row) * column.size * 8) % bits.bits !== 0;
    const shift = builder.binary("mul", part, constant(I32, 8 * column.size));
    if (!straddles) return { places: [word], shift, bits };
    // After the last word comes the last again, of which no bit is then taken or changed.
    const next = builder.intrinsic("umin", I32, [
      builder.binary("add", word, constant(I32, 1)),
      constant(I32, count - 1),
    ]);
    return { places: [word, next], shift: builder.cast("zext", shift, I64), bits };
  };
  const read = (builder: Builder, places: Value[]): Value => {
    const [low, high] = places.map((place) => words.load(builder, place));
    if (!high) return low;
    const top = builder.binary("shl", builder.cast("zext", high, I64), constant(I64, 32));
    return builder.binary("or", builder.cast("zext", low, I64), top);
  };
  return {
    variables: words.variables,
    spansRows: true,
    load(builder, row, type = column.type) {
      const { places, shift, bits } = locate(builder, row, type);
      const low = builder.cast("trunc", builder.binary("lshr", read(builder, places), shift), bits);
      return builder.cast("bitcast", low, type);
    },
    store(builder, row, value) {
      const { places, shift, bits } = locate(builder, row, value.type);
      const place = (part: Value): Value => builder.binary("shl", builder.cast("zext", part, shift.type), shift);
      const others = builder.binary("xor", place(constant(bits, -1)), constant(shift.type, -1));
      const kept = builder.binary("and", read(builder, places), others);
      const whole = builder.binary("or", kept, place(builder.cast("bitcast", value, bits)));
      if (places[1])
        words.store(builder, places[1], builder.cast("trunc", builder.binary("lshr", whole, constant(I64, 32)), I32));
      words.store(builder, places[0], builder.cast("trunc", whole, I32));
    },
  };
}

/** A number that the row is plainly a multiple of. */
function factorOf(row: Value, depth = 0): number {
  if (row.op === "constant") return smallConstant(row)!;
  if (depth === MAX_FACTOR_DEPTH || (row.op !== "add" && row.op !== "mul")) return 1;
  const [left, right] = row.operands.map((operand) => factorOf(operand, depth + 1));
  return row.op === "mul" ? Math.imul(left, right) : (left | right) & -(left | right);
}

/** Which word a narrow cell is in, and which part of that word it is. */
function divideRow(builder: Builder, row: Value, { size }: Column): { word: Value; part: Value } {
  const perWord = WORD / size;
  const known = smallConstant(row);
  if (known !== undefined) {
    return { word: constant(I32, Math.floor(known / perWord)), part: constant(I32, known % perWord) };
  }
  return {
    word: builder.binary("lshr", row, constant(I32, Math.log2(perWord))),
    part: builder.binary("and", row, constant(I32, perWord - 1)),
  };
}

/**
 * Laid out `[index][thread]`, where `own` is this thread's first word or wider cell. Whatever rows the lanes of a warp
 * ask for, each stays in its own bank.
 */
export function interleaved(column: Column, own: Value, threads: number): Storage {
  const addressOf = (builder: Builder, row: Value): Value => {
    if (column.size >= WORD) return builder.gep(own, row, threads * column.size);
    const { word, part } = divideRow(builder, row, column);
    return builder.gep(builder.gep(own, word, threads * WORD), part, column.size);
  };
  return {
    variables: [],
    load: (builder, row) => builder.load(column.type, addressOf(builder, row), column.size),
    store: (builder, row, value) => builder.store(addressOf(builder, row), value, column.size),
  };
}
