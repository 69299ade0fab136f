/** IR to the text that LLVM 22 reads. docs/ir.md describes the format. */
import { bug } from "../../support/diagnostics.ts";
import type { Module } from "../ir.ts";
import type { Dialect } from "./dialect.ts";
import { FunctionPrinter, type Needs } from "./print-function.ts";
import { printGlobal } from "./print-global.ts";
import { FORMAT_VERSION, spellType } from "./spelling.ts";
import { HELPER_PREFIX, parseVariant } from "./variants.ts";

export function printModule(module: Module, dialect: Dialect): string {
  const { target } = dialect;
  const needs: Needs = { helpers: new Set(), metadata: [] };
  const definitions = definitionsOf(module, dialect, needs);
  const addressMap = target.spaces.private.number === 0 ? "private-zero" : "generic-zero";
  const format = needs.metadata.push(`!{i32 ${FORMAT_VERSION}, !"${addressMap}"}`) - 1;
  return joinParagraphs([
    `target datalayout = "${target.dataLayout}"\ntarget triple = "${target.triple}"`,
    ...definitions,
    ...printHelpers(needs.helpers, dialect, module),
    `attributes #0 = { convergent nounwind "target-cpu"="${target.arch}" }`,
    `!hiplet.format = !{!${format}}\n${printMetadata(needs)}`,
  ]);
}

/** The variables and functions without what LLVM alone needs. The reader accepts this too. */
export function printDefinitions(module: Module, dialect: Dialect): string {
  const needs: Needs = { helpers: new Set(), metadata: [] };
  return joinParagraphs([...definitionsOf(module, dialect, needs), printMetadata(needs)]);
}

function definitionsOf({ globals, functions }: Module, dialect: Dialect, needs: Needs): string[] {
  return [
    globals.map((global) => printGlobal(global, dialect.target)).join("\n"),
    ...functions.map((fn) => new FunctionPrinter(fn, dialect, needs).print()),
  ];
}

/** Defines each variant in `wanted`, and whatever those definitions call. */
function printHelpers(wanted: Set<string>, dialect: Dialect, module: Module): string[] {
  const definitions: string[] = [];
  const externals = new Set<string>();
  for (const variant of wanted) {
    const body = dialect.bodies[variant] ?? "unreachable";
    for (const [, symbol] of body.matchAll(/@([\w.]+)/g)) {
      if (symbol.startsWith(HELPER_PREFIX)) wanted.add(symbol.slice(HELPER_PREFIX.length));
      else if (symbol in dialect.externals && !module.functions.some((fn) => fn.symbol === symbol))
        externals.add(symbol);
    }
    const { operands, result } = parseVariant(variant) ?? bug(`'${variant}' is not a variant of an intrinsic`);
    const parameters = operands.map((type, index) => `${spellType(type, dialect.target)} %${"abcd"[index]}`);
    const head = `${spellType(result, dialect.target)} @${HELPER_PREFIX}${variant}(${parameters.join(", ")})`;
    definitions.push(`define internal ${head} alwaysinline #0 {\n${body.replace(/^\s*/gm, "  ")}\n}`);
  }
  return [...definitions, [...externals].map((symbol) => dialect.externals[symbol]).join("\n")];
}

function printMetadata({ metadata }: Needs): string {
  return metadata.map((node, number) => `!${number} = ${node}`).join("\n");
}

function joinParagraphs(paragraphs: string[]): string {
  return `${paragraphs.filter((paragraph) => paragraph !== "").join("\n\n")}\n`;
}
