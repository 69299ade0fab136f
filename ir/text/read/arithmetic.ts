/** The instructions that compute with numbers and vectors. */
import {
  type BinaryOperator,
  FLOAT_COMPARISONS,
  type FloatPredicate,
  type IntegerPredicate,
} from "../../../support/arithmetic.ts";
import { constant, FALSE, TRUE, undef } from "../../create.ts";
import { type CastOperator, Flag, type Value } from "../../ir.ts";
import { OPCODES } from "../../opcodes.ts";
import { I32, type Type } from "../../types.ts";
import { isObjectAddress } from "../detours.ts";
import { forEach, lookUp, type Table } from "../dialect.ts";
import { callBuiltIn } from "./call.ts";
import type { FunctionReader, Head, ReadInstruction } from "./function-reader.ts";
import { laneCount, laneOf, laneType, perLane, regroup, vectorOf } from "./lanes.ts";
import { extend, oddBinary, oddCompare, oddWidth, resize, WIDE } from "./odd-integers.ts";
import { fail, type Token, unsupported } from "./tokens.ts";
import { readType } from "./types.ts";

const INTEGER_PREDICATE = /^(eq|ne|[su][lg][te])$/;

function readPair(body: FunctionReader): Value[] {
  const left = body.typedValue();
  body.cursor.expect(",");
  return [left, body.value(left.type)];
}

/** An operand whose every bit counts. */
export function readInteger(body: FunctionReader, signed: boolean): Value {
  const at = body.cursor.token;
  const bits = oddWidth(at);
  const value = body.typedValue();
  if (value.type.kind !== "integer") unsupported(at, "anything but an integer of up to 64 bits here");
  return bits ? extend(body, value, bits, signed) : value;
}

function readBinary(body: FunctionReader, { opcode, flags }: Head): Value {
  const op = opcode.text as BinaryOperator;
  const bits = oddWidth(body.cursor.token);
  const operands = readPair(body);
  if (bits) return oddBinary(body, opcode, operands, bits);
  const kept = flags & ~(op === "fdiv" ? Flag.Contract : Flag.Approximate);
  return perLane(body, operands, (left, right) => body.builder.binary(op, left, right, kept));
}

function readCast(body: FunctionReader, { opcode }: Head): Value {
  const { cursor, builder } = body;
  const op = opcode.text as CastOperator;
  const fromBits = oddWidth(cursor.token);
  const value = body.typedValue();
  cursor.expect("to");
  const toBits = oddWidth(cursor.token);
  const type = readType(body.reader);
  if (fromBits || toBits) return oddCast(body, opcode, value, type, fromBits, toBits);
  if (op === "bitcast" && value.type !== type && [value.type, type].some(({ kind }) => kind === "vector")) {
    return regroup(body, opcode, value, type);
  }
  if (laneCount(value.type) !== laneCount(type)) fail(opcode, "a cast cannot change the length of a vector");
  if (op === "addrspacecast" && body.uncast(value).type === type) return body.uncast(value);
  const flags = op === "addrspacecast" && isObjectAddress(value) ? Flag.NonNull : 0;
  return perLane(body, [value], (lane) => builder.cast(op, lane, laneType(type), flags));
}

function oddCast(body: FunctionReader, at: Token, value: Value, type: Type, fromBits?: number, toBits?: number): Value {
  const op = at.text as CastOperator;
  const signed = op === "sext" || op === "sitofp";
  const exact = fromBits && op !== "trunc" ? extend(body, value, fromBits, signed) : value;
  const areIntegers = (fromBits || value.type.kind === "integer") && (toBits || type.kind === "integer");
  if (areIntegers && (op === "trunc" || op === "zext" || op === "sext")) return resize(body, exact, type, signed);
  if (op === "bitcast" && (fromBits ?? toBits) === 128) return regroup(body, at, value, type);
  if (op === "bitcast" || value.type === WIDE || type === WIDE)
    unsupported(at, `this '${op}' of ${fromBits ?? toBits} bits`);
  return body.builder.cast(op, exact, type);
}

function readLane(body: FunctionReader): Value {
  body.cursor.expect(",");
  const lane = readInteger(body, false);
  return lane.op === "constant" ? constant(I32, lane.value) : resize(body, lane, I32, false);
}

function readShuffle(body: FunctionReader, { opcode }: Head): Value {
  const [first, second, mask] = [body.typedValue(), body.nextValue(), body.nextValue()];
  const length = laneCount(first.type);
  if (first.type !== second.type) fail(opcode, "the vectors to shuffle must have one type");
  const lanes = Array.from({ length: laneCount(mask.type) }, (_, index) => {
    const choice = laneOf(body, mask, index);
    if (choice.op === "undef") return undef(laneType(first.type));
    const chosen = choice.op === "constant" && choice.type === I32 ? Number(choice.value) : -1;
    if (chosen < 0 || chosen >= 2 * length) fail(opcode, "a shuffle's mask must be constants that name lanes");
    return laneOf(body, chosen < length ? first : second, chosen % length);
  });
  return vectorOf(body, lanes);
}

function rowsFor(group: "cast" | "integer" | "float", read: ReadInstruction): Table<ReadInstruction> {
  return forEach(Object.entries(OPCODES), ([op, row]) => (row.group === group ? { [op]: read } : {}));
}

export const ARITHMETIC_INSTRUCTIONS: Table<ReadInstruction> = {
  ...rowsFor("cast", readCast),
  ...rowsFor("integer", readBinary),
  ...rowsFor("float", readBinary),
  fneg: (body) => perLane(body, [body.typedValue()], (lane) => body.builder.emit("fneg", lane.type, [lane], undefined)),
  frem: (body, { opcode }) =>
    perLane(body, readPair(body), (...pair) =>
      callBuiltIn(body, opcode, `frem.${pair[0].type.name}`, pair[0].type, pair),
    ),
  icmp(body) {
    const word = body.cursor.take("word", "a predicate");
    if (!INTEGER_PREDICATE.test(word.text)) fail(word, `'${word.text}' is not a predicate of icmp`);
    const predicate = word.text as IntegerPredicate;
    const bits = oddWidth(body.cursor.token);
    if (bits) return oddCompare(body, predicate, readPair(body), bits);
    return perLane(body, readPair(body), (left, right) => body.builder.icmp(predicate, left, right));
  },
  fcmp(body) {
    const word = body.cursor.take("word", "a predicate");
    const known = lookUp({ true: TRUE, false: FALSE }, word.text);
    if (!known && !Object.hasOwn(FLOAT_COMPARISONS, word.text)) fail(word, `'${word.text}' is not a predicate of fcmp`);
    return perLane(
      body,
      readPair(body),
      (left, right) => known ?? body.builder.fcmp(word.text as FloatPredicate, left, right),
    );
  },
  select(body) {
    const operands = [body.typedValue(), body.nextValue(), body.nextValue()];
    const select = (...[condition, ifTrue, ifFalse]: Value[]): Value => body.builder.select(condition, ifTrue, ifFalse);
    return operands[0].type.kind === "vector" ? perLane(body, operands, select) : select(...operands);
  },
  extractelement(body) {
    const [vector, lane] = [body.typedValue(), readLane(body)];
    if (vector.type.kind !== "vector") return vector;
    return body.builder.emit("extractelement", vector.type.element, [vector, lane], undefined);
  },
  insertelement(body) {
    const [vector, element, lane] = [body.typedValue(), body.nextValue(), readLane(body)];
    if (vector.type === element.type) return element;
    return body.builder.emit("insertelement", vector.type, [vector, element, lane], undefined);
  },
  shufflevector: readShuffle,
};
