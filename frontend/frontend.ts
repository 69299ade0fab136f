/** From preprocessed tokens to the typed trees of a file's kernels. */
import { type Diagnostics, refusingOverflow, SourceError } from "../support/diagnostics.ts";
import type { Language } from "../support/options.ts";
import { NO_POSITION } from "../support/source.ts";
import { hasDefinition } from "./ast/demand.ts";
import type { Routine, Use, Variable } from "./ast/entities.ts";
import { qualifiedName } from "./ast/spelling.ts";
import { refuseUnsupportedOpenCl } from "./opencl.ts";
import { tokenize } from "./preprocess/lexer.ts";
import type { Preprocessed } from "./preprocess/preprocess.ts";
import { FailedAssertion } from "./sema/declarations/declarations.ts";
import { findLaunchedKernels, warnOfMissedKernels } from "./sema/launches.ts";
import type { LibraryOptions } from "./sema/library.ts";
import { Reach } from "./sema/reach.ts";
import { attempt, fail, namespaceScope } from "./sema/scope.ts";
import { openUnit, type Unit } from "./sema/sema.ts";
import { specializeForType } from "./sema/templates/deduction.ts";
import { define, DEVICE_KEYWORDS, type TopLevel } from "./sema/top-level.ts";
import { Later } from "./syntax/cursor.ts";
import { parseExpression } from "./syntax/parser.generated.ts";
import { TokenStream } from "./syntax/token-stream.ts";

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
  const { sema, declarations, syntax } = unit;
  const { diagnostics, language, roots, errors } = sema;
  const isSelective = names.length > 0;
  for (const declaration of declarations) declareIfForDevice(declaration);
  for (const { token, error } of doubts) {
    const at = syntax.stream.indexOf(token);
    if (declarations.some((each) => each.isDevice && each.syntax.start <= at && at <= each.syntax.end))
      errors.push(error);
  }

  const own = (): Use[] =>
    roots
      .filter((root) => root.kind === "routine" && root.side === "kernel")
      .map((entity) => ({ entity, position: entity.position }));
  const wanted = isSelective
    ? names.flatMap((name) => selectKernels(name, unit, own))
    : [...own(), ...findLaunchedKernels(sema, declarations)];
  const kernels = [...new Set(wanted.map(({ entity }) => entity as Routine))];

  const reach = new Reach(sema);
  for (const { entity, position } of wanted) reach.check(entity, position, true);
  // Checking one root can declare another, so the list may grow.
  for (const root of roots) if (root.kind === "variable") reach.check(root, root.position, true);
  for (const root of isSelective ? [] : roots) reach.check(root, root.position, false);
  for (const error of errors.toSorted((a, b) => a.position - b.position)) diagnostics.error(error);
  if (!isSelective && errors.length === 0) {
    warnOfMissedKernels(sema, kernels);
    if (kernels.length + sema.kernelTemplates.length === 0)
      diagnostics.report("warning", NO_POSITION, "the file defines no kernel");
  }
  const variables = roots.filter(
    (root): root is Variable =>
      root.kind === "variable" && root.storage !== "shared" && !(root.isExtern && !root.value),
  );
  return { language, kernels, variables };
}

/** Device code is checked whether or not it is used. What the host may call too waits until device code does. */
function declareIfForDevice(declaration: TopLevel): void {
  const { outline, syntax, isDevice, scope } = declaration;
  const { keywords } = outline;
  const isTemplate = keywords.includes("template") && syntax.stream.textAt(syntax.start + 1) === "<";
  const isInstantiation = keywords[0] === "template" && !isTemplate;
  if (syntax.stream.textAt(syntax.start) === "{" && syntax.stream.tokens[syntax.start - 1]?.text === ";")
    scope.sema.errors.push(
      new SourceError(syntax.position, "expected a declaration; is the ';' before this '{' a slip?"),
    );
  const isChecked = keywords.includes("__global__") || (isDevice && !isTemplate && !keywords.includes("__host__"));
  const hasDeviceMembers =
    !isTemplate && !outline.isFunction && syntax.tokens.some(({ text }) => DEVICE_KEYWORDS.has(text));
  if (!isChecked && !isInstantiation && !hasDeviceMembers && keywords[0] !== "static_assert") return;

  define(declaration);
  const { error } = declaration;
  if (error && (isChecked || error instanceof FailedAssertion)) scope.sema.errors.push(error);
}

/** The kernels that a `--kernel` option names. A template's bare name means all that the host code uses of it. */
function selectKernels(name: string, { sema, declarations }: Unit, own: () => Use[]): Use[] {
  const scope = namespaceScope(sema, sema.global, Infinity);
  const operand = attempt(() => {
    const stream = new TokenStream(tokenize(name, NO_POSITION));
    return sema.check(sema.parse(new Later(stream, 0, stream.tokens.length - 1, parseExpression), scope), scope);
  });
  // The kernel's own declaration is at fault.
  if (operand instanceof SourceError && operand.position >= 0) throw operand;
  const { candidates = [], templateArguments } =
    !(operand instanceof SourceError) && operand.kind === "overloads" ? operand : {};
  const kernels = candidates.flatMap((candidate): Routine[] => {
    if (candidate.kind !== "template") return candidate.kind === "routine" && !templateArguments ? [candidate] : [];
    if (templateArguments)
      return [specializeForType(candidate, templateArguments, undefined, undefined, NO_POSITION) ?? []].flat();
    return [...own(), ...findLaunchedKernels(sema, declarations)]
      .map(({ entity }) => entity as Routine)
      .filter(({ instance }) => instance?.template === candidate);
  });
  // A stale prototype is an overload with no body. It is an error only if the name means nothing else.
  const uses = (kernels.some(hasDefinition) ? kernels.filter(hasDefinition) : kernels)
    .filter(({ side }) => side === "kernel")
    .map((entity) => ({ entity, position: entity.position }));
  if (uses.length > 0) return uses;

  const known = [
    ...own().map(({ entity }) => qualifiedName(entity)),
    ...sema.kernelTemplates.map((template) => `${qualifiedName(template)}<…>`),
  ];
  const reason = operand instanceof SourceError && name.includes("<") ? ` (${operand.message})` : "";
  return fail(
    NO_POSITION,
    `no kernel is named '${name}'${reason}; the file has ${known.length > 0 ? known.join(", ") : "none"}`,
  );
}
