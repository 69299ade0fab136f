/** One instruction of text to one or a few of the IR's. Whether the types fit together is the verifier's question. */
import { SourceError } from "../../../support/diagnostics.ts";
import { NO_POSITION } from "../../../support/source.ts";
import { undef, zero } from "../../create.ts";
import { type Block, Flag, type Instruction, isInstruction, type Value } from "../../ir.ts";
import { type Type, VOID } from "../../types.ts";
import { lookUp, type Snippet, type Table } from "../dialect.ts";
import { PARAMETER_MARK } from "../parameter-space.ts";
import { FLAG_KEYWORDS, FLAG_METADATA } from "../spelling.ts";
import { acceptOperandComma, type Attachments, readAttachments, rowsOf, textsOf } from "./annotations.ts";
import { ARITHMETIC_INSTRUCTIONS, readInteger } from "./arithmetic.ts";
import { readCall } from "./call.ts";
import { FunctionReader, type ReadInstruction } from "./function-reader.ts";
import { MEMORY_INSTRUCTIONS } from "./memory.ts";
import { Cursor, fail, type Token, unsupported } from "./tokens.ts";
import { memberOf, readResultType, readType } from "./types.ts";

/** Promises that the IR has no flag for. */
const DROPPED_FLAG = /^(inbounds|nusw|disjoint|nneg|samesign|nnan|ninf|nsz|arcp|reassoc|weak)$/;

export function readInstruction(body: FunctionReader): Value {
  const { cursor, builder } = body;
  if (cursor.token.position !== NO_POSITION) builder.position = cursor.token.position;
  const name = cursor.token.kind === "local" ? cursor.next() : undefined;
  if (name) cursor.expect("=");
  if (cursor.is("tail") || cursor.is("notail")) cursor.next();
  const opcode = cursor.take("word", "an instruction");
  const read = lookUp(INSTRUCTIONS, opcode.text) ?? unsupported(opcode, `the instruction '${opcode.text}'`);
  const firstId = body.fn.valueCount;
  const result = read(body, { opcode, name, flags: readFlags(body) }) ?? undef(VOID);
  const attachments = readAttachments(body.reader);
  const subject = isInstruction(result) ? result : builder.block.instructions.at(-1);
  if (subject && subject.id >= firstId) attach(subject, attachments, body);
  if (name && result.type === VOID) fail(name, "this instruction has no result to name");
  if (name) body.define(name, result);
  return result;
}

/** Reads one of a dialect's snippets as if it stood in the text at `at`. */
export function expandSnippet(
  outer: FunctionReader,
  snippet: Snippet,
  at: Token,
  type: Type,
  operands: Value[],
): Value {
  const cursor = new Cursor(snippet, NO_POSITION);
  const body = new FunctionReader({ ...outer.reader, cursor }, outer.fn, expandSnippet, outer);
  for (const [index, operand] of operands.slice(0, 4).entries()) body.define({ ...at, text: "abcd"[index] }, operand);
  try {
    let result = readInstruction(body);
    while (cursor.token.kind !== "end") result = readInstruction(body);
    body.checkAllDefined();
    if (result.type === type) return result;
  } catch (thrown) {
    if (!(thrown instanceof SourceError)) throw thrown;
  }
  return fail(at, `'${at.text}' cannot be called with these arguments and this result`);
}

function readFlags({ cursor }: FunctionReader): number {
  let flags = 0;
  for (let word = cursor.token; word.kind === "word"; word = cursor.token) {
    if (word.text === "fast") flags |= Flag.Contract | Flag.Approximate;
    else if (FLAG_KEYWORDS.has(word.text)) flags |= FLAG_KEYWORDS.get(word.text) ?? 0;
    else if (!DROPPED_FLAG.test(word.text)) break;
    cursor.next();
  }
  return flags;
}

function attach(instruction: Instruction, attachments: Attachments, body: FunctionReader): void {
  for (const [name, node] of attachments) {
    instruction.flags |= FLAG_METADATA.get(name) ?? 0;
    if (name === PARAMETER_MARK) body.reader.parameterPointers.add(instruction);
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
  for (let part = aggregate; part.op === "insertvalue" && body.optional.has(part); part = part.operands[0]) {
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
    operands.push(readInteger(body, false));
    body.cursor.expect(",");
    targets.push(body.label());
  };
  readCase();
  body.cursor.expect("[");
  while (!body.cursor.accept("]")) readCase();
  body.builder.emit("switch", VOID, operands, undefined, 0, targets);
}

const INSTRUCTIONS: Table<ReadInstruction> = {
  ...ARITHMETIC_INSTRUCTIONS,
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
  // The IR has no poison. Only `undef` itself may be one thing here and another there.
  freeze(body) {
    const value = body.typedValue();
    const { kind } = value.type;
    return value.op === "undef" && (kind === "integer" || kind === "float") ? zero(value.type) : value;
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
