/** From preprocessed tokens to the typed trees of a file's kernels. */
import { type Diagnostics, refusingOverflow, SourceError } from "../support/diagnostics.ts";
import type { Language } from "../support/options.ts";
import { NO_POSITION } from "../support/source.ts";
import type { Routine, Variable } from "./ast/entities.ts";
import { refuseUnsupportedOpenCl } from "./opencl.ts";
import type { Preprocessed } from "./preprocess/preprocess.ts";
import { allKernels, kernelsNamed } from "./sema/choose-kernels.ts";
import { FailedAssertion } from "./sema/declarations/declarations.ts";
import { warnOfMissedKernels } from "./sema/launches.ts";
import type { LibraryOptions } from "./sema/library.ts";
import { Reach } from "./sema/reach.ts";
import { openUnit, type Unit } from "./sema/sema.ts";
import { define, DEVICE_KEYWORDS, type TopLevel } from "./sema/top-level.ts";

export interface AnalyzeOptions extends LibraryOptions {
  /** If any are named, only these are compiled. */
  kernels: readonly string[];
}

/** What a launcher can name. Everything else that is emitted is reached from these. */
export interface Program {
  readonly language: Language;
  readonly kernels: Routine[];
  readonly variables: Variable[];
}

/** Throws a `CompileError` if the device code has any error. */
export function analyze(preprocessed: Preprocessed, options: AnalyzeOptions, diagnostics: Diagnostics): Program {
  if (preprocessed.language === "cl") refuseUnsupportedOpenCl(preprocessed.tokens, diagnostics);
  let unit: Unit | undefined;
  const check = (): Program =>
    analyzeUnit((unit = openUnit(preprocessed, options, diagnostics)), preprocessed, options.kernels);
  const program = diagnostics.recover(() =>
    refusingOverflow(() => unit?.sema.position ?? preprocessed.tokens[0].position, check),
  );
  diagnostics.throwIfFailed();
  return program!;
}

export function analyzeUnit(unit: Unit, { doubts }: Preprocessed, names: readonly string[]): Program {
  const { sema, declarations } = unit;
  const { diagnostics, language, roots, errors } = sema;
  const isSelective = names.length > 0;
  for (const declaration of declarations) declareIfForDevice(declaration);
  for (const { token, error } of doubts) if (isInDeviceCode(token, unit)) errors.push(error);

  const wanted = isSelective ? names.flatMap((name) => kernelsNamed(name, unit)) : allKernels(unit);
  const kernels = [...new Set(wanted.map(({ entity }) => entity as Routine))];

  const reach = new Reach(sema);
  for (const { entity, position } of wanted) reach.check(entity, position, { isEmitted: true });
  // Checking one root can declare another, so the list may grow.
  for (const root of roots) if (root.kind === "variable") reach.check(root, root.position, { isEmitted: true });
  for (const root of isSelective ? [] : roots) reach.check(root, root.position, { isEmitted: false });
  reach.finish();
  for (const error of errors.toSorted((a, b) => a.position - b.position)) diagnostics.error(error);
  if (!isSelective && errors.length === 0) {
    warnOfMissedKernels(sema, kernels);
    if (kernels.length + sema.kernelTemplates.length === 0)
      diagnostics.report("warning", NO_POSITION, "the file defines no kernel");
  }
  return { language, kernels, variables: roots.filter(isNamedByHost) };
}

/** `token` is an index into the preprocessor's output. */
function isInDeviceCode(token: number, { syntax, declarations }: Unit): boolean {
  const at = syntax.stream.indexOf(token);
  return declarations.some(({ isDevice, syntax: { start, end } }) => isDevice && start <= at && at <= end);
}

function isNamedByHost(root: Routine | Variable): root is Variable {
  return root.kind === "variable" && root.storage !== "shared" && !(root.isExtern && !root.value);
}

/** Device code is checked whether or not it is used. What the host may call too waits until device code does. */
function declareIfForDevice(declaration: TopLevel): void {
  const { outline, syntax, isDevice, scope } = declaration;
  const { keywords } = outline;
  const isTemplate = keywords.includes("template") && syntax.stream.textAt(syntax.start + 1) === "<";
  const isInstantiation = keywords[0] === "template" && !isTemplate;
  const slip = scope.sema.language !== "cl" && slipAt(syntax);
  if (slip) scope.sema.errors.push(new SourceError(syntax.position, slip));
  const isChecked = keywords.includes("__global__") || (isDevice && !isTemplate && !keywords.includes("__host__"));
  const hasDeviceMembers =
    !isTemplate && !outline.isFunction && syntax.tokens.some(({ text }) => DEVICE_KEYWORDS.has(text));
  if (!isChecked && !isInstantiation && !hasDeviceMembers && keywords[0] !== "static_assert") return;

  define(declaration);
  const { error } = declaration;
  if (error && (isChecked || error instanceof FailedAssertion)) scope.sema.errors.push(error);
}

/** The mistakes that would make device code pass for the host's, which is not checked. */
function slipAt({ stream, start }: TopLevel["syntax"]): string | undefined {
  const first = stream.textAt(start);
  if (first === "{" && stream.textAt(start - 1) === ";")
    return "expected a declaration; is the ';' before this '{' a slip?";
  const meant = stream.textAt(start + 1) === "void" && /^_*(global|device)_*$/.exec(first)?.[1];
  return meant && first !== `__${meant}__` ? `unknown keyword '${first}'; did you mean '__${meant}__'?` : undefined;
}
