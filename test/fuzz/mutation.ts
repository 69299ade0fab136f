/** Damaged source, IR text and launch files. Each must end in output or a diagnostic. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { compile, CompileError, type CompileOptions, OptionError } from "../../driver/api.ts";
import { runOnCpu } from "../../driver/run.ts";
import { LaunchError } from "../../runtime/errors.ts";
import { parseLaunch } from "../../runtime/launch/file.ts";
import { FILES, ODD_PROGRAMS, programsIn } from "../frontend/ill-formed.ts";
import { PROGRAMS } from "../frontend/programs.ts";
import { type Case, casesIn } from "../support/cases.ts";
import { Random } from "./random.ts";
import { type Outcome, type Search, withDeadline } from "./search.ts";

const CASES = [...casesIn("samples"), ...casesIn("test/cases")];
const ILL_FORMED = [...FILES.flatMap(programsIn), ...ODD_PROGRAMS];

const NUMBERS = "0 1 -1 2 3 7 33 64 255 1025 65536 2147483647 4294967296 18446744073709551615 0.5 1e400".split(" ");
const SOURCE_WORDS = `const volatile static extern auto void bool double struct union enum template typename operator
  sizeof decltype constexpr typedef using namespace this nullptr return break goto case default new delete __shared__
  __constant__ __device__ __global__ __host__ :: ... * & && [] () {} <> = , private: friend mutable noexcept explicit alignas(8) [0] [-1] threadIdx float4 __half __int128 ~ -> ## # " ' /* \\ \0 é`.split(
  / +|\n */,
);
const IR_WORDS = `i1 i8 i64 i128 half double void ptr label undef poison null zeroinitializer true addrspace(3)
  addrspace(5) volatile atomic phi unreachable {} [0 x i8] <2 x i1> %0 @0 !0 #0 "`.split(/\s+/);
const JSON_WORDS = `null true "" "NaN" "__proto__" "constructor" "ptr" "u8" "f64" "i64" [] {} [[]] [null]`.split(" ");

