/**
 * Puts hiplet's kernels into nvcc's module.
 *
 * The module stays nvcc's, with all its variables: those are what the host registers, by name and size. Each kernel
 * that hiplet compiles to the same interface takes the place of nvcc's, and brings its own functions and constants
 * under names that cannot clash. The others stay, so one kernel from Thrust does not cost a file the rest.
 */
import type { Global, IrFunction } from "../../../ir/ir.ts";
import { isSeenByHost } from "../../../targets/nvptx/names.ts";
import { CompileError } from "../../../support/diagnostics.ts";
import type { Compilation, Unit } from "../../compilation.ts";
import type { CompileOptions } from "../../options.ts";
import { directivesOf, kernelsOf, parametersOf, printPtx, readPtx, type Statement, storageOf } from "./ptx-text.ts";
import { reasonFor, Refusal } from "./refusal.ts";
import { UserCodeCompilation } from "./user-code.ts";

/** What nvcc made of a file for one architecture. */
export interface NvccOutput {
  statements: Statement[];
  /** Each kernel's C++ name, by its symbol. */
  names: ReadonlyMap<string, string>;
  /** The name that nvcc gives this file. */
  moduleId: string;
  /** The user's part of the preprocessed text. */
  source: string;
}

export interface Replaced {
  ptx: string;
  /** By symbol, why a kernel is still nvcc's. */
  kept: Map<string, string>;
}

interface Translation {
  compilation: Compilation;
  unit: Unit;
}

const TOOLKIT_KERNEL = /^(cub|thrust|cuda)::/;
const PRIVATE_SUFFIX = "$hiplet";
/** In instructions. `ptxas` takes more than linear time, and beyond this a longer kernel can cost a build minutes. */
const LONG_KERNEL = 20_000;

export function replaceKernels(nvcc: NvccOutput, options: CompileOptions): Replaced {
  const failures = new Map<string, string>();
  const translation = translateWhatCan(nvcc, options, failures);
  const own = translation ? compileUnderNvccNames(translation, nvcc) : [];

  const [theirKernels, ownKernels] = [kernelsOf(nvcc.statements), kernelsOf(own)];
  const kept = new Map<string, string>();
  for (const [symbol, name] of nvcc.names) {
    const reason = failures.get(name) ?? differenceBetween(ownKernels.get(symbol), theirKernels.get(symbol)!);
    if (reason !== undefined) kept.set(symbol, reason);
  }
  if (kept.size === nvcc.names.size) return { ptx: printPtx(nvcc.statements), kept };
  if (kept.size > 0) refuseSharedState(translation!.unit);
  const replaced = new Set([...nvcc.names.keys()].filter((symbol) => !kept.has(symbol)));
  return { ptx: splice(nvcc.statements, own, replaced), kept };
}

/** All at once if that works. Otherwise halving finds the kernels to blame, and `failures` gets them by name. */
function translateWhatCan(
  { names, source }: NvccOutput,
  options: CompileOptions,
  failures: Map<string, string>,
): Translation | undefined {
  const wanted = (): string[] => [...new Set(names.values())].filter((name) => !failures.has(name));
  const attempt = (kernels: string[]): Translation | undefined => {
    if (kernels.length === 0) return undefined;
    try {
      const compilation = new UserCodeCompilation(source, { ...options, kernels });
      return { compilation, unit: compilation.translate() };
    } catch (thrown) {
      if (!(thrown instanceof CompileError)) throw thrown;
      const half = kernels.length >> 1;
      if (half === 0) failures.set(kernels[0], reasonFor(thrown));
      else [kernels.slice(0, half), kernels.slice(half)].forEach(attempt);
      return undefined;
    }
  };
  for (const name of wanted()) if (TOOLKIT_KERNEL.test(name)) failures.set(name, "it is the toolkit's own");
  return attempt(wanted()) ?? attempt(wanted());
}

