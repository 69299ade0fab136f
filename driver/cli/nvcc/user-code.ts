/**
 * hiplet compiles the text that nvcc's own preprocessor produced, so the two cannot disagree on a macro, a branch of
 * an `#if` or which file an `#include` means. Only the standard and toolkit headers are cut out, because hiplet's
 * library stands for them.
 */
import { existsSync, realpathSync } from "node:fs";
import { dirname, normalize } from "node:path";
import { findBuiltInHeader } from "../../../frontend/preprocess/headers.ts";
import { preprocess, type Preprocessed } from "../../../frontend/preprocess/preprocess.ts";
import { Compilation } from "../../compilation.ts";
import type { CompileOptions } from "../../options.ts";

/** `# LINE "FILE" 1` enters a file, and `# LINE "FILE" 2` returns to one. */
const INCLUSION = /^# \d+ "(.*)" ([12])\b.*/gm;

/** The toolkit defines its keywords as attributes. The first alternative passes over literals. */
const KEYWORD =
  /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|__attribute__\(\((global|device|host|shared|constant|managed|grid_constant)\)\)/g;

const TOOLKIT_FOLDER = /^(cccl|crt|cuda|cub|thrust|nv|cooperative_groups)\//;

/** GCC's own words, which the standard headers' macros leave behind. */
const GNU_WORDS = ["__null=0L", "__extension__="];

/** hiplet would refuse the whole file for it. Without it, only that kernel lacks a directive and stays nvcc's. */
const CLUSTER_ATTRIBUTE = /(?<=__attribute__\(\()cluster_dims\b/g;
const IGNORED = "__hiplet_ignored";

export function userCodeOf(preprocessed: string): string {
  // nvcc includes cuda_runtime.h before all else, which shows where the toolkit's and the system's headers are.
  const systemFolders = new Set<string>();
  const isBuiltIn = (path: string): boolean =>
    [...systemFolders]
      .flatMap((folder) => (path.startsWith(folder) ? path.slice(folder.length) : []))
      .some((name) => TOOLKIT_FOLDER.test(name) || findBuiltInHeader(name));

  let text = "";
  let resumeAt = 0;
  let depthInCut = 0;
  let isPrelude = false;
  for (const { 1: file, 2: flag, index } of preprocessed.matchAll(INCLUSION)) {
    if (flag === "2") {
      if (depthInCut > 0 && --depthInCut === 0) {
        resumeAt = index;
        isPrelude = false;
      }
      continue;
    }
    // GCC names a system header by the shortest of the paths that lead to it.
    const path = existsSync(file) ? realpathSync.native(file) : normalize(file);
    isPrelude ||= systemFolders.size === 0 && path.endsWith("/cuda_runtime.h");
    if (isPrelude) systemFolders.add(`${dirname(path)}/`).add(`${dirname(dirname(path))}/`);
    if (depthInCut > 0) {
      depthInCut++;
    } else if (isBuiltIn(path)) {
      text += preprocessed.slice(resumeAt, index);
      depthInCut = 1;
    }
  }
  return (text + preprocessed.slice(resumeAt))
    .replace(KEYWORD, (match, name) => (name ? `__${name}__` : match))
    .replace(CLUSTER_ATTRIBUTE, IGNORED);
}

export function withAbsolutePaths(preprocessed: string): string {
  const folder = process.cwd().replace(/["\\]/g, "\\$&");
  return preprocessed.replace(/^# \d+ "(?![/<])/gm, (marker) => `${marker}${folder}/`);
}

/** A compile of such text. No macro is predefined, since each has been expanded already. */
export class UserCodeCompilation extends Compilation {
  private readonly text: string;

  constructor(text: string, options: CompileOptions) {
    super(text, { ...options, language: "cuda" });
    this.text = text;
  }

  override preprocess(): Preprocessed {
    const defines = [...GNU_WORDS, `${IGNORED}(...)=`];
    const options = { fileName: this.settings.fileName, language: "cuda", defines } as const;
    return this.guard("preprocess", () => preprocess(this.text, options, this.diagnostics));
  }
}
