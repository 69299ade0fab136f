/** Calls: of functions, of inline assembly, and of what the IR has instructions for. */
import type { BinaryOperator } from "../../../support/arithmetic.ts";
import { addFunction, addParameter, constant, TRUE, undef } from "../../create.ts";
import { Flag, type IrFunction, type Value } from "../../ir.ts";
import { isNumber } from "../../patterns.ts";
import { I64, POINTER, type Type, VOID } from "../../types.ts";
import { PARAMETER_ADDRESS } from "../detours.ts";
import { lookUp } from "../dialect.ts";
import { unquote } from "../spelling.ts";
import { HELPER_PREFIX, parseVariant } from "../variants.ts";
import { readAttributes } from "./annotations.ts";
import type { FunctionReader } from "./function-reader.ts";
import { laneCount, laneOf, laneType, perLane } from "./lanes.ts";
import { fail, type Token, unsupported } from "./tokens.ts";
import { readAddressSpace, readResultType, readType } from "./types.ts";

interface Arguments {
  values: Value[];
  aligns: number[];
}

/** These tell an optimiser or a debugger something, and do nothing. */
const HINT = /^llvm\.(dbg\.|invariant\.(start|end)|assume$|experimental\.noalias\.scope\.decl$|donothing$)/;
const LIFETIME = /^llvm\.lifetime\.(start|end)\b/;
const REDUCTION = /^llvm\.vector\.reduce\.(\w+)\./;

export function readCall(body: FunctionReader): Value | void {
  const { cursor, reader, builder } = body;
  readAttributes(reader);
  if (cursor.is("addrspace")) readAddressSpace(reader);
  const type = readResultType(reader);
  if (cursor.is("(")) unsupported(cursor.token, "a call with variable arguments");
  if (cursor.accept("asm")) return readAssembly(body, type);

  const name = cursor.token;
  const isUndefined = name.kind === "global" && !reader.symbols.has(name.text);
  if (isUndefined && HINT.test(name.text)) {
    cursor.skipCall();
    readAttributes(reader);
    return undef(type);
  }
  if (isUndefined) cursor.next();
  const callee = isUndefined ? undefined : body.value(POINTER.generic);
  const given = readArguments(body);
  if (callee) return builder.emit("call", type, [callee, ...given.values], undefined);
  if (/^llvm\.mem(cpy|move|set)\./.test(name.text)) return emitMemoryCall(body, name, given);
  if (LIFETIME.test(name.text)) return markLifetime(body, name, given);
  return callBuiltIn(body, name, name.text, type, given.values);
}

/** Before LLVM 22 a mark had a size too, and might be of any part of any object. Such marks are dropped. */
function markLifetime(body: FunctionReader, at: Token, { values }: Arguments): void {
  const variable = values.length === 1 ? body.uncast(values[0]) : undefined;
  if (variable?.op === "alloca") body.builder.mark(at.text.includes("start") ? "start" : "end", variable);
}

/** Calls something that the text does not define. */
export function callBuiltIn(body: FunctionReader, at: Token, symbol: string, type: Type, values: Value[]): Value {
  const { builder, reader } = body;
  const { imports } = reader.dialect;
  if (symbol === PARAMETER_ADDRESS && values.length === 1) return body.perhaps(builder.addressIn("generic", values[0]));

  const name = symbol.startsWith(HELPER_PREFIX)
    ? symbol.slice(HELPER_PREFIX.length)
    : reader.nativeVariants.get(symbol);
  const variant = name && parseVariant(name);
  if (variant) return builder.intrinsic(variant.name, type, values, 0, variant.rounding);

  const row = lookUp(imports, symbol);
  if (row !== undefined) {
    const constants = values.map((value) => (value.op === "constant" ? Number(value.value) : undefined));
    const snippet =
      typeof row === "string" ? row : (row(constants) ?? unsupported(at, `'${symbol}' with these arguments`));
    return body.expand(snippet, at, type, values);
  }

  if (!/^(llvm\.|hiplet\.|frem\.)/.test(symbol))
    return builder.emit("call", type, [declared(body, at, symbol, type, values), ...values], undefined);
  if (REDUCTION.test(symbol) && values.length > 0) return reduce(body, at, symbol, type, values);
  // The vector form of an intrinsic, such as `llvm.fabs.v4f32`, is the scalar one in each lane.
  const scalar = symbol.replace(/\.v\d+(?=[if])/g, ".");
  if (scalar !== symbol)
    return perLane(body, values, (...lanes) => callBuiltIn(body, at, scalar, laneType(type), lanes));
  if (!Object.keys(imports).some((key) => key.startsWith(`${symbol}+`))) unsupported(at, `the intrinsic '${symbol}'`);
  return body.launchPointer(at, type, 0, symbol);
}

