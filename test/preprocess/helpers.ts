import { type PreprocessOptions, preprocess } from "../../frontend/preprocess/preprocess.ts";
import { CompileError, Diagnostics } from "../../support/diagnostics.ts";
import { SourceMap } from "../../support/source.ts";
import { describeTarget } from "../../targets/targets.ts";

export type Options = Partial<PreprocessOptions> & { arch?: string; files?: Record<string, string> };

export function run(source: string, { arch = "sm_90", files = {}, ...options }: Options = {}) {
  const diagnostics = new Diagnostics(new SourceMap());
  const target = describeTarget(arch);
  const readFile = (path: string) => files[path];
  return { ...preprocess(source, { fileName: "main.cu", target, readFile, ...options }, diagnostics), diagnostics };
}

/** The tokens, a space apart. */
export function expand(source: string, options?: Options): string {
  return run(source, options)
    .tokens.map((token) => token.text)
    .join(" ");
}

/** The errors, each as `line:column message`. */
export function errorsOf(source: string, options?: Options): string[] {
  try {
    run(source, options);
    return [];
  } catch (thrown) {
    if (!(thrown instanceof CompileError)) throw thrown;
    return thrown.diagnostics.map(({ location: at, message }) => (at ? `${at.line}:${at.column} ${message}` : message));
  }
}
