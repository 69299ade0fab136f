/** A function's head, read before any body so that calls can refer to it, and then its body. */
import { analyzeCfg } from "../../analysis/cfg.ts";
import { addFunction, addParameter } from "../../create.ts";
import { applyReplacements } from "../../edit.ts";
import {
  type Block,
  type Instruction,
  instructionsOf,
  type IrFunction,
  type LaunchBounds,
  type Parameter,
  successorsOf,
  type Value,
} from "../../ir.ts";
import { alignOf, POINTER, type Type } from "../../types.ts";
import { FunctionReader, nameOf } from "./function-reader.ts";
import { type Attributes, readAttributes } from "./annotations.ts";
import { expandSnippet, readInstruction } from "./instruction.ts";
import { readAddressSpace, readResultType, readType, strideOf } from "./types.ts";
import type { Reader, SymbolEntry } from "./reader.ts";
import { Subscripts } from "./subscripts.ts";
import { fail, type Token, unsupported } from "./tokens.ts";

interface ParameterSyntax {
  parameter: Parameter;
  name: Token;
  /** As the text has it. */
  type: Type;
  /** Present if the body may write to these bytes without the caller seeing it. */
  copied: { size: number; align: number } | undefined;
}

/** What `!nvvm.annotations` says of a symbol. Front ends for LLVM 19 and earlier mark kernels there. */
export type Annotations = Map<string, string>;

interface FunctionHead {
  fn: IrFunction;
  parameters: ParameterSyntax[];
  /** The index of the token after the head. */
  end: number;
  /** Whether it comes straight from a front end. */
  isUnoptimized: boolean;
}

export function readFunctionHead(reader: Reader, { name, place }: SymbolEntry, annotations: Annotations): FunctionHead {
  const { cursor, dialect } = reader;
  return cursor.at(place, () => {
    while (cursor.token.kind === "metadata") cursor.next();
    const { named } = readAttributes(reader);
    const convention = [...named.keys()].find((word) => word.endsWith("_kernel"));
    if (convention && convention !== dialect.kernelConvention)
      fail(name, `'${convention}' is not for ${dialect.target.arch}`);
    const isKernel = convention !== undefined || annotations.has("kernel");
    const fn = addFunction(reader.module, name.text, readResultType(reader), name.position);
    cursor.take("global", "the function's name");
    cursor.expect("(");
    let unnamed = 0;
    const parameters = cursor.list(")", () => {
      const syntax = readParameter(reader, fn, isKernel, String(unnamed));
      if (nameOf(syntax.name) === "") unnamed = Number(syntax.name.text) + 1;
      return syntax;
    });
    const attributes = readAttributes(reader);
    if (cursor.is("addrspace")) {
      readAddressSpace(reader);
      for (const [key, value] of readAttributes(reader).named) attributes.named.set(key, value);
    }
    const extents = ["x", "y", "z"].flatMap((axis) => annotations.get(`maxntid${axis}`) ?? []);
    for (const [key, value] of annotations) attributes.named.set(`nvvm.${key}`, value);
    if (extents.length > 0) attributes.named.set("nvvm.maxntid", extents.join());
    if (isKernel) fn.kernel = launchBoundsOf(attributes, reader, name);
    const isUnoptimized = attributes.named.has("optnone");
    // clang puts `noinline` on everything that it does not optimise.
    if (attributes.named.has("noinline") && !isUnoptimized) fn.inline = "never";
    if (attributes.named.has("alwaysinline")) fn.inline = "always";
    return { fn, parameters, end: cursor.index, isUnoptimized };
  });
}

function readParameter(reader: Reader, fn: IrFunction, isKernel: boolean, implicitName: string): ParameterSyntax {
  const { cursor } = reader;
  const start = cursor.token;
  if (cursor.is("...")) unsupported(start, "a function with variable arguments");
  const type = readType(reader);
  const { named, align, pointee } = readAttributes(reader);
  const name = cursor.token.kind === "local" ? cursor.next() : { ...start, text: implicitName };
  const parameter = addParameter(fn, type, nameOf(name), start.position);
  parameter.noAlias = named.has("noalias");
  if (!pointee) return { parameter, name, type, copied: undefined };
  if (type.kind !== "pointer") fail(start, "only a pointer can be 'byval' or 'byref'");
  const bytes = { size: strideOf(pointee, reader.layout), align: align ?? alignOf(pointee, reader.layout) };
  if (isKernel) {
    parameter.inPlace = bytes;
    if (named.has("byval")) parameter.type = POINTER.parameter;
  }
  const isReadOnly = type === POINTER.parameter || named.has("byref") || named.has("nvvm.grid_constant");
  return { parameter, name, type, copied: isReadOnly ? undefined : bytes };
}

