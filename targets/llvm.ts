/** IR text for a given chip: `ir/text` joined with that chip's dialect of LLVM. */
import type { Module } from "../ir/ir.ts";
import type { Dialect } from "../ir/text/dialect.ts";
import { type Linker, parseModule } from "../ir/text/parse.ts";
import { printDefinitions, printModule } from "../ir/text/print.ts";
import type { SourceFile } from "../support/source.ts";
import type { Target } from "../support/target.ts";
import { amdgcnDialect } from "./amdgcn/llvm.ts";
import { nvptxDialect } from "./nvptx/llvm.ts";

export function dialectOf(target: Target): Dialect {
  return target.family === "nvptx" ? nvptxDialect(target) : amdgcnDialect(target);
}

/** A whole `.ll` file. */
export function printLlvm(module: Module, target: Target): string {
  return printModule(module, dialectOf(target));
}

/** Only the variables and functions, for dumps. */
export function dumpLlvm(module: Module, target: Target): string {
  return printDefinitions(module, dialectOf(target));
}

/** Gives valid IR, or throws a `SourceError`. */
export function parseLlvm(file: SourceFile, target: Target, link?: Linker): Module {
  return parseModule(file, dialectOf(target), link);
}
