/**
 * The PTX emulator: it reads PTX into the IR, which the executor then runs. It shares nothing with the back end, and
 * is tested on nvcc's PTX, so that the two cannot agree on a misreading.
 */
import { addFunction, createBlock, createModule } from "../../ir/create.ts";
import type { Global, IrFunction } from "../../ir/ir.ts";
import { I64, VOID } from "../../ir/types.ts";
import { type Location, NO_POSITION, type Position, type SourceFile, type SourceMap } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { ARCHITECTURES, describeTarget } from "../../targets/targets.ts";
import type { IrProgram } from "../executor/link.ts";
import { FunctionReader, type ModuleContext } from "./function-reader.ts";
import { readInstruction } from "./instructions.ts";
import { Parser } from "./parse.ts";
import { enter, returnedValues } from "./semantics/calls.ts";
import type { FunctionSyntax, ModuleSyntax } from "./syntax.ts";
import { declareVariable, initializerOf } from "./variables.ts";

/** `file` is among the `sources`, as is any file that its line numbers should show the text of. */
export function readPtx(file: SourceFile, sources: SourceMap, fallback: Target): IrProgram {
  const syntax = new Parser(file.text, (offset) => file.base + offset).parseModule();
  const module = createModule();
  const context: ModuleContext = {
    module,
    symbols: new Map(),
    weights: new Map(),
    readInstruction,
    // Where the rest has source lines, what has none is library code, for which the caller's line is reported.
    positionOf: (position) => (syntax.files.size === 0 || syntax.lines.has(position) ? position : NO_POSITION),
  };
  const { symbols, weights } = context;
  // A later declaration of a name completes an earlier one.
  const variables = [...new Map(syntax.variables.map((variable) => [variable.name, variable])).values()];
  const functions = syntax.functions.filter(({ body }) => body);
  for (const variable of variables) symbols.set(variable.name, declareVariable(variable, module));
  for (const { name, isKernel } of functions) symbols.set(name, addFunction(module, name, isKernel ? VOID : I64));
  for (const variable of variables.filter(({ initializer }) => initializer)) {
    (symbols.get(variable.name) as Global).initializer = initializerOf(variable, symbols);
  }
  for (const each of functions) readFunction(each, symbols.get(each.name) as IrFunction, context);

  const target =
    syntax.arch?.startsWith("sm_") && ARCHITECTURES.includes(syntax.arch) ? describeTarget(syntax.arch) : fallback;
  return { module, target, weights, unoptimized: false, locate: (position) => locate(position, syntax, sources) };
}

function readFunction(syntax: FunctionSyntax, fn: IrFunction, context: ModuleContext): void {
  if (syntax.isKernel) fn.kernel = { maxThreads: syntax.maxThreads };
  fn.blocks.push(createBlock(fn, "entry"));
  context.weights.set(fn.blocks[0], 0);
  const reader = new FunctionReader(fn, context);
  enter(syntax, reader);
  reader.readStatements(syntax.body!);
  reader.builder.emit("ret", VOID, returnedValues(reader), undefined);
  reader.finish();
}

/** The source line that `.loc` gives, preferring one in a file that the user compiled; or else the PTX's own. */
function locate(position: Position, { lines, files }: ModuleSyntax, sources: SourceMap): Location | undefined {
  const candidates = (lines.get(position) ?? [])
    .filter(({ line }) => line > 0)
    .map(({ file, line, column }) => {
      const name = files.get(file) ?? "";
      const source = sources.files.find((each) => name === each.name || name.endsWith(`/${each.name}`));
      const lineText = source?.text.split("\n")[line - 1]?.trimEnd() ?? "";
      return { file: source?.name ?? name, line, column: Math.max(column, 1), lineText };
    });
  return candidates.find(({ lineText }) => lineText) ?? candidates[0] ?? sources.locate(position);
}
