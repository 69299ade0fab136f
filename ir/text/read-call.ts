/** Calls: of functions, of inline assembly, and of the intrinsics that the IR has instructions for. */
import { constant, TRUE, undef } from "../create.ts";
import { Flag, type Value } from "../ir.ts";
import { I64, POINTER, type Type, VOID } from "../types.ts";
import type { FunctionReader } from "./function-reader.ts";
import { readAttributes } from "./read-annotations.ts";
import { readAddressSpace, readResultType, readType } from "./read-types.ts";
import { unquote } from "./spelling.ts";
import { fail, type Token, unsupported } from "./tokens.ts";
import { HELPER_PREFIX, parseVariant, type Variant } from "./variants.ts";

interface Arguments {
  values: Value[];
  aligns: number[];
}

/** These tell an optimiser or a debugger something, and do nothing. */
const HINT = /^llvm\.(lifetime\.|dbg\.|invariant\.(start|end)|assume$|experimental\.noalias\.scope\.decl$|donothing$)/;

export function readCall(body: FunctionReader): Value | void {
  const { cursor, reader, builder } = body;
  readAttributes(reader);
  if (cursor.is("addrspace")) readAddressSpace(reader);
  const type = readResultType(reader);
  if (cursor.is("(")) unsupported(cursor.token, "a call with variable arguments");
  if (cursor.accept("asm")) return readAssembly(body, type);

  const name = cursor.token;
  const symbol = name.kind === "global" ? name.text : "";
  if (HINT.test(symbol)) {
    while (!cursor.token.startsLine && !cursor.is("}")) cursor.skip();
    return undef(type);
  }
  const variant = variantNamed(symbol, body);
  const memory = /^llvm\.(memcpy|memset)\./.exec(symbol)?.[1];
  const callee = variant || memory ? void cursor.next() : body.value(POINTER.generic);
  const given = readArguments(body);
  readAttributes(reader);
  if (callee) return builder.emit("call", type, [callee, ...given.values], undefined);
  if (variant) return builder.intrinsic(variant.name, type, given.values, 0, variant.rounding);
  return emitMemoryCall(body, name, memory === "memcpy", given);
}

function variantNamed(symbol: string, { reader }: FunctionReader): Variant | undefined {
  if (symbol.startsWith(HELPER_PREFIX)) return parseVariant(symbol.slice(HELPER_PREFIX.length));
  const { native } = reader.dialect;
  const variant = symbol.startsWith("llvm.") ? Object.keys(native).find((key) => native[key] === symbol) : undefined;
  return variant === undefined ? undefined : parseVariant(variant);
}

function readArguments(body: FunctionReader): Arguments {
  const aligns: number[] = [];
  body.cursor.expect("(");
  const values = body.cursor.list(")", () => {
    const type = readType(body.reader);
    aligns.push(readAttributes(body.reader).align ?? 1);
    return body.value(type);
  });
  return { values, aligns };
}

function emitMemoryCall({ builder }: FunctionReader, at: Token, copies: boolean, { values, aligns }: Arguments): void {
  if (values.length !== 4 || values[2].type.kind !== "integer") fail(at, `wrong arguments for '${at.text}'`);
  const [destination, source, count, volatile] = values;
  const length = count.op === "constant" ? constant(I64, count.value) : builder.cast("zext", count, I64);
  const operands = [destination, source, length];
  const flags = volatile === TRUE ? Flag.Volatile : 0;
  if (copies) builder.emit("memcpy", VOID, operands, { align: aligns[0], sourceAlign: aligns[1] }, flags);
  else builder.emit("memset", VOID, operands, { align: aligns[0] }, flags);
}

function readAssembly(body: FunctionReader, type: Type): Value {
  const { cursor } = body;
  const hasEffects = cursor.accept("sideeffect");
  const text = unquote(cursor.take("string", "the assembly text").text);
  cursor.expect(",");
  const constraints = unquote(cursor.take("string", "the constraints").text);
  const { values } = readArguments(body);
  readAttributes(body.reader);
  const flags = hasEffects || constraints.includes("~{memory}") ? Flag.Volatile : 0;
  return body.builder.emit("asm", type, values, { text, constraints }, flags);
}
