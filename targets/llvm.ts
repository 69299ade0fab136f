/** IR text for a given chip: `ir/text` joined with that chip's dialect of LLVM. */
import type { Module } from "../ir/ir.ts";
import type { Dialect } from "../ir/text/dialect.ts";
import { type Linker, parseModule } from "../ir/text/parse.ts";
import { printDefinitions, printModule } from "../ir/text/print.ts";
import type { SourceFile } from "../support/source.ts";
import type { Target } from "../support/target.ts";
import { amdgcnDialect } from "./amdgcn/llvm.ts";
import { nvptxDialect } from "./nvptx/llvm.ts";
import { describeTarget } from "./targets.ts";

const dialects = new Map<Target, Dialect>();

function dialectOf(target: Target): Dialect {
  let dialect = dialects.get(target);
  if (!dialect) dialects.set(target, (dialect = (target.family === "nvptx" ? nvptxDialect : amdgcnDialect)(target)));
  return dialect;
}

/** A whole `.ll` file. */
export function printLlvm(module: Module, target: Target, marksOrigins = false): string {
  return printModule(module, dialectOf(target), marksOrigins);
}

/** Only the variables and functions, for dumps. */
export function dumpLlvm(module: Module, target: Target, marksOrigins = false): string {
  return printDefinitions(module, dialectOf(target), marksOrigins);
}

/** Gives valid IR, or throws a `SourceError`. Text that records its own address map is read by that one. */
export function parseLlvm(file: SourceFile, target: Target, link?: Linker): Module {
  const isWholeFile = /^target triple/m.test(file.text);
  const addressMap = file.text.includes('!"private-zero"') ? "private-zero" : "generic-zero";
  return parseModule(file, dialectOf(isWholeFile ? describeTarget(target.arch, addressMap) : target), link);
}