/** A function with no body, for the linker to fill. */
function declared({ reader }: FunctionReader, at: Token, symbol: string, type: Type, values: Value[]): IrFunction {
  const fn = addFunction(reader.module, symbol, type, at.position);
  for (const value of values) addParameter(fn, value.type, "");
  reader.symbols.set(symbol, fn);
  return fn;
}

function reduce(body: FunctionReader, at: Token, symbol: string, type: Type, values: Value[]): Value {
  const operator = REDUCTION.exec(symbol)?.[1] ?? "";
  const lanes = values.flatMap((value) =>
    Array.from({ length: laneCount(value.type) }, (_, index) => laneOf(body, value, index)),
  );
  if (/^(f?add|f?mul|and|or|xor)$/.test(operator))
    return lanes.reduce((a, b) => body.builder.binary(operator as BinaryOperator, a, b));
  const pairwise = `llvm.${operator.replace(/^f(min|max)$/, "$1num")}.${type.name}`;
  return lanes.reduce((a, b) => callBuiltIn(body, at, pairwise, type, [a, b]));
}

/** With the attributes that follow them. */
function readArguments(body: FunctionReader): Arguments {
  const aligns: number[] = [];
  body.cursor.expect("(");
  const values = body.cursor.list(")", () => {
    const type = readType(body.reader);
    aligns.push(readAttributes(body.reader).align ?? 1);
    return body.value(type);
  });
  readAttributes(body.reader);
  return { values, aligns };
}

function emitMemoryCall(body: FunctionReader, at: Token, { values, aligns }: Arguments): void {
  const { builder } = body;
  if (values.length !== 4 || values[2].type.kind !== "integer") fail(at, `wrong arguments for '${at.text}'`);
  const [destination, source, count, volatile] = values;
  const length = count.op === "constant" ? constant(I64, count.value) : builder.cast("zext", count, I64);
  const flags = volatile === TRUE ? Flag.Volatile : 0;
  if (at.text.startsWith("llvm.memset")) {
    // Release 0.2 wrote the start of a lifetime so.
    const variable = body.uncast(destination);
    const isWhole = variable.op === "alloca" && isNumber(length, variable.detail.size);
    if (isWhole && source.op === "undef" && !flags) return builder.mark("start", variable);
    builder.emit("memset", VOID, [destination, source, length], { align: aligns[0] }, flags);
  } else if (at.text.startsWith("llvm.memcpy")) {
    const detail = { align: aligns[0], sourceAlign: aligns[1] };
    builder.emit("memcpy", VOID, [destination, body.uncast(source), length], detail, flags);
  } else {
    const size = length.op === "constant" ? Number(length.value) : unsupported(at, "a 'memmove' of variable length");
    const align = Math.max(aligns[0], aligns[1]);
    const buffer = body.prologue.emit("alloca", POINTER.private, [], { size, align, name: "moved" });
    builder.memcpy(buffer, align, source, aligns[1], size, flags);
    builder.memcpy(destination, aligns[0], buffer, align, size, flags);
  }
}

function readAssembly(body: FunctionReader, type: Type): Value {
  const { cursor } = body;
  const hasEffects = cursor.accept("sideeffect");
  const text = unquote(cursor.take("string", "the assembly text").text);
  cursor.expect(",");
  const constraints = unquote(cursor.take("string", "the constraints").text);
  const flags = hasEffects || constraints.includes("~{memory}") ? Flag.Volatile : 0;
  return body.builder.emit("asm", type, readArguments(body).values, { text, constraints }, flags);
}
