/** What callers of `compile()` may ask for, and the check that turns it into settings with every default filled in. */
import type { ReadFile } from "../frontend/preprocess/files.ts";
import {
  type CodeOptions,
  DEFAULT_STRATEGIES,
  type Language,
  STRATEGIES,
  type Strategies,
} from "../support/options.ts";
import type { Listing } from "../support/origins.ts";
import { ARCHITECTURES, DEFAULT_ARCH } from "../targets/targets.ts";

export const LANGUAGES = ["cuda", "hip", "cl", "llvm"] as const;
export const OUTPUT_FORMATS = ["asm", "llvm", "hsaco"] as const;

/** One finished step of a compile: a stage such as `preprocess`, or an IR pass. */
export interface Step {
  name: string;
  kind: "stage" | "pass";
  /** False for a pass that found nothing to do. */
  changed: boolean;
  milliseconds: number;
  /** The IR as it stands, once there is any. Call it before the listener returns. */
  printIr: (() => string) | undefined;
  /** The same, with the origin of each line. */
  listIr: (() => Listing) | undefined;
}

export interface CompileOptions extends Partial<CodeOptions> {
  /** `sm_75` (the default) to `sm_120`, `gfx1100` or `gfx942`. */
  arch?: string;
  /** Names the source in diagnostics, anchors quoted includes, and gives the language by its extension. */
  fileName?: string;
  language?: Language | "llvm";
  /** `asm` (the default) is PTX or AMDGCN assembly, and `hsaco` an AMD code object. */
  emit?: (typeof OUTPUT_FORMATS)[number];
  /** `NAME`, `NAME=VALUE` or `NAME(a, b)=VALUE`. */
  defines?: readonly string[];
  undefines?: readonly string[];
  includePaths?: readonly string[];
  /** Files read before the source, as by `-include`. */
  forcedIncludes?: readonly string[];
  /** Gives an included file's text, or undefined if there is none. Without it, only built-in headers are found. */
  readFile?: ReadFile;
  /** Compile only these kernels. Naming a template's specialisation instantiates it. */
  kernels?: readonly string[];
  /** As `__launch_bounds__`: for every kernel that has none, or by kernel name, with `*` for the rest. */
  maxThreads?: number | Readonly<Record<string, number>>;
  maxRegisters?: number;
  /** On AMD, use no more registers than these, if the code can be given its operands with so few. */
  registers?: { vgprs?: number; sgprs?: number };
  /** On AMD, wait for every memory access at once: slow, but it shows whether a wait is to blame. */
  forceWaits?: boolean;
  /** Put source lines in the output, for profilers. */
  lineInfo?: boolean;
  /** Give the source position and the address space of each line of the output. */
  origins?: boolean;
  /** Explain each copy, private array and generic access that stays. */
  remarks?: boolean;
  /** Check the IR after every pass. */
  verify?: boolean;
  onStep?: (step: Step) => void;
}

const DEFAULTS = {
  ...DEFAULT_STRATEGIES,
  arch: DEFAULT_ARCH,
  fileName: "<source>",
  emit: "asm",
  optimize: 2,
  fastMath: false,
  contract: true,
  kernels: [],
} satisfies CompileOptions;

export type Settings = CompileOptions & Required<Pick<CompileOptions, keyof typeof DEFAULTS>>;

/** Options that make no sense, whatever the source. */
export class OptionError extends Error {
  override readonly name = "OptionError";
}

interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
}

function oneOf(choices: readonly unknown[]): Rule {
  return { expected: `one of ${choices.join(", ")}`, accepts: (value) => choices.includes(value) };
}

function ofType(type: "boolean" | "string" | "function"): Rule {
  return { expected: `a ${type}`, accepts: (value) => typeof value === type };
}

function wholeNumber(low: number, high: number): Rule {
  return {
    expected: `a whole number from ${low} to ${high}`,
    accepts: (value) => Number.isInteger(value) && Number(value) >= low && Number(value) <= high,
  };
}

const STRINGS: Rule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && value.every((item) => typeof item === "string"),
};

const BLOCK_SIZE = wholeNumber(1, 1024);

const RULES: Record<keyof CompileOptions, Rule> = {
  arch: oneOf(ARCHITECTURES),
  fileName: ofType("string"),
  language: oneOf(LANGUAGES),
  emit: oneOf(OUTPUT_FORMATS),
  optimize: oneOf([0, 1, 2, 3]),
  fastMath: ofType("boolean"),
  contract: ofType("boolean"),
  coerce: oneOf(STRATEGIES.coerce),
  structArgs: oneOf(STRATEGIES.structArgs),
  arrays: oneOf(STRATEGIES.arrays),
  addressMap: oneOf(STRATEGIES.addressMap),
  defines: STRINGS,
  undefines: STRINGS,
  includePaths: STRINGS,
  forcedIncludes: STRINGS,
  readFile: ofType("function"),
  kernels: STRINGS,
  maxThreads: {
    expected: `${BLOCK_SIZE.expected}, for all kernels or for each by name`,
    accepts: (value) => (value instanceof Object ? Object.values(value) : [value]).every(BLOCK_SIZE.accepts),
  },
  maxRegisters: wholeNumber(16, 255),
  registers: {
    expected: "an object with whole numbers for vgprs and sgprs",
    accepts: (value) =>
      value instanceof Object &&
      Object.entries(value).every(([bank, count]) => /^[vs]gprs$/.test(bank) && wholeNumber(1, 256).accepts(count)),
  },
  forceWaits: ofType("boolean"),
  lineInfo: ofType("boolean"),
  origins: ofType("boolean"),
  remarks: ofType("boolean"),
  verify: ofType("boolean"),
  onStep: ofType("function"),
};

export function resolveOptions(source: string, options: CompileOptions): Settings {
  if (typeof source !== "string") throw new OptionError("the source must be a string");
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(RULES, name)) throw new OptionError(`unknown option '${name}'`);
    const rule = RULES[name as keyof CompileOptions];
    if (!rule.accepts(value)) throw new OptionError(`${name} must be ${rule.expected}, not ${JSON.stringify(value)}`);
  }
  const isIr = options.language ? options.language === "llvm" : /\.ll$/i.test(options.fileName ?? "");
  return { ...DEFAULTS, ...(isIr ? statedByIr(source) : {}), ...Object.fromEntries(given) };
}

/** IR is written for one chip, which is then the default. */
function statedByIr(text: string): Pick<Settings, "language" | "arch" | "addressMap"> {
  const cpu = /"target-cpu"="(\w+)"/.exec(text)?.[1] ?? "";
  const familyDefault = /^target triple = "amdgcn/m.test(text) ? "gfx1100" : DEFAULT_ARCH;
  const addressMap: Strategies["addressMap"] = text.includes('!"private-zero"') ? "private-zero" : "generic-zero";
  return { language: "llvm", arch: ARCHITECTURES.includes(cpu) ? cpu : familyDefault, addressMap };
}
