/**
 * Puts hiplet's kernels into nvcc's module.
 *
 * The module stays nvcc's, with all its variables: those are what the host registers, by name and size. Each kernel
 * that hiplet compiles to the same interface takes the place of nvcc's, and brings its own functions and constants
 * under names that cannot clash. The others stay, so one kernel from Thrust does not cost a file the rest.
 */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import type { Global, IrFunction, Module } from "../../../ir/ir.ts";
import { alignUp } from "../../../support/arithmetic.ts";
import { CompileError } from "../../../support/diagnostics.ts";
import { isSeenByHost } from "../../../targets/nvptx/names.ts";
import type { Compilation, Unit } from "../../compilation.ts";
import { describeKernels, type KernelDescription } from "../../describe.ts";
import type { CompileOptions } from "../../options.ts";
import {
  directivesOf,
  kernelsOf,
  namesIn,
  parametersOf,
  printPtx,
  readPtx,
  sharedBytesOf,
  type Statement,
  storageOf,
} from "./ptx-text.ts";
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

/** hiplet's module, under nvcc's names. */
interface OwnCode {
  statements: Statement[];
  kernels: Map<string, KernelDescription>;
}

const TOOLKIT_KERNEL = /^(cub|thrust|cuda)::/;
const PRIVATE_SUFFIX = "$hiplet";
/** In instructions. `ptxas` takes more than linear time, and beyond this a longer kernel can cost a build minutes. */
const LONG_KERNEL = 20_000;
const DYNAMIC_SHARED_ALIGN = 16;

export function replaceKernels(nvcc: NvccOutput, options: CompileOptions): Replaced {
  const failures = new Map<string, string>();
  const translation = translateWhatCan(nvcc, options, failures);
  // Asked first, since the optimiser takes a variable that only nvcc's kernels write for a constant.
  const hasStaticState = translation?.unit.module.globals.some(isStaticState);
  const own = translation ? compileUnderNvccNames(translation, nvcc) : { statements: [], kernels: new Map() };

  const [theirKernels, ownKernels] = [kernelsOf(nvcc.statements), kernelsOf(own.statements)];
  const kept = new Map<string, string>();
  for (const [symbol, name] of nvcc.names) {
    const theirs = theirKernels.get(symbol)!;
    const reason =
      failures.get(name) ??
      differenceBetween(ownKernels.get(symbol), theirs) ??
      riskToLaunch(own.kernels.get(symbol)!, theirs, nvcc.statements);
    if (reason !== undefined) kept.set(symbol, reason);
  }
  if (kept.size === nvcc.names.size) return { ptx: printPtx(nvcc.statements), kept };
  if (kept.size > 0 && hasStaticState) throw new Refusal("a kernel that stays nvcc's may share a static variable");
  if (usesFunctionPointers(translation!.unit.module))
    throw new Refusal("it uses pointers to functions, of which each compiler has its own copy");
  const replaced = new Set([...nvcc.names.keys()].filter((symbol) => !kept.has(symbol)));
  return { ptx: splice(nvcc.statements, own.statements, replaced), kept };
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
      const half = Math.floor(kernels.length / 2);
      if (half === 0) failures.set(kernels[0], reasonFor(thrown));
      else [kernels.slice(0, half), kernels.slice(half)].forEach(attempt);
      return undefined;
    }
  };
  for (const name of wanted()) if (TOOLKIT_KERNEL.test(name)) failures.set(name, "it is the toolkit's own");
  // A first attempt that fails leaves fewer kernels for the second.
  return attempt(wanted()) ?? attempt(wanted());
}

function compileUnderNvccNames({ compilation, unit: { module, kernels } }: Translation, nvcc: NvccOutput): OwnCode {
  compilation.optimize(module);
  const descriptions = describeKernels(module, kernels);
  const theirNames = new Map(nvcc.statements.map(({ name }) => [withoutModuleId(name, nvcc.moduleId), name]));
  const nameFor = (each: Global | IrFunction): string =>
    isSeenByHost(each) ? (theirNames.get(each.symbol) ?? each.symbol) : each.symbol + PRIVATE_SUFFIX;
  for (const each of [...module.globals, ...module.functions]) each.symbol = nameFor(each);
  return {
    statements: readPtx(compilation.emit(module)),
    kernels: new Map(descriptions.map((kernel) => [theirNames.get(kernel.symbol) ?? kernel.symbol, kernel])),
  };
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

/** The host chose its launches, and its limit on the stack, for what nvcc's code needs. */
function riskToLaunch(own: KernelDescription, theirs: Statement, module: Statement[]): string | undefined {
  if (own.recursive) return "it recurses, and the stack that serves nvcc's frames may not serve hiplet's";
  // One launcher often serves several kernels, of which only some use what it asks for.
  const mayAskForShared = own.dynamicShared || module.some(({ head }) => head.startsWith(".extern .shared"));
  const takesMore = own.sharedBytes > alignUp(sharedBytesOf(theirs, module), DYNAMIC_SHARED_ALIGN);
  return mayAskForShared && takesMore ? "hiplet's code would leave less dynamic shared memory" : undefined;
}

/** Each compiler has its own copy of a function's static variables, so kernels of both would not see the same. */
function isStaticState({ linkage, immutable, type }: Global): boolean {
  return linkage === "internal" && !immutable && type.space !== "shared";
}

/** The two copies of a function differ in address, and in how they take their arguments. */
function usesFunctionPointers(module: Module): boolean {
  return new CallGraph(module).bottomUp.some(
    ({ addressTaken, calls }) => addressTaken || calls.some(({ operands }) => operands[0].op !== "function"),
  );
}

function splice(theirs: Statement[], own: Statement[], replaced: ReadonlySet<string>): string {
  const declared = new Map(theirs.map((statement) => [statement.name, statement]));
  const isBrought = ({ kind, name }: Statement): boolean => {
    if (kind === "entry") return replaced.has(name);
    return kind === "file" || name.includes(PRIVATE_SUFFIX) || (kind === "func" && !declared.has(name));
  };
  const brought = printPtx(own.filter(isBrought));

  const mentioned = namesIn(brought);
  // All dynamic shared arrays start at one address, so there either name serves.
  const twin = theirs.find(
    ({ kind, name, head }) => kind === "shared" && !head.includes(".extern") && mentioned.has(name),
  );
  if (twin) throw new Refusal(`inline assembly names '${twin.name}', of which each compiler has its own copy`);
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
