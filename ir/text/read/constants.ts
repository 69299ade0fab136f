/** Constants in text, and the steps of a `getelementptr`. */
import { convert, type Scalar, wrap } from "../../../support/arithmetic.ts";
import type { Target } from "../../../support/target.ts";
import { constant, undef, zero } from "../../create.ts";
import { isComposite } from "../../leaves.ts";
import { filled } from "../../tables.ts";
import { fieldOffsets, I8, I32, I64, type Type } from "../../types.ts";
import { spellType, unquoteBytes } from "../spelling.ts";
import { laneCount } from "./lanes.ts";
import type { Literal } from "./literal.ts";
import { WIDE } from "./odd-integers.ts";
import type { Reader } from "./reader.ts";
import { CLOSERS, fail, type Token, unsupported } from "./tokens.ts";
import { memberOf, readPointerType, readType, strideOf } from "./types.ts";

/** One index of a `getelementptr`: a constant number of bytes for a field, or else a multiple of the index. */
export type Step = { type: Type } & ({ offset: number } | { stride: number });

function readTypedLiteral(reader: Reader): Literal {
  return readLiteral(reader, readType(reader));
}

export function readLiteral(reader: Reader, type: Type): Literal {
  const start = reader.cursor.token;
  const literal = readAnyLiteral(reader, type);
  checkType(start, literal.type, type, reader.dialect.target);
  return literal;
}

export function checkType(at: Token, actual: Type, expected: Type, target: Target): void {
  if (actual === expected) return;
  fail(at, `expected a value of type '${spellType(expected, target)}', but this is '${spellType(actual, target)}'`);
}

function readAnyLiteral(reader: Reader, type: Type): Literal {
  const { cursor } = reader;
  const token = cursor.token;
  if (token.kind === "global")
    return reader.symbols.get(cursor.next().text) ?? fail(token, `'${token.text}' is not defined in this file`);
  if (token.kind === "number") return numberOf(cursor.next(), type);
  if (token.kind === "mark") return readMembers(reader, type);
  switch (cursor.take("word", "a value").text) {
    case "true":
    case "false":
      return type.name === "i1" ? constant(type, Number(token.text === "true")) : fail(token, "expected an 'i1'");
    case "undef":
    case "poison":
      return undef(type);
    case "null":
      return type.kind === "pointer" ? zerosOf(type, reader) : fail(token, "only a pointer can be null");
    case "zeroinitializer":
      return zerosOf(type, reader);
    case "c": {
      const bytes = unquoteBytes(cursor.take("string", "a string").text);
      const members = Array.from(bytes, (byte) => constant(I8, byte));
      return membersOf(token, type, members, reader);
    }
    case "splat": {
      const element = cursor.parenthesized(() => readTypedLiteral(reader));
      return membersOf(token, type, filled(laneCount(type), element), reader);
    }
    case "getelementptr":
      while (cursor.token.kind === "word") if (cursor.next().text === "inrange") cursor.skip();
      return cursor.parenthesized(() => readOffset(reader));
    case "addrspacecast":
    case "inttoptr":
    case "ptrtoint":
      return cursor.parenthesized(() => readCast(token.text as "addrspacecast" | "inttoptr" | "ptrtoint", reader));
    default:
      return unsupported(token, `the constant '${token.text}'`);
  }
}

export function zerosOf(type: Type, { dialect }: Reader): Literal {
  if (isComposite(type)) return { op: "zeros", type };
  const isAnAddress =
    type.kind === "pointer" && dialect.nullIsAddressZero && dialect.target.spaces[type.space].nullValue !== 0;
  return isAnAddress ? { op: "inttoptr", type, operand: zero(I32) } : zero(type);
}

function numberOf(token: Token, type: Type): Literal {
  const { text } = token;
  if (type === WIDE && /^-?\d+$/.test(text)) {
    return { op: "members", type, members: [0n, 64n].map((shift) => constant(I64, BigInt(text) >> shift)) };
  }
  if (type.kind === "integer" && /^-?\d+$/.test(text)) return constant(type, BigInt(text));
  if (type.kind === "float") {
    if (/^0xH[\da-f]{4}$/i.test(text))
      return constant(type, convert("bitcast", "i16", "f16", parseInt(text.slice(3), 16)));
    if (/^0x[\da-f]{1,16}$/i.test(text))
      return constant(type, convert("bitcast", "i64", "f64", wrap("i64", BigInt(text))));
    if (/^[-+]?\d+(\.\d*)?(e[-+]?\d+)?$/i.test(text)) return constant(type, Number(text));
  }
  return fail(token, `'${text}' is not a constant of this type`);
}

function readMembers(reader: Reader, type: Type): Literal {
  const { cursor } = reader;
  const start = cursor.token;
  const packed = cursor.is("<") && cursor.is("{", cursor.peek()) && cursor.accept("<");
  const opener = ["{", "[", "<"].find((mark) => cursor.accept(mark)) ?? cursor.expected("a value");
  const members = cursor.list(CLOSERS[opener]!, () => readTypedLiteral(reader));
  if (packed) cursor.expect(">");
  return membersOf(start, type, members, reader);
}

function membersOf(at: Token, type: Type, members: Literal[], { dialect }: Reader): Literal {
  if (members.length === 1 && members[0].type === type) return members[0];
  const fits =
    members.every((member, index) => member.type === memberOf(type, index)) && !memberOf(type, members.length);
  if (fits && isComposite(type)) return { op: "members", type, members };
  return fail(at, `this constant is not a '${spellType(type, dialect.target)}'`);
}

function readOffset(reader: Reader): Literal {
  const { cursor, layout } = reader;
  let step: Step = firstStep(readType(reader), layout);
  cursor.expect(",");
  const base = readLiteral(reader, readPointerType(reader));
  let bytes = 0;
  for (let first = true; cursor.accept(","); first = false) {
    const at = cursor.token;
    const index = readTypedLiteral(reader);
    if (index.op !== "constant" || index.type.kind !== "integer")
      return unsupported(at, "an index that is not a number");
    if (!first) step = stepInto(at, step.type, index.value, layout);
    bytes += "offset" in step ? step.offset : step.stride * Number(index.value);
  }
  if (!Number.isSafeInteger(bytes)) fail(cursor.token, "this offset is out of range");
  return { op: "offset", type: base.type, base, bytes };
}

export function firstStep(type: Type, target: Target): Step {
  return { type, stride: strideOf(type, target) };
}

/** `index` is undefined unless it is a constant. */
export function stepInto(at: Token, type: Type, index: Scalar | undefined, target: Target): Step {
  if (type.kind === "array" || type.kind === "vector") return firstStep(type.element, target);
  const field = memberOf(type, Number(index));
  if (type.kind !== "struct" || !field) return fail(at, `'${spellType(type, target)}' has no such member`);
  return { type: field, offset: fieldOffsets(type, target)[Number(index)] };
}

function readCast(op: "addrspacecast" | "inttoptr" | "ptrtoint", reader: Reader): Literal {
  const operand = readTypedLiteral(reader);
  reader.cursor.expect("to");
  const type = readType(reader);
  if (operand.op === "constant" && type.kind === "pointer") {
    const { nullValue } = reader.dialect.target.spaces[type.space];
    if (op === "addrspacecast" ? operand.type.kind === "pointer" : Number(operand.value) === nullValue)
      return zero(type);
  }
  return { op, type, operand };
}
