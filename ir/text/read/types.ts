/** Types in text. A named struct becomes its fields, since pointers are opaque and nothing else needs the name. */
import { alignUp } from "../../../support/arithmetic.ts";
import type { AddressSpace, Target } from "../../../support/target.ts";
import {
  alignOf,
  arrayType,
  F16,
  F32,
  F64,
  I1,
  I8,
  I16,
  I32,
  I64,
  POINTER,
  type PointerType,
  sizeOf,
  structType,
  type Type,
  vectorType,
  VOID,
} from "../../types.ts";
import { holderOf, oddWidth } from "./odd-integers.ts";
import type { Reader } from "./reader.ts";
import { spellType } from "../spelling.ts";
import { type Cursor, fail, type Token, unsupported } from "./tokens.ts";

const KEYWORDS = new Map<string, Type>(
  Object.entries({ void: VOID, i1: I1, i8: I8, i16: I16, i32: I32, i64: I64, half: F16, float: F32, double: F64 }),
);
const TYPE_WORD =
  /^(i\d+|void|ptr|half|bfloat|float|double|fp128|x86_\w+|ppc_fp128|metadata|token|label|target|opaque)$/;

/** Named types can describe, in a few lines, a type that no machine could spell out. */
const MAX_SPELLING = 1 << 16;
const MAX_DEPTH = 64;
const MAX_VECTOR_LENGTH = 1024;
export const MAX_OBJECT_BYTES = 2 ** 31;

export function startsType(cursor: Cursor): boolean {
  const { kind, text } = cursor.token;
  return kind === "local" || (kind === "word" && TYPE_WORD.test(text)) || (kind === "mark" && "[{<".includes(text));
}

export function readResultType(reader: Reader): Type {
  const { cursor } = reader;
  const start = cursor.token;
  if (!startsType(cursor)) cursor.expected("a type");
  const type = readTypeAfter(cursor.next(), reader);
  if (cursor.is("*")) unsupported(cursor.token, "a typed pointer (LLVM 14 and earlier)");
  if (type.name.length > MAX_SPELLING) fail(start, "this type is too complex");
  return type;
}

/** Any type but void. */
export function readType(reader: Reader): Type {
  const start = reader.cursor.token;
  const type = readResultType(reader);
  return type === VOID ? fail(start, "only a function's result can be void") : type;
}

function readTypeAfter(first: Token, reader: Reader): Type {
  const { cursor } = reader;
  if (first.kind === "local") return namedType(first, reader);
  if (first.text === "ptr") return POINTER[readAddressSpace(reader)];
  const bits = oddWidth(first);
  if (bits) return holderOf(bits);
  if (first.kind === "word") return KEYWORDS.get(first.text) ?? unsupported(first, `the type '${first.text}'`);
  if (first.text === "{") return structType(cursor.list("}", () => readMember(reader)));
  if (first.text === "<" && cursor.accept("{")) {
    const fields = cursor.list("}", () => readMember(reader));
    cursor.expect(">");
    return structType(fields, true);
  }
  const length = cursor.count();
  cursor.expect("x");
  if (first.text === "<" && oddWidth(cursor.token)) unsupported(cursor.token, `a vector of '${cursor.token.text}'`);
  const element = readMember(reader);
  cursor.expect(first.text === "[" ? "]" : ">");
  if (first.text === "[") {
    if (length * sizeOf(element, reader.dialect.target) > MAX_OBJECT_BYTES)
      fail(first, "this array is larger than 2 GiB");
    return arrayType(element, length);
  }
  const isScalar = element.kind === "integer" || element.kind === "float" || element.kind === "pointer";
  // The IR has no vectors of one.
  if (isScalar && length === 1) return element;
  if (isScalar && length > 0 && length <= MAX_VECTOR_LENGTH) return vectorType(element, length);
  return unsupported(first, `the type '<${length} x ${spellType(element, reader.dialect.target)}>'`);
}

/** LLVM pads a vector of three inside an aggregate, which the IR's layout does not. */
function readMember(reader: Reader): Type {
  const start = reader.cursor.token;
  const type = readType(reader);
  const { target } = reader.dialect;
  const isAlignedOtherwise = (oddWidth(start) ?? 0) > 64 && !target.dataLayout.includes("i128:128");
  if (isAlignedOtherwise) unsupported(start, `'${start.text}' inside an aggregate`);
  if (strideOf(type, target) === sizeOf(type, target)) return type;
  return unsupported(start, `'${spellType(type, target)}' inside an aggregate`);
}

function namedType(name: Token, reader: Reader): Type {
  const { cursor, namedTypes, outline } = reader;
  const known = namedTypes.get(name.text);
  if (known === null) fail(name, `the type '%${name.text}' contains itself`);
  if (known) return known;
  const place = outline.types.get(name.text) ?? fail(name, `use of undefined type '%${name.text}'`);
  namedTypes.set(name.text, null);
  if (reader.cursor.detours > MAX_DEPTH) fail(name, "this type is nested too deeply");
  const type = cursor.at(place, () => {
    cursor.expect("type");
    return readType(reader);
  });
  namedTypes.set(name.text, type);
  return type;
}

/** Reads `addrspace(N)` if it is there. Where two spaces share a number, the one listed first. */
export function readAddressSpace({ cursor, dialect }: Reader): AddressSpace {
  const start = cursor.token;
  const number = cursor.accept("addrspace") ? cursor.parenthesized(() => cursor.count()) : 0;
  const { spaces } = dialect.target;
  const space = (Object.keys(spaces) as AddressSpace[]).find((name) => spaces[name].number === number);
  return space ?? unsupported(start, `address space ${number}`);
}

export function readPointerType(reader: Reader): PointerType {
  const start = reader.cursor.token;
  const type = readType(reader);
  return type.kind === "pointer" ? type : fail(start, "expected a pointer");
}

/** The distance between two of these in an array. */
export function strideOf(type: Type, target: Target): number {
  return alignUp(sizeOf(type, target), alignOf(type, target));
}

/** The type of member `index`, or undefined if there is none. */
export function memberOf(type: Type, index: number): Type | undefined {
  if (type.kind === "struct") return type.fields[index];
  return (type.kind === "array" || type.kind === "vector") && index < type.length ? type.element : undefined;
}
