/** LLVM's text to IR: what print.ts writes, and what other front ends write for plain kernels. */
import { NO_POSITION, type Position, type SourceFile } from "../../support/source.ts";
import { addGlobal, createModule } from "../create.ts";
import type { IrFunction, Module } from "../ir.ts";
import { alignOf, type Type } from "../types.ts";
import { InvalidIr, verifyModule } from "../verify.ts";
import type { Dialect } from "./dialect.ts";
import { recoverParameterSpace } from "./parameter-space.ts";
import { acceptOperandComma, readAttachments, readAttributes } from "./read-annotations.ts";
import { initializerOf, readLiteral } from "./read-constants.ts";
import { readFunctionBody, readFunctionHead } from "./read-function.ts";
import { readAddressSpace, readType, strideOf } from "./read-types.ts";
import { outlineOf, type Reader, type SymbolEntry } from "./reader.ts";
import { fail, type Token, unsupported } from "./tokens.ts";
import { HELPER_PREFIX } from "./variants.ts";

/** Gives bodies to those of the module's functions that have no blocks, where it can. */
export type Linker = (module: Module) => void;

/** Throws a `SourceError` for text that is malformed, or that says what the IR cannot. */
export function parseModule(file: SourceFile, dialect: Dialect, link?: Linker): Module {
  const module = createModule();
  readDefinitions(file.text, file.base, dialect, module);
  link?.(module);
  for (const fn of module.functions) if (fn.blocks.length === 0) fail(fn, `'${fn.symbol}' is used but never defined`);
  const { spaces } = dialect.target;
  if (spaces.parameter.number === spaces.constant.number) recoverParameterSpace(module);
  try {
    verifyModule(module);
  } catch (thrown) {
    if (thrown instanceof InvalidIr) fail(thrown, thrown.message);
    throw thrown;
  }
  return module;
}

function readDefinitions(source: string, base: Position, dialect: Dialect, module: Module): void {
  const reader: Reader = {
    ...outlineOf(source, base),
    dialect,
    module,
    namedTypes: new Map(),
    symbols: new Map(),
    importFunction: (name) => importFunction(name, reader),
  };
  // Every head comes before any body or initialiser, since those may refer to anything.
  const unfinished: (() => void)[] = [];
  for (const entry of reader.outline.symbols.values()) {
    const symbol = entry.name.text;
    if (entry.kind === "declare" || symbol.startsWith(HELPER_PREFIX) || /^llvm\.(compiler\.)?used$/.test(symbol))
      continue;
    if (entry.kind === "variable") {
      unfinished.push(reader.cursor.at(entry.place, () => readVariableHead(reader, entry)));
      continue;
    }
    const head = readFunctionHead(reader, entry);
    reader.symbols.set(symbol, head.fn);
    unfinished.push(() => readFunctionBody(reader, head));
  }
  for (const finish of unfinished) finish();
}

function importFunction(name: Token, reader: Reader): IrFunction {
  const { dialect, module, outline } = reader;
  const known = (): IrFunction | undefined => module.functions.find(({ symbol }) => symbol === name.text);
  if (!known() && Object.hasOwn(dialect.imports, name.text)) {
    readDefinitions(dialect.imports[name.text], NO_POSITION, dialect, module);
  }
  let fn = known();
  if (!fn) {
    if (/^(llvm|hiplet)\./.test(name.text)) unsupported(name, `the intrinsic '${name.text}'`);
    const entry = outline.symbols.get(name.text) ?? fail(name, `use of undefined name '@${name.text}'`);
    fn = readFunctionHead(reader, { ...entry, name }).fn;
  }
  reader.symbols.set(name.text, fn);
  return fn;
}

/** Returns what reads the rest of the definition. */
function readVariableHead(reader: Reader, { name }: SymbolEntry): () => void {
  const { cursor, dialect } = reader;
  if (name.text.startsWith("llvm.")) unsupported(name, `'${name.text}'`);
  const { named } = readAttributes(reader);
  const space = readAddressSpace(reader);
  const isSetByHost = readAttributes(reader).named.has("externally_initialized") || named.has("externally_initialized");
  const isConstant = cursor.accept("constant");
  if (!isConstant) cursor.expect("global");
  const type: Type = readType(reader);
  if (space !== "global" && space !== "shared" && space !== "constant")
    unsupported(name, `a variable in ${space} space`);
  const global = addGlobal(
    reader.module,
    name.text,
    space,
    strideOf(type, dialect.target),
    alignOf(type, dialect.target),
  );
  const isDeclaration = named.has("external") || named.has("extern_weak");
  if (isDeclaration && space !== "shared") fail(name, `'${name.text}' is declared but never defined`);
  const isInternal = named.has("internal") || named.has("private") || space === "shared";
  global.linkage = isDeclaration ? "dynamic" : isInternal ? "internal" : "external";
  global.immutable = isConstant && !isSetByHost;
  global.position = name.position;
  reader.symbols.set(name.text, global);

  const place = cursor.index;
  return () =>
    cursor.at(place, () => {
      const start = cursor.token;
      const literal = isDeclaration ? undefined : readLiteral(reader, type);
      if (literal && space !== "shared") global.initializer = initializerOf(literal, start, dialect.target);
      else if (literal && literal.op !== "undef") unsupported(start, "an initialiser for shared memory");
      while (acceptOperandComma(reader)) global.align = readAttributes(reader).align ?? global.align;
      global.managed = readAttachments(reader).has("hiplet.managed");
    });
}