function launchBoundsOf({ named }: Attributes, { dialect, outline }: Reader, at: Token): LaunchBounds {
  const bounds: LaunchBounds = {};
  for (const [bound, [attribute, prefix]] of Object.entries(dialect.launchBounds)) {
    const value = named.get(attribute);
    if (value === undefined) continue;
    if (!/^\d+(,\d+)*$/.test(value)) fail(at, `the value of "${attribute}" is not a number`);
    // Several numbers are a block's dimensions, or a range. A prefix stands for the low end of one.
    const numbers = value
      .split(",")
      .map(Number)
      .slice(prefix ? -1 : 0);
    const limit = bound === "maxThreads" ? numbers.reduce((a, b) => a * b) : numbers[0];
    if (limit > 0) bounds[bound as keyof LaunchBounds] = limit;
  }
  // clang states the chip's own limit where the source has none, and `--max-threads` must still apply there.
  if (outline.metadata.has("llvm.ident") && bounds.maxThreads === dialect.target.maxBlockThreads)
    delete bounds.maxThreads;
  return bounds;
}

export function readFunctionBody(reader: Reader, { fn, parameters, end, isUnoptimized }: FunctionHead): void {
  const body = new FunctionReader(reader, fn, expandSnippet);
  if (isUnoptimized) body.subscripts = new Subscripts();
  for (const syntax of parameters) body.define(syntax.name, receive(body, syntax));
  const unnamed = parameters.findLast(({ name }) => nameOf(name) === "");
  reader.cursor.at(end, () => readBlocks(body, unnamed ? Number(unnamed.name.text) + 1 : 0));
  body.checkAllDefined();

  const [entry] = fn.blocks;
  for (const instruction of body.prologue.block.instructions) instruction.block = entry;
  entry.instructions = [...body.prologue.block.instructions, ...entry.instructions];
  applyReplacements(fn);
  analyzeCfg(fn);
  body.subscripts?.dropDoubtfulMarks(fn);
  dropUnused(fn, body.optional);
  placeLoopHints(fn, body.loopHints);
  for (const instruction of body.launchFields.size > 0 ? instructionsOf(fn) : []) {
    const field = body.launchFields.get(instruction);
    if (field) unsupported(field.at, `any use of '${field.table}' but a load at a constant offset`);
  }
}

/** What the body sees of a parameter. The callee makes a `byval` copy, which serves indirect calls too. */
function receive(body: FunctionReader, { parameter, type, copied }: ParameterSyntax): Value {
  const { prologue } = body;
  if (type.kind !== "pointer") return parameter;
  prologue.position = parameter.position;
  if (!copied) return body.perhaps(prologue.addressIn(type.space, parameter));
  const copy = prologue.emit("alloca", POINTER.private, [], { ...copied, name: parameter.name });
  prologue.memcpy(copy, copied.align, parameter, copied.align, copied.size);
  return prologue.addressIn(type.space, copy);
}

function readBlocks(body: FunctionReader, entryNumber: number): void {
  const { cursor, builder } = body;
  while (!cursor.accept("{")) cursor.skip();
  const isClosed = (): boolean => {
    const last = builder.block.instructions.at(-1);
    return last !== undefined && last.row.group === "terminator";
  };
  body.startBlock(cursor.token.kind === "label" ? cursor.next() : { ...cursor.token, text: String(entryNumber) });
  for (;;) {
    while (!isClosed()) {
      const isDebugRecord = cursor.token.kind === "group";
      if (isDebugRecord) cursor.skipCall();
      else readInstruction(body);
    }
    if (cursor.accept("}")) return;
    body.startBlock(cursor.take("label", "a label or '}'"));
  }
}

/** Backwards, so that a chain of optional instructions goes in one walk. */
function dropUnused(fn: IrFunction, optional: Set<Value>): void {
  if (optional.size === 0) return;
  const instructions = instructionsOf(fn);
  const used = new Set(instructions.filter((each) => !optional.has(each)).flatMap((each) => each.operands));
  const isKept = (instruction: Instruction): boolean => !optional.has(instruction) || used.has(instruction);
  for (const instruction of instructions.toReversed()) {
    if (isKept(instruction)) for (const operand of instruction.operands) used.add(operand);
  }
  for (const block of fn.blocks) block.instructions = block.instructions.filter(isKept);
}

/** LLVM keeps a loop's hints on its back edges. */
function placeLoopHints(fn: IrFunction, hints: Map<Block, Block["unroll"]>): void {
  const earlier = new Set<Block>();
  for (const block of fn.blocks) {
    earlier.add(block);
    const header = hints.get(block) && successorsOf(block).find((successor) => earlier.has(successor));
    if (header) header.unroll = hints.get(block);
  }
}