const kindOf = (token: string) =>
  /^-?\d/.test(token) ? "number" : /^\w/.test(token) ? "word" : token[0].replace(/[^%@"]/, "");

/** Most changes put like for like, so that many results get past the parser. */
function mutate(random: Random, text: string, words: string[]): string {
  if (random.oneIn(5)) {
    const lines = text.split("\n");
    const [moved] = random.oneIn(2) ? lines.splice(random.below(lines.length), 1) : [random.pick(...lines)];
    if (!random.oneIn(3)) lines.splice(random.below(lines.length + 1), 0, moved);
    return lines.join("\n");
  }
  const tokens = [...text.matchAll(/\/\/.*|"[^"\n]*"|[%@][\w.]+|\d[\w.]*|\w+|[-+<>=!&|:]+|\S/g)].filter(
    ([token]) => !token.startsWith("//"),
  );
  if (tokens.length === 0) return text;
  const anyOf = (list: typeof tokens) => list[random.below(list.length)];
  const { 0: token, index } = anyOf(tokens);
  const alike = () => anyOf(tokens.filter(([other]) => kindOf(other) === kindOf(token)))[0];
  // A run of tokens with its brackets balanced is likely to be an expression, a type or a statement.
  const phraseAt = (first: number) => {
    let [last, depth] = [first, 0];
    for (; last < Math.min(tokens.length, first + 60) - 1; last++) {
      depth += Number("([{".includes(tokens[last][0])) - Number(")]}".includes(tokens[last][0]));
      if (depth <= 0 && /^[)\]},;]/.test(tokens[last + 1][0])) break;
    }
    return [tokens[first].index, tokens[last].index + tokens[last][0].length];
  };
  if (random.oneIn(4)) {
    const starts = [...tokens.keys()].filter((at) => /^([(,=[{;]|return)$/.test(tokens[at - 1]?.[0]));
    const [target, other] = [0, 1].map(() => phraseAt(starts[random.below(starts.length || 1)] ?? 0));
    return text.slice(0, target[0]) + text.slice(other[0], other[1]) + text.slice(target[1]);
  }
  const replacement = random.pick(
    alike,
    alike,
    alike,
    () => random.pick(...(kindOf(token) === "number" ? NUMBERS : words)),
    () => random.pick(...(kindOf(token) === "number" ? NUMBERS : words)),
    () => `${random.pick(anyOf(tokens)[0], random.pick(...words))} ${token}`,
    () => "",
  )();
  return text.slice(0, index) + replacement + (random.oneIn(50) ? "" : text.slice(index + token.length));
}

interface Damage {
  fileName: string;
  text: string;
  words: string[];
  /** What else it takes to repeat the run. */
  context: string;
  /** The file, if `text` is only a part of it. */
  whole?(text: string): string;
  use(text: string): unknown;
}

function optionsFor(random: Random, chips: string[]): CompileOptions {
  return {
    arch: random.pick(...chips),
    optimize: random.pick(0, 2, 2),
    emit: random.pick("asm", "asm", "llvm"),
    verify: random.oneIn(4),
  };
}

function compiling(fileName: string, text: string, words: string[], given: CompileOptions): Damage {
  const options: CompileOptions = { ...given, fileName };
  return { fileName, text, words, context: JSON.stringify(options), use: (damaged) => compile(damaged, options) };
}

/** Makes each value once. Preparing a sample costs more than trying a damaged one. */
function cached<T>(make: (sample: Case, arch: string) => T): (sample: Case, arch?: string) => T {
  const values = new Map<string, T>();
  return (sample, arch = "sm_90") => {
    const key = `${sample.name} ${arch}`;
    if (!values.has(key)) values.set(key, make(sample, arch));
    return values.get(key)!;
  };
}

const irOf = cached(({ source, path, kernel }, arch) =>
  [0, 2].map((optimize) => compile(source, { arch, optimize, fileName: path, kernels: [kernel], emit: "llvm" }).code),
);

/** Short lists of numbers leave most changes for the rest of the file. */
const launchOf = cached(({ stem }) =>
  readFileSync(`${stem}.launch.json`, "utf8").replace(
    /"data": *\[((?:\s*[-\d.e]+,){8}[^\]]*)\]/g,
    (_, list) => `"length": ${list.split(",").length}`,
  ),
);

function source(random: Random, sample: Case): Damage {
  return compiling(basename(sample.path), sample.source, SOURCE_WORDS, optionsFor(random, sample.chips));
}

/** These are tiny, and already one step from every rule of the language. */
function illFormed(random: Random): Damage {
  const { text, source } = random.pick(...ILL_FORMED);
  const options = { ...optionsFor(random, ["sm_90", "gfx1100"]), fileName: "program.cu" };
  const words = [...SOURCE_WORDS, ..."Point Opaque Mode Colour::Red twice out in n k".split(" ")];
  // Only the program's own line is damaged, not what stands around every one.
  const whole = (damaged: string) => source.replace(`#line 1\n${text}`, () => damaged);
  return { ...compiling(options.fileName, text, words, options), whole };
}

/** These use far more of C++ than the cases do. */
function program(random: Random): Damage {
  const { name, source } = random.pick(...PROGRAMS);
  return compiling(name, source, SOURCE_WORDS, { ...optionsFor(random, ["sm_90"]), optimize: 0 });
}

function irText(random: Random, sample: Case): Damage {
  const options = optionsFor(random, sample.chips);
  return compiling("module.ll", random.pick(...irOf(sample, options.arch)), IR_WORDS, options);
}

function launchFile(_: Random, sample: Case): Damage {
  const { source, path } = sample;
  const use = (damaged: string) => {
    // A huge buffer or grid that is valid takes long, and that is no hang.
    const launch = parseLaunch(damaged.replace(/("length": *\d{5})\d{2,4}\b/g, "$1"));
    const grid = launch.grid.map((size) => Math.min(size, 2)) as typeof launch.grid;
    return runOnCpu(source, { ...launch, grid }, { fileName: path }, { maxSteps: 20_000 });
  };
  return { fileName: "launch.json", text: launchOf(sample), words: JSON_WORDS, context: path, use };
}

const SHARES = [
  [source, 12],
  [illFormed, 16],
  [program, 1],
  [irText, 7],
  [launchFile, 4],
] as const;
const KINDS = SHARES.flatMap(([kind, share]) => Array.from({ length: share }, () => kind));

function check(seed: number): Outcome {
  const random = new Random(seed);
  // A short sample costs less, and is no less likely to show a fault.
  const [sample] = [random.pick(...CASES), random.pick(...CASES)].sort((a, b) => a.source.length - b.source.length);
  const { fileName, text, words, context, whole, use } = random.pick(...KINDS)(random, sample);
  let damaged = text;
  do damaged = mutate(random, damaged, words);
  while (random.oneIn(3));
  damaged = whole?.(damaged) ?? damaged;
  try {
    withDeadline(30, () => use(damaged));
  } catch (thrown) {
    if (![CompileError, OptionError, LaunchError].some((kind) => thrown instanceof kind)) {
      const { stack, cause } = thrown as Error;
      return { message: `${context}\n${(cause as Error)?.stack ?? stack ?? thrown}`, files: { [fileName]: damaged } };
    }
  }
  return "agreed";
}

export const mutationSearch: Search = { batch: 500, run: (seeds) => seeds.map(check) };
