/** IR to the text that LLVM 22 reads. docs/ir.md describes the format. */
import { blamingCrash, bug, SourceError } from "../../support/diagnostics.ts";
import type { Position } from "../../support/source.ts";
import type { Module } from "../ir.ts";
import { VOID } from "../types.ts";
import { type Dialect, lookUp } from "./dialect.ts";
import { FunctionPrinter, type Needs, type Style } from "./print-function.ts";
import { printGlobal } from "./print-global.ts";
import { FORMAT_VERSION, spellType } from "./spelling.ts";
import { HELPER_PREFIX, parseVariant } from "./variants.ts";

export function printModule(module: Module, dialect: Dialect, marksOrigins = false): string {
  const { target } = dialect;
  const needs: Needs = { helpers: new Map(), metadata: [] };
  const definitions = definitionsOf(module, dialect, needs, { isForLlvm: true, marksOrigins });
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
export function printDefinitions(module: Module, dialect: Dialect, marksOrigins = false): string {
  const needs: Needs = { helpers: new Map(), metadata: [] };
  return joinParagraphs([
    ...definitionsOf(module, dialect, needs, { isForLlvm: false, marksOrigins }),
    printMetadata(needs),
  ]);
}

function definitionsOf({ globals, functions }: Module, dialect: Dialect, needs: Needs, style: Style): string[] {
  return [
    globals.map((global) => printGlobal(global, dialect.target)).join("\n"),
    ...functions.map((fn) =>
      blamingCrash({ fn: fn.symbol }, () => new FunctionPrinter(fn, dialect, needs, style).print()),
    ),
  ];
}

/** Defines each wanted symbol, and whatever those definitions refer to. */
function printHelpers(wanted: Needs["helpers"], dialect: Dialect, { functions }: Module): string[] {
  const definitions: string[] = [];
  for (const [symbol, position] of wanted) {
    const text =
      lookUp(dialect.support, symbol) ?? defineVariant(symbol.slice(HELPER_PREFIX.length), dialect, position);
    for (const [, used] of text.matchAll(/@([\w.]+)/g)) {
      if (!used.startsWith("llvm.") && !functions.some((fn) => fn.symbol === used)) wanted.set(used, position);
    }
    definitions.push(indent(text));
  }
  return definitions;
}

function defineVariant(variant: string, { bodies, target }: Dialect, position: Position): string {
  if (!(variant in bodies)) throw new SourceError(position, `LLVM has no '${variant}' for ${target.arch}`);
  const { operands, result } = parseVariant(variant) ?? bug(`'${variant}' is not a variant of an intrinsic`);
  const parameters = operands.map((type, index) => `${spellType(type, target)} %${"abcd"[index]}`);
  const type = spellType(result, target);
  const body =
    result === VOID
      ? `${bodies[variant]}\nret void`
      : `${bodies[variant].replace(/(\S.*)$/, "%result = $1")}\nret ${type} %result`;
  return `define internal ${type} @${HELPER_PREFIX}${variant}(${parameters.join(", ")}) alwaysinline #0 {\n${body}\n}`;
}

function indent(definition: string): string {
  const lines = definition.split("\n").map((line) => line.trim());
  return lines.map((line, index) => (index === 0 || /^(\w+:|\})$/.test(line) ? line : `  ${line}`)).join("\n");
}

function printMetadata({ metadata }: Needs): string {
  return metadata.map((node, number) => `!${number} = ${node}`).join("\n");
}

function joinParagraphs(paragraphs: string[]): string {
  return `${paragraphs.filter((paragraph) => paragraph !== "").join("\n\n")}\n`;
}
