/** One instruction of text to one or a few of the IR's. Whether the types fit together is the verifier's question. */
import {
  type BinaryOperator,
  FLOAT_COMPARISONS,
  type FloatPredicate,
  type IntegerPredicate,
} from "../../support/arithmetic.ts";
import { constant, FALSE, TRUE } from "../create.ts";
import {
  type Block,
  type CastOperator,
  Flag,
  type Instruction,
  isInstruction,
  type Opcode,
  type Value,
} from "../ir.ts";
import { OPCODES } from "../opcodes.ts";
import { I32, type Type, VOID } from "../types.ts";
import type { FunctionReader, Head, ReadInstruction } from "./function-reader.ts";
import { isObjectAddress } from "./print-function.ts";
import { acceptOperandComma, type Attachments, readAttachments, rowsOf, textsOf } from "./read-annotations.ts";
import { readCall } from "./read-call.ts";
import { MEMORY_INSTRUCTIONS } from "./read-memory.ts";
import { memberOf, readResultType, readType } from "./read-types.ts";
import { FLAG_KEYWORDS, FLAG_METADATA } from "./spelling.ts";
import { fail, unsupported } from "./tokens.ts";

/** Promises that the IR has no flag for. */
const DROPPED_FLAGS = new Set([
  "inbounds",
  "nusw",
  "disjoint",
  "nneg",
  "samesign",
  "nnan",
  "ninf",
  "nsz",
  "arcp",
  "reassoc",
  "weak",
]);
const INTEGER_PREDICATE = /^(eq|ne|[su][lg][te])$/;

export function readInstruction(body: FunctionReader): void {
  const { cursor, builder } = body;
  builder.position = cursor.token.position;
  const name = cursor.token.kind === "local" ? cursor.next() : undefined;
  if (name) cursor.expect("=");
  if (cursor.is("tail") || cursor.is("notail")) cursor.next();
  const opcode = cursor.take("word", "an instruction");
  const read = readerFor(opcode.text) ?? unsupported(opcode, `the instruction '${opcode.text}'`);
  const firstId = body.fn.valueCount;
  const result = read(body, { opcode, name, flags: readFlags(body) });
  const attachments = readAttachments(body.reader);
  const last = builder.block.instructions.at(-1);
  if (last && last.id >= firstId) attach(last, attachments, body);
  if (name)
    body.define(name, result && result.type !== VOID ? result : fail(name, "this instruction has no result to name"));
}

function readerFor(opcode: string): ReadInstruction | undefined {
  if (Object.hasOwn(INSTRUCTIONS, opcode)) return INSTRUCTIONS[opcode];
  const group = Object.hasOwn(OPCODES, opcode) ? OPCODES[opcode as Opcode].group : undefined;
  return group === "cast" ? readCast : group === "integer" || group === "float" ? readBinary : undefined;
}

function readFlags({ cursor }: FunctionReader): number {
  let flags = 0;
  for (let word = cursor.token; word.kind === "word"; word = cursor.token) {
    if (word.text === "fast") flags |= Flag.Contract | Flag.Approximate;
    else if (FLAG_KEYWORDS.has(word.text)) flags |= FLAG_KEYWORDS.get(word.text) ?? 0;
    else if (!DROPPED_FLAGS.has(word.text)) break;
    cursor.next();
  }
  return flags;
}

function attach(instruction: Instruction, attachments: Attachments, body: FunctionReader): void {
  for (const [name, node] of attachments) {
    instruction.flags |= FLAG_METADATA.get(name) ?? 0;
    if (name === "llvm.loop") body.loopHints.set(instruction.block, unrollOf(rowsOf(node())));
    if (name === "hiplet.extent" && instruction.op === "gep") {
      instruction.detail = { stride: instruction.detail.stride, extent: Number(textsOf(node())[0]) };
    }
  }
}

function unrollOf(hints: string[][]): Block["unroll"] {
  for (const [hint, count] of hints) {
    if (hint === "llvm.loop.unroll.disable") return 1;
    if (hint === "llvm.loop.unroll.count" && /^[1-9]\d{0,8}$/.test(count)) return Number(count);
    if (hint === "llvm.loop.unroll.full" || hint === "llvm.loop.unroll.enable") return "full";
  }
  return undefined;
}

function readPair(body: FunctionReader): [Value, Value] {
  const left = body.typedValue();
  body.cursor.expect(",");
  return [left, body.value(left.type)];
}

function readBinary(body: FunctionReader, { opcode, flags }: Head): Value {
  const op = opcode.text as BinaryOperator;
  return body.builder.binary(op, ...readPair(body), flags & ~(op === "fdiv" ? Flag.Contract : Flag.Approximate));
}

function readCast(body: FunctionReader, { opcode }: Head): Value {
  const value = body.typedValue();
  body.cursor.expect("to");
  const op = opcode.text as CastOperator;
  const flags = op === "addrspacecast" && isObjectAddress(value) ? Flag.NonNull : 0;
  return body.builder.cast(op, value, readType(body.reader), flags);
}

