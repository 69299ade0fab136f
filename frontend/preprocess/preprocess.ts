/** The preprocessor's entry: text in, the tokens that the parser reads out. */
import type { Diagnostics } from "../../support/diagnostics.ts";
import type { Language } from "../../support/options.ts";
import type { Target } from "../../support/target.ts";
import type { Token } from "../token.ts";
import type { Doubt } from "./doubts.ts";
import { Files, type ReadFile } from "./files.ts";
import type { Packing } from "./pragmas.ts";
import { predefinedMacros } from "./predefined.ts";
import { HipHeaderIncluded, Preprocessor } from "./preprocessor.ts";

export interface PreprocessOptions {
  fileName: string;
  /** Without a target, as for the device library, nothing is predefined. */
  target?: Target;
  /** By default it follows from the file's extension, the target and the headers included. */
  language?: Language;
  fastMath?: boolean;
  /** As `-D` takes them: `NAME`, `NAME=VALUE` or `NAME(a, b)=VALUE`. */
  defines?: readonly string[];
  undefines?: readonly string[];
  includePaths?: readonly string[];
  forcedIncludes?: readonly string[];
  readFile?: ReadFile;
}

export interface Preprocessed {
  tokens: Token[];
  language: Language;
  /** The headers that were asked for and that hiplet does not have. */
  skippedHeaders: string[];
  /** The paths of the files included. */
  dependencies: string[];
  packing: Packing[];
  doubts: Doubt[];
}

/** Throws a `CompileError` if the text has any error. */
export function preprocess(source: string, options: PreprocessOptions, diagnostics: Diagnostics): Preprocessed {
  const result = diagnostics.recover(() => preprocessInItsDialect(source, options, diagnostics));
  diagnostics.throwIfFailed();
  return result as Preprocessed;
}

function preprocessInItsDialect(source: string, options: PreprocessOptions, diagnostics: Diagnostics): Preprocessed {
  const { target, fastMath = false } = options;
  const files = new Files(diagnostics.sources, options.includePaths ?? [], options.readFile);
  const main = files.add(options.fileName, source);
  const commandLine = files.add("<command line>", commandLineDirectives(options));

  const preprocessAs = (language: Language): Preprocessed => {
    const preprocessor = new Preprocessor(files, language, predefinedMacros(target, language, fastMath), diagnostics);
    const { includes, packing, doubts } = preprocessor;
    const tokens = preprocessor.run([commandLine, main]);
    const [skippedHeaders, dependencies] = [[...includes.skipped], [...includes.dependencies]];
    return { tokens, language, skippedHeaders, dependencies, packing: packing.changes, doubts: doubts.list };
  };

  try {
    return preprocessAs(options.language ?? defaultLanguage(options));
  } catch (thrown) {
    // Starting again lets the lines above the #include see HIP's macros too, as they do under hipcc.
    if (thrown instanceof HipHeaderIncluded) return preprocessAs("hip");
    throw thrown;
  }
}

function defaultLanguage({ fileName, target }: PreprocessOptions): Language {
  if (/\.cl$/i.test(fileName)) return "cl";
  return /\.hip$/i.test(fileName) || target?.family === "amdgcn" ? "hip" : "cuda";
}

function commandLineDirectives({
  target,
  defines = [],
  undefines = [],
  forcedIncludes = [],
}: PreprocessOptions): string {
  const directives = [
    ...defines.map((define) => `#define ${define.includes("=") ? define.replace("=", " ") : `${define} 1`}`),
    ...undefines.map((name) => `#undef ${name}`),
    // The one part of the implicit prelude that depends on what was just defined.
    ...(target ? ["#include <assert.h>"] : []),
    ...forcedIncludes.map((path) => `#include "${path}"`),
  ];
  // The blank line keeps a final backslash from joining two directives.
  return directives.map((directive) => directive.replace(/[\r\n]/g, " ")).join("\n\n");
}
