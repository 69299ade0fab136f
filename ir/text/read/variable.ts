/** A variable's definition. Like a function's, it is read in two steps, since its initialiser may refer to anything. */
import { addGlobal, undef } from "../../create.ts";
import { alignOf, POINTER } from "../../types.ts";
import { acceptOperandComma, readAttachments, readAttributes } from "./annotations.ts";
import { readLiteral } from "./constants.ts";
import type { Annotations } from "./function.ts";
import { initializerOf } from "./literal.ts";
import type { Reader, SymbolEntry } from "./reader.ts";
import { unsupported } from "./tokens.ts";
import { readAddressSpace, readType, strideOf } from "./types.ts";

/** Returns what reads the rest of the definition. */
export function readVariableHead(
  reader: Reader,
  { name }: SymbolEntry,
  annotations: Annotations | undefined,
): () => void {
  const { cursor, layout } = reader;
  const words = [...readAttributes(reader).named.keys()];
  const stated = readAddressSpace(reader);
  words.push(...readAttributes(reader).named.keys());
  const has = (word: string): boolean => words.includes(word);
  const isConstant = cursor.accept("constant");
  if (!isConstant) cursor.expect("global");
  const type = readType(reader);
  // NVPTX's front ends leave strings and other constant data in generic space, which the back end takes for global.
  const space = stated === "generic" ? "global" : stated;
  const isDeclaration = has("external") || has("extern_weak");
  // Using another file's variable is an error, unless it is weak: CUDA's `threadIdx` is, and is never read.
  if (isDeclaration && space !== "shared" && !has("extern_weak")) return () => {};

  const global = addGlobal(reader.module, name.text, space, strideOf(type, layout), alignOf(type, layout));
  const isInternal = has("internal") || has("private") || has("extern_weak") || space === "shared";
  if (isDeclaration && space === "shared") global.linkage = "dynamic";
  else global.linkage = isInternal ? "internal" : "external";
  global.immutable = isConstant && !has("externally_initialized");
  global.position = name.position;
  reader.symbols.set(
    name.text,
    stated === space ? global : { op: "addrspacecast", type: POINTER[stated], operand: global },
  );

  const place = cursor.index;
  return () =>
    cursor.at(place, () => {
      const start = cursor.token;
      const literal = isDeclaration ? undef(type) : readLiteral(reader, type);
      if (space !== "shared") global.initializer = initializerOf(literal, start, layout);
      else if (literal.op !== "undef") unsupported(start, "an initialiser for shared memory");
      while (acceptOperandComma(reader)) global.align = readAttributes(reader).align ?? global.align;
      global.managed = readAttachments(reader).has("hiplet.managed") || annotations?.has("managed") === true;
    });
}