function readPhi(body: FunctionReader): Value {
  const { cursor } = body;
  const type = readType(body.reader);
  const entries = new Map<Block, Value>();
  do {
    cursor.expect("[");
    const value = body.value(type);
    cursor.expect(",");
    entries.set(body.block(cursor.take("local", "a block")), value);
    cursor.expect("]");
  } while (acceptOperandComma(body.reader));
  return body.builder.phi(type, [...entries.values()], [...entries.keys()]);
}

function readLane(body: FunctionReader): Value {
  const lane = body.nextValue();
  if (lane.type.kind !== "integer") return lane;
  if (lane.op === "constant") return constant(I32, lane.value);
  return body.builder.cast(lane.type.bits > 32 ? "trunc" : "zext", lane, I32);
}

/** The indices that end `extractvalue` and `insertvalue`, checked against the aggregate's type. */
function readPath(body: FunctionReader, aggregate: Type): number[] {
  const path: number[] = [];
  let type = aggregate;
  body.cursor.expect(",");
  do {
    const at = body.cursor.token;
    path.push(body.cursor.count());
    type = memberOf(type, path[path.length - 1]) ?? fail(at, "the aggregate has no such member");
  } while (acceptOperandComma(body.reader));
  return path;
}

/** Looks through the aggregates that the reader built itself. */
function extract(body: FunctionReader, aggregate: Value, index: number): Value {
  for (
    let part = aggregate;
    isInstruction(part) && part.op === "insertvalue" && body.optional.has(part);
    part = part.operands[0]
  ) {
    if (part.detail === index) return part.operands[1];
  }
  return body.builder.extractValue(aggregate, index);
}

function insert(body: FunctionReader, aggregate: Value, element: Value, [index, ...rest]: number[]): Value {
  const member = rest.length === 0 ? element : insert(body, extract(body, aggregate, index), element, rest);
  return body.builder.insertValue(aggregate, member, index);
}

function readBranch(body: FunctionReader): void {
  if (body.cursor.is("label")) return body.builder.jump(body.label());
  const condition = body.typedValue();
  body.cursor.expect(",");
  const ifTrue = body.label();
  body.cursor.expect(",");
  body.builder.branch(condition, ifTrue, body.label());
}

function readSwitch(body: FunctionReader): void {
  const operands: Value[] = [];
  const targets: Block[] = [];
  const readCase = (): void => {
    operands.push(body.typedValue());
    body.cursor.expect(",");
    targets.push(body.label());
  };
  readCase();
  body.cursor.expect("[");
  while (!body.cursor.accept("]")) readCase();
  body.builder.emit("switch", VOID, operands, undefined, 0, targets);
}

const INSTRUCTIONS: Record<string, ReadInstruction> = {
  ...MEMORY_INSTRUCTIONS,
  call: readCall,
  phi: readPhi,
  br: readBranch,
  switch: readSwitch,
  ret(body) {
    const type = readResultType(body.reader);
    body.builder.emit("ret", VOID, type === VOID ? [] : [body.value(type)], undefined);
  },
  unreachable: (body) => body.builder.emit("unreachable", VOID, [], undefined),
  // The IR has no poison, and its passes never give one undefined value two meanings.
  freeze: (body) => body.typedValue(),
  fneg(body) {
    const value = body.typedValue();
    return body.builder.emit("fneg", value.type, [value], undefined);
  },
  icmp(body) {
    const predicate = body.cursor.take("word", "a predicate");
    if (!INTEGER_PREDICATE.test(predicate.text)) fail(predicate, `'${predicate.text}' is not a predicate of icmp`);
    return body.builder.icmp(predicate.text as IntegerPredicate, ...readPair(body));
  },
  fcmp(body) {
    const predicate = body.cursor.take("word", "a predicate");
    const pair = readPair(body);
    if (predicate.text === "true" || predicate.text === "false") return predicate.text === "true" ? TRUE : FALSE;
    if (!Object.hasOwn(FLOAT_COMPARISONS, predicate.text))
      fail(predicate, `'${predicate.text}' is not a predicate of fcmp`);
    return body.builder.fcmp(predicate.text as FloatPredicate, ...pair);
  },
  select: (body) => body.builder.select(body.typedValue(), body.nextValue(), body.nextValue()),
  extractelement(body, { opcode }) {
    const vector = body.typedValue();
    const type = memberOf(vector.type, 0) ?? fail(opcode, "expected a vector");
    return body.builder.emit("extractelement", type, [vector, readLane(body)], undefined);
  },
  insertelement(body) {
    const vector = body.typedValue();
    return body.builder.emit("insertelement", vector.type, [vector, body.nextValue(), readLane(body)], undefined);
  },
  extractvalue(body) {
    const aggregate = body.typedValue();
    return readPath(body, aggregate.type).reduce((value, index) => extract(body, value, index), aggregate);
  },
  insertvalue(body) {
    const aggregate = body.typedValue();
    return insert(body, aggregate, body.nextValue(), readPath(body, aggregate.type));
  },
};