function compileUnderNvccNames({ compilation, unit: { module } }: Translation, nvcc: NvccOutput): Statement[] {
  compilation.optimize(module);
  const theirNames = new Map(nvcc.statements.map(({ name }) => [withoutModuleId(name, nvcc.moduleId), name]));
  const nameFor = (each: Global | IrFunction): string =>
    isSeenByHost(each) ? (theirNames.get(each.symbol) ?? each.symbol) : each.symbol + PRIVATE_SUFFIX;
  for (const each of [...module.globals, ...module.functions]) each.symbol = nameFor(each);
  return readPtx(compilation.emit(module));
}

/**
 * nvcc wraps static variables in a namespace of its own, and names that and each anonymous namespace after the
 * module's id, which is a hash of the file. This is the symbol without them, as hiplet gives it.
 */
function withoutModuleId(symbol: string, moduleId: string): string {
  const mangled = (prefix: string): string => `${prefix.length + moduleId.length}${prefix}${moduleId}`;
  return symbol.replaceAll(mangled("_INTERNAL"), "").replaceAll(mangled("_GLOBAL__N_"), "12_GLOBAL__N_1");
}

function differenceBetween(own: Statement | undefined, theirs: Statement): string | undefined {
  if (!own) return `hiplet gives it another symbol than ${theirs.name}`;
  if (parametersOf(own) !== parametersOf(theirs)) return "hiplet lays out its parameters differently";
  if (lengthOf(own) > Math.max(LONG_KERNEL, 2 * lengthOf(theirs))) return "hiplet's code is over twice as long";
  const missing = directivesOf(theirs).find((directive) => !directivesOf(own).includes(directive));
  return missing && `hiplet's code would lack its '${missing}'`;
}

function lengthOf({ text }: Statement): number {
  return text.split(";").length;
}

/** Each compiler has its own copy of a function's static variables, so kernels of both would not see the same. */
function refuseSharedState({ module }: Unit): void {
  const isState = ({ linkage, immutable, type }: Global): boolean =>
    linkage === "internal" && !immutable && type.space !== "shared";
  if (module.globals.some(isState))
    throw new Refusal("a kernel that hiplet cannot compile may share a static variable");
}

function splice(theirs: Statement[], own: Statement[], replaced: ReadonlySet<string>): string {
  if ([...theirs, ...own].some(({ text }) => text.includes(".callprototype")))
    throw new Refusal("it calls through function pointers, and the two compilers pass arguments differently");
  const declared = new Map(theirs.map((statement) => [statement.name, statement]));
  const isBrought = ({ kind, name }: Statement): boolean =>
    kind === "file" ||
    (kind === "entry" ? replaced.has(name) : name.includes(PRIVATE_SUFFIX) || (kind === "func" && !declared.has(name)));
  const brought = printPtx(own.filter(isBrought));

  const mentioned = new Set(brought.match(/[\w$]+/g));
  for (const variable of own)
    if (["global", "const"].includes(variable.kind) && !isBrought(variable) && mentioned.has(variable.name))
      requireSameStorage(variable, declared.get(variable.name));

  const fileCount = theirs.filter(({ kind }) => kind === "file").length;
  const renumbered = brought.replace(
    /^(\s*\.(?:file|loc) )(\d+)/gm,
    (_, word, file) => word + (Number(file) + fileCount),
  );
  const gone = new Set([...kernelsOf(theirs).values()].filter(({ name }) => replaced.has(name)));
  return printPtx(theirs.filter((statement) => !gone.has(statement))) + renumbered;
}

function requireSameStorage(own: Statement, theirs: Statement | undefined): void {
  if (!theirs) throw new Refusal(`nvcc has no variable '${own.name}'`);
  const [wanted, actual] = [storageOf(own), storageOf(theirs)];
  if (wanted.description !== actual.description)
    throw new Refusal(`'${own.name}' has ${actual.description}, but for hiplet ${wanted.description}`);
  if (wanted.align > actual.align) theirs.text = theirs.text.replace(/\.align \d+/, `.align ${wanted.align}`);
}
