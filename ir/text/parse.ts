/** LLVM's text to IR: what print.ts writes, and what other front ends write for plain kernels. */
import { NO_POSITION, type SourceFile } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { createModule } from "../create.ts";
import type { Module } from "../ir.ts";
import { InvalidIr, verifyModule } from "../verify.ts";
import type { Dialect } from "./dialect.ts";
import { recoverParameterSpace, sharesNumber } from "./parameter-space.ts";
import { namedMetadata, rowsOf } from "./read/annotations.ts";
import { type Annotations, readFunctionBody, readFunctionHead } from "./read/function.ts";
import { outlineOf, type Reader } from "./read/reader.ts";
import { buildSharedTables } from "./read/shared-tables.ts";
import { fail, type Token, unsupported } from "./read/tokens.ts";
import { readVariableHead } from "./read/variable.ts";
import { FORMAT_VERSION } from "./spelling.ts";
import { HELPER_PREFIX } from "./variants.ts";

/** Gives bodies to those of the module's functions that have no blocks, where it can. */
export type Linker = (module: Module) => void;

/** Lists that keep symbols alive, and the marker by which clang tells one HIP file from another. */
const BOOKKEEPING = /^(llvm\.(compiler\.)?used|__hip_cuid_\w*|__clang_gpu_used_external|__oclc_ABI_version)$/;

/** Throws a `SourceError` for text that is malformed, or that says what the IR cannot. */
export function parseModule(file: SourceFile, dialect: Dialect, link?: Linker): Module {
  if (file.text.startsWith("BC\uFFFD"))
    fail({ position: NO_POSITION }, `'${file.name}' is LLVM bitcode; llvm-dis turns that into text`);
  const module = createModule();
  const { cursor, outline } = outlineOf(file.text, file.base);
  const reader: Reader = {
    cursor,
    outline,
    dialect,
    layout: layoutOf(outline.header.get("datalayout"), dialect.target),
    module,
    namedTypes: new Map(),
    symbols: new Map(),
    nativeVariants: new Map(Object.entries(dialect.native).map(([variant, symbol]) => [symbol, variant])),
    parameterPointers: new Set(),
  };
  checkHeader(reader, file);
  readDefinitions(reader);
  link?.(module);
  for (const fn of module.functions) if (fn.blocks.length === 0) fail(fn, `'${fn.symbol}' is called but never defined`);
  buildSharedTables(module);
  if (sharesNumber(dialect.target)) recoverParameterSpace(module, reader.parameterPointers);
  try {
    verifyModule(module);
  } catch (thrown) {
    if (thrown instanceof InvalidIr) fail(thrown, thrown.message);
    throw thrown;
  }
  return module;
}

function checkHeader(reader: Reader, file: SourceFile): void {
  const { arch, triple } = reader.dialect.target;
  const stated = reader.outline.header.get("triple");
  if (stated && stated.text.split("-")[0] !== triple.split("-")[0]) {
    fail(stated, `this IR is for '${stated.text}', but ${arch} needs '${triple}'`);
  }
  for (const [version] of rowsOf(namedMetadata("hiplet.format", reader) ?? [])) {
    if (Number(version) <= FORMAT_VERSION) continue;
    fail(
      { position: file.base },
      `this IR has format ${version}, but this hiplet reads formats up to ${FORMAT_VERSION}`,
    );
  }
}

function layoutOf(dataLayout: Token | undefined, target: Target): Target {
  if (!dataLayout) return target;
  const spaces = Object.entries(target.spaces).map(([name, space]) => {
    const isNarrow = new RegExp(`(^|-)p${space.number || "0?"}:32:`).test(dataLayout.text);
    return [name, { ...space, pointerBits: isNarrow ? 32 : 64 }];
  });
  return { ...target, spaces: Object.fromEntries(spaces) };
}

/** Every head comes before any body or initialiser, since those may refer to anything. */
function readDefinitions(reader: Reader): void {
  const annotations = readAnnotations(reader);
  const unfinished: (() => void)[] = [];
  for (const [symbol, entry] of reader.outline.symbols) {
    if (entry.kind === "declare" || symbol.startsWith(HELPER_PREFIX) || BOOKKEEPING.test(symbol)) continue;
    if (symbol.startsWith("llvm.")) unsupported(entry.name, `a definition of '${symbol}'`);
    if (entry.kind === "variable") {
      unfinished.push(reader.cursor.at(entry.place, () => readVariableHead(reader, entry, annotations.get(symbol))));
      continue;
    }
    const head = readFunctionHead(reader, entry, annotations.get(symbol) ?? new Map());
    reader.symbols.set(symbol, head.fn);
    unfinished.push(() => readFunctionBody(reader, head));
  }
  for (const finish of unfinished) finish();
}

function readAnnotations(reader: Reader): Map<string, Annotations> {
  const bySymbol = new Map<string, Annotations>();
  for (const [symbol, ...pairs] of rowsOf(namedMetadata("nvvm.annotations", reader) ?? [])) {
    const annotations = bySymbol.get(symbol) ?? new Map();
    for (let index = 0; index + 1 < pairs.length; index += 2) annotations.set(pairs[index], pairs[index + 1]);
    bySymbol.set(symbol, annotations);
  }
  return bySymbol;
}
